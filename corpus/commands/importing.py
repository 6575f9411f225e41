"""`corpus init` and `corpus import`."""

from pathlib import Path

import click

from ..errors import CorpusError
from . import options
from .shell import echo_json

_SCRAPY_CONFIG = "[settings]\ndefault = crawler.settings\n"


@click.command()
def init() -> None:
    """Write scrapy.cfg here, so that `scrapy crawl forumfree` works in this folder.

    \b
    Example:
      mkdir study && cd study && corpus init
    """
    path = Path("scrapy.cfg")
    if not path.exists():
        path.write_text(_SCRAPY_CONFIG, encoding="utf-8")
    elif b"crawler.settings" not in path.read_bytes():
        raise CorpusError("This folder's scrapy.cfg belongs to another project. Use a new folder.")
    click.echo("Ready. Try `scrapy practice`, or `scrapy probe FORUM_URL` before a real crawl.")


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--source", metavar="NAME", help="The name to file it under.  [default: the file's]")
@options.columns
@click.option(
    "--label",
    "labels",
    multiple=True,
    metavar="NAME[=HEADER]",
    help="Store a column as a label of your own, such as region=Regione.",
)
@click.option("--min-words", type=click.IntRange(0), default=0, help="Drop shorter posts.")
@click.option("--min-age", type=click.IntRange(0), help="Drop posts by the younger, or of no age.")
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read 01/02/2020, where no other date in the file shows it.",
)
@click.option("--no-quoting", is_flag=True, help="Quotation marks in the table are plain text.")
@click.option("--append", is_flag=True, help="Add more posts by authors whom the source holds.")
@options.database
@options.as_json
def import_(
    paths: tuple[Path, ...],
    source: str | None,
    columns: dict[str, str],
    labels: tuple[str, ...],
    min_words: int,
    min_age: int | None,
    dates: str | None,
    no_quoting: bool,
    append: bool,
    location: str | None,
    as_json: bool,
) -> None:
    """Import TAG-it, PAN (folder or zip), CSV, TSV, Excel, JSONL or Parquet.

    The fields are author, text, age, birth_date, date, gender, forum, topic and irony; only text
    is required. Importing twice changes nothing, and a failed import leaves nothing behind.

    \b
    Example:
      corpus import posts.csv --source survey --column author=Id --column text=Message
    """
    from ..database import Database
    from ..importing import default_source, import_files
    from ..ingest import Rules

    source = source or default_source(paths[0])
    rules = Rules(min_words=min_words, min_age=min_age, append=append)
    with Database(location) as db:
        tally = import_files(
            db,
            paths,
            source=source,
            columns=columns,
            labels=_label_headers(labels),
            rules=rules,
            dates=dates,
            quoted=not no_quoting,
        )
    if as_json:
        echo_json(
            {"source": source, "seen": tally.seen, "stored": tally.stored, "dropped": tally.dropped}
        )
        return
    click.echo(f"Stored {tally.stored:,} of {tally.seen:,} posts as the source {source!r}.")
    for reason, count in tally.dropped.most_common():
        click.echo(f"  {reason}: {count:,}")


def _label_headers(pairs: tuple[str, ...]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, _, header in (pair.partition("=") for pair in pairs):
        if headers.setdefault(name.strip().lower(), header or name) != (header or name):
            raise CorpusError(f"--label names two headers for {name.strip()}. Keep one.")
    return headers
