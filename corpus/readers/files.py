"""Opening a user's file, on disk or inside an archive."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import IO, Any

from ..errors import CorpusError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

File = Path | zipfile.Path

MAX_LINE_CHARACTERS = 50_000_000
MAX_ARCHIVE_BYTES = 20 * 2**30
_BLOCK_CHARACTERS = 1 << 18
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # It starts like UTF-16's.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_NON_ASCII = re.compile(r"[a-z]?[^\0-\x7f]+")  # with the small letter before, if any
# What windows-1252 makes of the accents of Mac Roman, DOS and windows-1250, and of katakana.
_MISREAD = re.compile(r"[a-z][ÐÓÕŠŽŸˆ˜‡‚•¹¿]|ƒ")
_MISREAD_UTF_8 = re.compile(f"Ã[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}]|â€")
_REDDIT_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: zstd.open(file, options=_REDDIT_WINDOW),
}
_DAMAGE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError)


def unpacked_name(path: File) -> PurePath:
    """The file's name without `.gz` or the like."""
    name = PurePath(path.name)
    return PurePath(name.stem) if name.suffix.lower() in _DECOMPRESSORS else name


def kind(path: File) -> str:
    """The lower-case extension, looking through compression."""
    return unpacked_name(path).suffix.lower()


@contextmanager
def open_bytes(path: File) -> Iterator[IO[bytes]]:
    decompress = _DECOMPRESSORS.get(PurePath(path.name).suffix.lower())
    try:
        with path.open("rb") as file:
            yield decompress(file) if decompress else file
    except (*_DAMAGE, EOFError) as error:
        raise CorpusError(f"{path} is damaged ({error}). Copy or download it again.") from None


def check_archive(path: File, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_ARCHIVE_BYTES:
        raise CorpusError(
            f"{path} unpacks to over {MAX_ARCHIVE_BYTES >> 30} GB. If that is right, unpack it "
            "and import the folder."
        )
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise CorpusError(f"{path} needs a password. Unpack it and import the folder.")


def read_blocks(path: File) -> Iterator[str]:
    """Text saved as UTF-8, windows-1252 or, with its mark, UTF-16, in pieces. Lines end in \\n."""
    with open_bytes(path) as file:
        start = file.read(4)
        mark = next((mark for mark in _MARKS if start.startswith(mark)), b"")
        file.seek(len(mark))
        text = io.TextIOWrapper(file, _MARKS.get(mark, "utf-8"), errors="surrogateescape")
        try:
            while block := text.read(_BLOCK_CHARACTERS):
                yield _with_windows_lines(block + text.readline(_BLOCK_CHARACTERS))
        except UnicodeError as error:
            raise CorpusError(
                f"{path} mixes encodings within a line, or is neither UTF-8, UTF-16 nor "
                f"windows-1252 ({error}). Open it in the encoding that shows its letters, such "
                "as windows-1251 or Mac Roman, and save it as UTF-8."
            ) from None


def _with_windows_lines(block: str) -> str:
    """A line that is not UTF-8 is windows-1252, so files joined from both read right."""
    with suppress(UnicodeEncodeError):
        block.encode()  # It fails at any byte that was not UTF-8.
        return block
    lines, windows_lines = [], []
    for line in block.encode(errors="surrogateescape").splitlines(keepends=True):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.decode("cp1252"))
            windows_lines.append(lines[-1])
    _check_western("".join(windows_lines))
    return "".join(lines)


def _check_western(text: str) -> None:
    """Nearly any bytes decode as windows-1252, but those of other encodings make nonsense."""
    runs = _NON_ASCII.findall(text)
    odd = [run for run in runs if len(set(run[1:])) > 2 or _MISREAD.search(run)]
    if shown := _MISREAD_UTF_8.findall(text) or (odd if len(odd) > len(runs) / 5 else []):
        raise UnicodeError(f"it would read {shown[0][:20]!r}")


@contextmanager
def open_text(path: File) -> Iterator[IO[str]]:
    """A small text file, read whole."""
    yield io.StringIO("".join(read_blocks(path)))


def read_lines(path: File) -> Iterator[str]:
    """The lines of a text file, with their endings."""
    start = ""
    for block in read_blocks(path):
        lines = io.StringIO(block).readlines()
        lines[0] = start + lines[0]
        if len(lines[0]) > MAX_LINE_CHARACTERS:
            raise CorpusError(
                f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters. "
                "Write one post a line."
            )
        start = "" if block.endswith("\n") else lines.pop()
        yield from lines
    if start:
        yield start


def opening(path: File) -> str:
    """How a text file starts, which tells the formats that share an extension apart."""
    return next(read_blocks(path), "").lstrip()[:1000]
