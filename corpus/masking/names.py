"""Names and nicknames. A word is one when its own points and those of its surroundings reach 0."""

import re
from collections.abc import Iterator

from .clues import END, START, STOP, TELLING, clues_after, clues_before, leads, word_after_lead
from .full_names import end_of_name, is_well_known, start_of_name
from .memo import remembered
from .rules import NAME, USER, Pattern, Rule, Span
from .vocabulary import language_at
from .words import is_worth_a_look, may_be_a_word, points_in, range_of_points

runs_on = re.compile(r"['’`](?!s\b)\w|@").match  # "Anch'io", "Don't"

# Clues on both sides count for no more than a greeting: "Ciao, purtroppo ho ..." names nobody.
GREETING = 11
_BEST_FOLLOWER = 8
_HOPELESS = -14  # a word with fewer points is no name even after a lead
_PREPOSITIONS = frozenset(("con", "da", "a", "di", "che", "with", "from"))
_QUOTED = Pattern(r"""(?<=\[)quote="?(?P<name>[^\[\],";\n]{2,40})""")


def name_at(text: str, start: int, end: int, bonus: int = 0) -> Span | None:
    """The name that begins with the word from `start` to `end`, if it is taken for one."""
    word = text[start:end]
    least, most = range_of_points(word)
    points, name_end = surroundings(text, start, end, needed=-most - bonus)
    points += bonus
    if points + most < 0 or runs_on(text, end):
        return None
    if points + least < 0 and points + points_in(language_at(text, start), word) < 0:
        return None
    return Span(start_of_name(text, start, end), name_end, NAME if word.isalpha() else USER)


def surroundings(text: str, start: int, end: int, *, needed: int) -> tuple[int, int]:
    """The points that its place gives to a name that begins here, and where that name ends.

    The reckoning stops once it is plain that they are fewer than `needed`.
    """
    lead, previous = clues_before(text, start)
    is_set_off = lead > 0 and previous not in _PREPOSITIONS
    if lead + (_BEST_FOLLOWER if is_set_off else _BEST_FOLLOWER // 2) < needed:
        return lead, end
    name_end = end_of_name(text, start, end, is_introduced=lead > GREETING)
    follower, following = clues_after(text, name_end)
    # "X, hai visto?" speaks to X only if X stands apart from the words before.
    if not is_set_off:
        follower = min(follower, follower // 2)
    elif lead < 3 and follower < TELLING:
        follower = min(follower, 1)
    points = min(lead + follower, max(lead, GREETING))
    if name_end > end:
        points -= 10 if is_well_known(text[end:name_end]) else 1
    if following == END and previous == START:  # a word alone speaks to nobody
        points -= 4
    elif following == END and previous in (STOP, ","):  # a signature
        points += 2 if previous == STOP else 1
    elif previous in (START, STOP) and follower < 2 and may_be_a_word(text[start:end]):
        points -= 4  # the capital may only open the sentence
    return points, name_end


def _find(text: str, start: int, end: int) -> tuple[Span, ...]:
    span = name_at(text, start, end)
    return (span,) if span else ()


def _find_after_lead(text: str, start: int, end: int) -> tuple[Span, ...]:
    word = word_after_lead(text, end)
    return _find(text, *word.span()) if word and _needs_a_lead(word[0]) else ()


@remembered
def _needs_a_lead(word: str) -> bool:
    return range_of_points(word)[1] >= _HOPELESS and not is_worth_a_look(word)


def _find_quoted(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _QUOTED.at(text, start):
        yield Span(found.start("name"), found.end("name"), USER)


def name_rules() -> list[Rule]:
    """Unlikely words are too many to judge them all, so they are reached from a strong lead."""
    return [
        Rule(_find_quoted, shape=r"(?i)(?<=\[)quote="),
        Rule(_find, is_cue=is_worth_a_look),
        Rule(_find_after_lead, words=" ".join(leads())),
    ]
