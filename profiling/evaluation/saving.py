"""`profile eval --out`: an evaluation as files for a paper and its reviewers."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from corpus.database import Database
from corpus.forgetting.releases import begin_release, record_release
from corpus.output.staging import staged
from corpus.output.tables import latex_file

from .predictions import write_predictions
from .report import Evaluation

_OUR_FILES = re.compile(
    r"(results|settings)\.json|predictions\.csv|tables\.(md|tex)"
    r"|((confusion|errors|by|curve)-.*|balance)\.(png|pdf)"
)


@contextmanager
def saving(
    db: Database | None, folder: Path, *, overwrite: bool = False
) -> Iterator[Callable[[Evaluation], None]]:
    """Claim `folder` before the long work, and yield the function that fills it.

    with saving(db, Path("run")) as save:
        save(evaluate(db, Selection(task="age"), probabilities=True))
    """
    if db:
        begin_release(db, folder)
    with staged(folder, overwrite=overwrite, replaceable=partial(_is_ours, folder)) as draft:
        draft.mkdir()

        def save(evaluation: Evaluation) -> None:
            _write(evaluation, draft)
            # Documents read from someone else's release are not this database's.
            if db and (tested := {d.author for d in evaluation.tested() if d.post_ids}):
                record_release(db, "evaluation", folder, tested)

        yield save


def _is_ours(folder: Path, path: Path) -> bool:
    in_evaluation = path.parent.samefile(folder) and (folder / "settings.json").exists()
    return in_evaluation and bool(_OUR_FILES.fullmatch(path.name))


def _write(evaluation: Evaluation, folder: Path) -> None:
    from .figures import save_figures

    tables = evaluation.tables()
    texts = {
        "results.json": json.dumps(evaluation.as_json(), indent=2),
        "settings.json": json.dumps(evaluation.settings, indent=2),
        "tables.md": "\n\n".join([*(table.markdown() for table in tables), *evaluation.notes]),
        "tables.tex": latex_file(tables, evaluation.notes),
    }
    for name, text in texts.items():
        (folder / name).write_text(text + "\n", encoding="utf-8")
    write_predictions(evaluation, folder / "predictions.csv")
    save_figures(evaluation, folder)
