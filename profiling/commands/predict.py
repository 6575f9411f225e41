import select
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from corpus.commands import options as shared
from corpus.commands.shell import echo_json
from corpus.errors import CorpusError
from corpus.tasks import task_named

from . import options

_STDIN = Path("-")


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
    help="What to list.  [default: the model's own; for irony in the database, authors]",
)
@click.option("--full", is_flag=True, help="Irony: never let a fast imitation score the database.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the predictions as a table, .csv or .xlsx.",
)
@shared.overwrite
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
    full: bool,
    out: Path | None,
    overwrite: bool,
    pan: Path | None,
    address: str | None,
    as_json: bool,
) -> None:
    """Use a trained model on the database, on any importable FILE, or on standard input (-).

    Irony scores for the database are stored there, apart from labels.

    \b
    Example:
      profile predict age.model posts.csv --out ages.xlsx
      profile predict age.model - < letter.txt
      profile predict irony.model --source crawl
    """
    if file and (sources or location):
        raise CorpusError("--db and --source are for the database. Give either those or FILE.")
    if (pan or columns) and file in (None, _STDIN):
        raise CorpusError("--pan and --column need a FILE, such as PAN's test folder.")
    if out and out.suffix.lower() not in (".csv", ".xlsx"):
        raise CorpusError(f"--out writes a table: end {out} with .csv or .xlsx, or use --json.")
    if overwrite and not out:
        raise CorpusError("--overwrite replaces the table at --out. Name one, or leave it out.")

    from corpus.compute.parallel import scheduler
    from corpus.output.progress import track
    from corpus.output.staging import staged

    from .. import inputs, prediction
    from ..listing import Listing
    from ..model_file import load_model

    model = load_model(path)
    card, ranks = model.card, task_named(model.card.task).scored_class
    if unit not in (None, card.unit) and not ranks:
        raise CorpusError(f"A model of {card.task} is about {card.unit}s. Leave out --unit.")
    guessing = not (file or location or sources)
    piped = _piped_input() if guessing else b""
    by_post = (unit or (card.unit if file or piped or not ranks else "author")) == "post"
    with scheduler(address), ExitStack() as stack:
        draft = stack.enter_context(staged(out, overwrite=overwrite)) if out else None
        if file or piped:
            authors = (
                inputs.from_file(file, card, columns)
                if file and file != _STDIN
                else inputs.from_text(piped or sys.stdin.buffer.read(), card)
            )
            tracked = track(authors, "Authors scored", len(authors)) if authors[1:] else authors
            found = list(prediction.predict(model, tracked, score_posts=by_post))
        else:
            from corpus.database import Database
            from corpus.forgetting.releases import begin_release, record_release

            from ..stored_scores import predict_database

            with Database(location, create=False) as db:
                if out:
                    begin_release(db, out)
                card, found = predict_database(db, model, sources, keep_posts=by_post, full=full)
                if guessing and _piped_input():
                    raise CorpusError(
                        "Text came on standard input while the database was being read. Write - "
                        "after the model to wait for it, or --source NAME to use the database."
                    )
                if out:
                    record_release(db, "table of predictions", out, (a.author for a in found))
        listing = Listing(card, [p for a in found for p in a.posts] if by_post else found)
        if draft:
            listing.save(draft)
        if pan:
            from ..pan_answers import write_pan_answers

            click.echo(f"Wrote {write_pan_answers(card, found, pan):,} answers to {pan}.", err=True)
    if out:
        click.echo(f"Wrote {len(listing.predictions):,} predictions to {out}.", err=True)
    if as_json:
        echo_json(listing.as_json())
        return
    if not (out or pan):
        click.echo(listing)
    for note in listing.notes():
        click.echo(f"Note: {note}")


def _piped_input() -> bytes:
    """What has been piped in. Some launchers leave an idle pipe, which must not hang us."""
    if not sys.stdin or sys.stdin.isatty():
        return b""
    try:
        ready = bool(select.select([sys.stdin], [], [], 0)[0])
    except OSError:  # Windows can ask this only of sockets.
        ready = True
    if not ready:
        from corpus.database import Database

        with suppress(CorpusError), Database(create=False):
            return b""
        click.echo("There is no database, so waiting for text on standard input.", err=True)
    return sys.stdin.buffer.read()
