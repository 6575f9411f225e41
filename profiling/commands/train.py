from pathlib import Path
from typing import Any

import click

from corpus.commands import options as shared
from corpus.commands.shell import echo_json

from . import options


@click.command()
@shared.database
@shared.selection
@click.option("--model", type=options.models, default="stack", show_default=True)
@options.encoder
@options.given_sides
@options.placeholders
@click.option(
    "--recalibrate",
    is_flag=True,
    help="Set probabilities and labels by the held-out answers, as in `profile eval`.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The model's file.",
)
@shared.overwrite
@shared.scheduler
@shared.as_json
def train(
    location: str | None,
    model: str,
    encoder: str | None,
    out: Path,
    overwrite: bool,
    address: str | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Train a model, and save it as one file with its classes, data summary and scores.

    The scores come from cross-validation, or from --test. By default it learns from up to
    10,000 words of each author; --train-words 0 takes one document each.

    \b
    Example:
      profile train --task age --out age.model
      profile train --task irony --source tweets --source crawl --out irony.model
    """
    from dataclasses import asdict

    from corpus.compute.parallel import scheduler
    from corpus.database import Database

    from .. import training
    from ..display import describe

    selection, design = options.selection_and_design(chosen)
    with Database(location, create=False) as db, scheduler(address):
        card = training.train(
            db, out, selection, design, model=model, encoder=encoder, overwrite=overwrite
        ).card
    if as_json:
        echo_json(asdict(card))
    else:
        click.echo(f"{describe(card)}\nSaved as {out}.")
