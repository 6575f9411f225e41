"""A selection with its defaults settled, and the posts that may go into each document."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from ..ages import AgeRange, age_classes, class_of
from ..database.sources import choose_sources
from ..errors import CorpusError
from ..selection import ALL_LANGUAGES, MAX_WORDS, MIN_WORDS, Selection
from ..splits.same_authors import refuse_same_authors
from ..tasks import AGE, Facts
from ..text.language import UNDETERMINED, main_language
from .defaults import choose_task
from .groups import ID_BITS, PostGroup, StoredAuthor, main_group, read_groups
from .labels import StoredLabels, refuse_mixed_units


class Mode(Enum):
    """What the documents are for."""

    SPLIT = auto()  # labelled documents, to be dealt to sides
    UNSPLIT = auto()  # the same with no sides for a duplicate to cross, so that all may be kept
    GIVEN_SIDES = auto()  # published training and test sets, with all of each author's text
    WHOLE = auto()  # every author and post, labelled or not


@dataclass(frozen=True, slots=True)
class Candidates:
    """An author's posts under one label and topic, in the order in which to draw them."""

    author: StoredAuthor
    label: str | None
    topic: str | None
    post_ids: NDArray[np.uint32]
    lengths: NDArray[np.int32]  # their words
    rank: int  # orders authors by seed, not by when they were stored
    document_words: int  # 0 for no limit
    documents: int
    extra: bool  # not the author's main label and topic
    tested: bool  # in a published test set, which stays as it is


class Scope:
    """The task, age classes, language and limits that a selection comes to on this corpus."""

    def __init__(
        self,
        connection: Connection,
        selection: Selection,
        mode: Mode,
        test_sources: Collection[str] = (),
    ) -> None:
        self.selection, self.mode, self._test_sources = selection, mode, test_sources
        if both := [name for name in test_sources if selection.sources.count(name) > 1]:
            raise CorpusError(
                f"{both[0]!r} is given to both --train and --test. Name it with --source "
                "instead, and its authors are split between the sides."
            )
        self.sources = choose_sources(connection, selection.sources)
        self.task = task = choose_task(connection, self.sources.values(), selection.task)
        if task and mode is not Mode.WHOLE:
            refuse_mixed_units(connection, self.sources, task)
        if mode in (Mode.SPLIT, Mode.GIVEN_SIDES):
            refuse_same_authors(connection, self.sources, task)
        self.labels = StoredLabels(connection, self.sources.values())
        self.per_post = bool(task and task.unit == "post" and mode is not Mode.WHOLE)
        # The paper's rule: a sample of one label and topic, in the main language.
        self._samples = mode in (Mode.SPLIT, Mode.UNSPLIT) and not (
            self.per_post or (task and task.all_text)
        )
        low, high = (MIN_WORDS, MAX_WORDS) if self._samples else (0, 0)
        self.min_words = low if selection.min_words is None else selection.min_words
        self.max_words = high if selection.max_words is None else selection.max_words
        self._check_limits()
        self._groups = read_groups(connection, self.sources.values(), selection.seed)
        ages = {group.age for own in self._groups.values() for group in own if group.age}
        self.exact_ages = all(age.low == age.high for age in ages)
        self.classes = self._classes(ages)
        self.class_of = cache(self._class_of)
        self.lang = self._language()
        self.left_out: Counter[str] = Counter()

    @property
    def applied(self) -> Selection:
        """The selection with every default settled."""
        return replace(
            self.selection,
            sources=tuple(self.sources),
            task=self.task.name if self.task else None,
            age_classes=",".join(map(str, self.classes)),
            lang=self.lang,
            min_words=self.min_words,
            max_words=self.max_words,
        )

    def take_candidates(self) -> list[Candidates]:
        """Every author's, in the seed's order. Those who have none are counted in `left_out`."""
        found = [self._candidates(*self._groups.popitem()) for _ in range(len(self._groups))]
        self.left_out.update(reason for reason in found if isinstance(reason, str))
        authors = sorted((own for own in found if isinstance(own, list)), key=_order)
        return [candidates for own in authors for candidates in own]

    def label(
        self, author: StoredAuthor, age: AgeRange | None, topic: str | None, post_id: int | None
    ) -> str | None:
        labels = self.labels.about(author.id, post_id)
        facts = Facts(age, self.class_of(age), author.gender, topic, labels)
        return self.task.label(facts) if self.task else None

    def _candidates(
        self, author: StoredAuthor, groups: Sequence[PostGroup]
    ) -> list[Candidates] | str:
        """The main ones first, or else the reason why there are none."""
        groups = [
            g for g in groups if self.lang in (ALL_LANGUAGES, g.lang) or g.lang == UNDETERMINED
        ]
        if not groups:
            return "other_language"
        needs_label = self.task and self.mode is not Mode.WHOLE and not self.per_post
        labelled = defaultdict(list)
        for group in groups:
            label = self.label(author, group.age, group.topic, None) if needs_label else None
            if label or not needs_label:
                labelled[label, group.topic].append(group)
        if not labelled:
            return "no_label"
        words = {key: sum(group.words for group in own) for key, own in labelled.items()}
        main = main_group(words)
        if not self._samples:
            same = [key for key in labelled if key[0] == main[0]]
            labelled[main] = [group for key in same for group in labelled[key]]
            words = {main: sum(words[key] for key in same)}
        if words[main] < self.min_words:
            return "too_few_words"
        tested = author.source in self._test_sources
        train_words = 0 if tested else self.selection.train_words
        size = (self.max_words or MAX_WORDS) if train_words else self.max_words
        shares = _share(words, train_words // size, size, self.min_words) if train_words else None
        found = []
        for key, documents in (shares or {main: 1}).items():
            sort_keys = np.concatenate([group.sort_keys for group in labelled[key]])
            lengths = np.concatenate([group.lengths for group in labelled[key]])
            post_ids = sort_keys.astype(np.uint32)  # the low bits
            order = sort_keys.argsort()
            if self.task and self.per_post:
                given = self.labels.of_post[self.task.name]
                order = order[[post in given for post in post_ids[order].tolist()]]
            rank = int((sort_keys >> ID_BITS).sum()) % 2**31
            details = rank, size, documents, key != main, tested
            found.append(Candidates(author, *key, post_ids[order], lengths[order], *details))
        return found if len(found[0].post_ids) else "no_label"

    def _check_limits(self) -> None:
        if 0 < self.max_words < self.min_words:
            raise CorpusError(
                f"--max-words {self.max_words} is under --min-words {self.min_words}. Set both."
            )
        if not (train_words := self.selection.train_words):
            return
        cuts_training_side = self.mode is Mode.GIVEN_SIDES and self.selection.max_words != 0
        if self.per_post or self.mode is Mode.WHOLE or not (self.max_words or cuts_training_side):
            raise CorpusError(
                "--train-words adds documents of --max-words each, and here all the text is used "
                "already. Leave it out."
            )
        if train_words < (size := self.max_words or MAX_WORDS):
            raise CorpusError(f"--train-words {train_words} is under --max-words {size}. Raise it.")

    def _classes(self, ages: set[AgeRange]) -> tuple[AgeRange, ...]:
        try:
            return age_classes(self.selection.age_classes, ages)
        except CorpusError:
            # A source's own ranges may overlap, which matters only to an experiment on age.
            if self.selection.age_classes or (self.task is AGE and self.mode is not Mode.WHOLE):
                raise
            return ()

    def _class_of(self, age: AgeRange | None) -> str | None:
        return str(found) if (found := class_of(age, self.classes)) else None

    def _language(self) -> str:
        words: Counter[str] = Counter()
        for own in self._groups.values():
            for group in own:
                words[group.lang] += group.words
        asked = self.selection.lang
        if asked and asked != ALL_LANGUAGES and asked not in words:
            choices = ", ".join(sorted(words))
            raise CorpusError(
                f"No post is in {asked!r}. --lang takes {choices} or {ALL_LANGUAGES}."
            )
        main = main_language(words) if self._samples else UNDETERMINED
        return asked or (ALL_LANGUAGES if main == UNDETERMINED else main)


def _order(own: Sequence[Candidates]) -> tuple[int, int]:
    return own[0].rank, own[0].author.id


def _share(
    words: dict[tuple[str | None, str | None], int], documents: int, size: int, least: int
) -> Counter[tuple[str | None, str | None]]:
    """Deal an author's documents one by one to the label and topic with most words left."""
    left, shares = dict(words), Counter[tuple[str | None, str | None]]()
    while shares.total() < documents and left[key := main_group(left)] >= max(least, 1):
        shares[key] += 1
        left[key] -= size
    return shares
