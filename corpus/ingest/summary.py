"""What an import tells its user."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from sqlalchemy import Connection, exists, func, select

from ..database.schema import authors, posts
from ..database.sources import UNNAMED
from ..readers.base import Understood
from . import Tally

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


def describe_source(connection: Connection, source_id: int, summary: ImportSummary) -> None:
    has_post = exists().where(posts.c.author_id == authors.c.id)
    counts = connection.execute(
        select(authors.c.network, func.count())
        .where(authors.c.source_id == source_id, has_post)
        .group_by(authors.c.network)
    )
    for network, count in counts:
        if network == UNNAMED:
            summary.rows_without_author = count
        else:
            summary.authors += count
    if summary.understood.labels:
        from ..documents.labels import is_per_post, label_names  # `documents` loads numpy.

        for name in label_names(connection, [source_id]):
            if name in summary.understood.labels:
                per_post = is_per_post(connection, [source_id], name)
                summary.label_units[name] = "post" if per_post else "author"


def _listed(names: Collection[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(list(names)[:_NAMES_SHOWN]) + more
