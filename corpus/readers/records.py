"""From a table's rows to typed records."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import cache, lru_cache, partial

from ..errors import CorpusError
from .base import Record, Row
from .date_order import DateOrder
from .headers import header_name
from .layout import Columns, Layout
from .values import (
    cell_text,
    known,
    parse_age,
    parse_author,
    parse_birth_date,
    parse_gender,
    parse_label,
    parse_moment,
)

# A field or label, the key of its cell, and what the column's cells mean.
Steps = list[tuple[str, str, "_Cells"]]

_PARSERS: Mapping[str, Callable[[str], object]] = {
    "author": parse_author,
    "nickname": lambda cell: cell.strip() or None,
    "age": parse_age,
    "gender": parse_gender,
    "forum": known,
    "topic": known,
}
_DATE_PARSERS: Mapping[str, Callable[[str, Callable[[], str | None]], date | None]] = {
    "date": parse_moment,
    "birth_date": parse_birth_date,
}
_REMEMBERED_CELLS = 1 << 14


class _Cells(dict[object, object]):
    """A column's cells, each parsed when first looked up."""

    def __init__(self, parse: Callable[[object], object]) -> None:
        self._parse = parse

    def __missing__(self, value: object) -> object:
        if len(self) == _REMEMBERED_CELLS:
            self.clear()
        return self.setdefault(value, self._parse(value))


class RecordParser:
    """Reads every cell of a row but its text. `first` holds the values of the first rows."""

    def __init__(self, layout: Layout, first: Columns, date_order: DateOrder) -> None:
        self._layout, self._date_order = layout, date_order
        # `NA` is how R writes no value, except among codes like it, where it may be Naples.
        self._coded = {
            header_name(header)
            for header, values in first.items()
            if any(re.fullmatch("(?!NA)[A-Z]{2}", v) for v in values if isinstance(v, str))
        }
        self._keys: set[str] = set()
        self._used_keys: list[str] = []
        self._steps = lru_cache(maxsize=256)(self._plan)
        self._parser = cache(self._make_parser)

    def parse(self, origin: str, row: Row) -> tuple[Record, str]:
        """The record, and the key of the row's text."""
        if not self._keys.issuperset(row):
            self._meet(row)
        text_key, fields, labels = self._steps(tuple(filter(row.__contains__, self._used_keys)))
        if text_key is None:
            raise CorpusError(
                f"{origin}: no cell for 'text' among {', '.join(row)[:300]}. Complete the row."
            )
        record = Record(origin)
        try:
            for name, key, parsed in fields:
                setattr(record, name, parsed[row[key]])
            if labels:
                given = {}
                for name, key, parsed in labels:
                    if value := parsed[row[key]]:
                        given[name] = str(value)
                record.labels = given
        except TypeError:  # A list cannot be looked up among the cells already read.
            raise CorpusError(
                f"{origin}: {key!r} holds a list. Give each post one value."
            ) from None
        except ValueError as error:
            way_out = f"; if it is no {name}, import with --ignore" if name in _DATE_PARSERS else ""
            raise CorpusError(f"{origin}: {error} (column {key!r}{way_out}).") from None
        return record, text_key

    def _meet(self, row: Row) -> None:
        layout = self._layout
        layout.meet({key: [value] for key, value in row.items()})
        self._keys.update(row)
        used = {*layout.fields.values(), *layout.labels.values()}
        self._used_keys = sorted(key for key in self._keys if header_name(key) in used)

    def _plan(self, keys: tuple[str, ...]) -> tuple[str | None, Steps, Steps]:
        layout = self._layout
        key_of = {header_name(key): key for key in keys}
        fields, labels = (
            [
                (name, key_of[header], self._parser(name, header, places is layout.labels))
                for name, header in places.items()
                if header in key_of and name != "text"
            ]
            for places in (layout.fields, layout.labels)
        )
        return key_of.get(layout.fields["text"]) if "text" in layout.fields else "", fields, labels

    def _make_parser(self, name: str, header: str, is_label: bool) -> _Cells:
        def parse(value: object) -> object:
            cell = cell_text(value)
            if is_label:
                return (
                    None if cell == "NA" and header not in self._coded else parse_label(name, cell)
                )
            if name in _DATE_PARSERS:
                return _DATE_PARSERS[name](
                    cell, partial(self._date_order.of, header, cell, born=name == "birth_date")
                )
            return _PARSERS[name](cell)

        return _Cells(parse)
