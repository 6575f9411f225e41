"""Personal details that have a shape, in Italian, English and Spanish."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..months import MONTHS
from .vocabulary import EVERYDAY, ORDINARY, commonness

EMAIL, URL, PHONE, IBAN, FISCAL_CODE, USER, NAME, BIRTH_DATE, AGE = PLACEHOLDERS = tuple(
    f"[{name}]"
    for name in (
        "EMAIL",
        "URL",
        "PHONE",
        "IBAN",
        "FISCAL_CODE",
        "USER",
        "NAME",
        "BIRTH_DATE",
        "AGE",
    )
)

Replacement = str | Callable[[re.Match[str]], str]


@dataclass(frozen=True)
class Pattern:
    """`shape` is tried only on text with a token in which, lower-cased, `cue` is found."""

    cue: re.Pattern[str]
    shape: re.Pattern[str]
    replacement: Replacement

    def apply(self, text: str) -> str:
        return self.shape.sub(self.replacement, text)


def _pattern(cue: str, shape: str, replacement: Replacement) -> Pattern:
    return Pattern(re.compile(cue), re.compile(shape, re.IGNORECASE), replacement)


def _phrase(cue: str, lead: str, detail: str, placeholder: str) -> Pattern:
    """A detail that only the words before it give away. Those words stay."""
    return _pattern(rf"\b(?:{cue})\b", rf"\b({lead})(?:{detail})", rf"\1{placeholder}")


def _mask_name(found: re.Match[str]) -> str:
    """Mask the words after "mi chiamo" for as long as they look like names."""
    lead, words = found[1], found[2].split(" ")
    count = 0
    for word in words:
        common = commonness(word.lower())
        if count == 0:
            is_name = word.lower() not in _NOT_NAMES and (word.istitle() or common < EVERYDAY)
        else:
            is_name = common < ORDINARY or (word.istitle() and len(word) > 1)
        if not is_name:
            break
        count += 1
    return " ".join([lead + NAME, *words[count:]]) if count else found[0]


_NOT_NAMES = {"fuori", "not", "sempre"}
GREETING = "ciao|salve|grazie|buongiorno|buonasera|benvenut[oa]|hello|hi|thanks|hola|gracias"

_MAILBOX = r"(?<![\w.%+-])[\w.%+-]{1,64}"
_ENDING = "it|com|net|org|eu|info|biz|gov|edu|ch|fr|de|es|uk|tv"
_PROVIDER = "gmail|hotmail|yahoo|libero|virgilio|tiscali|outlook|icloud"
_SPELLED_AT = r" ?[(\[{] ?(?:at|chiocciola|@) ?[)\]}] ?| chiocciola | ?@ ?"
_SPELLED_DOT = r"\.| \. | ?[(\[{](?:dot|punto|\.)[)\]}] ?| (?:dot|punto) "
_URL_REST = r"""[^\s<>"]*[^\s<>".,;:!?)\]'»”]"""

_MONTH = "|".join(MONTHS)
_YEAR = r"(?:19\d\d|20[0-2]\d|['’‘] ?\d\d)\b"
_DAY = r"(?:\d\d?(?:st|nd|rd|th|°|º)?|primo)"
_WHOLE_DATE = (
    rf"\d{{4}}-\d\d-\d\d|\d\d? ?[-/.] ?\d\d?(?: ?[-/.] ?\d{{2,4}})?\b"
    rf"|(?:{_DAY} (?:di |de |of )?(?:{_MONTH})|(?:{_MONTH}) {_DAY})\b"
    rf"(?:,? (?:del |dell|de |of )?(?:{_YEAR}|\d\d\b))?"
    rf"|(?:{_MONTH}) (?:del |dell|de |of )?{_YEAR}"
)
_ARTICLE = r"(?:il (?:giorno )?|l['’] ?|nel |nell|del |dell|a |ad |on (?:the )?|in |el |en )"

_IN_WORDS = (
    r"(?:un|do|tre|quattor|quin|se)dici|dici(?:assette|otto|annove)"
    r"|(?:vent|trent|quarant|cinquant|sessant|settant|ottant)"
    r"(?:uno?|otto|[ia](?:due|tr[eé]|quattro|cinque|sei|sette|nove)?)?"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twenty|thirty|forty|fifty|sixty|seventy)"
    r"(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?"
)
_YEARS = rf"(?:[1-9]\d(?!\d)|{_IN_WORDS})"
_HEDGE = r"(?:(?:quasi|solo|appena|già|ormai|circa|ben|ancora|soltanto|anch['’]io) ){0,2}"
_ENGLISH_HEDGE = r"(?:(?:only|just|almost|nearly|now|already|still|an?) ){0,2}"
# "ho 25 anni di esperienza" states no age.
_ANNI = r"(?=['’ ]{0,2}anni\b(?! (?:di (?!et[aà])|in (?:più|meno)|più|meno|fa\b)))"

PATTERNS = (
    _pattern(
        r"@|chiocciola|[(\[{]at[)\]}]",
        rf"{_MAILBOX}(?:@[\w-]+(?:\.[\w-]+)*\.[a-z]{{2,}}\w*"
        rf"|(?:{_SPELLED_AT})(?:[\w-]+(?:{_SPELLED_DOT})){{1,3}}(?:{_ENDING})\b"
        rf"|(?:{_SPELLED_AT})(?:{_PROVIDER})\b(?:[.,] ?(?:{_ENDING})\b)?)",
        EMAIL,
    ),
    _pattern(_PROVIDER, rf"{_MAILBOX} at (?:{_PROVIDER})(?:{_SPELLED_DOT})(?:{_ENDING})\b", EMAIL),
    _pattern(
        r"://|www\.|\w\.[a-z]{2,4}\b",
        rf"(?:(?:https?|ftp)://|\bwww\.){_URL_REST}"
        rf"|(?<![\w-])(?:[\w-]{{1,63}}\.){{1,6}}"
        rf"(?:[a-z]{{2,3}}/(?=\S*[\d/?=_.]\w|@){_URL_REST}|(?-i:it|com|net|org|eu|info)\b(?!['’])"
        rf"(?:[/?]{_URL_REST})?)",
        URL,
    ),
    _pattern(
        r"[a-z]{2}\d\d",
        r"\bIT ?\d\d ?[A-Z](?: ?\d){10}(?: ?[A-Z\d]){12}\b"
        r"|\b(?-i:[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?\d{4}){2}(?: ?[A-Z]?\d[A-Z\d]{0,3}){0,5})\b",
        IBAN,
    ),
    _pattern(r"\d{4}", r"(?<![\d.,])[45]\d{3}(?:[ -]?\d{4}){3}\b", IBAN),  # payment cards
    _pattern(
        r"\d[a-z]\d\d",
        r"\b[A-Z]{3} ?[A-Z]{3} ?\d\d[A-EHLMPRST]\d\d ?[A-Z][\dL-V]{3} ?[A-Z]\b",
        FISCAL_CODE,
    ),
    _pattern(
        r"\d{3}|\+\d|\b0\d",
        r"(?=[+(\d])(?<![\d+])(?<!\d[.,/-])(?!\d\d[-/.]\d\d[-/.](?:19|20)\d\d\b)"
        r"(?:\(?(?:\+|00)[1-9]\d?\)?(?:[ ./-]{0,2}\(?\d\)?){8,12}"
        r"|\(?(?:3[1-9]\d\)?(?: - |[ ./-])?\d(?:[ .-]?\d){5,6}"
        r"|0[1-9]\d{0,2}\)?(?: - |[ ./-])?\d{2}(?:[ .-]?\d){4,6})"
        r"|\(?[2-9]\d\d\)?[ .-]\d{3}[.-]\d{4})(?<!000.000)(?!\d| ?(?:€|euro|km|lire))",
        PHONE,
    ),
    _pattern("@", r"(?<![\w@])@(?!USER\b)(?:\w(?:[\w.-]*\w)?| (?-i:[A-Z])\w+)", USER),
    _pattern(
        r"chiamo|\bnome\b|\bname\b|llamo|nombre",
        r"\b((?:mi chiamo|il mio (?:vero )?nome (?:è|e['’]?|é)|my (?:real )?name(?: is|['’]s)"
        r"|me llamo|mi nombre es)[ :,\"]+)([^\W\d_]+(?:['’][^\W\d_]+)?(?: [^\W\d_]+){0,2})",
        _mask_name,
    ),
    _pattern(
        r"\b(?:ciao|salve|piacere|buongiorno|buonasera|presento)\b",
        r"\b((?:ciao|salve|piacere|buongiorno|buonasera|presento)\b[^\n]{0,25}?\bsono )"
        r"((?-i:[A-Z][a-zà-ù]+(?: [A-Z][a-zà-ù]+)?))\b",
        _mask_name,
    ),
    _phrase(
        "nat[oa]|born|nací|nacid[oa]",
        rf"(?:nat[oa]|born|nací|nacid[oa]) (?:(?:a|ad|in|en) (?:[^\W\d]+,? ){{1,3}}?)?{_ARTICLE}?",
        rf"{_WHOLE_DATE}|{_YEAR}|(?<=nel )[4-9]\d\b|(?<=nell['’])8\d\b",
        BIRTH_DATE,
    ),
    _phrase(
        "nascita|compleanno|birth|birthday|dob|cumpleaños|nacimiento|compio|faccio",
        r"(?:data di nascita|anno di nascita|mio compleanno|date of birth|my birthday|dob"
        r"|mi cumpleaños|fecha de nacimiento|(?:compio|faccio) (?:gli|\w+) anni)"
        rf"[ :,]+(?:(?:è|e['’]?|sarà|era|cade|is|was|es) )?{_ARTICLE}?",
        rf"{_WHOLE_DATE}|{_YEAR}",
        BIRTH_DATE,
    ),
    _phrase(
        r"classe|\d\d|19\d\d|20\d\d",
        r"classe |(?:(?<!\w )|(?<=io )|(?<=che ))sono (?:del |dell|un )",
        rf"{_YEAR}|(?<=del )[4-9]\d\b(?!%)",
        BIRTH_DATE,
    ),
)

STATED_AGES = (
    _pattern(
        "anni",
        rf"\b((?:ho|compio|compirò|farò|faccio|miei|ho (?:appena )?(?:compiuto|fatto)) {_HEDGE}"
        r"|sono (?:un|una|un['’]) ?\w+ (?:\w+ )?di |\[NAME\][ ,]+(?:e |di )?"
        rf"|età (?:è )?di ){_YEARS}{_ANNI}",
        rf"\1{AGE}",
    ),
    _phrase("anni", rf"anni ne ho {_HEDGE}|anni ?: ?", rf"{_YEARS}\b", AGE),
    _phrase("età|eta|age|edad", r"(?:et[aà]['’]?|age|edad) ?: ?|mia età è ", rf"{_YEARS}\b", AGE),
    _pattern(
        "enne", r"\b(sono (?:un|una|un['’]) ?(?:\w+ )??)(?:\d\d|\w{4,16})(?= ?enne\b)", rf"\1{AGE}"
    ),
    _phrase(
        r"i['’]?m|am|turn|turned|turning",
        rf"(?:i['’]?m|i am|i(?: just)? turn(?:ed)?|i['’]?m turning) {_ENGLISH_HEDGE}",
        rf"{_YEARS}(?=[ -]?(?:years?|yrs?)[ -]old|[ -]?y/?o\b"
        r"|[.,!?)](?!\d)|$| (?:and|now|but|so|today)\b)",
        AGE,
    ),
    _phrase("años", r"tengo (?:casi |solo )?", rf"{_YEARS}(?= años\b(?! de (?!edad)))", AGE),
)

ANY_CUE = re.compile("|".join(pattern.cue.pattern for pattern in (*PATTERNS, *STATED_AGES)))
