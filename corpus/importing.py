"""`corpus import`: records from files, through ingest, in one transaction."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection, exists, func, select

from .database import Database
from .database.schema import authors as author_table
from .database.schema import posts
from .database.sources import CRAWL, UNNAMED
from .errors import CorpusError
from .ingest import Rules, Tally, ingest
from .ingest.records import Importer
from .masking.remembering import remember_nicknames
from .output.progress import track
from .readers.files import unpacked_name
from .readers.model import ReadOptions, Understood
from .readers.reader import Reader

_NAMES_SHOWN = 12


@dataclass
class ImportSummary(Tally):
    """What an import stored, and how it read its files."""

    source: str = ""
    authors: int = 0  # with a post in the source, now
    rows_without_author: int = 0
    label_units: dict[str, str] = field(default_factory=dict)  # "author" or "post", by name
    understood: Understood = field(default_factory=Understood)

    def as_json(self) -> dict[str, object]:
        understood = self.understood
        return {
            "source": self.source,
            "seen": self.seen,
            "stored": self.stored,
            "dropped": self.dropped,
            "authors": self.authors,
            "rows_without_author": self.rows_without_author,
            "columns": {name: ", ".join(headers) for name, headers in understood.columns.items()},
            "labels": {
                name: {"column": ", ".join(understood.labels[name]), "unit": unit}
                for name, unit in self.label_units.items()
            },
            "labels_added": self.labels_added,
            "ignored_columns": list(understood.ignored_columns),
            "ignored_sheets": list(understood.ignored_sheets),
            "ignored_files": list(understood.ignored_files),
            "notes": list(understood.notes),
        }

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        understood = self.understood
        yield f"Stored {self.stored:,} of {self.seen:,} posts as the source {self.source!r}."
        yield from (f"  {reason}: {count:,}" for reason, count in self.dropped.most_common())
        if self.authors:
            yield f"The source has {self.authors:,} author{'s' * (self.authors > 1)}."
        if self.rows_without_author:
            yield (
                f"{self.rows_without_author:,} rows name no author. Each counts as another person, "
                "so leaks between people cannot be checked."
            )
        if self.labels_added and not self.stored:
            yield f"Added {self.labels_added:,} labels to what it held."
        yield "Read:"
        yield from (f"  {name} from {_listed(h)}" for name, h in understood.columns.items())
        for name, unit in self.label_units.items():
            yield f"  the label {name}, of each {unit}, from {_listed(understood.labels[name])}"
        for what, names in (
            ("columns", understood.ignored_columns),
            ("sheets", understood.ignored_sheets),
            ("files", understood.ignored_files),
        ):
            yield from [f"Ignored {what}: {_listed(names)}"] if names else ()
        yield from (f"{note}." for note in understood.notes)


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
    reader = Reader(options)
    records = chain.from_iterable(reader.records(Path(path)) for path in paths)
    network = UNNAMED if all(_is_export_of_rows(Path(path)) for path in paths) else ""
    with db.write() as connection:
        importer = Importer(connection, db.key, source, network)
        incoming = importer.posts(track(records, "Posts read"))
        tally = ingest(connection, importer.source_id, incoming, rules or Rules())
        if not tally.seen:
            raise CorpusError(
                f"{paths[0]} holds no posts. `corpus import --help` lists the formats."
            )
        reader.finish()
        remember_nicknames(connection, db.key, tally.quoted)
        summary = ImportSummary(**vars(tally), source=source, understood=reader.understood)
        summary.labels_added += importer.labels_added
        _describe_source(connection, importer.source_id, summary)
        if not (summary.stored or summary.labels_added):
            connection.rollback()  # Not even the funnel changes.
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


def _describe_source(connection: Connection, source_id: int, summary: ImportSummary) -> None:
    has_post = exists().where(posts.c.author_id == author_table.c.id)
    counts = connection.execute(
        select(author_table.c.network, func.count())
        .where(author_table.c.source_id == source_id, has_post)
        .group_by(author_table.c.network)
    )
    for network, count in counts:
        if network == UNNAMED:
            summary.rows_without_author = count
        else:
            summary.authors += count
    if summary.understood.labels:
        from .documents.labels import is_per_post, label_names  # `documents` loads numpy.

        for name in label_names(connection, [source_id]):
            if name in summary.understood.labels:
                per_post = is_per_post(connection, [source_id], name)
                summary.label_units[name] = "post" if per_post else "author"


def _listed(names: Collection[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(list(names)[:_NAMES_SHOWN]) + more
