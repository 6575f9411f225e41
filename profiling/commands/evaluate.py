from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corpus.commands import options as shared
from corpus.commands.shell import echo_json
from corpus.errors import CorpusError

from . import options

if TYPE_CHECKING:
    from corpus.database import Database


@click.command("eval")
@shared.database
@shared.selection
@click.option(
    "--model",
    "models",
    type=options.models,
    multiple=True,
    help="A model to test; repeat it to compare.  [default: the baselines and stack]",
)
@options.encoder
@click.option(
    "--split",
    type=click.Choice(["in-domain", "out-domain", "cv"]),
    help="[default: in-domain and out-domain; cv for irony and for labels of posts]",
)
@options.given_sides
@shared.topic_sides
@shared.splits_from
@click.option("--folds", type=click.IntRange(2), help="For cv.  [default: 5]")
@click.option("--repeats", type=click.IntRange(1), help="For cv.  [default: 1]")
@click.option(
    "--balance",
    multiple=True,
    metavar="FIELD[,FIELD]",
    help="Keep as many authors of each class, matched on topic, gender or a label. "
    "The task's own name matches on nothing.",
)
@click.option(
    "--curve",
    type=click.Choice(["authors", "words"]),
    multiple=True,
    help="Also score with fewer training authors, or on test texts cut to exact lengths.",
)
@click.option(
    "--by",
    multiple=True,
    metavar="FIELD",
    help="Also score each gender, topic, length, age or value of a label.",
)
@options.placeholders
@click.option(
    "--recalibrate",
    is_flag=True,
    help="Adapt each decision to the test set, by the answers for its other authors.",
)
@click.option("--paper", is_flag=True, help="Make the tables of the age paper or the irony paper.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for predictions, settings, figures, and tables in Markdown and LaTeX.",
)
@click.option("--details", is_flag=True, help="Also show every score, each fold and each class.")
@shared.overwrite
@shared.scheduler
@shared.as_json
def evaluate(
    location: str | None,
    models: tuple[str, ...],
    encoder: str | None,
    paper: bool,
    out: Path | None,
    details: bool,
    overwrite: bool,
    address: str | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Test models on authors that they have not seen, beside baselines.

    \b
    Example:
      profile eval
      profile eval --task age --model ngram-svm --train train --test test --json
      profile eval --task irony --source pan --split cv --repeats 3
      profile eval --task gender --balance topic --curve words --by length --out run
      profile eval --splits-from release/manifest.json
    """
    if overwrite and not out:
        raise CorpusError("--overwrite needs --out.")
    if details and paper:
        raise CorpusError("--paper shows the paper's tables. For --details, use --json instead.")

    from corpus.compute.parallel import scheduler

    from .. import evaluation
    from ..evaluation.saving import saving

    selection, design = options.selection_and_design(chosen)
    run: Any = evaluation.evaluate_paper if paper else evaluation.evaluate
    with ExitStack() as stack:
        db = _database(stack, location, optional=bool(design.splits_from and not location))
        stack.enter_context(scheduler(address))
        save = stack.enter_context(saving(db, out, overwrite=overwrite)) if out else None
        found = run(db, selection, design, models=models, encoder=encoder, probabilities=bool(out))
        # Shown first, so that a full disk does not cost the results.
        if as_json:
            echo_json(found.as_json())
        else:
            click.echo(found.text(details=details))
        if save:
            save(found)


def _database(stack: ExitStack, location: str | None, *, optional: bool) -> "Database | None":
    """The readers of a release need none."""
    from corpus.database import Database

    try:
        return stack.enter_context(Database(location, create=False))
    except CorpusError:
        if optional:
            return None
        raise
