"""Requests that obey robots.txt, keep the pace and stay on the platform."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic
from typing import Self
from urllib.parse import urljoin

from scrapy import Request, exceptions
from scrapy.http import Response
from scrapy.settings import BaseSettings

from corpus.addresses import site_of

from ..failures import Closed, Failure, Outage, Refusal, Wall
from ..pages.notices import CHALLENGE
from .causes import is_loopback, proxy_refusal, why_dropped, why_failed
from .pace import Pace
from .redirects import page_redirect, robots_redirect
from .robots import Robots

Download = Callable[[Request], Awaitable[Response]]

# `Fetcher` does these middlewares' work itself, since each redirect and retry must wait its turn.
_OWN_WORK = {"dont_obey_robotstxt": True, "dont_redirect": True, "dont_retry": True}
_MAX_REDIRECTS = 5
_ROBOTS_LIFE = 24 * 3600


class Fetcher:
    """Gets pages through `download`, as the robot that robots.txt knows by the name `agent`."""

    def __init__(self, download: Download, pace: Pace, agent: str) -> None:
        self.pace = pace
        self.requests = 0
        self.errors = 0  # requests that got no answer, or an error of the server's
        self.budget: int | None = None  # the most requests to make
        self._download = download
        self._agent = agent
        self._robots: dict[str, tuple[Robots, float]] = {}
        self._reading_robots = asyncio.Lock()
        self._has_answered: set[str] = set()

    @classmethod
    def from_settings(cls, settings: BaseSettings, download: Download) -> Self:
        pace = Pace(settings.getfloat("DOWNLOAD_DELAY"), settings.getint("CONCURRENT_REQUESTS"))
        return cls(download, pace, settings["ROBOTSTXT_USER_AGENT"] or settings["BOT_NAME"])

    async def get(self, url: str, *, english: bool = False) -> Response:
        """The answer at the end of any redirects. Trouble on the server's side is an `Outage`."""
        for _ in range(1 + _MAX_REDIRECTS):
            robots = await self._rules(url)
            if not robots.allows(url):
                raise Closed(Wall.ROBOTS)
            response = await self._send(_request(url, english), robots.crawl_delay)
            if not (location := _location(response)):
                return response
            url = page_redirect(url, location)
        raise Refusal("too many redirects")

    async def allows(self, url: str) -> bool:
        return (await self._rules(url)).allows(url)

    async def crawl_delay(self, url: str) -> float:
        return (await self._rules(url)).crawl_delay

    async def _rules(self, url: str) -> Robots:
        """RFC 9309: a robots.txt that is absent allows all, and one out of reach allows nothing."""
        address = urljoin(url, "/robots.txt")
        async with self._reading_robots:
            robots, read_at = self._robots.get(address, (None, 0))
            if robots is None or monotonic() - read_at > _ROBOTS_LIFE:
                try:
                    robots = Robots(await self._robots_txt(address), self._agent)
                except Closed:
                    raise
                except Failure as failure:
                    raise type(failure)(f"robots.txt could not be read: {failure}") from None
                self._robots[address] = robots, monotonic()
            return robots

    async def _robots_txt(self, url: str) -> bytes:
        for _ in range(1 + _MAX_REDIRECTS):
            response = await self._send(_request(url))
            if not (location := _location(response)):
                return response.body if 200 <= response.status < 300 else b""
            url = await robots_redirect(url, location)
        raise Refusal("too many redirects")

    async def _send(self, request: Request, crawl_delay: float = 0) -> Response:
        if self.requests == self.budget:
            raise Refusal(f"the budget of {self.budget} requests is spent")
        async with self.pace.turn(crawl_delay):
            self.requests += 1
            try:
                response = await self._download(request)
            except (exceptions.DownloadCancelledError, exceptions.IgnoreRequest) as error:
                raise Refusal(why_dropped(error)) from None
            except Exception as error:
                raise self._unanswered(request, why_failed(request, error)) from error
            if refusal := proxy_refusal(request, response):
                raise self._unanswered(request, refusal)
            self._has_answered.add(site_of(request.url))
            if _is_challenge(response):
                raise Closed(Wall.CHALLENGE)
            if response.status in (408, 429) or response.status >= 500:
                raise self._unanswered(request, f"HTTP {response.status}", _retry_after(response))
            self.pace.answered()
            return response

    def _unanswered(self, request: Request, cause: str, retry_after: float = 0) -> Failure:
        self.errors += 1
        self.pace.back_off(retry_after)
        # A host that never answered is more likely mistyped than down.
        return Outage(cause) if site_of(request.url) in self._has_answered else Failure(cause)


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").strip()


def served_at(response: Response) -> datetime:
    """The time by the server's clock, if it tells it."""
    return _http_time(header(response, "Date")) or datetime.now(UTC)


def _request(url: str, english: bool = False) -> Request:
    # To a proxy, loopback would mean its own machine.
    meta = _OWN_WORK | ({"proxy": None} if is_loopback(url) else {})
    return Request(url, headers={"Accept-Language": "en"} if english else None, meta=meta)


def _location(response: Response) -> str:
    return header(response, "Location") if 300 <= response.status < 400 else ""


def _is_challenge(response: Response) -> bool:
    if header(response, "cf-mitigated") == "challenge":
        return True
    return response.status >= 400 and bool(CHALLENGE.search(response.body.decode("latin-1")))


def _retry_after(response: Response) -> float:
    value = header(response, "Retry-After")
    if re.fullmatch(r"\d{1,9}(\.\d+)?", value):
        return float(value)
    until = _http_time(value)
    return (until - served_at(response)).total_seconds() if until else 0


def _http_time(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
