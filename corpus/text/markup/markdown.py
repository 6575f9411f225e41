"""Markdown, as Reddit's dumps (with `>`, `<` and `&` escaped) and Discourse hold it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from .bbcode import without_quotes
from .plain import without_signature

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_USER = r"(?<![\w/.])/?[uU]/(?=[\w-]{3})"
SIGN = re.compile(
    rf"^(?:&gt;|>)[ >!]*[^\W_]{{2}}|^```|\]\((?:https?:/)?/|\*\*\w[^*\n]{{0,200}}\*\*|{_USER}",
    re.MULTILINE,
)

_ESCAPED = {"&gt;": ">", "&lt;": "<", "&amp;": "&"}
_ESCAPES = re.compile("|".join(_ESCAPED))
_MENTION = re.compile(_USER)
_SPOILER = re.compile(r">!([^\n<>]+)!<")
_SUPERSCRIPT = re.compile(r"\^\(([^()\n]*)\)|(?<!\^)\^(?=[^\W\d_]{2})")
_SMILEY_AT_START = re.compile(r"^(?=>(?:[._]*<|[._]+>|:-?[()DP]))", re.MULTILINE)
_NEEDS_PARSING = re.compile(r"[*_`\[\\<>~#|&]|^(?:[ \t]*[-+=]|    |\t)", re.MULTILINE)


def own_words(text: str) -> str:
    text = _ESCAPES.sub(lambda escape: _ESCAPED[escape[0]], text)
    text = _SPOILER.sub(r"\1", without_signature(without_quotes(text)))
    if _NEEDS_PARSING.search(text):
        text = "".join(_blocks(_parser().parse(_SMILEY_AT_START.sub(r"\\", text))))
    return _MENTION.sub("@", _SUPERSCRIPT.sub(lambda raised: raised[1] or " ", text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])


def _blocks(tokens: "list[Token]") -> Iterator[str]:
    quoted = 0
    for token in tokens:
        if token.tag == "blockquote":
            quoted += token.nesting
        elif not quoted and token.type == "list_item_open" and token.info:
            yield f"{token.info}{token.markup} "  # `1984. Che anno!` is a list too.
        elif not quoted and token.type == "inline":
            yield from map(_inline, token.children or ())
            yield "\n" if token.level > 1 else "\n\n"


def _inline(token: "Token") -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    return token.content if token.type == "text" else " " if token.content else ""
