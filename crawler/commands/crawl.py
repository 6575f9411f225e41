"""`scrapy crawl`, with a closing summary and an exit status that tells."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from ..shell import run_spider


class Command(crawl.Command):
    def syntax(self) -> str:
        return "forumfree [-a NAME=VALUE]... [options]"

    def short_desc(self) -> str:
        return "Collect the posts of members who show their birth date"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. The -a options are forums=URL,URL|FILE, top=200, directory=URL, "
            "route=auto|members|threads, min_words=20, min_age=18, words_per_author=N, "
            "recheck_days=90, seed=0 and selectors=FILE. With none, it resumes unfinished work or "
            "else starts on the top 200 forums. -O FILE also writes the run's new posts, masked. "
            "Example: scrapy crawl forumfree -a forums=NAME.forumfree.it -a words_per_author=1000"
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--db", metavar="URL", help="default: CORPUS_DB, else corpus.db")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from ..spiders.base import PoliteSpider

        assert self.crawler_process is not None
        spiders = self.crawler_process.spider_loader
        if len(args) != 1 or args[0] not in spiders.list():
            names = " or ".join(sorted(spiders.list()))
            raise UsageError(f"the spider is called {names}; give options as -a NAME=VALUE")
        opts.spargs |= {"db": opts.db} if opts.db else {}
        if issubclass(spider_class := spiders.load(args[0]), PoliteSpider):
            self.exitcode = run_spider(self, spider_class, opts.spargs)
        else:
            super().run(args, opts)
