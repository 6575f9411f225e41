"""A spider that runs one coroutine, which asks for each page when it wants it."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from typing import Any

from scrapy import Request, Spider
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from corpus.commands.shell import explain
from corpus.errors import CorpusError

from ..fetching.fetcher import Fetcher
from .limits import Limits

_SECONDS_BETWEEN_CHECKS = 0.1
_SCRAPYS_LIMITS = "scrapy.extensions.closespider.CloseSpider"
_ABOVE_THE_COMMAND_LINE = SETTINGS_PRIORITIES["cmdline"] + 1


class PoliteSpider(Spider):
    """Scrapy's scheduler stays empty: it would drain the frontier, and a kill would lose it."""

    fetcher: Fetcher
    limits: Limits

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self.arguments = arguments
        self.result: object = None  # printed by the command
        self.complaint: str | None = None  # why the command should fail
        self.stop_reason: str | None = None
        self.is_yielding = False  # the work is over, and its items are on their way out
        self.stdout_is_taken = False
        self._working: asyncio.Task[None] | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """Change single entries: `custom_settings` would replace a project's own."""
        super().update_settings(settings)
        extensions = settings.getdict("EXTENSIONS") | {_SCRAPYS_LIMITS: None}
        settings.set("EXTENSIONS", extensions, _ABOVE_THE_COMMAND_LINE)
        settings.set("RESPONSE_MAX_ACTIVE_SIZE", 0, "spider")  # A batch is small already.

    def work(self) -> AsyncIterator[Any]:
        """Do the spider's job through `until_stopped`, and yield any items."""
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        try:
            _refuse_unapplied(self.settings)
            self.limits = Limits(self.settings)
            self.fetcher = Fetcher.from_settings(self.settings, self._download)
            async for item in self.work():
                yield item
        except Exception as error:
            self.complaint = explain(error)
            if not self.complaint:
                raise
        if self.stop_reason == "closespider_errorcount":
            self.complaint = self.complaint or "Too many requests failed (CLOSESPIDER_ERRORCOUNT)."
        if self.complaint or self.stop_reason:
            raise CloseSpider(self.stop_reason or "failed", error=bool(self.complaint))

    async def until_stopped(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` to its end, to a limit or to a call of `stop`."""
        self._working = working = asyncio.create_task(work)
        try:
            while not working.done():
                self._stop_at_a_limit()
                await asyncio.wait([working], timeout=_SECONDS_BETWEEN_CHECKS)
        finally:
            if not working.done():  # The engine is closing, at another component's request.
                working.cancel()
                await asyncio.wait([working])
        if not working.cancelled():
            working.result()

    def stop(self, reason: str) -> None:
        """End the work where it stands. Its items are still yielded."""
        if not self.stop_reason:
            self.stop_reason = reason
            if self._working:
                self._working.cancel()

    async def _download(self, request: Request) -> Response:
        self._stop_at_a_limit()
        if self.stop_reason:
            raise asyncio.CancelledError
        response = await self.crawler.engine.download_async(request)
        self.limits.count_page()
        return response

    def _stop_at_a_limit(self) -> None:
        if reason := self.limits.reached(self.fetcher.errors):
            self.stop(reason)


def _refuse_unapplied(settings: BaseSettings) -> None:
    if not settings.getbool("ROBOTSTXT_OBEY"):
        raise CorpusError("This crawler always obeys robots.txt. Leave ROBOTSTXT_OBEY on.")
    for name in settings:
        is_ours = str(name).startswith(("RETRY_", "REDIRECT_", "DEPTH_"))
        if is_ours and settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]:
            raise CorpusError(
                f"-s {name} does not apply: this crawler does its own retries and redirects, and "
                "follows no links. Leave it out."
            )
