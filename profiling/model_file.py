"""A trained model as one file, which loads without running any code from it.

The file is a skops archive with a card added. The card is plain JSON, so it can be read, and
its format checked, before any object is built.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus.errors import CorpusError

from .models import model_class

if TYPE_CHECKING:
    from .models.base import TextClassifier

FORMAT = 1
MAX_UNPACKED_BYTES = 16 * 2**30

_CARD = "card.json"


@dataclass(frozen=True, kw_only=True)
class Card:
    """What a model is, what it learned from and how well it did."""

    model: str
    task: str
    unit: str  # what its labels were given to: "author" or "post"
    classes: list[str]
    languages: list[str]
    min_words: int  # nearly all of its training documents were at least this long
    max_words: int  # the limit of its training documents; 0 for none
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


@dataclass(frozen=True)
class TrainedModel:
    """A scikit-learn classifier with its card."""

    estimator: "TextClassifier"
    card: Card


def save_model(model: TrainedModel, path: Path) -> None:
    import skops.io

    skops.io.dump(model.estimator, path, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(_CARD, json.dumps({"format": FORMAT, **asdict(model.card)}, indent=2))


def read_card(path: Path | str) -> Card:
    """The card alone, which takes no time."""
    with _explained(path), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB")
        fields = json.loads(archive.read(_CARD))
        if fields.pop("format") > FORMAT:
            raise CorpusError(
                f"{path} was made by a newer release of forumcorpus. Upgrade to use it."
            )
        return Card(**fields)


def load_model(path: Path | str) -> TrainedModel:
    """Load a file written by `profile train`.

    load_model("age.model").estimator.predict_proba(["un testo già mascherato"])
    """
    card = read_card(path)
    import skops.io
    from scipy.sparse import csr_array, csr_matrix
    from skops.io.exceptions import UntrustedTypesFoundException

    kind = model_class(card.model)
    with _explained(path):
        try:
            # Beyond skops's own list of inert types, only these may be built.
            estimator = skops.io.load(path, trusted=[kind, csr_array, csr_matrix])
        except UntrustedTypesFoundException:
            raise CorpusError(
                f"{path} holds objects that no {card.model} model has, so it was not loaded. "
                "Do not trust it; train the model again with `profile train`."
            ) from None
        if not isinstance(estimator, kind) or sorted(estimator.classes_) != sorted(card.classes):
            raise ValueError("its card describes another model")
    return TrainedModel(estimator, card)


@contextmanager
def _explained(path: Path | str) -> Iterator[None]:
    damage = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    wrong_content = (ValueError, LookupError, TypeError, AttributeError)
    try:
        yield
    except (*damage, *wrong_content) as error:
        raise CorpusError(
            f"{path} is damaged, or is not a model from `profile train` ({error}). "
            "Copy it again, or train it anew."
        ) from None
