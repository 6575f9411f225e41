"""How far a name runs: second names and surnames."""

from .first_names import Doubt, doubt_about, everyday_names, is_common_surname
from .rules import Pattern
from .vocabulary import FAMILIAR, commonness, is_attested

_PARTICLE = r"(?:d[aei]|del|dell[ao]|degli|l[ao]|van|von|mc)"
_NEXT_WORD = Pattern(
    rf"[ -](?P<particle>(?-i:(?=[DLVM]|de ))(?:{_PARTICLE} |(?:d|dell|o)['’]))?"
    rf"(?P<word>\p{{L}}{{2,25}})(?!\w|['’](?!s\b)\w)"
)
_MOST_WORDS = 4


def end_of_name(text: str, start: int, end: int, *, commonest: float = FAMILIAR) -> int:
    """Where the name ends that begins with the word from `start` to `end`.

    A word with a capital is taken for a surname if it is rarer than `commonest`.
    """
    first = text[start:end]
    for _ in range(_MOST_WORDS - 1):
        found = _NEXT_WORD.at(text, end)
        if not found or not _continues(first, found["word"], bool(found["particle"]), commonest):
            break
        end = found.end()
    return end


def _continues(first: str, word: str, has_particle: bool, commonest: float) -> bool:
    lower = word.lower()
    if word[0].isupper() and not word.isupper():
        if has_particle or is_common_surname(lower) or lower in everyday_names():
            return True
        return commonness(lower) < commonest and not _is_verb(lower)
    if first.istitle() or first.isupper() != word.isupper():
        return False
    # With no capital to go by.
    if is_common_surname(lower):
        return lower.endswith("i") or commonness(lower) < FAMILIAR
    if lower in everyday_names():
        return doubt_about(lower) is Doubt.NONE
    return len(lower) > 4 and lower.endswith("i") and not is_attested(lower, "it")


def _is_verb(word: str) -> bool:
    return word.endswith(("iamo", "evo", "avo", "mente", "issimo", "issima", "issimi"))
