"""The forums of a crawl: their network, the route taken through each, and why one was ended."""

from dataclasses import dataclass

from sqlalchemy import Connection, Update, func, insert, select, update

from corpus.addresses import network_of, site_of
from corpus.database import insert_new
from corpus.database.schema import crawl_forums, forums
from corpus.text import clean

from ..kinds import Kind
from ..pages.lists import ListedForum
from ..targets import forum_identity
from .crawls import Crawl
from .frontier import Frontier

MEMBERS, THREADS = "members", "threads"
_ONLY_ON_ROUTE = {MEMBERS: (Kind.MEMBERS, Kind.POSTS), THREADS: (Kind.SECTION, Kind.THREAD)}


@dataclass
class Forum:
    id: int
    address: str
    network: str | None
    route: str
    ended: str | None = None

    @property
    def kinds_off_route(self) -> tuple[Kind, ...]:
        return _ONLY_ON_ROUTE[MEMBERS if self.route == THREADS else THREADS]


class Forums:
    """The forums that `crawl` has been asked for so far."""

    def __init__(self, crawl: Crawl, frontier: Frontier) -> None:
        self.by_id: dict[int | None, Forum] = {}
        self._crawl = crawl
        self._frontier = frontier

    def resume(self, connection: Connection) -> None:
        """Take up the forums of an earlier run of this crawl. Each gets another chance."""
        ours = crawl_forums.c.crawl_id == self._crawl.id
        connection.execute(update(crawl_forums).where(ours).values(ended=None))
        columns = forums.c.id, forums.c.address, crawl_forums.c.network, crawl_forums.c.route
        rows = connection.execute(select(*columns).join(crawl_forums).where(ours))
        self.by_id = {row.id: Forum(*row) for row in rows}
        for forum_id in (None, *self.by_id):
            self._frontier.release(connection, forum_id)

    def add(self, connection: Connection, listed: ListedForum) -> Forum | None:
        """Bring a forum into the crawl, and return it if it was not there."""
        forum_id = self._find_or_insert(connection, listed.url)
        if forum_id in self.by_id:
            return None
        route = THREADS if self._crawl.options.route == THREADS else MEMBERS
        state = {"crawl_id": self._crawl.id, "route": route, "ended": None}
        first = {"forum_id": forum_id, "network": network_of(listed.url), **state}
        insert_new(connection, crawl_forums, [first])
        network = connection.scalar(_update(forum_id, **state).returning(crawl_forums.c.network))
        forum = self.by_id[forum_id] = Forum(forum_id, listed.url, network, route)
        self.describe(connection, forum, listed)
        self._frontier.release(connection, forum_id)
        entrance = Kind.INDEX if route == THREADS else Kind.MEMBERS
        self._frontier.reopen(connection, self._frontier.task(entrance, forum_id))
        return forum

    def describe(self, connection: Connection, forum: Forum, listed: ListedForum) -> None:
        """Fill in the name and description, from which the topic is told."""
        told = {"name": listed.name, "description": listed.description}
        values = {
            name: func.coalesce(forums.c[name], clean(text or "") or None)
            for name, text in told.items()
        }
        connection.execute(update(forums).where(forums.c.id == forum.id).values(values))

    def settle_network(
        self, connection: Connection, forum: Forum, account_links: list[str]
    ) -> None:
        """A custom domain is of the network that it logs in to; in doubt, its ids are its own."""
        if forum.network is None:
            told = set(filter(None, map(network_of, account_links)))
            forum.network = told.pop() if len(told) == 1 else site_of(forum.address)
            connection.execute(_update(forum.id, network=forum.network))

    def take_thread_route(self, connection: Connection, forum: Forum) -> None:
        forum.route = THREADS
        connection.execute(_update(forum.id, route=THREADS))
        self._frontier.discard(connection, forum.id, forum.kinds_off_route)
        index = self._frontier.task(Kind.INDEX, forum.id)
        self._frontier.reopen(connection, index, even_if_recent=True)

    def end(self, connection: Connection, forum: Forum, reason: str) -> None:
        forum.ended = reason
        connection.execute(_update(forum.id, ended=reason))
        self._frontier.park_forum(connection, forum.id)

    def _find_or_insert(self, connection: Connection, address: str) -> int:
        """The forum's row, which takes the latest spelling of its address."""
        identity = forum_identity(address)
        ours = forums.c.source_id == self._crawl.source_id
        alike = select(forums.c.id, forums.c.address).where(
            ours, forums.c.address.contains(identity.partition("/")[0], autoescape=True)
        )
        for forum_id, known in connection.execute(alike).all():
            if forum_identity(known) == identity:
                if forum_id not in self.by_id:
                    this = update(forums).where(forums.c.id == forum_id)
                    connection.execute(this.values(address=address))
                return int(forum_id)
        new = insert(forums).values(source_id=self._crawl.source_id, address=address)
        return int(connection.execute(new.returning(forums.c.id)).scalar_one())


def _update(forum_id: int, **values: object) -> Update:
    return update(crawl_forums).where(crawl_forums.c.forum_id == forum_id).values(values)
