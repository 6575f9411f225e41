"""`scrapy crawl forumfree`."""

from corpus.database import Database

from ..crawling import crawl
from ..fetching.fetcher import Fetcher
from ..options import parse_arguments
from ..summary import Summary
from .base import PoliteSpider


class ForumFreeSpider(PoliteSpider):
    """Takes the fields of `crawler.options.Options` as arguments, and `db`."""

    name = "forumfree"

    async def work(self, fetcher: Fetcher) -> None:
        location = self.arguments.pop("db", None) or self.settings.get("CORPUS_DB")
        given = parse_arguments(self.arguments)
        with Database(location) as db:
            await crawl(db, given, fetcher, self._report)

    def _report(self, summary: Summary) -> None:
        self.result, self.complaint = summary, summary.complaint
