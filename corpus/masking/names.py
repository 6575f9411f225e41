"""Names that a list of first names gives away, wherever they stand.

A full name whose surname is well known, and not just common, is taken for a public figure's.
"""

import re
from collections.abc import Iterator

from .cued_names import listed_after
from .first_names import (
    Doubt,
    doubt_about,
    everyday_names,
    is_common_surname,
    is_first_name,
    pet_names,
)
from .full_names import end_of_name
from .leads import Odds
from .rules import NAME, Pattern, Rule, Span
from .vocabulary import commonness, language_at

# There a capital shows nothing, unless the word stands alone or is a subject.
_OPENS_SENTENCE = Pattern(
    r"""(?<=(?:^|[.!?…\n:"«“(*-])\W{0,6})\w+"""
    r"(?: (?!(?:ha|è|dice|non|mi|aveva|is|was|has|said|and)\b)|['’](?!s))"
)
# Saints, streets, ships and products.
_OF_A_THING = re.compile(
    r"(?:.*\W)?(?:san|santa|santo|sant['’]|s\.|st\.?|saint|papa|re|don|king|queen|pope|via|viale"
    r"|piazza|corso"
    r"|stadio|monte|porto|lago|lake|fort|il|lo|un|uno|del|dello|al|dal|nel|sul|col|dei|gli|the"
    r"|alfa|lancia|renault|opel|hotel|villa|castel|ponte|parco|teatro|liceo|ospedale|premio)"
)
_NAMES_A_THING = Pattern(r"(?<=[ld]['’]|\buna )")  # "l'Aurora"
_CONTEXT = 20
_IN_A_TITLE = Pattern(r"(?<=[\w,] \w+ )")
_STANDS_ALONE = Pattern(
    r"(?<!(?-i:\w[ ,]+\p{Lu}[\w.]{0,20} )|\b(?:l[ae]|una|[dn]ella|alla|sulla|mi[oa]) |['’]|\w-)"
    r"(?-i:\p{Lu}\p{Ll}+\b(?![ '’-]+[\p{Lu}\d]|['’]s))"
)


def _is_written_as_name(word: str) -> bool:
    if word.lower() not in everyday_names():
        return word.istitle() and is_first_name(word.lower())
    doubt = doubt_about(word.lower())
    if word.istitle():
        return doubt is not Doubt.NEEDS_CUE
    return doubt is Doubt.NONE and len(word) > 3


def _find(text: str, start: int, end: int) -> Iterator[Span]:
    lower = text[start:end].lower()
    doubt = doubt_about(lower)
    is_foreign = everyday_names().get(lower) == "en" and language_at(text, start) != "en"
    if is_foreign and not _STANDS_ALONE.at(text, start):
        return  # on an Italian forum, nearly always a star, a title or a product
    before = text[max(0, start - _CONTEXT) : start].removesuffix(" ").rpartition(" ")[2]
    if text.startswith(("'t", "’t", "`"), end) or _OF_A_THING.fullmatch(before.lower()):
        return
    name_end = end_of_name(text, start, end)
    if name_end > end:
        if _is_well_known(text[end:name_end].split()[-1].lower()):
            return
    elif doubt is Doubt.NEEDS_CAPITAL and (
        _OPENS_SENTENCE.at(text, start) or _NAMES_A_THING.at(text, start)
    ):
        return
    if before.istitle() and before.isalpha() and before != "Forza" and text[start - 1] == " ":
        if is_common_surname(before.lower()):  # "Rossi Mario"
            start -= len(before) + 1
        elif doubt is Doubt.NEEDS_CAPITAL and _IN_A_TITLE.at(text, start):  # "Costa Bianca"
            return
    yield Span(start, name_end, NAME)
    yield from listed_after(text, name_end, Odds.WEAK)


def _is_well_known(surname: str) -> bool:
    return (
        bool(commonness(surname)) and not is_common_surname(surname) and not is_first_name(surname)
    )


def first_name_rule() -> Rule:
    return Rule(
        _find, words=" ".join(everyday_names().keys() | pet_names()), is_cue=_is_written_as_name
    )
