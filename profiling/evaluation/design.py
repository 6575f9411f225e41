"""The options that say how models are tested."""

from dataclasses import dataclass
from pathlib import Path

from corpus.errors import CorpusError
from corpus.selection import Selection

IN_DOMAIN, OUT_DOMAIN, CV, GIVEN = "in-domain", "out-domain", "cv", "train-test"


@dataclass(frozen=True, kw_only=True)
class Design:
    """The fields are the options of `profile eval`."""

    split: str | None = None  # in-domain and out-domain; cv for irony
    train_sources: tuple[str, ...] = ()
    test_sources: tuple[str, ...] = ()
    train_topics: tuple[str, ...] = ()
    test_topics: tuple[str, ...] = ()
    splits_from: Path | None = None
    folds: int = 5
    repeats: int = 1
    placeholders: bool = True
    recalibrate: bool = False

    def splits(self, task: str) -> list[str]:
        if self.train_sources:
            return [GIVEN]
        if self.split:
            return [self.split]
        if self.train_topics or self.test_topics:
            return [OUT_DOMAIN]
        if task == "irony" or self.sets_folds:
            return [CV]
        return [IN_DOMAIN] if task == "topic" else [IN_DOMAIN, OUT_DOMAIN]

    @property
    def sets_folds(self) -> bool:
        return (self.folds, self.repeats) != (Design.folds, Design.repeats)

    def check(self, selection: Selection) -> None:
        """Refuse options that contradict each other, or that would be ignored."""
        sets_topics = bool(self.train_topics or self.test_topics)
        if self.split not in (None, IN_DOMAIN, OUT_DOMAIN, CV):
            raise CorpusError(f"No split is called {self.split!r}: in-domain, out-domain or cv.")
        if bool(self.train_sources) != bool(self.test_sources):
            raise CorpusError("--train and --test go together. To split one set, use --source.")
        if self.train_sources and (
            selection.sources or self.split or sets_topics or self.sets_folds
        ):
            raise CorpusError(
                "--train and --test are the split. Leave out --source, --split, --folds, "
                "--repeats, --train-topics and --test-topics."
            )
        if both := set(self.train_sources) & set(self.test_sources):
            raise CorpusError(
                f"{min(both)!r} is given to both --train and --test. Name each source with "
                "--source instead, and its authors are split between the sides."
            )
        if sets_topics and (self.split not in (None, OUT_DOMAIN) or self.sets_folds):
            raise CorpusError("--train-topics and --test-topics need --split out-domain.")
        if self.sets_folds and self.split not in (None, CV):
            raise CorpusError("--folds and --repeats need --split cv.")
        if self.splits_from and (sets_topics or self.split not in (IN_DOMAIN, OUT_DOMAIN)):
            raise CorpusError("--splits-from needs the --split of that export, and no topics.")
        if self.split == OUT_DOMAIN and selection.task == "topic":
            raise CorpusError("An unseen topic cannot be predicted. Use --split in-domain or cv.")


DEFAULT_DESIGN = Design()
