"""Putting placeholders in, and closing the gap where a statement was removed."""

import re
from collections.abc import Iterable

from .rules import REMOVED, Span

_CONTEXT = 60
_AND = r"(?:ed?|ma|però|perch[eéè]|quindi|poich[eé]|siccome|and|but|so|because|since|y|pero)\b"
_JOINT_BEFORE = re.compile(rf"(?:[^\S\n]|[,;]|(?<= )[-–]|\b{_AND})*\Z", re.IGNORECASE)
_JOINT_AFTER = re.compile(
    rf"(?:[^\S\n]|,|[-–:;](?= )|{_AND}(?!['’]))*",  # ";)" is a smiley
    re.IGNORECASE,
)
_SENTENCE_ENDED = re.compile(r"""(?:\A|[.!?…\n:(“«]|(?<!\w)"|[:;]-?[()DP]|\^\^)\Z""")
_FULL_STOP = re.compile(r"[.!?…]+[^\S\n]*")
_CAPITALISED = re.compile("[A-ZÈ][a-z]")
# No conjunction can follow these.
_LEADS_ON = re.compile(
    r"\b(?:ciao|salve|buon\w+|tutt[ie]|ragazz[ie]|che|hi|hello|hey|all|everyone|that|hola)\Z",
    re.IGNORECASE,
)


def replace(text: str, spans: Iterable[Span]) -> str:
    """`text` with each span replaced. The spans are in order and do not overlap."""
    stretches: list[list[str]] = [[]]  # what lies between removals
    statements = []
    done = 0
    for start, end, placeholder in spans:
        stretches[-1] += [text[done:start], placeholder]
        if placeholder == REMOVED:
            statements.append(text[start:end])
            stretches.append([])
        done = end
    stretches[-1].append(text[done:])

    left, *rest = map("".join, stretches)
    finished = []
    for statement, right in zip(statements, rest, strict=True):
        finished.append(left[:-_CONTEXT])
        left = _join(left[-_CONTEXT:], statement, right)
    masked = "".join(finished) + left
    return masked.strip() if statements else masked


def _join(left: str, statement: str, right: str) -> str:
    """The text as its author might have written it without `statement`."""
    if left.rstrip(" ").endswith("(") and right.lstrip(" ").startswith(")"):
        return left.rstrip(" ")[:-1].rstrip(" ") + right.lstrip(" ")[1:]
    before, after = _JOINT_BEFORE.search(left), _JOINT_AFTER.match(right)
    assert before and after  # both may be empty
    head, tail = left[: before.start()], right[after.end() :]
    opening = before[0].strip() or statement
    if _SENTENCE_ENDED.search(head) or _CAPITALISED.match(opening):
        space = before[0][: len(before[0]) - len(before[0].lstrip())]
        return _join_sentences(head, space, tail, capital=not opening[0].islower())
    if not tail or tail[0] in ".!?…\n)":
        return head + tail
    if after[0].strip() and not _LEADS_ON.search(head):
        return head + after[0] + tail
    return head + (", " if "," in before[0] else " ") + tail


def _join_sentences(head: str, space: str, tail: str, *, capital: bool) -> str:
    """Close the gap of a statement that began a sentence."""
    if full_stop := _FULL_STOP.match(tail):
        tail = tail[full_stop.end() :]
    elif capital:
        tail = tail[:1].upper() + tail[1:]
    if tail.startswith(("\n", ")")):
        return head + (tail.lstrip("\n") if head.endswith("\n") else tail)
    return head + space + tail
