"""The vertical format of CWB and Sketch Engine: a document is a `text`, and a post a `p`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape, unescape

from ...readers.files import read_lines
from ...selection import Document
from .base import Content, Format, WrittenPost, create
from .tokens import described, tokenised

_GLUE = "<g/>"
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def _write(path: Path, documents: Iterable[Document], content: Content) -> None:
    names = attribute_names(content.labels)
    with create(path) as file:
        for name, document, posts in tokenised(documents, annotate=content.annotate):
            file.write(_text_tag(names, [name, *described(document, content.labels).values()]))
            for post in posts:
                file.write("<p>\n")
                for sentence in post:
                    file.write("<s>\n")
                    for token in sentence:
                        columns = [token.form, token.pos or "_", token.lemma or "_"]
                        file.write(escape("\t".join(columns if content.annotate else columns[:1])))
                        file.write("\n" if token.space_after else f"\n{_GLUE}\n")
                    file.write("</s>\n")
                file.write("</p>\n")
            file.write("</text>\n")


def attribute_names(labels: Sequence[str]) -> list[str]:
    """Those of every `text`, in order. CWB takes only ASCII letters, digits and underscores."""
    names = ["id"]
    for field in described(Document(posts=()), labels):
        unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", field))
        name = re.sub(r"[^a-z0-9]", "_", unaccented)
        while name in names:
            name += "_"
        names.append(name)
    return names


def _text_tag(names: Iterable[str], values: Iterable[str]) -> str:
    escaped = (escape(value, {'"': "&quot;"}) for value in values)
    attributes = " ".join(f'{name}="{value}"' for name, value in zip(names, escaped, strict=True))
    return f"<text {attributes}>\n"


def _read(path: Path) -> Iterator[WrittenPost]:
    about: dict[str, str] = {}
    pieces: list[str] = []
    for line in map(str.rstrip, read_lines(path)):
        if line.startswith("<text "):
            about = {key: unescape(v, {"&quot;": '"'}) for key, v in _ATTRIBUTE.findall(line)}
        elif line == "</p>":
            yield WrittenPost(about.get("author", ""), about.get("topic") or None, "".join(pieces))
            pieces = []
        elif line == _GLUE:
            del pieces[-1:]
        elif not line.startswith("<"):
            pieces += [unescape(line.partition("\t")[0]), " "]


VERTICAL = Format("{side}.vrt", _write, _read)
