"""How a forum's pages have fared in this run. None of it needs to outlast a kill."""

import asyncio
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from .failures import Failure

_MOST_WITNESSES = 30


@dataclass
class Health:
    """One kind of page on one forum. A witness is a page that is likely to read well."""

    witnesses: deque[int | None] = field(default_factory=deque)  # by id, the likeliest first
    has_stored_witnesses: bool = False
    unread: set[int | None] = field(default_factory=set)  # since a page last read well
    last_failure: Failure | None = None
    unbelieved: Failure | None = None  # bad news for which no witness could be found
    second_chances: int = 0
    was_given_up: bool = False
    misses: int = 0  # before any read well

    def read_well(self, item: int | None, start: int) -> None:
        self.unread.clear()
        self.last_failure = None
        if start == 0:
            others = [witness for witness in self.witnesses if witness != item]
            self.witnesses = deque([item, *others][:_MOST_WITNESSES])

    def suggest(self, items: Iterable[int]) -> None:
        for item in items:
            if len(self.witnesses) < _MOST_WITNESSES and item not in self.witnesses:
                self.witnesses.append(item)

    def demote(self, item: int | None) -> None:
        if item in self.witnesses:
            self.witnesses.remove(item)
            self.witnesses.append(item)


@dataclass
class SectionCount:
    """The number of threads that a section stated on its first page, and those met since."""

    stated: int
    met: set[int] = field(default_factory=set)


@dataclass
class Checks:
    """What this run has checked on one forum, and what it has spent on that."""

    shows_birth_dates: bool = False
    dateless: dict[int, bool] = field(default_factory=dict)  # user id: tried in other forms?
    post_counts: dict[int, int | None] = field(default_factory=dict)  # on profiles, by user id
    unknown_labels: set[str] = field(default_factory=set)
    comparing: asyncio.Lock = field(default_factory=asyncio.Lock)
    threads_fetched: int = 0  # to compare with
    threads_failed: int = 0
    sections: dict[int | None, SectionCount] = field(default_factory=dict)
    rechecked_route: str | None = None
    lists_posters: bool | None = None  # None until its member list is read
    met_empty_list: bool = False  # of a member's posts, with no count to bear it out
    ended_by: Failure | None = None
