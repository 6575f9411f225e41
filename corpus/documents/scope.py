"""A selection with its defaults settled on one corpus."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from enum import Enum, auto
from functools import cache

from sqlalchemy import Connection

from ..ages import AgeRange, age_classes, class_of
from ..errors import CorpusError
from ..selection import ALL_LANGUAGES, MAX_WORDS, MIN_WORDS, Selection
from ..splits.same_authors import refuse_same_authors
from ..tasks import Facts
from ..text.language import UNDETERMINED, main_language
from .groups import StoredAuthor, read_groups
from .labels import StoredLabels, refuse_mixed_units
from .settling import SettledTask, settle_task


class Mode(Enum):
    """What the documents are for."""

    SPLIT = auto()  # labelled documents, to be dealt to sides
    UNSPLIT = auto()  # the same with no sides for a duplicate to cross, so that all may be kept
    GIVEN_SIDES = auto()  # published training and test sets, with all of each author's text
    WHOLE = auto()  # every author and post, labelled or not


class Scope:
    """The task, age classes, language and limits that a selection comes to on this corpus."""

    def __init__(
        self,
        connection: Connection,
        selection: Selection,
        mode: Mode,
        test_sources: Collection[str] = (),
        settled: SettledTask | None = None,
    ) -> None:
        self.selection, self.mode, self.test_sources = selection, mode, test_sources
        if both := [name for name in test_sources if selection.sources.count(name) > 1]:
            raise CorpusError(
                f"{both[0]!r} is given to both --train and --test. Name it with --source "
                "instead, and its authors are split between the sides."
            )
        task, sources, label_units = settled or settle_task(connection, selection)
        self.task, self.sources = task, sources
        # The task whose label a document must have.
        required = None if mode is Mode.WHOLE else task
        if required:
            refuse_mixed_units(connection, sources, required)
        if mode in (Mode.SPLIT, Mode.GIVEN_SIDES):
            refuse_same_authors(connection, sources, task)
        self.labels = StoredLabels(connection, sources.values(), label_units)
        self.per_post = bool(required and required.unit == "post")
        self.per_author = bool(required and required.unit == "author")
        # The paper's rule: a sample of one label and topic, in the main language.
        self.is_sample = mode in (Mode.SPLIT, Mode.UNSPLIT) and not (
            self.per_post or (task and task.all_text)
        )
        low, high = (MIN_WORDS, MAX_WORDS) if self.is_sample else (0, 0)
        self.min_words = low if selection.min_words is None else selection.min_words
        self.max_words = high if selection.max_words is None else selection.max_words
        self._check_limits()
        self.groups = read_groups(connection, sources.values(), selection.seed)
        ages = {group.age for own in self.groups.values() for group in own if group.age}
        self.exact_ages = all(age.low == age.high for age in ages)
        self.classes = self._classes(ages, for_age_task=bool(required and required.by_age_class))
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

    def label(
        self,
        author: StoredAuthor,
        age: AgeRange | None,
        topic: str | None,
        post_id: int | None = None,
    ) -> str | None:
        labels = self.labels.about(author.id, post_id)
        facts = Facts(age, self.class_of(age), author.gender, topic, labels)
        return self.task.label(facts) if self.task else None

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

    def _classes(self, ages: set[AgeRange], *, for_age_task: bool) -> tuple[AgeRange, ...]:
        try:
            return age_classes(self.selection.age_classes, ages)
        except CorpusError:
            # A source's own ranges may overlap, which matters only to an experiment on age.
            if self.selection.age_classes or for_age_task:
                raise
            return ()

    def _class_of(self, age: AgeRange | None) -> str | None:
        return str(found) if (found := class_of(age, self.classes)) else None

    def _language(self) -> str:
        words: Counter[str] = Counter()
        for own in self.groups.values():
            for group in own:
                words[group.lang] += group.words
        asked = self.selection.lang
        if asked and asked != ALL_LANGUAGES and asked not in words:
            choices = ", ".join(sorted(words))
            raise CorpusError(
                f"No post is in {asked!r}. --lang takes {choices} or {ALL_LANGUAGES}."
            )
        main = main_language(words) if self.is_sample else UNDETERMINED
        return asked or (ALL_LANGUAGES if main == UNDETERMINED else main)
