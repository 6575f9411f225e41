"""`corpus tag-topics`."""

from collections.abc import Mapping
from pathlib import Path

import click

from ..errors import CorpusError
from . import options
from .shell import echo_json

_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_WORDS_SHOWN = 5


@click.command("tag-topics")
@options.sources
@click.option("--review", type=_NEW_FILE, help="Also write a sheet to check (.csv or .xlsx).")
@click.option(
    "--apply", "reviewed", type=_FILE, help="Store a checked sheet's topics instead of tagging."
)
@click.option("--taxonomy", type=_FILE, help="Choose among this file's topics.")
@click.option(
    "--write-taxonomy", "copy", type=_NEW_FILE, help="Only copy the built-in topics, for editing."
)
@click.option("--overwrite", is_flag=True, help="Replace the sheet or taxonomy being written.")
@click.option("--encoder", metavar="NAME", help="A Hugging Face encoder, by name or folder.")
@options.scheduler
@options.database
@options.as_json
def tag_topics(
    sources: tuple[str, ...],
    review: Path | None,
    reviewed: Path | None,
    taxonomy: Path | None,
    copy: Path | None,
    overwrite: bool,
    encoder: str | None,
    address: str | None,
    location: str | None,
    as_json: bool,
) -> None:
    """Give each forum a topic, from its name, titles and a sample of its posts.

    Topics that you decided or imported are kept.

    \b
    Example:
      corpus tag-topics --review topics.csv
      corpus tag-topics --apply topics.csv
    """
    from .. import topics
    from ..compute.parallel import scheduler
    from ..database import Database
    from ..embeddings import DEFAULT_ENCODER
    from ..output.files import SHEETS, check_target
    from ..output.staging import refuse_taken
    from ..output.tables import Table
    from ..selection import MIXED_TOPIC

    tagging = {"--encoder": encoder, "--scheduler": address}
    if copy:
        others = {"--source": sources, "--review": review, "--apply": reviewed, "--json": as_json}
        _refuse("--write-taxonomy", tagging | others | {"--taxonomy": taxonomy})
        topics.write_taxonomy(copy, overwrite=overwrite)
        click.echo(f"Edit {copy}, then run: corpus tag-topics --taxonomy {copy}")
        return
    if reviewed:
        _refuse("--apply", tagging | {"--source": sources})
    if overwrite and not review:
        raise CorpusError("--overwrite needs --review or --write-taxonomy.")
    if review and not overwrite:
        refuse_taken(review, "Name another file, or pass --overwrite.")
    if review:
        check_target(review, SHEETS, overwrite=overwrite)
    with Database(location, create=False) as db, scheduler(address):
        if reviewed:
            applied = topics.apply_review(db, reviewed, taxonomy=taxonomy)
            tagged = topics.forum_topics(db, applied)
        else:
            encoder = encoder or DEFAULT_ENCODER
            tagged = topics.tag_topics(db, sources, taxonomy=taxonomy, encoder=encoder)
        if review:
            topics.write_review(db, tagged, review, overwrite=overwrite)
    if as_json:
        echo_json({"forums": [vars(forum) for forum in tagged]})
        return
    rows = []
    for forum in tagged:
        words = forum.evidence if forum.topic == MIXED_TOPIC else forum.evidence[:_WORDS_SHOWN]
        rows.append(
            (forum.forum, forum.topic, forum.confidence, forum.decided_by, ", ".join(words))
        )
    header = ("forum", "topic", "confidence", "decided by", "evidence")
    click.echo(Table("Topics", header, rows).text())


def _refuse(option: str, others: Mapping[str, object]) -> None:
    if given := [name for name, value in others.items() if value]:
        raise CorpusError(f"{given[0]} has no effect beside {option}. Leave one of them out.")
