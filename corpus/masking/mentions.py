"""Whether words that match a member's nickname mention that member.

A member called Luna, Naruto94 or OnePiece must not take every moon, Naruto and One Piece away.
"""

import re
from enum import Enum

from .clues import clues_before, is_in_lead, leads
from .first_names import is_first_name, names_nobody
from .names import GREETING, name_at, runs_on, surroundings
from .vocabulary import EVERYDAY, ORDINARY, commonness, is_attested, language_at
from .words import nickname_points

# People drop a nickname's decoration when they write it: `~Lord_Drake~` is "lord drake".
NICKNAME_WORD = re.compile(r"[^\W_]+")
_LIKELY = -6
_FEW_LETTERS = 5


class Form(Enum):
    """How much of a nickname is written, the surest first. The value goes into its hash."""

    WHOLE = ""
    SHORTENED = "shortened\0"
    CLIPPED = "clipped\0"


def is_likely_mention(word: str, form: Form) -> bool:
    """Whether one word may be a mention with no greeting or the like before it."""
    lower = word.lower()
    if _is_chance_match(word, form):
        return False
    return not commonness(lower, "it") or is_first_name(lower) or _points([word], form) >= _LIKELY


def is_mention(text: str, start: int, end: int, form: Form) -> bool:
    span = text[start:end]
    if _is_chance_match(span, form):
        return False
    lead, previous = clues_before(text, start)
    if lead > GREETING and is_first_name(span.lower()):
        return False  # "mi chiamo marco" gives a real name
    follows_article = lead < 0 and previous.islower()
    if form is Form.WHOLE and _is_distinctive(span, follows_article, language_at(text, start)):
        return True
    if runs_on(text, end):
        return False
    words = NICKNAME_WORD.findall(span)
    if form is Form.SHORTENED and _is_unusual(words, follows_article):
        return True
    if form is Form.CLIPPED and len(span) > _FEW_LETTERS and not is_attested(span.lower()):
        return True
    points = _points(words, form)
    if points + surroundings(text, start, end, needed=-points)[0] >= 0:
        return True
    return len(words) == 1 and name_at(text, start, end) is not None


def _is_chance_match(word: str, form: Form) -> bool:
    """A member called Ciao, Mille85 or Millennio is not meant by "ciao, grazie mille"."""
    lower = word.lower()
    if form is Form.WHOLE:
        return lower in leads() or (word == lower and is_in_lead(word) and not is_first_name(word))
    if form is Form.CLIPPED and commonness(lower):
        return True
    return names_nobody(lower) or (is_in_lead(lower) and not is_first_name(lower))


def _points(words: list[str], form: Form) -> int:
    """The words' own points, with those for matching a nickname."""
    own = min(map(nickname_points, words))
    if form is Form.CLIPPED:  # few letters are often the same by chance
        return own + 2 * (len(words[0]) - 3)
    return own + (9 if form is Form.WHOLE else 4)


def _is_distinctive(span: str, follows_article: bool, language: str) -> bool:
    """Whether a whole nickname could hardly be anything else."""
    if follows_article and span.isalpha() and is_attested(span):  # "la marmitta"
        return False
    words = NICKNAME_WORD.findall(span)
    common = [commonness(word.lower(), language) for word in words]
    if min(common) < ORDINARY or len(words) > 2 or "_" in span or any(map(str.isdigit, span)):
        return True
    return _seldom_meet(common) or any(map(str.istitle, words[1:]))


def _is_unusual(words: list[str], follows_article: bool) -> bool:
    """The same for a shortened one, unless an article shows a thing: "una Honda Hornet"."""
    words = [word.lower() for word in words if not word.isdigit()]
    if not all(map(is_attested, words)) or (words[1:] and any(map(is_first_name, words))):
        return True
    common = list(map(commonness, words))
    is_rare = not all(common) or _seldom_meet(common)
    return is_rare and not follows_article


def _seldom_meet(common: list[float]) -> bool:
    """Two words that are not everyday ones seldom stand together by chance."""
    return sum(value < EVERYDAY for value in common) > 1
