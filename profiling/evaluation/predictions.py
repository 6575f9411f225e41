"""`predictions.csv`: every answer beside what is known of its document, to study the errors."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from corpus.output.spreadsheets import write_sheet

from .fields import label_names
from .report import Evaluation
from .results import Result

_WHERE = ("experiment", "model", "fold", "author", "document", "topic", "truth", "predicted")
_FACTS = ("words", "age_class", "gender", "lang", "source")


def write_predictions(evaluation: Evaluation, path: Path) -> None:
    results, labels = evaluation.results, label_names(evaluation.tested())
    classes = list(dict.fromkeys(name for result in results for name in result.experiment.classes))
    certainty = [f"p({name})" for name in classes] or ["low", "high"]
    own = [f"label_{name}" if name in (*_WHERE, *certainty) else name for name in labels]
    rows = (row for result in results for row in _rows(result, classes, labels))
    write_sheet(path, [*_WHERE, *certainty, *_FACTS, *own], rows)


def _rows(result: Result, classes: Sequence[str], labels: Sequence[str]) -> Iterator[list[object]]:
    experiment, answers = result.experiment, result.answers
    said = answers.predicted.round(2).tolist()
    for row, fold, predicted, certainty in zip(
        answers.document.tolist(), answers.fold, said, _certainty(result, classes), strict=True
    ):
        document = experiment.documents[row]
        yield [
            *(result.title, result.model, experiment.folds[fold].name),
            *(document.author, row, document.topic, document.label),
            experiment.classes[predicted] if classes else predicted,
            *certainty,
            *(getattr(document, name) for name in _FACTS),
            *map(document.labels.get, labels),
        ]


def _certainty(result: Result, classes: Sequence[str]) -> list[list[float | None]]:
    """Each answer's probabilities of `classes`, or else its interval, if the model gives them."""
    answers = result.answers
    values = np.full((len(answers), len(classes) or 2), np.nan)
    if not classes and answers.scores.size:
        values = answers.scores[:, [0, -1]].round(2)
    elif answers.probabilities is not None:
        columns = [classes.index(name) for name in result.experiment.classes]
        values[:, columns] = answers.probabilities.round(8)
    return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload,no-any-return]
