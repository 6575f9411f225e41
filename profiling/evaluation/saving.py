"""`profile eval --out`: an evaluation as files for a paper and its reviewers."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from corpus.database import Database
from corpus.forgetting.releases import record_release
from corpus.output.spreadsheets import write_sheet
from corpus.output.staging import staged

from .metrics import confusion
from .report import Evaluation, title
from .results import Result

_OUR_FILES = re.compile(
    r"(results|settings)\.json|predictions\.csv|tables\.(md|tex)|confusion.*\.png"
)
_COLUMNS = ("experiment", "model", "fold", "author", "document", "topic", "truth", "predicted")


@contextmanager
def saving(
    db: Database, folder: Path, *, overwrite: bool = False
) -> Iterator[Callable[[Evaluation], None]]:
    """Claim `folder` before the long work, and yield the function that fills it.

    with saving(db, Path("run")) as save:
        save(evaluate(db, Selection(task="age")))
    """
    with staged(folder, overwrite=overwrite, replaceable=partial(_is_ours, folder)) as draft:
        draft.mkdir()

        def save(evaluation: Evaluation) -> None:
            _write(evaluation, draft)
            tested = (
                result.experiment.documents[row].author
                for result in evaluation.results
                for row in result.answers.document
            )
            record_release(db, "evaluation", folder, tested)

        yield save


def _is_ours(folder: Path, path: Path) -> bool:
    in_evaluation = path.parent.samefile(folder) and (folder / "settings.json").exists()
    return in_evaluation and bool(_OUR_FILES.fullmatch(path.name))


def _write(evaluation: Evaluation, folder: Path) -> None:
    tables = evaluation.tables()
    texts = {
        "results.json": json.dumps(evaluation.as_json(), indent=2),
        "settings.json": json.dumps(evaluation.settings, indent=2),
        "tables.md": "\n\n".join([*(table.markdown() for table in tables), *evaluation.notes]),
        "tables.tex": "\n\n".join(["% Needs booktabs.", *(table.latex() for table in tables)]),
    }
    for name, text in texts.items():
        (folder / name).write_text(text + "\n", encoding="utf-8")
    rows = (row for result in evaluation.results for row in _predictions(result))
    write_sheet(folder / "predictions.csv", _COLUMNS, rows)
    for result in evaluation.results:
        name = re.sub(r"\W+", "-", f"confusion {title(result)} {result.model}")
        _draw_confusion(result, folder / f"{name}.png")


def _predictions(result: Result) -> Iterator[tuple[object, ...]]:
    experiment, answers = result.experiment, result.answers
    for row, fold, predicted in zip(answers.document, answers.fold, answers.predicted, strict=True):
        document = experiment.documents[row]
        where = title(result), result.model, experiment.folds[fold].name
        who = document.author, int(row), document.topic
        yield *where, *who, document.label, experiment.classes[predicted]


def _draw_confusion(result: Result, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from sklearn.metrics import ConfusionMatrixDisplay

    classes = result.experiment.classes
    side = 3 + 0.4 * len(classes)
    with rc_context({"text.parse_math": False}):  # A topic's name may hold a $.
        figure = Figure(figsize=(side, side), layout="constrained")
        axes = figure.subplots()
        ConfusionMatrixDisplay(confusion(result.answers), display_labels=classes).plot(
            ax=axes, cmap="Blues", colorbar=False, xticks_rotation="vertical", values_format="d"
        )
        axes.set_title(f"{result.model}\n{title(result)}", fontsize=10)
        figure.savefig(path, dpi=150)
