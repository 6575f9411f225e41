"""The forums of a crawl: their network, the route taken through each, and why one was ended."""

from dataclasses import dataclass

from sqlalchemy import (
    ColumnElement,
    Connection,
    Update,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from corpus.addresses import network_of, site_of
from corpus.database import insert_new
from corpus.database.schema import crawl_forums, forums, frontier, posts
from corpus.text import clean

from ..kinds import Kind
from ..pages.lists import ListedForum
from ..targets import forum_identity
from .crawls import Crawl
from .frontier import DONE, LISTS, WITH_POSTS, Frontier

MEMBERS, THREADS = "members", "threads"
_ONLY_ON_ROUTE = {MEMBERS: (Kind.MEMBERS, Kind.POSTS), THREADS: (Kind.SECTION, Kind.THREAD)}


@dataclass
class Forum:
    id: int
    address: str
    network: str | None
    route: str
    compared_words: int | None  # the longest listed post that was found the same in its thread
    held_posts: bool  # whether a page may show a post that was stored before its pass
    was_closed: bool  # to the last run that finished
    gave_text: bool
    ended: str | None = None

    @property
    def entrance(self) -> Kind:
        return Kind.INDEX if self.route == THREADS else Kind.MEMBERS

    @property
    def listing_kind(self) -> Kind:
        return Kind.THREAD if self.route == THREADS else Kind.POSTS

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
        ids = connection.scalars(select(crawl_forums.c.forum_id).where(ours)).all()
        self.by_id = {forum_id: _load(connection, forum_id) for forum_id in ids}
        for forum_id in (None, *self.by_id):
            self._frontier.release(connection, forum_id)

    def add(self, connection: Connection, listed: ListedForum) -> Forum | None:
        """Bring a forum into the crawl, and return it if it was not there."""
        forum_id = self._find_or_insert(connection, listed.url)
        if forum_id in self.by_id:
            return None
        first = {"forum_id": forum_id, "crawl_id": self._crawl.id, "route": MEMBERS}
        insert_new(connection, crawl_forums, [first | {"network": network_of(listed.url)}])
        forum = self.enter(connection, forum_id)
        self.describe(connection, forum, listed)
        return forum

    def enter(self, connection: Connection, forum_id: int) -> Forum:
        """Choose the route through a known forum, and queue its first list."""
        before = connection.execute(select(crawl_forums).where(_is(forum_id))).one()
        route = self._crawl.options.route
        state: dict[str, object] = {"crawl_id": self._crawl.id, "ended": None}
        if route == "auto" and before.distrusted:
            state["route"] = THREADS
        else:
            state |= {"route": THREADS if route == THREADS else MEMBERS, "why_threads": None}
        if not before.checked_at or before.checked_at < self._crawl.stale_before:
            state |= {"checked_at": self._crawl.run_started_at, "compared_words": None}
            index = frontier.c.forum_id == forum_id, frontier.c.kind == Kind.INDEX
            connection.execute(delete(frontier).where(*index))
        connection.execute(_update(forum_id, **state))
        forum = self.by_id[forum_id] = _load(connection, forum_id)
        self._frontier.discard(connection, forum_id, LISTS)
        self._frontier.release(connection, forum_id)
        self._frontier.reopen(connection, self._frontier.first_page(forum.entrance, forum_id))
        return forum

    def describe(self, connection: Connection, forum: Forum, listed: ListedForum) -> None:
        """Fill in the name and description, from which the topic is told."""
        told = {"name": listed.name, "description": listed.description}
        values = {
            name: func.coalesce(forums.c[name], clean(text or "") or None)
            for name, text in told.items()
        }
        connection.execute(update(forums).where(forums.c.id == forum.id).values(values))

    def note(self, connection: Connection, forum: Forum, **values: object) -> None:
        """Set columns of the forum's row in `crawl_forums`."""
        connection.execute(_update(forum.id, **values))

    def settle_network(
        self, connection: Connection, forum: Forum, account_links: list[str]
    ) -> None:
        """A custom domain is of the network that it logs in to; in doubt, its ids are its own."""
        if forum.network is None:
            told = set(filter(None, map(network_of, account_links)))
            forum.network = told.pop() if len(told) == 1 else site_of(forum.address)
            self.note(connection, forum, network=forum.network)

    def take_thread_route(self, connection: Connection, forum: Forum, reason: str) -> None:
        forum.route = THREADS
        self.note(connection, forum, route=THREADS, why_threads=reason)
        self._frontier.discard(connection, forum.id, forum.kinds_off_route)
        self._reopen_lists(connection, forum)

    def read_again(self, connection: Connection, forum: Forum) -> None:
        """Make all of a forum's lists and posts due."""
        read = frontier.c.forum_id == forum.id, frontier.c.kind.in_(WITH_POSTS)
        due = update(frontier).where(*read, frontier.c.state == DONE).values(began_at=None)
        connection.execute(due)
        self._reopen_lists(connection, forum)

    def end(self, connection: Connection, forum: Forum, reason: str) -> None:
        forum.ended = reason
        self.note(connection, forum, ended=reason)
        self._frontier.park_forum(connection, forum.id)

    def take_up(self, connection: Connection, forum: Forum) -> None:
        """Give a forum's failed pages, and the forum if it was ended, another chance."""
        forum.ended = None
        self.note(connection, forum, ended=None)
        self._frontier.release(connection, forum.id)

    def _reopen_lists(self, connection: Connection, forum: Forum) -> None:
        lists = frontier.c.forum_id == forum.id, frontier.c.kind.in_(LISTS)
        connection.execute(update(frontier).where(*lists).values(crawl_id=0))
        self._frontier.requeue(connection, self._frontier.first_page(forum.entrance, forum.id))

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


def _load(connection: Connection, forum_id: int) -> Forum:
    state = crawl_forums.c["network", "route", "compared_words", "was_closed", "gave_text"]
    held = exists().where(posts.c.forum_id == forum_id).label("held_posts")
    row = select(forums.c.id, forums.c.address, *state, held).join(crawl_forums)
    return Forum(**connection.execute(row.where(_is(forum_id))).one()._asdict())


def _is(forum_id: int) -> ColumnElement[bool]:
    return crawl_forums.c.forum_id == forum_id


def _update(forum_id: int, **values: object) -> Update:
    return update(crawl_forums).where(_is(forum_id)).values(values)
