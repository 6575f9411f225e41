"""`scrapy probe`."""

import argparse
from pathlib import Path

from scrapy.commands import ScrapyCommand

from ..shell import refuse_extra, run_spider


class Command(ScrapyCommand):
    def syntax(self) -> str:
        return "URL [--save DIR] [--selectors FILE]"

    def short_desc(self) -> str:
        return "See in at most 15 requests whether a forum can be crawled, and what it would yield"

    def long_desc(self) -> str:
        return f"{self.short_desc()}. Example: scrapy probe NAME.forumfree.it --save pages"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("url", metavar="URL", help="any link into the forum")
        add("--save", type=Path, metavar="DIR", help="keep the pages, personal details replaced")
        add("--selectors", type=Path, metavar="FILE", help="your own selectors")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from ..spiders.probe import ProbeSpider

        refuse_extra(args)
        arguments = {"url": opts.url, "save": opts.save, "selectors": opts.selectors}
        self.exitcode = run_spider(self, ProbeSpider, arguments)
