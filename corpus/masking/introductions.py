"""What people say of themselves, in Italian, English and Spanish: name, birth date and age."""

import re

from ..months import MONTHS
from .patterns import AGE, BIRTH_DATE, NAME, pattern, phrase
from .vocabulary import EVERYDAY, GRAMMATICAL, ORDINARY, commonness

_NOT_NAMES = {"fuori", "not", "sempre"}


def _mask_name(found: re.Match[str]) -> str:
    """Mask the words after "mi chiamo" for as long as they look like names."""
    lead, (first, *rest) = found[1], found[2].split(" ")
    limit = GRAMMATICAL if first.istitle() else EVERYDAY
    if first.lower() in _NOT_NAMES or commonness(first.lower()) >= limit:
        return found[0]
    while rest and (commonness(rest[0].lower()) < ORDINARY or (rest[0].istitle() and rest[0][1:])):
        del rest[0]
    return " ".join([lead + NAME, *rest])


_MY_NAME_IS = (
    r"mi\s+chiamo|il mio (?:vero )?nome (?:è|e['’]?|é)"
    r"|my (?:real )?name(?: is|['’]s)|me llamo|mi nombre es"
)
_HELLO = "ciao|salve|piacere|buongiorno|buonasera|presento|benvenut[oa]"
_WORDS = r"[^\W\d_]+(?:['’][^\W\d_]+)?(?: [^\W\d_]+){0,2}"
_CAPITALISED = r"(?-i:[A-Z][a-zà-ù]+(?: [A-Z][a-zà-ù]+)?)\b"

NAMES = (
    pattern(
        r"chiamo\b|nome\b|name|llamo|nombre",
        rf'\b((?:{_MY_NAME_IS})[\s:,"]+)({_WORDS})',
        _mask_name,
    ),
    pattern(_HELLO, rf"\b((?:{_HELLO})\b[^\n]{{0,25}}?\bsono )({_CAPITALISED})", _mask_name),
    pattern(
        r"anni\b", rf"\b(sono )({_CAPITALISED})(?=[ ,]+(?:e )?(?:ho |di )?\d\d ?anni)", _mask_name
    ),
)

_MONTH = f"(?:{'|'.join(MONTHS)})"
_YEAR = r"(?:19\d\d|20[0-2]\d|['’‘] ?\d\d)\b"
_DAY = r"(?:\d\d?(?:st|nd|rd|th|°|º)?|primo)"
_OF = "(?:di |del |dell|de |of )?"
_DATE = (
    rf"\d{{4}}-\d\d-\d\d|\d\d? ?[-/.] ?\d\d?(?: ?[-/.] ?\d{{2,4}})?\b"
    rf"|(?:{_DAY} {_OF}{_MONTH}|{_MONTH} {_DAY})\b(?:,? {_OF}(?:{_YEAR}|\d\d\b))?"
    rf"|(?:{_MONTH} {_OF})?{_YEAR}"
)
_ON = r"(?:il (?:giorno )?|l['’] ?|nel |nell|del |dell|a |ad |on (?:the )?|in |el |en )?"
_BORN = r"(?:nat[oa]|born|nací|nacid[oa])\b"
_BIRTHPLACE = r"(?:(?:a|ad|in|en) (?:[^\W\d]+,? ){1,3}?)?"
_BIRTHDAY = (
    r"(?:(?:data|anno) di nascita|mio compleanno|date of birth|my birthday|mi cumpleaños"
    r"|fecha de nacimiento|(?:compio|faccio) \w+ anni)[ :,]+(?:(?:è|e['’]?|sarà|era|cade|is|es) )?"
)
# "sono del 1998" is as often said of tyres.
_I_AM_OF = r"(?:(?<!\w )|(?<=io )|(?<=che ))sono (?:del |dell|un )"
_SHORT_YEAR = r"(?<=[nd]el )[4-9]\d\b(?!%)|(?<=ell['’])8\d\b"

BIRTH_DATES = (
    phrase(rf"\b{_BORN}", rf"{_BORN} {_BIRTHPLACE}{_ON}", f"{_DATE}|{_SHORT_YEAR}", BIRTH_DATE),
    phrase(
        r"nascita|anni\b|compleanno|birth|cumple|nacimiento", _BIRTHDAY + _ON, _DATE, BIRTH_DATE
    ),
    phrase(
        r"19\d\d|20\d\d|['’‘]\d|^[4-9]\d\b",
        f"classe |{_I_AM_OF}",
        f"{_YEAR}|{_SHORT_YEAR}",
        BIRTH_DATE,
    ),
)

_YEARS = (
    r"(?:[1-9]\d(?!\d)|(?:un|do|tre|quattor|quin|se)dici|dici(?:assette|otto|annove)"
    r"|(?:vent|trent|quarant|cinquant|sessant|settant|ottant)"
    r"(?:uno?|otto|[ia](?:due|tr[eé]|quattro|cinque|sei|sette|nove)?)?"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twenty|thirty|forty|fifty|sixty|seventy)"
    r"(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?)"
)
_HEDGE = (
    r"(?:(?:quasi|solo|soltanto|appena|da poco|già|ormai|circa|ben|ancora|purtroppo|compiuto"
    r"|anch['’]io|only|just|almost|nearly|now|already|still|an?|casi) ){0,3}"
)
_HO = (
    rf"(?:ho|ho appena fatto|compio|compirò|farò|faccio|miei|mia età di) +{_HEDGE}"
    r"|sono (?:un|una|un['’]) ?\w+ (?:\w+ )?di |\[NAME\][ ,]+(?:e |di )?"
)
# "ho 25 anni di esperienza" states no age.
_ANNI = r"(?=['’ ]{0,2}anni\b(?! (?:di (?!et[aà])|in (?:più|meno)|più|meno|fa\b)))"
_I_AM = r"(?:i['’]?m(?: turning)?|i am|i(?: just)? turn(?:ed)?)"
_YEARS_OLD = (
    r"(?=[ -]?(?:years?|yrs?)[ -]old|[ -]?y/?o\b|[.,!?)](?!\d)|$| (?:and|now|but|so|today)\b)"
)

STATED_AGES = (
    phrase(r"anni\b", _HO, _YEARS + _ANNI, AGE),
    phrase(r"anni\b", rf"anni ne ho {_HEDGE}|anni ?: ?", rf"{_YEARS}\b", AGE),
    phrase(
        r"\b(?:et[aà]|age|edad)\b", r"(?:et[aà]'?|age|edad) ?: ?|mia età è ", rf"{_YEARS}\b", AGE
    ),
    phrase(r"enne\b", r"sono (?:un|una|un['’]) ?(?:\w+ )??", r"(?:\d\d|\w{4,16})(?= ?enne\b)", AGE),
    phrase(r"\b(?:i['’]?m|am|turn|turned)\b", f"{_I_AM} {_HEDGE}", _YEARS + _YEARS_OLD, AGE),
    phrase("años", f"tengo {_HEDGE}", rf"{_YEARS}(?= años\b(?! de (?!edad)))", AGE),
)
