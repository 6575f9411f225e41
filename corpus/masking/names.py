"""Names that people give as their own. A name in any other place is missed."""

import re

from .patterns import NAME, pattern
from .vocabulary import EVERYDAY, GRAMMATICAL, ORDINARY, commonness

_NOT_NAMES = {"fuori", "not", "sempre"}
_PARTICLES = {"de", "di", "del", "della", "la", "lo"}
_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_GOES_ON = re.compile(
    r"veng\w+|viv\w+|abit\w+|scriv\w+|lavor\w+|studi\w+|frequent\w+|possie\w+|piacere|classe"
    r"|nat[oa]|dett[oa]|alias|am[oa]|ador\w+|vole\w+|vorrei|spero|nuov[oa]|\w+mente",
    re.IGNORECASE,
)
_MY_NAME_IS = (
    r"mi\s+chiamo|il mio (?:vero )?(?:cog)?nome (?:è|e['’]?|é)|(?:cog)?nome(?: reale| vero)? ?(?=:)"
    r"|my (?:real )?name(?: is|['’]s)|me llamo|mi nombre es"
)
_HELLO = "ciao|salve|piacere|buongiorno|buonasera|presento|benvenut[oa]"
_CAPITALISED = r"(?-i:[A-Z][a-zà-ù]+(?:[ -][A-Z][a-zà-ù]+){0,3})\b"


def _mask_name(found: re.Match[str]) -> str:
    """Mask the words after "mi chiamo" for as long as they look like names."""
    lead, (first, *rest) = found[1], found[2].split(" ")
    limit = GRAMMATICAL if first.istitle() else EVERYDAY
    if first.lower() in _NOT_NAMES or commonness(first.lower()) >= limit:
        return found[0]
    while rest and _continues_name(first, rest):
        del rest[0]
    return " ".join([lead + NAME, *rest])


def _continues_name(first: str, words: list[str]) -> bool:
    word, common = words[0], commonness(words[0].lower())
    if common < ORDINARY or (
        word.istitle() and (common < GRAMMATICAL or word.lower() in _PARTICLES)
    ):
        return True
    # Without capitals to go by, a surname is told from "vengo" or "abito" by being no such verb.
    return not first.istitle() and common < EVERYDAY and not _GOES_ON.fullmatch(word)


NAMES = (
    pattern(
        r"chiamo\b|nome\b|name|llamo|nombre",
        rf'\b((?:{_MY_NAME_IS})[\s:,"]+)({_WORD}(?: {_WORD}){{0,4}})',
        _mask_name,
    ),
    pattern(_HELLO, rf"(?s)\b((?:{_HELLO})\b.{{0,30}}?\bsono\s+)({_CAPITALISED})", _mask_name),
    # Only where nothing else can be the subject: "le migliori sono Honda e Ducati".
    pattern(
        r"\bsono$",
        rf"(?-i:(ono +)(?:(?<=[Ii]o sono )|(?<=Sono )|(?<=[.,!] sono )))({_CAPITALISED})",
        _mask_name,
    ),
)
