"""TAG-it's `<user>` and `<post>` lines. They look like XML but escape nothing."""

import html
import re

from ..errors import CorpusError
from .files import File, read_lines
from .records import Rows

# A line of text that could pass for markup is written with one more space before it.
LOOKS_LIKE_MARKUP = re.compile(r"^(?= *</?(?:post|user)\b)", re.MULTILINE)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def is_tagit(path: File) -> bool:
    return next((line for line in read_lines(path) if line.strip()), "").startswith("<user ")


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
            user = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(tag)}
            user["author"] = user.get("id", "")
        elif tag:
            raise CorpusError(
                f"{path}, line {number}: out of place. Each <user> holds <post> blocks, and every "
                "tag stands on its own line and is closed."
            )
    if user:
        raise CorpusError(f"{origin}: the file ends before </user>. Check that it is whole.")
