"""The Blog Authorship Corpus: a file an author, named after what is known of them.

The files are not well-formed XML, and one may hold posts in several encodings.
"""

import re
from collections.abc import Sequence
from functools import partial

from ..errors import CorpusError
from ..text import ESCAPED
from .base import InputTable, Rows
from .files import File, open_bytes

BLOG_NAME = re.compile(
    r"(?P<author>\d+)\.(?P<gender>\w+)\.(?P<age>\d+)\.(?P<industry>[^.]+)\.(?P<sign>\w+)\.xml", re.I
)
_POST = re.compile(rb"(?:<date>([^<]*)</date>\s*)?<post>(.*?)</post>", re.DOTALL)


def blog_table(files: Sequence[File]) -> InputTable:
    name = str(files[0].parent) if files[1:] else str(files[0])
    return InputTable(name, partial(_rows, files), columns={"topic": "industry"}, markup=ESCAPED)


def _rows(files: Sequence[File]) -> Rows:
    for path in files:
        name = BLOG_NAME.match(path.name)
        with open_bytes(path) as file:
            content = file.read()
        if not name or b"</blog>" not in content[-100:].lower():
            raise CorpusError(
                f"{path} does not end with </Blog>. Copy or download it again or, if it was "
                "saved as UTF-16, save it as UTF-8."
            )
        for number, (written, post) in enumerate(_POST.findall(content), 1):
            cells = {"date": _decode(written), "text": _decode(post)}
            yield f"{path}, post {number}", name.groupdict() | cells


def _decode(content: bytes) -> str:
    from bs4 import UnicodeDammit

    encodings = ["utf-8", "cp1252", "latin-1"]
    return UnicodeDammit(content, known_definite_encodings=encodings).unicode_markup or ""
