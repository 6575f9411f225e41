"""Whether a table's numeric dates start with the day, the month or the year."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from ..errors import CorpusError
from ..text.dates import ORDERS, YEAR_FIRST, parse_date
from .base import Rows
from .headers import header_name

_NUMERIC = re.compile(r"\s*(?:[^\W\d]+\W+)?\d\d?(\W)\W*\d\d?\W+(\d+)(?:.*(\d\s*[ap]\.?m))?", re.I)
_FIRST_POSTS = datetime(1980, 1, 1)

Shape = tuple[str, bool]


class DateOrder:
    """Only dates of the same column, written the same way, show how to read one.

    `given` is the user's answer for those that they leave open.
    """

    def __init__(self, rows: Callable[[], Rows], given: str | None) -> None:
        self._rows, self._given = rows, given
        self._column_orders = cache(self._survey)
        self._applied = False
        self._overruled: str | None = None

    def of(self, header: str, cell: str, *, born: bool) -> str:
        orders = self._column_orders(header, _shape(cell), born)
        if self._given and self._given in orders:
            self._applied = True
            return self._given
        self._overruled = self._given and cell
        if len(orders) > 1 and len({_read(cell, order) for order in orders}) > 1:
            raise ValueError(
                f"no other date like {cell!r} shows how to read it; pass "
                + " or ".join(f"--dates {order}" for order in orders)
            )
        return orders[0]

    def finish(self, name: str) -> None:
        if self._overruled and not self._applied:
            raise CorpusError(
                f"{name}: dates such as {self._overruled!r} are not {self._given}. "
                "Correct --dates, or leave it out."
            )

    def _survey(self, header: str, shape: Shape | None, born: bool) -> Sequence[str]:
        orders: Sequence[str] = ORDERS
        for cell in self._cells(header):
            if _shape(cell) == shape:
                orders = [order for order in orders if _fits(cell, order, born)] or orders
                if len(orders) == 1:
                    break
        return orders

    def _cells(self, header: str) -> Iterator[str]:
        name_of = cache(header_name)
        for _, row in self._rows():
            yield from (str(cell) for key, cell in row.items() if name_of(key) == header)


def _shape(cell: str) -> Shape | None:
    """The separator, and whether the time has AM or PM."""
    match = _NUMERIC.match(cell)
    return (match[1], bool(match[3])) if match else None


def _read(cell: str, order: str) -> datetime | None:
    try:
        return parse_date(cell, partial(str, order))
    except ValueError:
        return None


def _fits(cell: str, order: str, born: bool) -> bool:
    """A year of two digits does not put a post before the internet, or in the future."""
    moment, match = _read(cell, order), _NUMERIC.match(cell)
    if not (moment and match):
        return False
    if len(match[2]) > 2:
        return order != YEAR_FIRST
    return born or _FIRST_POSTS < moment < datetime.now() + timedelta(days=2)
