"""Forum addresses, as people paste and save them."""

import ipaddress
import re
from pathlib import Path
from urllib.parse import urlsplit

from corpus.addresses import network_of, site_of
from corpus.errors import CorpusError
from corpus.readers.files import kind, read_lines

_SITE = re.compile(
    r"(?:[\w-]+\.)+(?:[^\W\d_][\w-]+|\d+)(?::\d+)?|localhost(?::\d+)?|\[.+\](?::\d+)?"
)
_SEPARATORS = re.compile(r"""(?:(?<!&amp);|[\s,|"'<>\ufeff])+""")
_LOOKS_LIKE_ADDRESS = re.compile(r"://|\w\.[a-z]{2,}(?:[:/?#]|$)|\d\.\d+\.\d+\.\d|localhost", re.I)
_FILE_KINDS = (".txt", ".csv", ".tsv", ".xlsx", ".list", ".lst")


def with_scheme(text: str) -> str:
    """`text` as a web address, without any password in it."""
    site = site_of(text)
    if not _SITE.fullmatch(site) or not re.match(r"https?://|(?!.*://)", text, re.IGNORECASE):
        shown = text.rpartition("@")[2][:100]
        raise CorpusError(f"{shown!r} is not a forum's address. Write it like NAME.forumfree.it.")
    parts = urlsplit(text if "://" in text else f"{'http' if is_local(text) else 'https'}://{text}")
    host = parts.netloc.rpartition("@")[2].lower()
    return parts._replace(netloc=host, path=parts.path or "/", fragment="").geturl()


def forum_address(text: str) -> str:
    """The root of the forum that `text` points into.

    >>> forum_address("Prova.forumfree.it/m/?t=12#entry3")
    'https://prova.forumfree.it/'
    """
    parts = urlsplit(with_scheme(text))
    folder = "" if network_of(text) else re.sub(r"(/m)?(/|/[^/]*\.[^/]*)?$", "", parts.path)
    return f"{parts.scheme}://{parts.netloc}{folder}/"


def forum_identity(address: str) -> str:
    """What two spellings of one forum's address share."""
    return site_of(address) + urlsplit(address).path


def is_local(url: str) -> bool:
    """Whether `url` names this machine or a private network."""
    host = re.sub(r":\d+$", "", site_of(url)).strip("[]")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def read_forums(value: str) -> tuple[str, ...]:
    """The forums in a comma-separated list, or in the file that `value` names."""
    path = Path(value).expanduser()
    if len(value) < 256 and path.is_file():
        found = _read_file(path)
    elif kind(path) in _FILE_KINDS and "://" not in value:
        raise CorpusError(f"There is no file {value}. Give forums=FILE or forums=URL,URL.")
    else:
        found = [forum_address(text) for text in _SEPARATORS.split(value) if text]
    if not found:
        raise CorpusError(f"forums={value} names no forum. Give addresses like NAME.forumfree.it.")
    return tuple({forum_identity(address): address for address in found}.values())


def _read_file(path: Path) -> list[str]:
    """The addresses on each line. Titles, headers, notes and `#` comments hold none."""
    found = []
    for number, line in enumerate(
        _workbook_lines(path) if kind(path) == ".xlsx" else read_lines(path), 1
    ):
        words = _SEPARATORS.split(re.split(r"(?:^|\s)#", line)[0])
        try:
            found += [forum_address(word) for word in words if _is_address(word)]
        except CorpusError as error:
            raise CorpusError(f"{path}, line {number}: {error}") from None
    return found


def _is_address(word: str) -> bool:
    is_email = "@" in word and "://" not in word
    is_file_name = kind(Path(word)) in _FILE_KINDS and "/" not in word
    return bool(_LOOKS_LIKE_ADDRESS.search(word)) and not is_email and not is_file_name


def _workbook_lines(path: Path) -> list[str]:
    from zipfile import BadZipFile

    from openpyxl import load_workbook

    try:
        sheets = load_workbook(path, data_only=True).worksheets
    except (BadZipFile, KeyError, ValueError, SyntaxError):
        raise CorpusError(f"{path} is not an Excel workbook. Save it as .xlsx again.") from None
    return [" ".join(str(cell or "") for cell in row) for sheet in sheets for row in sheet.values]
