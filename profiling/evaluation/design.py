"""The options that say how models are tested."""

from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from corpus.errors import CorpusError
from corpus.selection import Selection
from corpus.tasks import Task

IN_DOMAIN, OUT_DOMAIN, CV, GIVEN = "in-domain", "out-domain", "cv", "train-test"
AUTHORS, WORDS = CURVES = ("authors", "words")
FOLDS = 5

_LISTS = ("train_sources", "test_sources", "train_topics", "test_topics")
_FIELD_LISTS = ("balance", "curve", "by")


@dataclass(frozen=True, kw_only=True)
class Design:
    """The fields are the options of `profile eval`."""

    split: str | None = None  # in-domain and out-domain; cv for irony and for labels of posts
    train_sources: tuple[str, ...] = ()
    test_sources: tuple[str, ...] = ()
    train_topics: tuple[str, ...] = ()
    test_topics: tuple[str, ...] = ()
    splits_from: Path | None = None
    folds: int | None = None  # 5
    repeats: int | None = None  # 1
    placeholders: bool = True
    recalibrate: bool = False
    balance: tuple[str, ...] = ()  # equal classes within each value of these fields
    curve: tuple[str, ...] = ()  # "authors", "words" or both
    by: tuple[str, ...] = ()  # scores for each value of these fields

    def __post_init__(self) -> None:
        for name in _LISTS:
            if isinstance(given := getattr(self, name), str):
                raise CorpusError(f"{name} takes several names: write {name}=({given!r},).")
        for name in _FIELD_LISTS:
            given = getattr(self, name) or ()
            listed = (given if isinstance(given, str) else ",".join(given)).lower().split(",")
            object.__setattr__(
                self, name, tuple(dict.fromkeys(filter(None, map(str.strip, listed))))
            )
        if self.splits_from is not None:
            object.__setattr__(self, "splits_from", Path(self.splits_from))
        if self.split not in (None, IN_DOMAIN, OUT_DOMAIN, CV):
            raise CorpusError(f"No split is called {self.split!r}: in-domain, out-domain or cv.")
        if unknown := set(self.curve) - set(CURVES):
            raise CorpusError(f"No curve is called {min(unknown)!r}: authors or words.")
        for name, least in (("folds", 2), ("repeats", 1)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise CorpusError(f"{name} is {value!r}. Give a whole number from {least} up.")

    def splits(self, task: Task) -> list[str]:
        if self.train_sources:
            return [GIVEN]
        if self.split:
            return [self.split]
        if self.sets_topics:
            return [OUT_DOMAIN]
        if task.all_text or task.unit == "post" or self.sets_folds:
            return [CV]
        return [IN_DOMAIN, OUT_DOMAIN] if task.across_topics else [IN_DOMAIN]

    @property
    def sets_folds(self) -> bool:
        return bool(self.folds or self.repeats)

    @property
    def sets_topics(self) -> bool:
        return bool(self.train_topics or self.test_topics)

    def check(self, selection: Selection) -> None:
        """Refuse options that contradict each other, or that would be ignored."""
        draws_sides = self.sets_topics or self.sets_folds
        if bool(self.train_sources) != bool(self.test_sources):
            raise CorpusError("--train and --test go together. To split one set, use --source.")
        if self.train_sources and (
            selection.sources or self.split or draws_sides or self.splits_from
        ):
            raise CorpusError(
                "--train and --test are the split. Leave out --source, --split, --splits-from, "
                "--folds, --repeats, --train-topics and --test-topics."
            )
        if self.sets_topics and (self.split not in (None, OUT_DOMAIN) or self.sets_folds):
            raise CorpusError("--train-topics and --test-topics need --split out-domain.")
        if self.sets_folds and self.split not in (None, CV):
            raise CorpusError("--folds and --repeats need --split cv.")
        if self.splits_from and (draws_sides or self.split == CV):
            raise CorpusError(
                "--splits-from sets the sides. Leave out --split cv, --folds, --repeats, "
                "--train-topics and --test-topics."
            )


DEFAULT_DESIGN = Design()
