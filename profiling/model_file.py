"""A trained model as one file, which loads without running any code from it.

The file is a zip archive of a card, the estimator's plain values, and its arrays. The card is
JSON, so it can be read, and its format checked, before any object is built.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from corpus.errors import CorpusError
from corpus.masking import Masker
from corpus.tasks import task_named
from corpus.text import clean

from .features.batch import Array, Batch
from .models import model_class
from .placeholders import without_placeholders

if TYPE_CHECKING:
    from .models.estimator import Texts

FORMAT = 2
MAX_UNPACKED_BYTES = 16 * 2**30

_CARD = "card.json"


@dataclass(frozen=True, kw_only=True)
class Card:
    """What a model is, what it learned from and how well it did."""

    model: str
    task: str
    unit: str  # what its labels were given to: "author" or "post"
    classes: list[str]  # none, where the label is a number
    languages: list[str]
    min_words: int  # nearly all of its training documents were at least this long
    max_words: int  # the most that it learned from one author; 0 for no limit
    keep_stated_ages: bool
    placeholders: bool
    encoder: str | None
    data: dict[str, Any]
    scores: dict[str, Any]  # on held-out authors, laid out as in `profile eval --json`
    measured_on: int | None  # a keyed hash of the source that those authors were from
    markers: dict[str, list[dict[str, Any]]]
    forumcorpus: str

    @property
    def name(self) -> str:
        """Such as `stack 3fa9c1d2`. A model trained on other data has another name."""
        return f"{self.model} {zlib.crc32(json.dumps(asdict(self)).encode()):08x}"

    @property
    def recalibrated(self) -> bool:
        """Whether it decides as `profile eval --recalibrate` does. Format 1 always did."""
        return bool(self.data.get("recalibrated", True))


class Decisions(NamedTuple):
    """Labels with a probability for each of the card's classes, or ages with 80% intervals."""

    labels: Array | None = None
    probabilities: Array | None = None
    ages: Array | None = None
    intervals: Array | None = None


@dataclass(frozen=True)
class TrainedModel:
    """A fitted scikit-learn estimator with its card. It masks the texts that it is asked about."""

    estimator: Any
    card: Card

    def predict(self, texts: "Texts") -> Array:
        """A label, or an age, for each text. In a text, a blank line separates posts."""
        decisions = self.answer(self._masked(texts))
        return self._given(decisions.labels if self.card.classes else decisions.ages, "answers")

    def predict_proba(self, texts: "Texts") -> Array:
        """A column for each of `card.classes`."""
        return self._given(self.answer(self._masked(texts)).probabilities, "probabilities")

    def predict_interval(self, texts: "Texts") -> Array:
        """The ends of each age's 80% interval."""
        return self._given(self.answer(self._masked(texts)).intervals, "intervals")

    def answer(self, documents: "Texts") -> Decisions:
        """All that the model says about documents that have been masked already."""
        batch, estimator = Batch.of(documents), self.estimator
        if not self.card.placeholders:
            batch = Batch(map(without_placeholders, batch))
        if not self.card.classes:
            quantiles = estimator.quantiles(batch)
            return Decisions(ages=quantiles[:, 1], intervals=quantiles[:, ::2])
        scores = estimator.scores(batch)
        probabilities = estimator.probabilities(scores, batch)
        order = [list(estimator.classes_).index(name) for name in self.card.classes]
        labels = estimator.choose(probabilities if self.card.recalibrated else scores)
        return Decisions(labels, probabilities[:, order])

    @cached_property
    def _masker(self) -> Masker:
        return Masker(keep_stated_ages=self.card.keep_stated_ages)

    def _masked(self, texts: "Texts") -> Batch:
        documents = []
        for position, document in enumerate(Batch.of(texts)):
            posts = (self._masker.mask(clean(post)) for post in document.posts)
            documents.append(replace(document, posts=tuple(filter(None, posts))))
            if not documents[-1].posts:
                raise CorpusError(
                    f"The text at position {position} is empty, or only states an age, which a "
                    "model never sees. Leave it out."
                )
        return Batch(documents)

    def _given(self, answers: Array | None, kind: str) -> Array:
        if answers is None:
            raise CorpusError(f"A model of {self.card.task} gives no {kind}. Use `predict`.")
        return answers


def save_model(model: TrainedModel, path: Path) -> None:
    from .models.storing import write_estimator

    # Weights hardly compress, and would take longer to inflate than a prediction does.
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(_CARD, json.dumps({"format": FORMAT, **asdict(model.card)}, indent=2))
        write_estimator(archive, model.estimator)


def read_card(path: Path | str) -> Card:
    """The card alone, which takes no time."""
    with _opened(path) as (_, card, _):
        return card


def load_model(path: Path | str) -> TrainedModel:
    """Load a file written by `profile train`.

    load_model("age.model").predict(["Ciao a tutti, domani ho un esame."])
    """
    from .models.storing import ForeignObject, read_estimator, read_first_format

    with _opened(path) as (archive, card, version):
        kind = model_class(card.model, task_named(card.task))
        try:
            estimator = (
                read_first_format(path, kind) if version == 1 else read_estimator(archive, kind)
            )
        except ForeignObject:
            raise CorpusError(
                f"{path} holds objects that no {card.model} model has, so it was not loaded. "
                "Do not trust it; train the model again with `profile train`."
            ) from None
        if sorted(getattr(estimator, "classes_", ())) != sorted(card.classes):
            raise ValueError("its card describes another model")
    return TrainedModel(estimator, card)


@contextmanager
def _opened(path: Path | str) -> Iterator[tuple[zipfile.ZipFile, Card, int]]:
    """The archive, its card and its format. Whatever is wrong inside becomes a CorpusError."""
    damage = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    wrong_content = (ValueError, LookupError, TypeError, AttributeError)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB")
            fields = json.loads(archive.read(_CARD))
            if (version := fields.pop("format")) > FORMAT:
                raise CorpusError(
                    f"{path} was made by a newer release of forumcorpus. Upgrade to use it."
                )
            yield archive, Card(**fields), version
    except (*damage, *wrong_content) as error:
        raise CorpusError(
            f"{path} is damaged, or is not a model from `profile train` ({error}). "
            "Copy it again, or train it anew."
        ) from None
