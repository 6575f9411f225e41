"""Files in, records out. No reader touches the database."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from .base import FIELDS, ReadOptions, Record

__all__ = ["FIELDS", "Record", "read_records"]


def read_records(
    path: Path,
    columns: Mapping[str, str] = {},
    *,
    labels: Mapping[str, str] = {},
    sheets: Collection[str] = (),
    authors: Path | None = None,
    markup: str | None = None,
    dates: str | None = None,
    quoted: bool | None = None,
    fields: Collection[str] = FIELDS,
) -> Iterator[Record]:
    """The posts of anything that `corpus import` reads, less guests' and removed ones.

    The arguments are that command's options. Columns other than `fields` are not looked at. What
    could be misread is refused, but nothing is asked about unknown authors, labels or markup.
    """
    from .reader import FileReader

    options = ReadOptions(
        columns=columns,
        labels=labels,
        sheets=sheets,
        authors=authors,
        markup=markup,
        dates=dates,
        quoted=quoted,
        fields=fields,
    )
    reader = FileReader(options)
    for record in reader.records(Path(path)):
        if record.markup != "none":
            from ..text.markup import own_words

            record.text, record.markup = own_words(record.text, record.markup), "none"
        if not record.dropped:
            yield record
