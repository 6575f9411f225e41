"""The real crawl on a practice network, in this process, with no sockets and no pauses."""

import asyncio
from datetime import datetime, timedelta
from unittest.mock import patch
from urllib.parse import urlsplit

from scrapy.http import Response

from crawler.crawling import crawl
from crawler.fetching.fetcher import Fetcher
from crawler.fetching.pace import Pace
from crawler.practice import Served
from crawler.practice.site import Ask, Site

from .running import Outcomes


class Killed(BaseException):
    """Nothing in the crawl catches it, and the transaction under way is lost."""


class _Hasty(Pace):
    def back_off(self, retry_after=0):
        self.failures += 1


class OfflineCrawler(Outcomes):
    """Crawls of one practice network into one database. `days_passed` sets their clock."""

    def __init__(self, network, db):
        self.db = db
        self.served = Served(network)
        self.days_passed = 0
        self._sites = {forum: Site(forum) for forum in network.forums}
        self._names = {}
        for forum in network.forums:
            self.move(forum)

    def move(self, forum):
        """Serve the forum at a new address, and no longer at the old."""
        address = self.served.addresses[forum] = f"http://f{len(self._names)}.localhost/"
        self._names[address] = forum.name

    def __call__(self, *, at_once=1, **options):
        """Crawl to the end, and return the summary."""
        options.setdefault("forums", tuple(self.served.addresses.values()))
        options = {name: value for name, value in options.items() if value is not None}
        self.served.log.clear()
        summaries, ahead = [], timedelta(days=self.days_passed)

        class Later(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(tz) + ahead

        fetcher = Fetcher(self._download, _Hasty(0, at_once), "forumcorpus")
        with (
            patch("crawler.state.crawls.datetime", Later),
            patch("crawler.crawling._LEAST_PAUSE", 0),
        ):
            asyncio.run(crawl(self.db, options, fetcher, summaries.append))
        return summaries[0]

    def names(self):
        return self._names

    def query(self, statement):
        with self.db.read() as connection:
            return connection.execute(statement).all()

    async def _download(self, request):
        await asyncio.sleep(0)  # Other visits go on meanwhile.
        url = urlsplit(request.url)
        here = (
            f for f, address in self.served.addresses.items() if request.url.startswith(address)
        )
        if (forum := next(here, None)) is None:
            raise ConnectionRefusedError
        headers = dict(request.headers.to_tuple_list())
        ask = Ask.of(forum, f"{url.path}?{url.query}".rstrip("?"), headers, 0)
        self.served.log.append(ask)
        answer, fault = self._sites[forum].reply, self.served.fault
        reply = fault(ask, answer) if fault else answer(ask)
        return Response(request.url, reply.status, reply.headers, reply.body)
