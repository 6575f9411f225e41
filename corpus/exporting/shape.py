"""The options that say how an export is cut and written."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import CorpusError
from ..selection import Selection, require_several
from ..tasks import Task
from .writers import FORMATS

SPLITS = ("in-domain", "out-domain", "none")
UNITS = ("author", "post")


@dataclass(frozen=True, kw_only=True)
class Shape:
    """How an export is cut and written. Options that contradict each other are refused."""

    split: str = "in-domain"
    unit: str | None = None  # author, unless the task labels posts
    format: str = "jsonl"
    fold: int | None = None  # the first
    train_topics: tuple[str, ...] = ()
    test_topics: tuple[str, ...] = ()
    splits_from: Path | None = None
    annotate: bool = False

    def __post_init__(self) -> None:
        self._check_values()
        if (self.train_topics or self.test_topics or self.fold) and self.split != "out-domain":
            raise CorpusError("--fold, --train-topics and --test-topics need --split out-domain.")
        if self.splits_from and (self.test_topics or self.fold or self.split == "none"):
            raise CorpusError(
                "--splits-from sets the sides: drop --fold, --test-topics, --split none."
            )
        if self.annotate and self.format not in ("conllu", "vertical"):
            raise CorpusError("--annotate needs --format conllu or --format vertical.")

    def check_fits(self, selection: Selection, task: Task | None) -> None:
        """Refuse a shape that these documents cannot take."""
        if task and self.split == "out-domain" and not task.across_topics:
            raise CorpusError(
                f"--task {task.name} cannot be tested on topics unseen in training. Use --split "
                "in-domain."
            )
        if task and task.unit == "post" and self.unit == "author":
            raise CorpusError(
                f"The {task.name} labels belong to posts, so each post is a document. Leave out "
                "--unit author, or choose another --task."
            )
        if selection.train_words and self.format == "pan":
            raise CorpusError(
                "PAN has one document an author, and --train-words makes several. Use --format "
                "jsonl."
            )

    def _check_values(self) -> None:
        chosen = {"split": self.split, "unit": self.unit or UNITS[0], "format": self.format}
        for (name, value), choices in zip(chosen.items(), (SPLITS, UNITS, FORMATS), strict=True):
            if value not in choices:
                raise CorpusError(f"{value!r} is not one of the {name}s {', '.join(choices)}.")
        if self.fold is not None and not (isinstance(self.fold, int) and self.fold >= 1):
            raise CorpusError(f"fold is {self.fold!r}. Give a whole number from 1.")
        require_several("train_topics", self.train_topics)
        require_several("test_topics", self.test_topics)
