"""HTML, be it a post on a crawled page or a cell of an imported table."""

import re
from collections.abc import Container

from lxml import etree
from lxml.etree import _Element as Element

from ...errors import CorpusError
from .. import is_word
from .bbcode import without_quotes
from .plain import decode_entities, mark_protected_emails, mention

SIGN = re.compile(
    r"<br ?/?>|<p>|<(?:img|a|p|div|span) [^<>=]{1,40}="
    r"|</(?:p|a|b|i|u|em|strong|div|span|font|li|blockquote|aside|pre|code)>",
    re.IGNORECASE,
)

_BREAK, _EDGE = "\x01", "\x02"  # stand for `br` and a block's edge while spacing is evened
_BREAKS = re.compile(f" ?[{_BREAK}{_EDGE}][{_BREAK}{_EDGE} ]*")
_BLOCKS = frozenset(
    {"blockquote", "center", "dd", "div", "dl", "dt", "fieldset", "hr", "legend", "li", "ol", "p"}
    | {"pre", "table", "td", "th", "tr", "ul", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_NOT_TEXT = frozenset(
    {"head", "iframe", "noscript", "plaintext", "script", "style", "svg", "textarea", "xmp"}
)
_DEEPEST = 2000  # A little deeper, lxml stops reading.
_SMILEY_CODE = re.compile(r"[:;]\S{1,40}")

# How Discourse, phpBB, XenForo, vBulletin, Invision, SMF and ForumFree mark others' words.
_OTHERS_TAGS = frozenset({"blockquote", "code", "pre", "quote"})
_OTHERS_CLASSES = frozenset(
    {"quote", "quote_top", "quotetitle", "quotecontent", "quoteheader", "quotetop", "quotemain"}
    | {"bbcodequote", "bbcode_container", "bbcode_quote", "ipsquote", "gmail_quote"}
    | {"code", "code_top", "codebox", "codeheader", "codetitle", "bbcodecode", "bbcodeblock--code"}
    | {"signature", "sig", "message-signature", "signaturecontainer", "ffmsign", "edit"}
    | {"onebox", "lightbox-wrapper", "ffb_embedlink", "bbcodeblock--unfurl"}
)
_MENTION_CLASSES = frozenset({"mention", "user-mention", "username"})
_MENTION_ATTRIBUTES = ("data-uid", "data-mentionid")
_PROFILE_LINK = re.compile(r"/(?:u|user)/[\w.-]+/?$")
_QUOTED = re.compile(r"""data-(?:username|quote|ipsquote-username)=["']([^"'<>]{1,60})""")
_OWN_BREAKS = re.compile(r"<(?:br|p|div)\b", re.IGNORECASE)
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # lxml drops what follows
# People type `a<b`, `<3` and `<sigh>` in cells that nothing has escaped.
_NO_TAG = re.compile(r"<(?!!--|[!/]?[a-zA-Z][\w:-]*(?:[\s/][^<>]*)?>)")


def parse_html(source: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(source.encode(errors="replace") or b"<p>", parser)
    return etree.Element("html") if root is None else root


def own_words(text: str) -> str:
    """The words of a post from any platform."""
    if "<" not in text:
        return without_quotes(decode_entities(text))
    if not _OWN_BREAKS.search(text):
        text = text.replace("\n", "<br>")
    root = parse_html("<body>" + _NO_TAG.sub("&lt;", _PAGE_END.sub("", text)))
    elements, skipped = list(root.iter()), set()
    if len(list(elements[-1].iterancestors())) > _DEEPEST:
        raise CorpusError(f"A post nests over {_DEEPEST:,} HTML tags. Remove or mend that post.")
    for element in elements:
        classes = element.get("class", "").lower().split()
        if _is_others(element, classes):
            skipped.add(element)
        elif _is_mention(element, classes):
            name = "".join(element.itertext()).strip().removeprefix("/").removeprefix("u/")
            element.clear(keep_tail=True)
            element.text = mention(name)
    return words_under(root, skipped)


def people_quoted(text: str) -> list[str]:
    return [decode_entities(name) for name in _QUOTED.findall(text)]


def words_under(
    body: Element,
    skipped: Container[Element] = (),
    ends: Container[Element] = (),
    mentions: Container[Element] = (),
) -> str:
    """The text of `body` as it reads, less what is `skipped`, up to the first of `ends`."""
    parts = []
    walk = etree.iterwalk(body, events=("start", "end"))
    for event, element in walk:
        if element in ends:
            break
        if element.tag in _BLOCKS:
            parts.append(_EDGE)
        if event == "end":
            parts.append("" if element is body else element.tail or "")
        elif element in skipped or element.tag in _NOT_TEXT:
            walk.skip_subtree()
            parts.append(" ")
        elif element in mentions:
            walk.skip_subtree()
            name = "".join(element.itertext()).strip().removeprefix("@")
            parts.append(name if "".join(parts[-2:]).endswith("@") else f"@{name}")
        else:
            parts.append(_opening(element))
    text = " ".join("".join(parts).split())
    text = _BREAKS.sub(lambda run: "\n" * max(1, run[0].count(_BREAK)), text).strip()
    return mark_protected_emails(without_quotes(text)) if "[" in text else text


def _is_others(element: Element, classes: list[str]) -> bool:
    if "code" in classes and "spoiler" in element.getparent().get("class", ""):
        return False  # ForumFree sets a spoiler's text like code.
    return element.tag in _OTHERS_TAGS or not _OTHERS_CLASSES.isdisjoint(classes)


def _is_mention(element: Element, classes: list[str]) -> bool:
    return element.tag in ("a", "mark", "span") and (
        not _MENTION_CLASSES.isdisjoint(classes)
        or any(name in element.attrib for name in _MENTION_ATTRIBUTES)
        or bool(_PROFILE_LINK.search(element.get("href", "")))
    )


def _opening(element: Element) -> str:
    if element.tag == "br":
        return _BREAK
    if element.tag == "img":
        code = element.get("alt", "").strip()
        return f" {code} " if _is_smiley(code, element.get("src", "")) else " "
    return element.text or ""


def _is_smiley(code: str, source: str) -> bool:
    """Smileys have no class. Another picture's `alt` is a word or a file name."""
    if "/emoticons/" in source or _SMILEY_CODE.fullmatch(code):
        return True
    return len(code) < 8 and not is_word(code)
