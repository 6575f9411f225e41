"""What authors say of their present age, in Italian, English and Spanish.

Ages in the past ("a 18 anni"), other people's ("ha 30 anni") and spans of time ("da 20 anni",
"ho 2 anni di garanzia") are no such statements.
"""

import re
from collections.abc import Iterator
from functools import cache

from .numerals import NUMERALS
from .rules import REMOVED, Pattern, Rule, Span
from .scanning import Scanner

# "[AGE]" is what exports of version 0.1 hold, and they can be imported again.
_NUMBER = (
    r"(?P<number>\d\d?(?!\d)|AGE\]|\p{L}+?ty[ -](?:one|two|three|four|five|six|seven|eight|nine)\b"
    r"|\p{L}+?(?=ann?i\b|enne\b|\b))"
)
_ENDS = r"(?=[ ]?(?:$|[\n;!?)(…^]|[.,:](?!\d))| (?:ed?|ma|and|but|so|y|xd)\b)"
_SENTENCE_START = r"(?:^|[.!?\n]) ?"
_HELLO = r"(?:ciao|salve)(?: a tutti)?[ ,]{1,3}"
_NAME = r"(?:\[(?:NAME|USER)\]|(?-i:\p{Lu})[\w'’-]{1,20})"

_HEDGE = (
    r"(?:(?:quasi|solo|soltanto|solamente|appena|da poco|da poch?\w \w+|gi[aà]'?|ormai|oramai|circa"
    r"|ben|ancora|purtroppo|compiuto|anch['’ ]?io|anche io|io|ora|adesso|attualmente|ahim[eè]"
    r"|infatti|comunque|invece|esattamente|ieri|oggi|la bellezza di|la (?:bella|tenera|veneranda)"
    r" et[aà]'? di|(?P<vague>più di|meno di|oltre|sui|superato i|passato i)) ){0,3}"
)
_I = (
    r"(?:(?:io|anch['’ ]?io|anche io|pure io|(?:per )?ora|adesso|oggi|domani|ieri|ormai|oramai"
    r"|attualmente"
    r"|purtroppo|comunque|invece|ne|[tf]ra (?:\w+ )?\w+|quest['’ ]anno|(?P<vague>non(?= ho ancora))"
    r"|(?:premetto|premesso|considera(?:te|ndo)?|visto|dato|dico) che) ){0,3}"
)
_HAVE = rf"{_I}(?:c['’ ]?)?(?:ho|ò|tengo|compio|compir[oò]|far[oò]|faccio|sto per compiere) ?"
_TURNED = rf"{_I}ho (?:appena|da poco) fatto "
# A year or two more is the same statement: "ho 14 anni, quasi 15".
_REMARKS = (
    r"(?:,? (?:(?:appena |già |quasi )?(?:compiuti|suonati|fatti)(?: da poc\w+| oggi| ieri)?"
    r"|e mezzo|e passa|d(?:i |['’])et[aà]'?|portati \w+|appena|circa|ormai|esatti|tondi|a breve"
    r"|oggi|domani|attualmente|anch['’]io|io|quasi|a \w+(?:aio|zo|ile|ggio|gno|glio|osto|bre)"
    rf"|[tf]ra (?:poco|\w+ (?:giorn|mes|settiman)\w))\b{_ENDS}| compiuti| suonati| e mezzo"
    r"|,? ?(?:(?:e )?vado per i|quasi) \d\d\b(?! ann)| ?\((?:quasi |vado per"
    r" i )?\d\d\b[^()\n]{0,25}\)"
    r"){0,3}"
)
_ANNI = (
    r"['’ ]{0,2}(?:ann+i+|annetti|primavere)\b(?! (?:di (?!et[aà]|(?-i:\p{Lu}\p{Ll}))"
    r"|d['’](?!et[aà])"
    r"|in (?:più|meno)|più|meno di|f[aà]\b|che\b|davanti|alle spalle|da \w+re\b|per \w+re\b|luce))"
    rf"{_REMARKS}"
)
_PERSON = r"(?:giovane )?(?:ragazz(?:in)?[oa]|uomo|donna|signor[ea]?|giovane|tip[oa]|persona)"
_I_AM_A = r"sono (?:un|una|uno|un['’]) ?"
_INTRODUCED = (
    rf"(?:(?:mi chiamo|nome è) [\w\[\]'’]+(?: \w+)??(?<! da| per| a)"
    rf"|sono {_NAME}(?: {_NAME})?(?: d[ia] {_NAME})?|sono \w+(?=,)"
    r"|sono (?!ormai|quasi|circa|gi[aà]|oltre|ben|solo|almeno|appena|ancora|pure|anche|tipo|stat)"
    r"\w{2,}[^\Wi]|mi presento)"
)

_EN_HEDGE = (
    r"(?:(?:only|just|almost|nearly|now|already|still|currently|also|about|barely|maybe) ){0,2}"
)
_EN_AM = r"(?:i['’]?m|i am)"
_EN_BE = (
    rf"(?:(?:now|today) )?(?:{_EN_AM}(?: turning| going to be| gonna be)?|i(?:['’]ll| will) (?:be"
    rf"|turn)"
    r"|i(?:['’]ve| have)?(?: just| recently)? turn(?:ed)?) "
)
_EN_OLD = r"[ -]?(?:(?:years?|yrs?\.?)[ -](?:old|young|of age)|y/?o|y\.o)\b"
_EN_WHEN = (
    r"(?: (?:now|today|tomorrow|yesterday|myself|too|soon|(?:this|next|last) \w+|going on \d\d)\b)"
)


def _form(lead: str, tail: str, *, before: str = "") -> str:
    """A statement is its lead, a number and its tail. What must come `before` it stays."""
    return rf"(?<=(?<!\w){before}(?P<lead>{lead}\[?)){_NUMBER}{tail}"


_MY = "(?:my|mio) "
_NOT_NOW = r"(?<!\b(?:quando|non|se|when|until|till|til|if|time|before|once|like) )"
_WITH_UNIT = (
    _form(rf"(?:{_HAVE}|{_TURNED}){_HEDGE}", _ANNI, before=_NOT_NOW),
    _form(f"o {_HEDGE}", _ANNI, before=rf"(?:{_SENTENCE_START}|(?:, ?|io |ed? ))"),  # for "ho"
    _form(rf"{_I}{_I_AM_A}{_PERSON} di {_HEDGE}", _ANNI + _ENDS),
    _form(rf"di {_HEDGE}", _ANNI, before=rf"(?:{_I_AM_A}(?:\w+ ){{1,3}}|{_INTRODUCED} )"),
    _form(rf"(?:un|una) {_PERSON} di {_HEDGE}", _ANNI + _ENDS, before=rf"{_INTRODUCED} ?, ?"),
    _form(rf"di {_HEDGE}", _ANNI, before=rf"{_INTRODUCED} ?, ?una? {_PERSON} "),
    _form(_HEDGE, _ANNI, before=rf"{_INTRODUCED}(?: e |[ ,:(.-]{{1,4}})"),
    _form(_HEDGE, rf"{_ANNI}(?= ?,)", before=rf"(?:{_SENTENCE_START}|{_HELLO})"),
    _form(_HEDGE, rf"{_ANNI}(?= ?,)", before=rf"{_SENTENCE_START}{_NAME}, ?"),
    _form(rf"(?:(?:per|con) )?(?:i|[dn]?[ae]i|dall['’]alto dei) miei (?:primi )?{_HEDGE}", _ANNI),
    _form(rf"(?:(?:al|con )?la )?mia (?:\w+ )?et[aà]'?,? (?:è )?(?:di )?{_HEDGE}", _ANNI),
    _form(
        rf"(?:ora |adesso |io )a {_HEDGE}|a (?=\w+.anni suonati)|(?:pur )?avendo {_HEDGE}", _ANNI
    ),
    _form(rf"{_I}{_I_AM_A}(?:{_PERSON} )?{_HEDGE}|{_I}sono {_HEDGE}", rf"[ -]?enne\b{_ENDS}"),
    _form(rf"(?:una? )?{_HEDGE}", r"[ -]?enne\b", before="sono "),
    _form(_HEDGE, r"[ -]?enne\b", before=rf"(?:{_I_AM_A}(?:\w+ ){{1,2}}|{_INTRODUCED}, ?)"),
    _form(_EN_BE + _EN_HEDGE, rf"{_EN_OLD}{_EN_WHEN}?", before=_NOT_NOW),
    _form(
        rf"{_EN_AM} an? {_EN_HEDGE}",
        rf"{_EN_OLD}(?: (?:guy|girl|man|woman|boy|(?:fe)?male))?{_ENDS}",
    ),
    _form("", rf"{_EN_OLD},?", before=rf"{_EN_AM} an? (?:\w+,? )?"),
    _form("(?:as|being) an? ", rf"{_EN_OLD}(?: \w+)?(?=,? i\b)"),
    _form("(?:am )?", _EN_OLD, before=rf"(?:name is|{_EN_AM}) \S+(?: \S+)?(?:, | and )"),
    _form(r"(?:yo )?tengo (?:casi |solo |ya )?", r" años\b(?: de edad|(?! de ))"),
)
_WITHOUT_UNIT = (
    _form(
        rf"{_I}(?:di anni )?ne (?:ho|compio|faccio) {_HEDGE}",
        _REMARKS + _ENDS,
        before=r"(?<=(?:anni|et[aà]|enne)\b[^\n]{0,60}|(?=(?:io )?di anni))",
    ),
    _form(rf"{_I}ho {_HEDGE}compiuto (?:i )?|{_I}compio (?:i )?", _REMARKS + _ENDS),
    _form(
        rf"{_I}(?P<vague>vado per i|ho (?:\w+ )?(?:superato|passato) i|sono (?:una? )?(?:over"
        rf"|under)) ",
        rf"(?:{_ANNI}|{_ENDS})",
    ),
    _form(
        r"(?:la mia |my )?(?:et[aà]'?|age|edad|anni) ?[:=] ?|(?:la )?mia età è |my age is "
        r"|(?:quanti anni (?:ho|hai)|how old (?:are you|am i)) ?[?:]{1,2} ?",
        rf"(?:{_ANNI}|{_EN_OLD}|\b)",
    ),
    _form(r"(?:et[aà]'?|aged?|anni) ", rf"(?:{_ANNI}|{_ENDS})", before=r"(?:^|[,\n] ?|ho )"),
    _form(_EN_BE + _EN_HEDGE, rf"(?:{_EN_WHEN}|{_ENDS})", before=_NOT_NOW),
    _form(
        "(?P<vague>)", r"(?:st|nd|rd|th|[°º]|esimo)(?= (?:b(?:irth|-)?day|compleanno))", before=_MY
    ),
    _form(r"\(?", r"[mf]\)", before=r"(?:i|me|my) "),
    _form(rf"(?P<vague>{_EN_AM} in my (?:early |mid[ -]|late )?)", r"['’]?s\b"),
)
_STATEMENT = Pattern(
    r"(?=[\w\]]+(?:[ -]\p{L}+)??['’ -]{0,2}(?:ann|primav|enne|y[ero/.]|años))"
    rf"(?:{'|'.join(_WITH_UNIT)})|{'|'.join(_WITHOUT_UNIT)}"
)


def _is_numeral(word: str) -> bool:
    lower = word.lower()
    return lower in NUMERALS or (lower.endswith(("enne", "anni")) and lower[:-4] in NUMERALS)


def _find(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _STATEMENT.at(text, start):
        yield Span(found.start("lead"), found.end(), REMOVED)


STATED_AGE = Rule(
    _find, _is_numeral, cue=r"(?<!\d)(?<!\d[.,:/])(?:[1-9]\d|[6-9])(?!\d)|(?<=\[)AGE\]"
)


def stated_ages(text: str) -> list[int]:
    """The exact ages that the author of `text` gives as their own, now.

    >>> stated_ages("Ho vent'anni, e mio nonno ha 80 anni. Fumo da quando ho 14 anni.")
    [20]
    """
    return [int(span.placeholder) for span in _age_reader().spans(text)]


@cache
def _age_reader() -> Scanner:
    return Scanner([Rule(_read, STATED_AGE.is_cue, STATED_AGE.cue)])


def _read(text: str, start: int, end: int) -> Iterator[Span]:
    """The number of a statement, with its value in figures as the placeholder."""
    if (found := _STATEMENT.at(text, start)) and not found["vague"]:
        number = re.sub("[ -]", "", found["number"].lower())
        if age := number if number.isdecimal() else NUMERALS.get(number):
            yield Span(*found.span("number"), str(age))
