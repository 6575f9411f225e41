"""What people say of their birth date and age, in Italian, English and Spanish."""

from ..text.months import MONTHS
from .patterns import AGE, BIRTH_DATE, phrase

_MONTH = f"(?:{'|'.join(MONTHS)})"
_YEAR = r"(?:19\d\d|20[0-2]\d|['’‘] ?\d\d)\b"
_DAY = r"(?:\d\d?(?:st|nd|rd|th|°|º)?|primo)"
_OF = "(?:di |del |dell|de |of )?"
_DATE = (
    rf"\d{{4}}-\d\d-\d\d|\d\d? \d\d? {_YEAR}|\d\d? ?[-/.] ?\d\d?(?: ?[-/.] ?\d{{2,4}})?\b"
    rf"|(?:{_DAY} {_OF}{_MONTH}|{_MONTH} {_DAY})\b(?:,? {_OF}(?:{_YEAR}|\d\d\b))?"
    rf"|(?:{_MONTH} {_OF})?{_YEAR}"
)
_ON = r"(?:(?:il(?: giorno)?|l['’]|[nd]ell?|ad?|on(?: the)?|in|el|en)[\s:]*)?"
_BORN = r"(?:nat[oa]|born|nací|nacid[oa])\b"
_BIRTHPLACE = r"(?:(?:a|ad|in|en) (?:\(?[^\W\d]+\)?,? ){1,4}?)?"
_BIRTHDAY = (
    r"(?:(?:data|anno) di nascita|mio compleanno|date of birth|my birthday|mi cumpleaños"
    r"|fecha de nacimiento|(?:compio|faccio) \w+ anni)[\s:,]+(?:(?:è|e['’]?|sarà|era|cade|is|es) )?"
)
# "sono del 1998" is as often said of tyres.
_I_AM_OF = r"(?:(?<!\w )|(?<=io )|(?<=che ))sono? (?:del |dell|un )"
_SHORT_YEAR = r"(?:(?<=[nd]el )|(?<=classe ))[4-9]\d\b(?!%)|(?<=ell['’])8\d\b"

BIRTH_DATES = (
    phrase(
        rf"\b{_BORN}", rf"{_BORN}[\s:]+{_BIRTHPLACE}{_ON}", f"{_DATE}|{_SHORT_YEAR}", BIRTH_DATE
    ),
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
    phrase(r"anni\b", rf"anni\b[^.\n]{{0,40}}?\bne ho {_HEDGE}|anni ?: ?", rf"{_YEARS}\b", AGE),
    phrase(
        r"\b(?:et[aà]|age|edad)\b", r"(?:et[aà]'?|age|edad) ?: ?|mia età è ", rf"{_YEARS}\b", AGE
    ),
    phrase(r"enne\b", r"sono (?:un|una|un['’]) ?(?:\w+ )??", r"(?:\d\d|\w{4,16})(?= ?enne\b)", AGE),
    phrase(r"\b(?:i['’]?m|am|turn|turned)\b", f"{_I_AM} {_HEDGE}", _YEARS + _YEARS_OLD, AGE),
    phrase("años", f"tengo {_HEDGE}", rf"{_YEARS}(?= años\b(?! de (?!edad)))", AGE),
)
