"""A selection with its defaults settled, and the posts that it offers from each author."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ..ages import AgeRange, age_classes, class_of
from ..errors import CorpusError
from ..selection import ALL_LANGUAGES, Selection
from ..text.language import UNDETERMINED
from .cells import ID_BITS, Cell, Writer
from .irony import IronyLabels


@dataclass(frozen=True, slots=True)
class Offer:
    """The posts from which an author's document may be drawn, in the order to draw them."""

    writer: Writer
    post_ids: NDArray[np.uint32]
    words: int
    rank: int  # orders authors by seed, not by when they were stored
    age_class: AgeRange | None
    topic: str | None


class Scope:
    """The age classes, language and limits that a selection comes to on this corpus.

    `whole` takes posts whatever their label or language; `all_text`, all of a labelled author's.
    """

    def __init__(
        self,
        selection: Selection,
        cells: Mapping[Writer, Sequence[Cell]],
        irony: IronyLabels,
        *,
        whole: bool,
        all_text: bool,
    ) -> None:
        ages = {cell.age for own in cells.values() for cell in own if cell.age}
        self.task = selection.task
        self.exact_ages = all(age.low == age.high for age in ages)
        self.irony = irony
        self.whole = whole
        self.labels_posts = self.task == "irony" and not whole and not irony.of_author
        self.all_text = whole or all_text or self.task == "irony"
        self.min_words = 0 if self.all_text else selection.min_words
        self.max_words = selection.max_words if whole or not self.all_text else 0
        if 0 < self.max_words < self.min_words:
            raise CorpusError(
                f"--max-words {self.max_words} is under --min-words {self.min_words}. Set both."
            )
        self.lang = _language(selection.lang, cells, self.all_text)
        self.classes = _classes(selection, ages, needed=self.task == "age" and not whole)
        self.class_of = cache(partial(class_of, classes=self.classes))

    def offer(self, writer: Writer, cells: Sequence[Cell]) -> Offer | str:
        """The author's offer, or the reason why there is none."""
        cells = [c for c in cells if self.lang in (ALL_LANGUAGES, c.lang) or c.lang == UNDETERMINED]
        if not cells:
            return "other_language"
        groups = defaultdict(list)
        for cell in cells:
            age_class = self.class_of(cell.age) if self.task == "age" else None
            if self._has_label(writer, age_class, cell.topic):
                groups[age_class, cell.topic].append(cell)
        if not groups:
            return "no_label"
        age_class, topic = max(groups, key=lambda key: (_words(groups[key]), str(key)))
        chosen = cells if self.all_text else groups[age_class, topic]
        if _words(chosen) < self.min_words:
            return "too_few_words"
        tickets = np.sort(np.concatenate([cell.tickets for cell in chosen]))
        post_ids = tickets.astype(np.uint32)  # the low bits
        if self.labels_posts:
            post_ids = post_ids[[post in self.irony.of_post for post in post_ids.tolist()]]
        if not len(post_ids):
            return "no_label"
        rank = int((tickets >> ID_BITS).sum()) % 2**31
        return Offer(writer, post_ids, _words(chosen), rank, age_class, topic)

    def _has_label(self, writer: Writer, age_class: AgeRange | None, topic: str | None) -> bool:
        if self.whole or self.labels_posts or self.task is None:
            return True
        irony = self.irony.of_author.get(writer.id)
        return bool(
            {"age": age_class, "gender": writer.gender, "topic": topic, "irony": irony}[self.task]
        )


def _words(cells: Sequence[Cell]) -> int:
    return sum(cell.words for cell in cells)


def _classes(selection: Selection, ages: set[AgeRange], *, needed: bool) -> tuple[AgeRange, ...]:
    try:
        return age_classes(selection.age_classes, ages)
    except CorpusError:
        # A source's own ranges may overlap, which matters only to an experiment on age.
        if needed or selection.age_classes:
            raise
        return ()


def _language(asked: str | None, cells: Mapping[Writer, Sequence[Cell]], all_text: bool) -> str:
    words: Counter[str] = Counter()
    for own in cells.values():
        for cell in own:
            words[cell.lang] += cell.words
    if asked and asked != ALL_LANGUAGES and asked not in words:
        raise CorpusError(
            f"No post is in {asked!r}. --lang takes {', '.join(sorted(words))} or {ALL_LANGUAGES}."
        )
    words.pop(UNDETERMINED, None)
    if asked or all_text or not words:
        return asked or ALL_LANGUAGES
    return max(sorted(words), key=words.__getitem__)
