"""How far a name runs: second names and surnames."""

import re

from .first_names import (
    Doubt,
    doubt_about,
    everyday_names,
    is_common_surname,
    is_first_name,
    names_nobody,
)
from .rules import Pattern
from .vocabulary import EVERYDAY, FAMILIAR, commonness, italian_zipf, unstretched

_PARTICLE = r"(?:d[aei]|del|dell[ao]|degli|l[ao]|van|von|mc)"
_NEXT_WORD = re.compile(
    rf"[ -](?P<particle>(?-i:(?=[DLOVM]|de ))(?:{_PARTICLE} |(?:d|dell|o)['’]))?"
    rf"(?P<word>[^\W\d_]{{2,25}})(?!\w|['’](?!s\b)\w)",
    re.IGNORECASE,
)
_PARTICLE_FIRST = re.compile(rf" (?:{_PARTICLE} |o['’])", re.IGNORECASE)
_SURNAME_BEFORE = Pattern(r"(?<=\b(?P<surname>(?-i:\p{Lu})\p{L}{2,20}) )")
_INITIAL = re.compile(r" [A-Z](?=\.|$)")
_MAY_GO_ON = re.compile(r"[ -](?:[^\Wa-z\d]|de )")
_MOST_WORDS = 4
_RARE, _RARE_IN_I = 2.3, 2.7  # most surnames end in "i"


def end_of_name(text: str, start: int, end: int, *, is_introduced: bool = False) -> int:
    """Where the name ends that begins with the word from `start` to `end`.

    After "mi chiamo" and the like, a commoner word with a capital is taken for a surname.
    """
    first, commonest = text[start:end], EVERYDAY if is_introduced else FAMILIAR
    if not _MAY_GO_ON.match(text, end) and not is_first_name(first.lower()):
        return end
    for _ in range(_MOST_WORDS - 1):
        found = _NEXT_WORD.match(text, end)
        if not found or not _continues(first, found["word"], bool(found["particle"]), commonest):
            break
        end = found.end()
    initial = _INITIAL.match(text, end) if first.lower() in everyday_names() else None
    return initial.end() if initial else end


def start_of_name(text: str, start: int, end: int) -> int:
    """Where the name starts, which a surname may open: "Rossi Mario"."""
    if text[start:end].lower() in everyday_names() and (found := _SURNAME_BEFORE.at(text, start)):
        surname = found["surname"].lower()
        if is_common_surname(surname) or _is_rare_surname(surname):
            return start - len(found["surname"]) - 1
    return start


def is_well_known(surnames: str) -> bool:
    """Whether a surname is often written, though few people bear it and it is no usual word."""
    surname = surnames.split()[-1].lower()
    if is_common_surname(surname) or is_first_name(surname):
        return False
    return 0 < commonness(surname, "it") < FAMILIAR and not _PARTICLE_FIRST.match(surnames)


def _is_rare_surname(word: str) -> bool:
    word = unstretched(word)
    is_rare = italian_zipf(word) < (_RARE_IN_I if word.endswith("i") else _RARE)
    return is_rare and len(word) > 4 and not _is_verb(word) and not names_nobody(word)


def _continues(first: str, word: str, has_particle: bool, commonest: float) -> bool:
    lower = word.lower()
    if word[0].isupper() and not word.isupper():
        if has_particle or is_common_surname(lower) or lower in everyday_names():
            return True
        return commonness(lower) < commonest and not _is_verb(lower)
    if first.isupper() != word.isupper() or not is_first_name(first.lower()):
        return False
    # With no capital to go by.
    if first.istitle():
        return lower.endswith("i") and _is_rare_surname(lower)
    if is_common_surname(lower):
        return lower.endswith("i") or commonness(lower) < FAMILIAR
    if lower in everyday_names():
        return doubt_about(lower) is Doubt.NONE
    return _is_rare_surname(lower) and (lower.endswith(("i", "n")) or not italian_zipf(lower))


def _is_verb(word: str) -> bool:
    return word.endswith(("iamo", "evo", "avo", "mente", "issimo", "issima", "issimi"))
