"""A spider that runs one coroutine, which asks for each page when it wants it."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Spider
from scrapy.exceptions import CloseSpider

from corpus.commands.shell import explain

from ..fetching.fetcher import SPIDER_SETTINGS, Fetcher


class PoliteSpider(Spider):
    """Scrapy's scheduler stays empty: it would drain the frontier, and a kill would lose it."""

    custom_settings = SPIDER_SETTINGS

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self.arguments = arguments
        self.result: object = None  # printed by the command
        self.complaint: str | None = None  # why the command should fail

    async def work(self, fetcher: Fetcher) -> None:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self.work(Fetcher.from_crawler(self.crawler))
        except Exception as error:
            self.complaint = explain(error)
            if not self.complaint:
                raise
        if self.complaint:
            raise CloseSpider("failed", error=True)
        return
        yield  # Scrapy wants a generator.
