"""TAG-it (`<user>`, `<post>`) and GxG (`<doc>`). They look like XML but escape nothing."""

import html
import re
from functools import partial

from ..errors import CorpusError
from .base import InputTable, Rows
from .files import File, read_lines

# A line of text that could pass for markup is written with one more space before it.
LOOKS_LIKE_MARKUP = re.compile(r"^(?= *</?(?:post|user)\b)", re.MULTILINE)
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_DOC = re.compile(r"\s*<doc(?: [\w-]+=\"[^\"]*\")+ ?>")


def tagit_table(path: File) -> InputTable:
    rows = partial(tagit_rows, path)
    return InputTable(str(path), rows, ragged=True, markup="none", has_labels=True)


def gxg_table(path: File) -> InputTable:
    """Its ids number the documents, and say nothing of who wrote them."""
    rows = partial(_gxg_rows, path)
    return InputTable(str(path), rows, columns={"topic": "genre"}, markup="none", no_authors=True)


def _attributes(tag: str) -> dict[str, str]:
    return {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(tag)}


def _gxg_rows(path: File) -> Rows:
    doc: dict[str, str] | None = None
    lines: list[str] = []
    origin = str(path)
    for number, line in enumerate(read_lines(path), 1):
        if tag := _DOC.match(line):
            if doc is not None:
                break
            origin, doc, lines = f"{path}, line {number}", _attributes(tag[0]), []
            line = line[tag.end() :]
        if doc is None and line.strip():
            raise CorpusError(f"{path}, line {number}: text outside <doc>. Check that it is whole.")
        if doc is not None and line.rstrip().endswith("</doc>"):
            yield origin, {**doc, "text": "".join(lines) + line.rstrip().removesuffix("</doc>")}
            doc = None
        lines.append(line)
    if doc is not None:
        raise CorpusError(f"{origin}: this <doc> is never closed. Check that the file is whole.")


def tagit_rows(path: File) -> Rows:
    user: dict[str, str] | None = None
    post: list[str] | None = None
    origin = str(path)
    for number, line in enumerate(read_lines(path), 1):
        tag = line.rstrip()
        if user and post is not None and tag == "</post>":
            yield origin, {**user, "text": "".join(post)}
            post = None
        elif post is not None and tag not in ("<post>", "</user>"):
            post.append(line.removeprefix(" ") if LOOKS_LIKE_MARKUP.match(line) else line)
        elif user and post is None and tag == "<post>":
            origin, post = f"{path}, line {number}", []
        elif user and post is None and tag == "</user>":
            user = None
        elif not user and tag.startswith("<user "):
            user = _attributes(tag)
            user["author"] = user.pop("id", "")
        elif tag:
            raise CorpusError(
                f"{path}, line {number}: out of place. Each <user> holds <post> blocks, and every "
                "tag stands on its own line and is closed."
            )
    if user:
        raise CorpusError(f"{origin}: the file ends before </user>. Check that it is whole.")
