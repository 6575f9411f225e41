"""`corpus init` and `corpus import`."""

from pathlib import Path
from typing import Any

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
@options.reading
@click.option(
    "--label",
    "labels",
    multiple=True,
    metavar="NAME[=HEADER]",
    help="Store a column as a label of your own, such as region=Regione.",
)
@click.option("--ignore", multiple=True, metavar="HEADER", help="Do not read this column.")
@click.option(
    "--authors",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table with a row for each author: age, gender, birth date or labels.",
)
@click.option("--no-authors", is_flag=True, help="Each row is another person.")
@click.option(
    "--sheet", "sheets", multiple=True, metavar="NAME", help="A workbook's sheet of posts."
)
@click.option("--min-words", type=click.IntRange(0), default=0, help="Drop shorter posts.")
@click.option("--min-age", type=click.IntRange(0), help="Drop posts by the younger, or of no age.")
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first", "year-first"]),
    help="How to read 01/02/20, where no other date in its column shows it.",
)
@click.option("--append", is_flag=True, help="Add more posts by authors whom the source holds.")
@options.database
@options.as_json
def import_(
    paths: tuple[Path, ...],
    labels: tuple[str, ...],
    min_words: int,
    min_age: int | None,
    append: bool,
    location: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Import tables, JSON, text files, forum dumps or published corpora.

    It reads CSV, TSV, Excel, JSON, Parquet, a folder of .txt files, Reddit dumps, forum-dl's
    output, TAG-it, GxG, PAN and the Blog Authorship Corpus, also compressed or in a folder or zip.

    The fields are author, text, age, birth_date, date, gender, forum, topic and irony; only text
    is required. Importing twice changes nothing, and a failed import leaves nothing behind.

    \b
    Example:
      corpus import posts.csv --source survey --column author=Id --column text=Message
      corpus import posts.csv --authors members.csv --label region=Regione --markup bbcode
    """
    from ..database import Database
    from ..importing import import_files
    from ..ingest import Rules

    rules = Rules(min_words=min_words, min_age=min_age, append=append)
    headers = _label_headers(labels)
    with Database(location) as db:
        summary = import_files(db, paths, labels=headers, rules=rules, **reading)
    if as_json:
        echo_json(summary.as_json())
    else:
        click.echo(str(summary))


def _label_headers(pairs: tuple[str, ...]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, _, header in (pair.partition("=") for pair in pairs):
        if headers.setdefault(name.strip().lower(), header or name) != (header or name):
            raise CorpusError(f"--label names two headers for {name.strip()}. Keep one.")
    return headers
