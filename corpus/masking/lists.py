"""Names keep company: beside one, or among many, less is needed to believe in another."""

import re
from collections.abc import Iterator

from .names import name_at
from .rules import NAME, USER, Span
from .scanning import combined
from .vocabulary import is_attested

_WORD = re.compile(r"[^\W_]+(?:_[^\W_]+)*")
_JOINT = r"(?: ?[,/&(] ?| (?:ed?|and|y|o|-) (?:anche )?(?:a )?| \d\d?(?:\) ?| ))"
_NEXT = re.compile(rf"{_JOINT}([^\W\d_]\w{{1,29}})\b")
_JOINT_BEFORE = re.compile(rf"(?<=\w){_JOINT}\Z")
_WORD_BEFORE = re.compile(r"\b([^\W\d_]\w{1,29})\Z")
_LONGEST_JOINT, _LONGEST_WORD = 13, 30
_POINTS_BESIDE = {NAME: 5, USER: 7}
_FEWEST_IN_ROSTER = 3


def with_listed(text: str, spans: list[Span]) -> list[Span]:
    """`spans`, and the names that are listed with them: "Ada, Zaffy e Kevin"."""
    people = [span for span in spans if span.placeholder in _POINTS_BESIDE]
    others = list(_beside(text, people))
    if _is_roster(text, people):
        others += _in_roster(text)
    return combined(spans, others)


def _beside(text: str, people: list[Span]) -> Iterator[Span]:
    judged = {span.start for span in people}
    waiting = people.copy()
    while waiting:
        start, end, placeholder = waiting.pop()
        for word in filter(None, (_previous(text, start), _NEXT.match(text, end))):
            if word.start(1) not in judged:
                judged.add(word.start(1))
                if span := name_at(text, *word.span(1), _POINTS_BESIDE[placeholder]):
                    waiting.append(span)
                    yield span


def _previous(text: str, start: int) -> re.Match[str] | None:
    joint = _JOINT_BEFORE.search(text, max(0, start - _LONGEST_JOINT), start)
    return joint and _WORD_BEFORE.search(text, max(0, joint.start() - _LONGEST_WORD), joint.start())


def _is_roster(text: str, people: list[Span]) -> bool:
    """A ranking or a list of who is coming shows by its nicknames that end in a number."""
    nicknames = {text[start:end] for start, end, placeholder in people if placeholder == USER}
    return sum(name[-1].isdigit() for name in nicknames) >= _FEWEST_IN_ROSTER


def _in_roster(text: str) -> Iterator[Span]:
    for word in _WORD.finditer(text):
        if span := name_at(text, *word.span(), 4 if is_attested(word[0].lower()) else 11):
            yield span._replace(placeholder=USER)
