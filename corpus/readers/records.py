"""From a file's rows to typed records."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cache

from ..ages import AgeRange
from ..errors import CorpusError
from ..text.dates import order_shown_by, parse_date
from .tables import header_name
from .values import known, parse_age, parse_gender, parse_label

FIELDS = ("author", "text", "age", "birth_date", "date", "gender", "forum", "topic", "irony")
# Tried when no column has the field's own name.
_OTHER_NAMES = {
    "author": ("autore", "author_id"),
    "text": ("testo", "sentence"),
    "age": ("età", "eta"),
    "birth_date": ("data_di_nascita", "date_of_birth", "birthdate"),
    "date": ("data",),
    "gender": ("sesso", "genere", "sex"),
    "irony": ("ironia",),
}
# Elsewhere a column `id` is as likely to number the posts.
_TAG_IT_HEADERS = {"id", "gender", "age", "topic", "sentence"}
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0")

# Where a row is ("FILE, line N"), and its cells by `header_name`.
Rows = Iterator[tuple[str, Mapping[str, str]]]


@dataclass(slots=True)
class Record:
    """One post of a file."""

    origin: str
    text: str = field(repr=False)
    author: str | None = None
    age: AgeRange | None = None
    birth_date: date | None = None
    date: datetime | None = None
    gender: str | None = None
    forum: str | None = None
    topic: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    author_labels: Mapping[str, str] = field(default_factory=dict)


def headers_for(name: str, columns: Mapping[str, str]) -> tuple[str, ...]:
    """The headers that may hold the field `name`, the best first."""
    return (header_name(columns[name]),) if name in columns else (name, *_OTHER_NAMES.get(name, ()))


def to_records(
    rows: Callable[[], Rows],
    columns: Mapping[str, str],
    dates: str | None,
    wanted: Collection[str],
    labels: Mapping[str, str],
) -> Iterator[Record]:
    """Type each row. `rows` is called again if the order of day and month must be looked up."""

    @cache
    def layout(headers: tuple[str, ...]) -> dict[str, str]:
        found = {
            name: next((header for header in headers_for(name, columns) if header in headers), None)
            for name in wanted
        }
        if set(headers) == _TAG_IT_HEADERS:
            found["author"] = found["author"] or "id"
        if "post_lengths" in headers and "irony" in wanted:  # An export's labels follow it.
            found |= {name: name for name in headers[headers.index("post_lengths") + 1 :]}
        found |= {name: h for name, given in labels.items() if (h := header_name(given)) in headers}
        return {name: header for name, header in found.items() if header}

    def fields(row: Mapping[str, str]) -> dict[str, str]:
        return {name: row[header] for name, header in layout(tuple(row)).items()}

    @cache
    def date_order() -> str | None:
        cells = (fields(row).get(name, "") for _, row in rows() for name in ("date", "birth_date"))
        return dates or order_shown_by(cells)

    unmet = {"text", *columns}.intersection(wanted).union(labels)
    origin = headers = ""
    for origin, row in rows():
        cells = fields(row)
        if unmet:
            unmet -= cells.keys()
            headers = ", ".join(row)
        if "text" not in cells:
            raise _no_column(origin, "text", headers or ", ".join(row))
        try:
            yield _record(origin, cells, date_order)
        except ValueError as error:
            raise CorpusError(f"{origin}: {error}.") from None
    if origin and unmet:
        raise _no_column(origin, min(unmet), headers)


def _no_column(origin: str, name: str, headers: str) -> CorpusError:
    return CorpusError(
        f"{origin}: no cell for {name!r} among {headers}. Complete the row, or name the column "
        f"with {'--column' if name in FIELDS else '--label'} {name}=HEADER."
    )


def _record(origin: str, cells: Mapping[str, str], order: Callable[[], str | None]) -> Record:
    author = known(cells.get("author", "")) or ""
    number = _WHOLE_NUMBER.fullmatch(author)
    born, written = known(cells.get("birth_date", "")), known(cells.get("date", ""))
    return Record(
        origin=origin,
        text=cells["text"],
        author=number[1] if number else author or None,
        age=parse_age(cells.get("age", "")),
        birth_date=parse_date(born, order).date() if born else None,
        date=parse_date(written, order) if written else None,
        gender=parse_gender(cells.get("gender", "")),
        forum=known(cells.get("forum", "")),
        topic=known(cells.get("topic", "")),
        labels={
            name: value
            for name, cell in cells.items()
            if (name == "irony" or name not in FIELDS) and (value := parse_label(name, cell))
        },
    )
