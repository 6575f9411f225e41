"""Scrapy's `CLOSESPIDER_*` settings.

Its own extension would close the engine under the crawl, before the posts could be handed over.
"""

from collections import Counter
from time import monotonic

from scrapy.settings import BaseSettings

from corpus.errors import CorpusError

_NAMES = "timeout", "itemcount", "pagecount", "errorcount", "timeout_no_item", "pagecount_no_item"


class Limits:
    """An item is a stored post, and an error is a request that the server did not answer well."""

    def __init__(self, settings: BaseSettings) -> None:
        self._limits = {name: limit for name in _NAMES if (limit := _limit(settings, name))}
        self._counts: Counter[str] = Counter()
        self._started = self._last_item = monotonic()

    @property
    def items(self) -> int:
        return self._counts["itemcount"]

    def count_page(self) -> None:
        self._counts.update(["pagecount", "pagecount_no_item"])

    def count_items(self, count: int) -> None:
        if count:
            self._counts["itemcount"] += count
            self._counts["pagecount_no_item"] = 0
            self._last_item = monotonic()

    def reached(self, errors: int) -> str | None:
        """Scrapy's name for the reason to close, if there is one."""
        now = monotonic()
        measured = dict(self._counts) | {
            "errorcount": errors,
            "timeout": now - self._started,
            "timeout_no_item": now - self._last_item,
        }
        reached = (name for name, limit in self._limits.items() if measured.get(name, 0) >= limit)
        return next((f"closespider_{name}" for name in reached), None)


def _limit(settings: BaseSettings, name: str) -> float:
    setting = f"CLOSESPIDER_{name.upper()}"
    value = str(settings.get(setting) or 0)
    if not value.replace(".", "", 1).isdecimal():
        raise CorpusError(f"-s {setting}={value} must be a number, such as 100.")
    return float(value)
