import select
import sys
from pathlib import Path

import click

from corpus.commands import options as shared
from corpus.commands.shell import echo_json
from corpus.errors import CorpusError

from . import options

_STDIN = Path("-")
_PIPE_SECONDS = 3


@click.command()
@options.model_file
@click.argument(
    "file", required=False, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@shared.database
@shared.sources
@shared.columns
@click.option(
    "--unit",
    type=click.Choice(["author", "post"]),
    help="Irony: what to list.  [default: the model's own; authors for the database]",
)
@click.option(
    "--pan",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write PAN's answer files for the authors of FILE.",
)
@shared.scheduler
@shared.as_json
def predict(
    path: Path,
    file: Path | None,
    location: str | None,
    sources: tuple[str, ...],
    columns: dict[str, str],
    unit: str | None,
    pan: Path | None,
    address: str | None,
    as_json: bool,
) -> None:
    """Use a trained model on the database, on any importable FILE, or on standard input (-).

    Irony scores for the database are stored there, apart from labels.

    \b
    Example:
      profile predict age.model posts.csv --json
      profile predict age.model - < letter.txt
      profile predict irony.model --source crawl
    """
    if file and sources:
        raise CorpusError("--source is for the database. Give either FILE or --source.")
    if (pan or columns) and file in (None, _STDIN):
        raise CorpusError("--pan and --column need a FILE, such as PAN's test folder.")

    from corpus.compute.parallel import scheduler
    from corpus.database import Database

    from .. import display, inputs, prediction
    from ..model_file import load_model
    from ..pan_answers import write_pan_answers
    from ..stored_scores import predict_database

    model = load_model(path)
    card = model.card
    if unit == "post" and card.task != "irony":
        raise CorpusError(f"A model of {card.task} is about authors. Leave out --unit.")
    piped = b"" if file or location or sources else _waiting_input()
    by_post = (unit or (card.unit if file or piped else "author")) == "post"
    with scheduler(address):
        if file or piped:
            authors = (
                inputs.from_file(file, card, columns)
                if file and file != _STDIN
                else inputs.from_text(piped or sys.stdin.buffer.read(), card)
            )
            answers = prediction.predict(model, authors, score_posts=by_post)
            if pan:
                write_pan_answers(card, answers, pan)
                click.echo(f"Wrote {len(authors):,} answers to {pan}.", err=True)
                return
            found = list(answers)
        else:
            with Database(location) as db:
                found = predict_database(db, model, sources, keep_posts=by_post)
    listing = display.Listing(card, [p for a in found for p in a.posts] if by_post else found)
    if as_json:
        echo_json(listing.as_json())
    else:
        click.echo(listing)


def _waiting_input() -> bytes:
    """What was piped in. An idle pipe, which some launchers leave open, must not hang us."""
    if not sys.stdin or sys.stdin.isatty():
        return b""
    try:
        ready = bool(select.select([sys.stdin], [], [], _PIPE_SECONDS)[0])
    except OSError:  # Windows can ask this only of sockets.
        ready = True
    if not ready:
        click.echo("Nothing came on standard input, so the database is used; - waits.", err=True)
    return sys.stdin.buffer.read() if ready else b""
