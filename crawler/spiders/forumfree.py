"""`scrapy crawl forumfree`."""

import logging
import sys
from collections.abc import AsyncIterator
from typing import Any

from scrapy.settings import BaseSettings

from corpus.database import Database
from corpus.forgetting.releases import record_release

from ..crawling import crawl
from ..options import parse_arguments
from ..summary import Summary
from .base import PoliteSpider
from .feeds import Feeds, TextCsvItemExporter
from .items import NewPosts


class ForumFreeSpider(PoliteSpider):
    """Takes the fields of `crawler.options.Options` as arguments, and `db`."""

    name = "forumfree"

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        exporters = {"csv": TextCsvItemExporter} | settings.getdict("FEED_EXPORTERS")
        settings.set("FEED_EXPORTERS", exporters, "spider")

    async def start(self) -> AsyncIterator[Any]:
        self._feeds = Feeds(self.crawler)
        self.stdout_is_taken = self._feeds.use_stdout
        async for item in super().start():
            yield item

    async def work(self) -> AsyncIterator[dict[str, Any]]:
        location = self.arguments.pop("db", None) or self.settings.get("CORPUS_DB")
        given = parse_arguments(self.arguments)
        with Database(location) as db:
            self._feeds.check()
            new_posts = NewPosts(db) if self._feeds.are_wanted else None
            on_stored = self.limits.count_items
            await self.until_stopped(crawl(db, given, self.fetcher, self._report, on_stored))
            if new_posts is None:
                self.crawler.stats.set_value("item_scraped_count", self.limits.items)
                return
            self.is_yielding = True
            author_of = new_posts.authors_by_post()
            if self.complaint and not author_of:
                return
            for path in self._feeds.files:
                record_release(db, "feed", path, author_of.values())
                self.result = f"{self.result}\n{len(author_of):,} new posts go to {path}."
            self._feeds.open()
            for item in new_posts.items(list(author_of)):
                yield item

    def closed(self, reason: str) -> None:
        if self.result and not self.is_yielding and self._feeds.files:
            self.complaint = (
                f"The crawl was closed ({reason}) before its feed was written. The posts are "
                "stored: use `corpus export`."
            )

    def _report(self, summary: Summary) -> None:
        self.result, self.complaint = summary, summary.complaint
        for name, count in summary.counters().items():
            self.crawler.stats.set_value(name, count)
        # On a terminal the summary says it all, unless the stats were asked for.
        if self.settings.getpriority("STATS_DUMP") or not sys.stderr.isatty():
            logging.getLogger("scrapy.statscollectors").setLevel(logging.INFO)
