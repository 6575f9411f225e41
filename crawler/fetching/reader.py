"""From a forum's page to what it holds, or to the reason why it holds nothing."""

import re
from collections.abc import Callable
from typing import TypeVar
from zoneinfo import ZoneInfo

from scrapy.http import Response

from ..failures import Closed, Failure, Outage, Redirected, Unreadable, Wall
from ..kinds import Kind, page_url
from ..pages.layouts import Layouts
from ..pages.notices import is_error_page
from ..pages.page import Page, query_of
from .diagnosis import diagnose
from .fetcher import Fetcher, header, served_at
from .forms import Form

T = TypeVar("T")

_PLATFORM_ZONE = ZoneInfo("Europe/Rome")
_PAGE_START = re.compile(rb"<(?:!doctype|html|body)", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)


class Reader:
    """Reads forums' pages, and learns how each forum serves them to spare requests."""

    def __init__(self, fetcher: Fetcher, layouts: Layouts) -> None:
        self.fetcher = fetcher
        self._layouts = layouts
        self._usual: dict[str, Form] = {}  # by forum: the form that its pages point to
        self._proven: dict[tuple[str, Kind], Form] = {}  # the form in which a kind was read
        self._ends_pages: dict[str, bool] = {}

    def has_read(self, forum: str, kind: Kind) -> bool:
        return (forum, kind) in self._proven

    async def check_allowed(self, forum: str, kind: Kind) -> None:
        """Raise `Closed` if robots.txt forbids pages of this kind."""
        if not await self.fetcher.allows(page_url(forum, kind, 1)):
            raise Closed(Wall.ROBOTS, kind)

    async def read(
        self,
        forum: str,
        kind: Kind,
        parse: Callable[[Page], T | None],
        item: int | None = None,
        start: int = 0,
    ) -> tuple[Page, T]:
        """A page and what `parse` finds on it. If that is nothing, a `Failure` says why."""
        try:
            return await self._read(forum, self._form(forum, kind), kind, parse, item, start)
        except Failure as failure:
            failure.kind = kind
            raise

    async def read_other_forms(
        self,
        forum: str,
        kind: Kind,
        parse: Callable[[Page], T | None],
        item: int | None = None,
        start: int = 0,
    ) -> tuple[Page, T] | None:
        """Ask for the page in the two forms not in use, and keep to the first that `parse` reads.

        This is for a page that cannot be read. One that is closed is never asked for another way.
        """
        for form in self._form(forum, kind).others():
            try:
                page, found = await self._read(forum, form, kind, parse, item, start)
            except Failure as failure:
                if isinstance(failure, Closed) and failure.wall is Wall.CHALLENGE:
                    failure.kind = kind
                    raise
            else:
                self._proven[forum, kind] = form.as_served(page)
                return page, found
        return None

    def _form(self, forum: str, kind: Kind) -> Form:
        return self._proven.get((forum, kind)) or self._usual.get(forum) or Form(forum)

    async def _read(
        self,
        forum: str,
        form: Form,
        kind: Kind,
        parse: Callable[[Page], T | None],
        item: int | None,
        start: int = 0,
    ) -> tuple[Page, T]:
        url = form.url(kind, item, start)
        response = await self._whole(forum, url, form.english)
        asked, got = query_of(url), query_of(response.url)
        if any(got.get(name) != asked[name] for name in ("act", "mid", "t") if name in asked):
            raise Redirected("it redirects to another kind of page")
        page = Page(
            response.body,
            self._layouts,
            now=served_at(response).astimezone(_PLATFORM_ZONE).replace(tzinfo=None),
            url=response.url,
            content_type=header(response, "Content-Type"),
        )
        is_fit = response.status == 200 and not page.declares_unknown_layout
        if is_fit and not is_error_page(page) and (found := parse(page)):
            if kind is not Kind.DIRECTORY and form == self._form(forum, kind):
                served = self._proven[forum, kind] = form.as_served(page)
                self._usual.setdefault(forum, served.as_linked(page))
            return page, found
        failure = diagnose(response.status, page)
        if isinstance(failure, Outage):
            self.fetcher.pace.back_off()
        if isinstance(failure, Unreadable):
            failure.page = page
        raise failure

    async def _whole(self, forum: str, url: str, english: bool) -> Response:
        """The response, unless it was cut short: a profile's missing half would read as hidden.

        HTML may omit its closing tags. A forum does so if a second copy stops at the same place.
        """
        response = await self.fetcher.get(url, english=english)
        if _stops_short(response) and forum not in self._ends_pages:
            first, response = response, await self.fetcher.get(url, english=english)
            alike = first.body[-64:] == response.body[-64:]
            if alike and _stops_short(response) and response.body.rstrip().endswith(b">"):
                self._ends_pages[forum] = False
        if _stops_short(response):
            if self._ends_pages.get(forum, True):
                raise Failure("the page is truncated")
        elif response.status == 200:
            self._ends_pages.setdefault(forum, True)
        return response


def _stops_short(response: Response) -> bool:
    opens = response.status == 200 and _PAGE_START.search(response.body)
    # Hosts append their scripts after the end.
    return bool(opens) and not _PAGE_END.search(response.body[-16_384:])
