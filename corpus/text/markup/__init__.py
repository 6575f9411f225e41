"""An author's own words, out of HTML, BBCode or Markdown.

Quotes, code and signatures go, and entities are decoded. A mention is written `@name`, the form
in which masking knows it.
"""

import re

from ...errors import CorpusError
from .. import ESCAPED
from . import bbcode, html, markdown
from .plain import decode_entities, tidy

MARKUPS = ("none", "html", "bbcode", "markdown")

_REMOVERS = {"html": html.own_words, "bbcode": bbcode.own_words, "markdown": markdown.own_words}
_MAY_BE_MARKUP = re.compile(r"[<>\[&*`]|u/")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|[aeiou](?:grave|acute)|#\d+|#x[\da-fA-F]+);")
# phpBB's BBCode holds some HTML, and Discourse's Markdown some BBCode.
_SIGNS = {"bbcode": bbcode.SIGN, "html": html.SIGN, "markdown": markdown.SIGN}


def own_words(text: str, markup: str) -> str:
    """`text` without its `markup`, one of `MARKUPS`. It is empty if all of it was quoted.

    >>> own_words("[quote=Ada]Piove.[/quote] [b]Ancora[/b]?", "bbcode")
    'Ancora?'
    """
    if markup == ESCAPED:
        return decode_entities(text)
    if markup not in MARKUPS:
        raise CorpusError(f"--markup {markup} is not one of {', '.join(MARKUPS)}.")
    return text if markup == "none" else tidy(_REMOVERS[markup](text))


def people_named(text: str, markup: str) -> list[str]:
    """The nicknames of those whom `text` quotes, which its author may well use again."""
    if markup in ("none", ESCAPED):
        return []
    return bbcode.people_quoted(text) + (html.people_quoted(text) if markup == "html" else [])


def markup_in(text: str) -> str | None:
    """The markup that `text` clearly holds, if any. `<3`, `[sic]` and `*sigh*` are none."""
    if not _MAY_BE_MARKUP.search(text):
        return None
    shown = next((markup for markup, sign in _SIGNS.items() if sign.search(text)), None)
    return shown or ("html" if _ENTITY.search(text) else None)
