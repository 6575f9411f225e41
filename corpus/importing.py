"""`corpus import`: records from files, through ingest, in one transaction."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from pathlib import Path

from sqlalchemy import func, select

from .database import Database, batches
from .database.schema import posts
from .database.sources import CRAWL, UNNAMED, filled_sources
from .errors import CorpusError
from .ingest import Rules, ingest
from .ingest.identity import refuse_reattributed
from .ingest.records import Importer
from .ingest.summary import ImportSummary, describe_source
from .masking.remembering import remember_nicknames
from .output.progress import track
from .readers.base import ReadOptions
from .readers.files import unpacked_name
from .readers.reader import FileReader


def import_files(
    db: Database,
    paths: Sequence[Path],
    *,
    source: str | None = None,
    columns: Mapping[str, str] = {},
    labels: Mapping[str, str] = {},
    ignore: Collection[str] = (),
    sheets: Collection[str] = (),
    authors: Path | None = None,
    no_authors: bool = False,
    markup: str | None = None,
    rules: Rules | None = None,
    dates: str | None = None,
    quoted: bool | None = None,
) -> ImportSummary:
    """Import files as `source` (by default the first one's name), all of them or nothing.

    The arguments are the options of `corpus import`: `columns` and `labels` map a field or a
    label's name to a header. Without `rules` every post with any text is kept. Print the result
    to see how the files were read.
    """
    if isinstance(paths, str | Path) or not paths:
        raise CorpusError('Give the files to import as a list, such as [Path("posts.csv")].')
    source = source or default_source(paths[0])
    if source == CRAWL:
        raise CorpusError(f"The source {CRAWL!r} is the crawler's. Name another with --source.")
    options = ReadOptions(
        columns=columns,
        labels=labels,
        ignore=ignore,
        sheets=sheets,
        authors=Path(authors) if authors else None,
        no_authors=no_authors,
        markup=markup,
        dates=dates,
        quoted=quoted,
        strict=True,
    )
    reader, rules = FileReader(options), rules or Rules()
    records = chain.from_iterable(reader.records(Path(path)) for path in paths)
    network = UNNAMED if all(_is_export_of_rows(Path(path)) for path in paths) else ""
    with db.write() as connection:
        savepoint = connection.begin_nested()
        is_addition = source in filled_sources(connection)
        last_post = connection.scalar(select(func.max(posts.c.id))) or 0
        importer = Importer(connection, db.key, source, network)
        incoming = importer.posts(track(records, "Posts read"))
        tally = ingest(connection, importer.source_id, incoming, rules)
        if not tally.seen:
            raise CorpusError(
                f"{paths[0]} holds no posts. `corpus import --help` lists the formats."
            )
        reader.finish()
        if is_addition and tally.stored and not rules.append:
            refuse_reattributed(connection, importer.source_id, last_post)
        summary = ImportSummary(**vars(tally), source=source, understood=reader.understood)
        summary.labels_added += importer.labels_added
        describe_source(connection, importer.source_id, summary)
        if summary.stored or summary.labels_added:
            savepoint.commit()
        else:
            savepoint.rollback()  # Not even the funnel changes.
        if is_addition or summary.stored:  # Version 0.1.0 kept fewer forms of each nickname.
            for names in batches(iter(importer.nicknames() | tally.quoted)):
                remember_nicknames(connection, db.key, names)
    return summary


def default_source(path: Path) -> str:
    return unpacked_name(Path(path).resolve()).stem


def _is_export_of_rows(path: Path) -> bool:
    """Whether this is an export whose pseudonyms stand for rows, their authors being unknown."""
    folder = path if path.is_dir() else path.parent
    if not (folder / "manifest.json").is_file():
        return False
    from .exporting.manifest import Manifest

    try:
        manifest = Manifest.load(folder)
    except CorpusError:
        return False  # another program's
    exported = sum(side["authors"] for side in manifest.counts.values())
    is_part = path.is_dir() or path.name in manifest.checksums
    return is_part and manifest.unknown_authors == exported
