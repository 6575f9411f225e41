"""scikit-learn's estimator protocol, without importing it: that takes longer than a prediction."""

import inspect
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from corpus.errors import CorpusError
from corpus.selection import Document

from ..features.batch import Array, Batch, View

if TYPE_CHECKING:
    from sklearn.utils import Tags

Texts: TypeAlias = Iterable[Document | str]
Labels: TypeAlias = Sequence[Any] | Array


class Marker(NamedTuple):
    """A feature that speaks for a class."""

    view: str
    feature: str
    weight: float


class Estimator:
    """Its settings are the arguments of `__init__`, and what it learns ends in an underscore.

    Both are plain values and arrays, so they can be saved without pickle. `task` is the name of
    a built-in task, or None for any other label.
    """

    word_budget = 2_000_000  # up to here, `profile train` adds further documents of each author
    uses_encoder = False

    def __init__(self, task: str | None, seed: int, encoder: str | None, calibrate: bool) -> None:
        self.task = task
        self.seed = seed
        self.encoder = encoder
        self.calibrate = calibrate

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **settings: Any) -> Self:
        if unknown := settings.keys() - self.get_params().keys():
            raise CorpusError(
                f"{type(self).__name__} has no setting {min(unknown)!r}. "
                f"Choose from {', '.join(self.get_params())}."
            )
        vars(self).update(settings)
        return self

    def clone(self) -> Self:
        """An unfitted model with the same settings."""
        return type(self)(**self.get_params())

    def prepare(self, X: Texts) -> Batch:
        """Compute features once. Give `fit` and `predict` the result's `take(rows)`."""
        batch = Batch.of(X)
        for view in self._views(batch):
            batch.features(view)
        return batch

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        """The features that mark each class, strongest first; empty if the model has none.

        A model keeps no text, so `X`, its training data, is needed to spell them out.
        """
        return {}

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    def __sklearn_tags__(self) -> "Tags":
        from sklearn.utils import InputTags, Tags, TargetTags

        texts = InputTags(two_d_array=False, string=True)
        return Tags(estimator_type=None, target_tags=TargetTags(required=True), input_tags=texts)

    def _views(self, batch: Batch) -> Sequence[View]:
        return ()

    def _require_fitted(self) -> None:
        if not any(name.endswith("_") for name in vars(self)):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} has not learned yet: call `fit`.")
