"""How much a word looks like a private person's name or nickname, wherever it stands.

The answer is in the points of clues.toml. At 0, a word is masked with no clue for or against it.
"""

import re

from .first_names import (
    Doubt,
    all_names,
    begins_with_name,
    doubt_about,
    everyday_names,
    is_first_name,
    is_likelier_a_word,
    names_nobody,
)
from .memo import remembered
from .rules import PLACEHOLDERS
from .vocabulary import EVERYDAY, FAMILIAR, ORDINARY, commonness, italian_zipf, unstretched

NEVER = -25

# For a word with a capital, by the whole part of its Zipf value.
_BY_FREQUENCY = (-6, -6, -7, -8, -10)
_WORTH_A_LOOK = -7
_COMMON = 5.1
_COMMON_IN_ENGLISH = 5.5
_SHORT = 5
_LAST_LATIN_LETTER = "\u024f"
_ITALIAN_SPELLING = re.compile(r"[^jkwxy]*[aeiouàèéìòóù]")
_EXCLAMATION = re.compile(r"[aeiouhj]+|.*[aeiu]h+[aeiu]+h.*")
# Verbs, adverbs, superlatives, and groups such as "vespisti".
_NO_NAME_ENDS_SO = re.compile(
    r"(?:iamo|[ae]v[oi]|[ei]rei|[ei]r[òó]|mente|issim[aeio]|ist[ie]"
    r"|(?:[aei]r|te|ndo|iamo)(?:[mtvcs]i|(?:[mtvcs]e|glie)?(?:l[aeio]|ne)|gli))$"
)
_NUMBERED = re.compile(
    r"(?P<stem>[^\W\d_]{2,25}(?:_[^\W\d_]{1,25}){0,3})_?(?P<number>\d*)[a-z]{0,3}"
)
_BIRTH_YEAR = re.compile(r"(?:19)?[5-9][1-9]")
_ROUND_OR_LATE_YEAR = re.compile(r"(?:19)?[5-9]0|0\d")
_DATED = "anno anni classe del dal nel euro europei mondiali italia francia fifa mod win windows"


def is_worth_a_look(word: str) -> bool:
    """Whether a word has enough points to be judged wherever it stands."""
    lower = word.lower()
    if lower not in all_names():  # most words can be told by their frequency alone
        zipf = italian_zipf(lower)
        if zipf and (word == lower or zipf >= (2 if len(word) > _SHORT else 4)):
            return False
    return range_of_points(word)[1] >= _WORTH_A_LOOK


@remembered
def range_of_points(word: str) -> tuple[int, int]:
    """Bounds on a word's points in any language, which spare asking for the text's."""
    points = points_in("it", word)
    if points > 0:
        return points, points
    may_be_native = word.lower() in all_names() and points < 0
    return NEVER, max(points, points_in("en", word)) if may_be_native else points


def may_be_a_word(word: str) -> bool:
    """Whether a word with a capital may have it only because it opens a sentence."""
    lower = word.lower()
    if word == lower:
        return False
    if is_first_name(lower):
        return doubt_about(lower) is not Doubt.NONE and commonness(lower) >= 4
    return bool(_ITALIAN_SPELLING.fullmatch(lower) or commonness(lower) >= FAMILIAR)


def points_in(language: str, word: str) -> int:
    """The points of a word as it is written, in a text of this language."""
    if not word.isalpha():
        return NEVER if f"[{word}]" in PLACEHOLDERS else _numbered_points(word)
    lower = unstretched(word.lower())
    if names_nobody(lower):
        return NEVER
    if is_first_name(lower):
        return _first_name_points(word, lower, language)
    return _unlisted_points(word, lower, language)


def _first_name_points(word: str, lower: str, language: str) -> int:
    doubt, listed_in = doubt_about(lower), everyday_names().get(lower)
    if doubt is Doubt.NEEDS_CUE:
        points = -4
    elif listed_in in ("it", language):
        points = 4 if doubt is Doubt.NONE else 0
    elif language != "it":
        points = 0
    else:  # on an Italian forum, a foreign name is mostly a star's, a title or a product
        points = -3 if listed_in else -4 if commonness(lower) else -2
    if doubt is not Doubt.NONE and commonness(lower, language) >= EVERYDAY:
        points -= 5
    if word.islower():
        return points - (13 if is_likelier_a_word(lower) else 3 if doubt is Doubt.NONE else 7)
    return points - 3 if word.isupper() else points


def nickname_points(word: str) -> int:
    """The points of a word by its rarity and shape, leaving the lists of names aside."""
    return _unlisted_points(word, unstretched(word.lower()), "it")


def _unlisted_points(word: str, lower: str, language: str) -> int:
    zipf = italian_zipf(lower)
    if language != "it":  # whose rare words are not known, so none counts as unheard of
        zipf = max(zipf, commonness(lower, language), 1)
    if zipf >= _COMMON or (zipf and commonness(lower, "en") >= _COMMON_IN_ENGLISH):
        return NEVER if word.islower() or len(word) < 2 else -16
    if len(word) < 2 or _EXCLAMATION.fullmatch(lower):
        return NEVER
    if lower[0] > _LAST_LATIN_LETTER:  # of a script whose every word is unknown here
        return -10
    is_italian = bool(_ITALIAN_SPELLING.fullmatch(lower))
    points = _BY_FREQUENCY[min(int(zipf), 4)] + _shape_points(lower, zipf, is_italian)
    if word.islower():
        return points - (4 if is_italian else 3 if zipf else 1)
    return points - 3 if word.isupper() else points


def _shape_points(word: str, zipf: float, is_italian: bool) -> int:
    if len(word) == 2:
        return -3
    if not zipf and begins_with_name(word):
        return 4
    if len(word) <= _SHORT:  # as nicknames are when people shorten them
        return (0 if zipf else 1) if not is_italian else 2 if zipf < ORDINARY else 0
    if not is_italian:
        return -2 if zipf else 0
    if _NO_NAME_ENDS_SO.search(word):
        return -5
    return -3 if _has_other_endings(word) else -1 if zipf < ORDINARY else -2


def _has_other_endings(word: str) -> bool:
    """Italian words mostly have, and names have not."""
    return sum([italian_zipf(word[:-1] + end) > 0 for end in "aeio" if end != word[-1]]) >= 2


def _numbered_points(word: str) -> int:
    """For a word with digits or underscores: "Lupo83", but not "anni80" or "VPT70"."""
    if not (found := _NUMBERED.fullmatch(word)):
        letters = sum(map(str.isalpha, word))
        is_disguised = word[0].isalpha() and letters > max(4, len(word) / 2)  # "sm0ker"
        return -5 if is_disguised else NEVER
    stem, number = found["stem"].lower(), found["number"]
    if stem in _DATED.split() or len(number) > 7:  # a date, or "cell3471234567"
        return NEVER
    if len(stem) > 2 and is_first_name(stem.partition("_")[0]):
        points = 1
    elif len(stem) < 4 or (word.isupper() and len(stem) == 4):
        points = -9
    elif not number:
        points = -5 if all(commonness(part) >= FAMILIAR for part in stem.split("_")) else -1
    else:
        points = -3 if italian_zipf(stem) else -1
    if _BIRTH_YEAR.fullmatch(number):
        return points + 6
    return points + 3 if _ROUND_OR_LATE_YEAR.fullmatch(number) else points
