"""BBCode, as people type and mistype it, and as phpBB stores it (`[quote="Ada":1a2b3c4d]`)."""

import re

from .plain import decode_entities, mention, without_signature

_SUFFIX = r"(?::\w{1,12}){0,2}"
_ARGUMENTS = r"(?:=| \w{1,20}=)[^\[\]\n]{0,400}"
_STYLES = (
    "b|i|u|s|strike|del|sub|sup|color|colour|size|font|highlight|center|left|right|align|justify"
    "|indent|url|email|list|ul|ol|spoiler|ispoiler|hide|table|h[1-6]|details"
)
_BREAKS = r"\*|li|tr|td|th|hr|br"
_NOT_WORDS = "code|php|html|icode|pre|img|attach|attachment|video|media|youtube|sig|signature"


def _tag(names: str) -> str:
    return rf"\[(?P<end>/)?(?P<name>{names})(?:{_ARGUMENTS}|{_SUFFIX})\]"


SIGN = re.compile(rf"\[quote(?:=|\]|:\w+\]| \w+=)|\[/(?:quote|{_STYLES}|{_NOT_WORDS})[:\]]", re.I)

# A quote stays unrendered because someone cut into a tag: `[/QUOT`, `[QUOTE=Ada,3/4/2019, text`.
_QUOTE = re.compile(
    rf"\[(?:(?P<end>/quo(?:te?)?\b{_SUFFIX}\]?)|quote(?:{_ARGUMENTS}\]|{_SUFFIX}\]|=))", re.I
)
_QUOTED = re.compile(
    r"""\[quote(?:=| (?:author|name)=)(?:&quot;|["'])?((?:(?!&quot;| \w+=)[^"',;:\]\n]){1,60})""",
    re.I,
)
_NOT_WORDS_TAG = re.compile(_tag(_NOT_WORDS), re.I)
_STYLE_TAG = re.compile(_tag(_STYLES), re.I)
_BREAK_TAG = re.compile(_tag(_BREAKS) + r"|<br ?/?>\n?", re.I)
_MENTION = re.compile(_tag("user|mention|member") + r"([^\[\n]{1,60})\[/(?P=name)[:\w]*\]", re.I)
# phpBB keeps smileys and links as HTML, and since 3.2 wraps the whole post in XML.
_PHPBB_SMILEY = re.compile(r"<!-- s(\S{1,40}) --><img [^<>]*><!-- s\1 -->")
_PHPBB_HTML = re.compile(r"<!-- \w{1,4} -->|<a [^<>]*>|</a>")
_PHPBB_XML = re.compile(r"</?(?!br)\w+(?: [^<>]*)?>")


def own_words(text: str) -> str:
    if "<" in text:
        tags = _PHPBB_XML if text.startswith(("<r>", "<t>")) else _PHPBB_HTML
        text = tags.sub("", _PHPBB_SMILEY.sub(r" \1 ", text))
    text = without_quotes(_without_code(text))
    text = _MENTION.sub(lambda found: mention(decode_entities(found[3])), text)
    return decode_entities(without_signature(_STYLE_TAG.sub("", _BREAK_TAG.sub("\n", text))))


def without_quotes(text: str) -> str:
    """`text` without its quotes, nested or not.

    When in doubt the words are someone else's. A quote never closed runs to the end, and one
    never opened starts where the last one ended.
    """
    own, depth, position = [], 0, 0
    for tag in _QUOTE.finditer(text):
        if not tag["end"] and not depth:
            own.append(text[position : tag.start()])
        depth = max(depth - 1, 0) if tag["end"] else depth + 1
        position = tag.end()
    if not position:
        return text
    return "\n".join(filter(None, map(str.strip, [*own, "" if depth else text[position:]])))


def people_quoted(text: str) -> list[str]:
    return [decode_entities(name).strip() for name in _QUOTED.findall(text)]


def _without_code(text: str) -> str:
    """Drop code, pictures and signatures. Inside one, only its own closing tag means anything."""
    own, inside, position = [], None, 0
    for tag in _NOT_WORDS_TAG.finditer(text):
        name = tag["name"].lower()
        if inside is None:
            own.append(text[position : tag.start()])
            inside, position = None if tag["end"] else name, tag.end()
        elif tag["end"] and name == inside:
            inside, position = None, tag.end()
    # An unclosed picture is a slip before more words; unclosed code runs to the end.
    runs_on = inside in ("code", "php", "sig", "signature")
    return " ".join([*own, "" if runs_on else _NOT_WORDS_TAG.sub(" ", text[position:])])
