"""Requests that obey robots.txt, keep the pace and stay on the platform."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic
from typing import Self
from urllib.parse import urljoin

from protego import Protego
from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Response

from corpus.addresses import network_of, site_of

from ..failures import Closed, Failure, Outage, Refusal, Wall
from ..pages.notices import CHALLENGE
from ..targets import is_local
from .pace import Pace

# `Fetcher` does the work of these itself, since each redirect and retry must wait its turn.
SPIDER_SETTINGS = {
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "RETRY_ENABLED": False,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,  # A batch is small already.
    "DOWNLOADER_MIDDLEWARES": {"scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None},
}

_MAX_REDIRECTS = 5
_ROBOTS_LIFE = 24 * 3600
_LOGIN = re.compile(r"[?&]act=(?:login|reg)\b|//accounts\.|/login\b", re.IGNORECASE)
_TOO_LARGE = (exceptions.DownloadCancelledError, exceptions.IgnoreRequest)


class Fetcher:
    """Gets pages through `download`, as the robot that robots.txt knows by the name `agent`."""

    def __init__(
        self, download: Callable[[Request], Awaitable[Response]], pace: Pace, agent: str
    ) -> None:
        self.pace = pace
        self.requests = 0
        self.budget: int | None = None  # the most requests to make
        self._download = download
        self._agent = agent
        self._robots: dict[str, tuple[Protego, float]] = {}
        self._reading_robots = asyncio.Lock()
        self._has_answered: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        pace = Pace(settings.getfloat("DOWNLOAD_DELAY"), settings.getint("CONCURRENT_REQUESTS"))
        return cls(crawler.engine.download_async, pace, settings["BOT_NAME"])

    async def get(self, url: str, *, english: bool = False) -> Response:
        """The answer at the end of any redirects. Trouble on the server's side is an `Outage`."""
        return await self._follow(url, obeying_robots=True, english=english)

    async def allows(self, url: str) -> bool:
        return (await self._rules(url)).can_fetch(url, self._agent)

    async def crawl_delay(self, url: str) -> float:
        return (await self._rules(url)).crawl_delay(self._agent) or 0

    async def _rules(self, url: str) -> Protego:
        """RFC 9309: a robots.txt that is absent allows all, and one out of reach allows nothing."""
        address = urljoin(url, "/robots.txt")
        async with self._reading_robots:
            rules, read_at = self._robots.get(address, (None, 0))
            if rules is None or monotonic() - read_at > _ROBOTS_LIFE:
                try:
                    response = await self._follow(address, obeying_robots=False)
                except Closed:
                    raise
                except Failure as failure:
                    raise type(failure)(f"robots.txt could not be read: {failure}") from None
                found = response.status == 200
                rules = Protego.parse(response.body.decode("utf-8-sig", "replace") if found else "")
                self._robots[address] = rules, monotonic()
            return rules

    async def _follow(self, url: str, *, obeying_robots: bool, english: bool = False) -> Response:
        for _ in range(1 + _MAX_REDIRECTS):
            if obeying_robots and not await self.allows(url):
                raise Closed(Wall.ROBOTS)
            request = Request(url, headers={"Accept-Language": "en"} if english else None)
            response = await self._send(
                request, await self.crawl_delay(url) if obeying_robots else 0
            )
            if not (300 <= response.status < 400 and (location := header(response, "Location"))):
                return response
            url = _redirect(url, location)
        raise Refusal("too many redirects")

    async def _send(self, request: Request, crawl_delay: float) -> Response:
        url = request.url
        if self.requests == self.budget:
            raise Refusal(f"the budget of {self.budget} requests is spent")
        async with self.pace.turn(crawl_delay):
            self.requests += 1
            try:
                response = await self._download(request)
            except _TOO_LARGE:
                raise Refusal("the page is over the size limit (DOWNLOAD_MAXSIZE)") from None
            except Exception as error:
                self.pace.back_off()
                # A host that never answered is more likely mistyped than down.
                trouble = Outage if site_of(url) in self._has_answered else Failure
                raise trouble(_describe(error)) from error
            self._has_answered.add(site_of(url))
            if _is_challenge(response):
                raise Closed(Wall.CHALLENGE)
            if response.status in (408, 429) or response.status >= 500:
                self.pace.back_off(_retry_after(response))
                raise Outage(f"HTTP {response.status}")
            self.pace.answered()
            return response


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").strip()


def served_at(response: Response) -> datetime:
    """The time by the server's clock, if it tells it."""
    return _http_time(header(response, "Date")) or datetime.now(UTC)


def _redirect(url: str, location: str) -> str:
    if _LOGIN.search(location):
        raise Closed(Wall.LOGIN)
    with suppress(ValueError):
        target = urljoin(url, location)
        network = network_of(target)
        on_platform = network and network_of(url) in (network, None) and not is_local(url)
        if target.startswith(("http://", "https://")):
            if on_platform or site_of(target) == site_of(url):
                return target
            raise Refusal(
                f"it redirects to {site_of(target)}, which is not followed. If the forum has "
                "moved there, crawl that address"
            )
    raise Refusal("it redirects to something other than a web page")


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


def _describe(error: Exception) -> str:
    if re.search("certificate|VerificationError", str(error), re.IGNORECASE):
        return "its certificate could not be verified"
    causes = {
        exceptions.CannotResolveHostError: "no such host",
        exceptions.DownloadConnectionRefusedError: "connection refused",
        exceptions.DownloadTimeoutError: "no answer in time",
        exceptions.ResponseDataLossError: "the page is truncated",
    }
    return next(
        (cause for kind, cause in causes.items() if isinstance(error, kind)),
        f"the connection failed ({type(error).__name__})",
    )
