"""Recall and precision of masks against labelled details."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus.masking import Span

PUBLIC = "public"  # a public figure or a fictional character
PEOPLE = ("name", "nickname")
CONTACTS = ("email", "phone", "account")


class Detail(NamedTuple):
    start: int
    end: int
    kind: str


class LabelledPost(NamedTuple):
    text: str
    details: Sequence[Detail]


@dataclass
class Scores:
    """Counts of details by kind, and of masks by their placeholder and what they fell on."""

    labelled: Counter[str] = field(default_factory=Counter)
    hidden: Counter[str] = field(default_factory=Counter)
    on_private: Counter[str] = field(default_factory=Counter)
    on_public: Counter[str] = field(default_factory=Counter)
    on_nothing: Counter[str] = field(default_factory=Counter)

    def add(self, post: LabelledPost, masks: Sequence[Span]) -> None:
        for detail in post.details:
            self.labelled[detail.kind] += 1
            self.hidden[detail.kind] += is_hidden(post.text, detail, masks)
        for mask in masks:
            kinds = {d.kind for d in post.details if d.start < mask.end and mask.start < d.end}
            if not kinds:
                self.on_nothing[mask.placeholder] += 1
            else:
                (self.on_private if kinds - {PUBLIC} else self.on_public)[mask.placeholder] += 1

    def recall(self, kinds: Iterable[str]) -> tuple[int, int]:
        """How many details of these kinds were hidden, and of how many."""
        kinds = list(kinds)
        return sum(self.hidden[k] for k in kinds), sum(self.labelled[k] for k in kinds)

    def precision(
        self, placeholder: str | None = None, *, public_is_wrong: bool = False
    ) -> tuple[int, int]:
        """How many masks hid a private detail, and of how many. By default, of all placeholders."""
        right, public, wrong = (
            counts.total() if placeholder is None else counts[placeholder]
            for counts in (self.on_private, self.on_public, self.on_nothing)
        )
        return right, right + wrong + (public if public_is_wrong else 0)


def is_hidden(text: str, detail: Detail, masks: Sequence[Span]) -> bool:
    """Whether no letter or digit of a detail is left."""
    return all(
        any(mask.start <= place < mask.end for mask in masks)
        for place in range(detail.start, detail.end)
        if text[place].isalnum()
    )
