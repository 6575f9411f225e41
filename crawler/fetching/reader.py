"""From a forum's page to what it holds, or to the reason why it holds nothing."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar
from zoneinfo import ZoneInfo

from scrapy.http import Response

from ..failures import Closed, Empty, Failure, Missing, NoResults, Unreadable, Wall
from ..kinds import Kind, page_url
from ..pages.layouts import Layouts
from ..pages.notices import read_notice
from ..pages.page import Page, query_of
from .fetcher import Fetcher, header, served_at

T = TypeVar("T")

_PLATFORM_ZONE = ZoneInfo("Europe/Rome")
_MOBILE = "m/"
_PAGE_START = re.compile(rb"<(?:!doctype|html|body)", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)


class Reader:
    """Reads forums' pages, and learns where each forum serves them to spare requests."""

    def __init__(self, fetcher: Fetcher, layouts: Layouts) -> None:
        self.fetcher = fetcher
        self._layouts = layouts
        self._usual: dict[str, str] = {}  # by forum: the base that its pages point to
        self._proven: dict[tuple[str, Kind], str] = {}  # the base at which a kind was read
        self._missed: set[tuple[str, Kind]] = set()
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

        def read_at(base: str) -> Awaitable[tuple[Page, T]]:
            return self._read(forum, page_url(base, kind, item, start), parse)

        try:
            page, found = await self._at_either_base(forum, kind, read_at)
        except Failure as failure:
            failure.kind = kind
            raise
        if kind is not Kind.DIRECTORY:
            self._learn(forum, kind, page)
        return page, found

    async def _at_either_base(
        self, forum: str, kind: Kind, read_at: Callable[[str], Awaitable[T]]
    ) -> T:
        """Desktop markup varies by forum and mobile markup does not, so one may read where the
        other never has. A page that is closed is never asked for another way."""
        base = self._proven.get((forum, kind)) or self._usual.get(forum, forum)
        try:
            return await read_at(base)
        except Unreadable as failure:
            if self._should_try_other(forum, kind, failure):
                is_mobile = base.endswith(f"/{_MOBILE}")
                with suppress(Unreadable, Closed):
                    return await read_at(
                        base.removesuffix(_MOBILE) if is_mobile else base + _MOBILE
                    )
            raise

    def _should_try_other(self, forum: str, kind: Kind, failure: Unreadable) -> bool:
        if kind is Kind.DIRECTORY or self.has_read(forum, kind) or isinstance(failure, NoResults):
            return False
        missed_before = (forum, kind) in self._missed
        self._missed.add((forum, kind))
        return missed_before or isinstance(failure, Missing)

    def _learn(self, forum: str, kind: Kind, page: Page) -> None:
        base = page.url.partition("?")[0].rpartition("/")[0] + "/"
        self._proven[forum, kind] = base
        if forum not in self._usual:
            points_to_mobile = page.layout_name == "mobile" and f"/{_MOBILE}?" in page.source
            self._usual[forum] = base.removesuffix(_MOBILE) + _MOBILE if points_to_mobile else base

    async def _read(
        self, forum: str, url: str, parse: Callable[[Page], T | None]
    ) -> tuple[Page, T]:
        response = await self._whole(forum, url)
        asked, got = query_of(url), query_of(response.url)
        if any(got.get(name) != asked[name] for name in ("act", "mid", "t") if name in asked):
            raise Unreadable("it redirects to another kind of page")
        page = Page(
            response.body,
            self._layouts,
            now=served_at(response).astimezone(_PLATFORM_ZONE).replace(tzinfo=None),
            url=response.url,
            content_type=header(response, "Content-Type"),
        )
        if response.status == 200 and not page.declares_unknown_layout and (found := parse(page)):
            return page, found
        failure = _diagnose(response.status, page)
        if isinstance(failure, Unreadable):
            failure.page = page
        raise failure

    async def _whole(self, forum: str, url: str) -> Response:
        """The response, unless it was cut short: a profile's missing half would read as hidden.

        HTML may omit its closing tags. A forum does so if a second copy stops at the same place.
        """
        response = await self.fetcher.get(url)
        if _stops_short(response) and forum not in self._ends_pages:
            first, response = response, await self.fetcher.get(url)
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


def _diagnose(status: int, page: Page) -> Failure:
    notice = read_notice(page)
    if notice == "challenge":
        return Closed(Wall.CHALLENGE)
    if status in (404, 410) or notice == "missing":
        return Missing("there is no such page")
    if status in (401, 403) or notice == "closed":
        return Closed(Wall.DENIED)
    if status != 200:
        return Failure(f"HTTP {status}")
    if notice == "no_results":
        return NoResults("the page says that it has nothing to list")
    if page.declares_unknown_layout:
        return Unreadable("unknown layout")
    return Empty(f"nothing could be read from the page ({page.layout_name or 'unknown'} layout)")
