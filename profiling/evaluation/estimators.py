"""The models of an evaluation: ours by name, and any scikit-learn estimator over strings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corpus.errors import CorpusError

from .answers import Floats, Reply

Model: TypeAlias = Any  # one of our names, or an estimator
Models: TypeAlias = Mapping[str, Model] | Iterable[str | Mapping[str, Model]]

_LEAST_PROBABILITY = 1e-300
_HOW = 'Give names, or estimators by name: models={"mine": pipeline, "stack": "stack"}.'


def by_name(models: Models) -> dict[str, Model]:
    """Each model under the name that its results will bear."""
    if isinstance(models, str) or hasattr(models, "fit"):
        raise CorpusError(f"models takes several models. {_HOW}")
    named: dict[str, Model] = {}
    for entry in [models] if isinstance(models, Mapping) else models:
        if not isinstance(entry, str | Mapping):
            raise CorpusError(f"A model of type {type(entry).__name__} has no name. {_HOW}")
        named |= {entry: entry} if isinstance(entry, str) else entry
    for name, model in named.items():
        if not isinstance(name, str):
            raise CorpusError(f"A model's name is text, and {name!r} is not. {_HOW}")
        has_methods = all(hasattr(model, method) for method in ("fit", "predict", "get_params"))
        if isinstance(model, type) or not (has_methods or isinstance(model, str)):
            raise CorpusError(
                f"The model {name!r} is no scikit-learn estimator. Give an object with fit, "
                "predict and get_params, such as make_pipeline(TfidfVectorizer(), LinearSVC())."
            )
    return named


def seeded(estimator: Model, seed: int) -> Model:
    """An unfitted copy, in which every `random_state` that was left open is `seed`."""
    from sklearn.base import clone

    copy = clone(estimator)
    unset = (name for name, value in copy.get_params().items() if value is None)
    return copy.set_params(**{name: seed for name in unset if name.endswith("random_state")})


def ask_estimator(
    estimator: Model, train: list[str], truth: NDArray[Any], test: list[str], classes: Sequence[str]
) -> Reply:
    """Fit a copy and let it answer. Without `classes` it predicts a number."""
    from sklearn.base import clone

    fitted = clone(estimator)
    fitted.fit(train, truth)
    said = np.ravel(fitted.predict(test))
    if len(said) != len(test):
        raise CorpusError(
            f"A model gave {len(said)} answers for {len(test)} texts. Its predict must give one "
            "for each."
        )
    if not classes:
        return Reply(_finite(said.astype(float)), np.empty((len(test), 0)))
    predicted, known = positions(said, classes), getattr(fitted, "classes_", np.unique(truth))
    probabilities = fitted.predict_proba(test) if hasattr(fitted, "predict_proba") else None
    scores = _margins(fitted, test, len(known))
    if scores is None and probabilities is not None:
        scores = np.log(np.maximum(probabilities, _LEAST_PROBABILITY, dtype=float))
    if scores is None:
        return Reply(predicted, np.eye(len(classes))[predicted])
    return class_reply(said, _finite(scores), probabilities, known, classes)


def class_reply(
    said: NDArray[Any],
    scores: Floats,
    probabilities: Floats | None,
    known: Iterable[str],
    classes: Sequence[str],
) -> Reply:
    """With a column for each of `classes`. One that training lacked scores below all the others."""
    columns = positions(known, classes)
    widened = np.tile(scores.min(axis=1, keepdims=True) - 1.0, len(classes))
    widened[:, columns] = scores
    if probabilities is not None:
        probabilities = probabilities @ np.eye(len(classes))[columns]
    return Reply(positions(said, classes), widened, probabilities)


def positions(names: Iterable[Any], classes: Sequence[str]) -> NDArray[np.intp]:
    position = {name: number for number, name in enumerate(classes)}
    try:
        return np.array([position[name] for name in names], np.intp)
    except KeyError as error:
        raise CorpusError(
            f"A model answered {error.args[0]}, which is not one of the classes "
            f"{', '.join(classes)}. Give a classifier that answers with its training labels."
        ) from None


def _finite(numbers: Floats) -> Floats:
    if not np.isfinite(numbers).all():
        raise CorpusError("A model answered NaN or infinity, which cannot be scored. Mend it.")
    return numbers


def _margins(fitted: Model, texts: list[str], n_classes: int) -> Floats | None:
    """The decision function, if it has a column for each class, or one for the second of two."""
    # SVC's "ovo" has a column for each pair, and three classes make three pairs.
    settings = fitted.get_params().items()
    by_pairs = any(name.endswith("decision_function_shape") and v == "ovo" for name, v in settings)
    if not hasattr(fitted, "decision_function") or (by_pairs and n_classes > 2):
        return None
    margins = np.asarray(fitted.decision_function(texts), float).reshape(len(texts), -1)
    if margins.shape[1] == 1:
        margins = np.hstack([-margins, margins]) / 2
    return margins if margins.shape[1] == n_classes else None
