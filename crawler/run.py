"""What the visits of one run share."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from corpus.database import Database
from corpus.ingest import Tally

from .fetching.fetcher import Fetcher
from .fetching.reader import Reader
from .kinds import Kind
from .pages.layouts import Layouts
from .pages.lists import ListedForum
from .state import crawls
from .state.forums import Forums
from .state.frontier import Frontier
from .state.people import People


class Run:
    """One run of a crawl: its state in the database, its reader, and what it has done so far."""

    def __init__(self, db: Database, given: Mapping[str, Any], fetcher: Fetcher) -> None:
        self.db = db
        with db.write() as connection:
            self.crawl = crawls.begin(connection, given)
            self.options = self.crawl.options
            layouts = Layouts(Path(self.options.selectors) if self.options.selectors else None)
        self.reader = Reader(fetcher, layouts)
        self.frontier = Frontier(db.key, self.crawl.id, self.options.seed)
        self.forums = Forums(self.crawl, self.frontier)
        self.people = People(db.key, self.crawl, self.frontier)

        self.tally = Tally()
        self.pages_read: Counter[Kind] = Counter()
        self.usable_authors: set[int] = set()
        self.strikes: Counter[tuple[int, Kind]] = Counter()  # pages in a row not read, by forum
        self.meeting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # By forum and user id, so that no other page asks again before the next retries.
        self.failed_profiles: dict[tuple[int, int], str] = {}

    def seed(self, connection: Connection) -> None:
        """Queue the first pages. For a crawl under way, this finds them queued or done."""
        self.forums.resume(connection)
        for address in self.options.forums:
            self.add_forum(connection, ListedForum(address))
        if self.options.directory_url:
            self.frontier.add(connection, [self.frontier.task(Kind.DIRECTORY)])

    def add_forum(self, connection: Connection, listed: ListedForum) -> None:
        if forum := self.forums.add(connection, listed):
            self.people.queue_rechecks(connection, forum.id)
