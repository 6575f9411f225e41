"""Plain Scrapy spiders for a practice network of Quirks forums.

python -m benchmarks.baselines.spiders paper URL,URL      the age paper's route, storing nothing
python -m benchmarks.baselines.spiders empty FILE         each URL of a file, with no callback
"""

import re
import sys
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

_JUMP = re.compile(r"page_jump\('([^']+)',(\d+),(\d+)\)")
_BIRTH_YEAR = re.compile(r"Data di nascita:</b><td>\d+ \w+ (\d{4})")


class PaperSpider(Spider):
    """Every member's profile on every forum, and all the posts of those with a birth date."""

    name = "paper"

    def __init__(self, forums: str) -> None:
        self.forums = forums.split(",")

    async def start(self) -> AsyncIterator[Request]:
        for forum in self.forums:
            yield Request(f"{forum}?act=Members", self.members)

    def members(self, response: Response) -> Iterator[Request]:
        yield from response.follow_all(response.css("td.aa a::attr(href)").getall(), self.profile)
        yield from _later_pages(response, self.members)

    def profile(self, response: Response) -> Iterator[Request]:
        if born := _BIRTH_YEAR.search(response.text):
            url = response.url.replace("act=Profile", "act=Search")
            yield Request(url, self.posts, meta={"born": int(born[1])})

    def posts(self, response: Response) -> Iterator[Request]:
        self.keep(response)
        yield from _later_pages(response, self.posts)

    def keep(self, response: Response) -> None:
        """Only requests are counted."""


class EmptySpider(Spider):
    name = "empty"

    def __init__(self, file: str) -> None:
        self.start_urls = Path(file).read_text("utf-8").split()

    def parse(self, response: Response, **_: Any) -> None:
        pass


def _later_pages(response: Response, callback: Any) -> Iterator[Request]:
    if "&st=" not in response.url and (jump := _JUMP.search(response.text)):
        for page in range(1, int(jump[2])):
            url = f"{response.url}&st={page * int(jump[3])}"
            yield Request(url, callback, meta={"born": response.meta.get("born")})


def run(spider: type[Spider], *arguments: str) -> None:
    quiet = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess(quiet)
    process.crawl(spider, *arguments)
    process.start()


if __name__ == "__main__":
    run({"paper": PaperSpider, "empty": EmptySpider}[sys.argv[1]], sys.argv[2])
