"""One JSON object that holds a whole table, as pandas or a dictionary of authors gives it."""

from collections.abc import Callable, Iterator, Sized
from typing import Any, cast

from .base import Row
from .headers import text_headers
from .tables import names_any

_MOST_PARTS = 3  # such as train, dev and test, or posts and users


def whole_table_in(first: Row) -> Callable[[Row], Iterator[Row]] | None:
    """How to get rows out of an object like `first`, unless it is a row itself."""
    values = list(first.values())
    if {"columns", "data"} <= first.keys() <= {"columns", "data", "index"}:
        data = first["data"]
        lists = [first["columns"], *data] if isinstance(data, list) else [None]
        return _split if all(isinstance(cells, list) for cells in lists) else None
    are_lists = all(isinstance(value, list) for value in values)
    are_alike = all(isinstance(v, dict) and v.keys() == cast(Row, values[0]).keys() for v in values)
    if len(values) < 2 or not (are_lists or are_alike):
        return None
    if names_any(first, text_headers({})):
        return _by_column if len({len(cast(Sized, value)) for value in values}) == 1 else None
    of_texts = are_lists and all(isinstance(text, str) for own in values for text in cast(Any, own))
    by_author = len(values) > _MOST_PARTS or (of_texts and "train" not in first)
    return _by_key if are_alike or by_author else None


def _split(whole: Any) -> Iterator[Row]:
    return (dict(zip(map(str, whole["columns"]), row, strict=False)) for row in whole["data"])


def _by_column(whole: Any) -> Iterator[Row]:
    first = next(iter(whole.values()))
    places = first if isinstance(first, dict) else range(len(first))
    return ({header: cells[place] for header, cells in whole.items()} for place in places)


def _by_key(whole: Any) -> Iterator[Row]:
    for key, value in whole.items():
        yield {"key": key, **(value if isinstance(value, dict) else {"posts": value})}
