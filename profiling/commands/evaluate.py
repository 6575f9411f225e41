from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from corpus.commands import options as shared
from corpus.commands.shell import echo_json

from . import options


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
    help="[default: in-domain and out-domain; cv for irony]",
)
@options.given_sides
@shared.topic_sides
@shared.splits_from
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True, help="For cv.")
@click.option("--repeats", type=click.IntRange(1), default=1, show_default=True, help="For cv.")
@options.placeholders
@click.option(
    "--recalibrate",
    is_flag=True,
    help="Decide as `profile train` would, calibrating on the answers for other test authors.",
)
@click.option("--paper", is_flag=True, help="Make the tables of the age paper or the irony paper.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for predictions, settings, pictures, and tables in Markdown and LaTeX.",
)
@shared.overwrite
@shared.scheduler
@shared.as_json
def evaluate(
    location: str | None,
    models: tuple[str, ...],
    encoder: str | None,
    paper: bool,
    out: Path | None,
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
    """
    from corpus.compute.parallel import scheduler
    from corpus.database import Database

    from .. import evaluation
    from ..evaluation.saving import saving

    selection, design = options.selection_and_design(chosen)
    run = evaluation.evaluate_paper if paper else evaluation.evaluate
    with Database(location) as db, scheduler(address), ExitStack() as stack:
        save = stack.enter_context(saving(db, out, overwrite=overwrite)) if out else None
        found = run(db, selection, design, models=models, encoder=encoder)
        # Shown first, so that a full disk does not cost the results.
        if as_json:
            echo_json(found.as_json())
        else:
            click.echo(found)
        if save:
            save(found)
