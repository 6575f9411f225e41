import select
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corpus.commands import options as shared
from corpus.commands.shell import echo_json
from corpus.errors import CorpusError
from corpus.tasks import task_named

from . import options

if TYPE_CHECKING:
    from ..model_file import Card, TrainedModel
    from ..prediction import Prediction

_STDIN = Path("-")


@click.command()
@options.model_file
@click.argument(
    "file", required=False, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@shared.database
@shared.sources
@shared.reading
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
    unit: str | None,
    full: bool,
    out: Path | None,
    overwrite: bool,
    pan: Path | None,
    address: str | None,
    as_json: bool,
    **reading: Any,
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
    if file in (None, _STDIN) and (pan or any(v not in (None, {}) for v in reading.values())):
        raise CorpusError("--pan, --column, --markup and --quoting need a FILE.")
    if overwrite and not out:
        raise CorpusError("--overwrite replaces the table at --out. Name one, or leave it out.")
    if out and file and out.resolve() == file.resolve():
        raise CorpusError(f"{out} is the file to read. Choose another --out.")

    from corpus.compute.parallel import scheduler
    from corpus.output.files import SHEETS, check_target
    from corpus.output.staging import staged

    from ..listing import Listing
    from ..model_file import load_model

    if out:
        check_target(out, SHEETS, overwrite=overwrite)
    model = load_model(path)
    card, ranks = model.card, task_named(model.card.task).scored_class
    if unit not in (None, card.unit) and not ranks:
        raise CorpusError(f"A model of {card.task} is about {card.unit}s. Leave out --unit.")
    undecided = not (file or location or sources)
    given = sys.stdin.buffer.read() if file == _STDIN else file
    if undecided and not (given := _piped_input() or None):
        click.echo("Using the database. To wait for text on standard input, write -.", err=True)
    if full and not (ranks and given is None):
        raise CorpusError("--full is for irony scores in the database. Leave it out.")
    by_post = (unit or ("author" if ranks and given is None else card.unit)) == "post"
    with scheduler(address), staged(out, overwrite=overwrite) if out else nullcontext() as draft:
        if given is not None:
            found = _of_input(model, given, by_post, reading)
        else:
            card, found = _of_database(model, location, sources, by_post, full, out)
            if undecided and _piped_input():
                raise CorpusError(
                    "Text came on standard input while the database was being read. Write - "
                    "after the model to wait for it, or --source NAME to use the database."
                )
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


def _of_input(
    model: "TrainedModel", given: Path | bytes, by_post: bool, reading: dict[str, Any]
) -> list["Prediction"]:
    from corpus.output.progress import track

    from .. import inputs, prediction

    if isinstance(given, bytes):
        authors = inputs.from_text(given, model.card)
    else:
        authors = inputs.from_file(given, model.card, **reading)
    tracked = track(authors, "Authors scored", len(authors)) if authors[1:] else authors
    return list(prediction.predict(model, tracked, score_posts=by_post))


def _of_database(
    model: "TrainedModel",
    location: str | None,
    sources: tuple[str, ...],
    by_post: bool,
    full: bool,
    out: Path | None,
) -> tuple["Card", list["Prediction"]]:
    from corpus.database import Database
    from corpus.forgetting.releases import begin_release, record_release

    from ..stored_scores import predict_database

    with Database(location, create=False) as db:
        if out:
            begin_release(db, out)
        card, found = predict_database(db, model, sources, keep_posts=by_post, full=full)
        if out:
            record_release(db, "table of predictions", out, (author.author for author in found))
    return card, found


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
