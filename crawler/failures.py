"""Why a page could not be read, by what should happen next."""

from enum import StrEnum

from .kinds import Kind
from .pages.page import Page


class Failure(Exception):
    """The page is tried again later, `tries` times in all, and then listed as failed."""

    tries = 4
    kind: Kind | None = None  # of the page that failed: a visit may need a profile first


class Outage(Failure):
    """The server is in trouble, so the fault may well not be the page's."""

    tries = 12


class Refusal(Failure):
    """Asking again in this run would change nothing."""

    tries = 1


class Unreadable(Failure):
    """The page came, but not with what it should hold."""

    page: Page | None = None


class Redirected(Unreadable):
    """The server sent us to another page instead, such as the forum's index."""


class Empty(Unreadable):
    """The page holds no rows. That is no fault in a page that was not promised."""


class Missing(Empty):
    """The server says that there is no such page."""


class NoResults(Empty):
    """The page itself says that there is nothing to list."""


class Repeated(Empty):
    """The page holds only the rows of an earlier one, as when a server ignores `st=`."""

    tries = 1


class Wall(StrEnum):
    LOGIN = "is closed to guests (login wall)"
    DENIED = "is closed to guests (access denied)"
    ROBOTS = "is disallowed by robots.txt"
    CHALLENGE = "is behind a bot challenge"
    UNREADABLE = "is not in a form that the parser knows"


class Closed(Refusal):
    """We are not let in, and never try to get round that."""

    def __init__(self, wall: Wall, kind: Kind | None = None, *, is_bare: bool = False) -> None:
        self.wall = wall
        self.kind = kind
        self.is_bare = is_bare  # a status with no page of the forum's, as from a firewall

    def __str__(self) -> str:
        return f"the {self.kind or 'requested'} page {self.wall}"


class Gone(Failure):
    """Bad news about one page that is to be believed, since others of its kind read well."""

    def __init__(self, news: Failure) -> None:
        super().__init__(str(news))
        self.news = news
        self.tries = min(news.tries, 2)
