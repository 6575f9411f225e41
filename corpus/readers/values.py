"""Labels, as people type them. Each parser raises ValueError with the spellings it takes."""

from functools import lru_cache

from ..ages import AgeRange
from ..tasks import IRONIC, IRONY, NOT_IRONIC

_UNKNOWN = {"", "-", "?", "na", "n/a", "#n/a", "n.d.", "nd", "nan", "null", "none", "unknown"}
# What the Blog Authorship Corpus and PAN write for a label they lack.
_UNKNOWN |= {"indunk", "xx", "xx-xx"}
_GENDERS = {
    "female": "f female femmina femminile donna woman mujer femenino",
    "male": "m male maschio maschile uomo man hombre masculino",
    "other": "other altro otro non-binary nonbinary",
}
_ANSWERS = {
    True: "1 1.0 1,0 yes y true vero sì si sí si' s x i ironic ironico",
    False: "0 0.0 0,0 no n false falso ni not-ironic non-ironico",
}
_GENDER_OF = {word: gender for gender, words in _GENDERS.items() for word in words.split()}
_ANSWER_OF = {word: answer for answer, words in _ANSWERS.items() for word in words.split()}


def known(cell: str) -> str | None:
    """The cell without outer space, or None if it says that the value is unknown."""
    cell = cell.strip()
    return None if cell.lower() in _UNKNOWN else cell


@lru_cache(maxsize=1024)
def parse_age(cell: str) -> AgeRange | None:
    return AgeRange.parse(cell) if known(cell) else None


@lru_cache(maxsize=1024)
def parse_gender(cell: str) -> str | None:
    word = known(cell.lower())
    if word and word not in _GENDER_OF:
        raise ValueError(f"{cell!r} is not a gender; write F, M or other, or leave it empty")
    return _GENDER_OF[word] if word else None


def parse_yes_no(cell: str) -> bool | None:
    word = known(cell.lower())
    if word and word not in _ANSWER_OF:
        raise ValueError(f"{cell!r} is neither yes nor no; write 1 or 0, or leave it empty")
    return _ANSWER_OF[word] if word else None


def parse_label(name: str, cell: str) -> str | None:
    """The value to store for the label `name`: irony is yes or no, any other is text."""
    if name != IRONY.name:
        return known(" ".join(cell.split()))
    return {True: IRONIC, False: NOT_IRONIC, None: None}[parse_yes_no(cell)]
