"""What the visits of one run share."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from corpus.database import Database
from corpus.ingest import Tally
from corpus.masking.remembering import remember_nicknames

from .fetching.fetcher import Fetcher
from .fetching.reader import Reader
from .health import Checks, Health
from .kinds import Kind
from .pages.layouts import Layouts
from .pages.lists import ListedForum
from .state import crawls
from .state.authors import Authors
from .state.forums import Forums
from .state.frontier import Frontier
from .state.listings import Listings
from .state.passes import Passes


class Run:
    """One run of a crawl: its state in the database, its reader, and what it has done so far."""

    def __init__(
        self,
        db: Database,
        given: Mapping[str, Any],
        fetcher: Fetcher,
        on_stored: Callable[[int], None] | None = None,
    ) -> None:
        self.db = db
        self.on_stored = on_stored
        with db.write() as connection:
            self.crawl = crawls.begin(connection, given)
            self.options = self.crawl.options
            layouts = Layouts(Path(self.options.selectors) if self.options.selectors else None)
        self.reader = Reader(fetcher, layouts)
        self.frontier = Frontier(db.key, self.crawl.id, self.options.seed)
        self.listings = Listings(self.crawl, self.frontier)
        self.passes = Passes(self.crawl, self.frontier, self.listings)
        self.forums = Forums(self.crawl, self.frontier)
        self.authors = Authors(db.key, self.crawl, self.frontier, self.listings)

        self.tally = Tally()
        self.edits = 0
        self.pages_read: Counter[Kind] = Counter()
        self.closed_profiles = 0
        self.health: dict[tuple[int, Kind], Health] = defaultdict(Health)  # by forum and kind
        self.checks: dict[int, Checks] = defaultdict(Checks)  # by forum
        self.meeting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # By forum and user id, so that no other page asks again before the next retries.
        self.failed_profiles: dict[tuple[int, int], str] = {}
        self._nicknames: set[str] = set()

    def seed(self, connection: Connection) -> None:
        """Queue the first pages. For a crawl under way, this finds them queued or done."""
        self._nicknames.clear()  # The database may have gone away before it had them.
        self.forums.resume(connection)
        for forum in self.forums.by_id.values():
            self.authors.queue_rechecks(connection, forum.id)
        for address in self.options.forums:
            self.add_forum(connection, ListedForum(address))
        if self.options.directory_url:
            self.frontier.add(connection, [self.frontier.first_page(Kind.DIRECTORY)])

    def add_forum(self, connection: Connection, listed: ListedForum) -> None:
        if forum := self.forums.add(connection, listed):
            self.authors.queue_rechecks(connection, forum.id)

    def remember_nicknames(self, connection: Connection, names: Iterable[str | None]) -> None:
        if new := set(filter(None, names)) - self._nicknames:
            remember_nicknames(connection, self.db.key, new)
            self._nicknames |= new
