"""Opening a user's file, on disk or inside an archive."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, cast

from ..errors import CorpusError

File = Path | zipfile.Path

MAX_LINE_CHARACTERS = 50_000_000
_HEAD_BYTES = 1 << 22
_UTF_8_ACCENT = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80")
# Python's names for the codecs that consume a byte-order mark.
_CODECS = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16"}


def kind(path: File) -> str:
    """The lower-case extension, looking through `.gz`."""
    return PurePath(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: File) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            gzipped = path.name.lower().endswith(".gz")
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if gzipped else file
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise CorpusError(f"{path} is damaged ({error}). Copy or download it again.") from None


@contextmanager
def open_text(path: File) -> Iterator[IO[str]]:
    """Open text saved as UTF-8, windows-1252 or, with its mark, UTF-16. Lines end in \\n."""
    from bs4 import UnicodeDammit

    with open_bytes(path) as file:
        head = file.read(_HEAD_BYTES) + file.readline(MAX_LINE_CHARACTERS)
        whole_units = head + b"\0" * (len(head) % 2)
        found = UnicodeDammit(whole_units, user_encodings=["utf-8", "cp1252"]).original_encoding
        encoding = found or "utf-8"
        if encoding == "cp1252" and (accent := _UTF_8_ACCENT.search(head)):
            line = head.count(b"\n", 0, accent.start()) + 1
            raise CorpusError(
                f"{path} mixes encodings: line {line} is UTF-8, and another is not. Save each "
                "part as UTF-8 before joining them."
            )
        file.seek(0)
        try:
            yield io.TextIOWrapper(file, encoding=_CODECS.get(encoding, encoding))
        except UnicodeError:
            raise CorpusError(
                f"{path} starts as {encoding} text but goes on as something else. Save it as UTF-8."
            ) from None


def read_lines(path: File) -> Iterator[str]:
    """The lines of a text file, with their endings."""
    with open_text(path) as file:
        while line := file.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise CorpusError(
                    f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters. "
                    "Write one post a line."
                )
            yield line
