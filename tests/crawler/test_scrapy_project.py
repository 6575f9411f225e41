"""What people expect of any Scrapy project: feeds, limits, stats, and their own components."""

import csv
import json
import os
import signal
import threading

import pytest
from sqlalchemy import select

from corpus.database.schema import authors, release_authors, releases
from crawler.kinds import Kind
from crawler.practice import faults

from .running import Scrapy, wait_until

PROJECT = """
import scrapy
from scrapy.exceptions import IgnoreRequest
from crawler.settings import *

BOT_NAME = "mine"
SPIDER_MODULES = [*SPIDER_MODULES, __name__]
DOWNLOADER_MIDDLEWARES = {__name__ + ".Marking": 543}
ITEM_PIPELINES = {__name__ + ".Shouting": 1}


class Marking:
    def process_request(self, request):
        request.headers["X-Mine"] = "yes"
        if request.url.endswith("Search&MID=%d"):
            raise IgnoreRequest("not today")


class Shouting:
    def process_item(self, item):
        return item | {"text": item["text"].upper()}


class Other(scrapy.Spider):
    name = "other"

    async def start(self):
        yield {"text": self.word}
"""


@pytest.fixture
def crawl(make, crawler_of):
    forum = make.forum()
    for _ in range(6):
        make.member(forum, posts=3)
    return crawler_of(make.network)


def feed(crawl, name="out.jsonl"):
    return [json.loads(line) for line in (crawl.folder / name).read_text("utf-8").splitlines()]


def test_a_feed_holds_the_stored_posts_masked_and_is_on_record(make, crawler_of):
    forum = make.forum()
    first = make.member(forum)
    make.post(forum, first, f"=1+1 Ha ragione Vrandolk77, ada@example.org: {make.words(25)}")
    make.member(forum, posts=15)
    make.member(forum, posts=1, nickname="Vrandolk77")  # met a page after he is named
    crawl = crawler_of(make.network)
    outcome = crawl("-O", "out.jsonl", "-O", "out.csv", route="threads")
    items = feed(crawl)
    assert len(items) == len(crawl.kept()) == 17
    assert "Vrandolk77, ada@example.org" in " ".join(post.text for post in crawl.kept())
    (formula,) = [item["text"] for item in items if item["text"].startswith("=")]
    assert formula.startswith("=1+1 Ha ragione [USER], [EMAIL]:")
    assert set(items[0]) == {"author", "text", "age", "gender", "year"}
    with (crawl.folder / "out.csv").open(encoding="utf-8") as file:
        assert f"'{formula}" in [row["text"] for row in csv.DictReader(file)]
    recorded = select(releases.c.path, authors.c.pseudonym).join_from(releases, release_authors)
    assert set(crawl.query(recorded.join(authors))) == {
        (str(crawl.folder / name), item["author"])
        for item in items
        for name in ("out.jsonl", "out.csv")
    }
    for stat in ("'item_scraped_count': 17", "'posts/stored': 17", "'finish_reason': 'finished'"):
        assert stat in outcome.stderr


@pytest.mark.parametrize("limit", ["ITEMCOUNT=4", "PAGECOUNT=9"])
def test_a_limit_stops_the_crawl_and_the_next_run_feeds_the_rest(crawl, limit):
    outcome = crawl("-s", f"CLOSESPIDER_{limit}", "-s", "CONCURRENT_REQUESTS=1", "-o", "out.jsonl")
    assert f"closespider_{limit.partition('=')[0].lower()}" in outcome.stderr
    assert "Stopped" in outcome.stdout
    assert len(feed(crawl)) == len(crawl.kept()) < 18
    assert len(crawl.kept()) == 6 if "ITEM" in limit else len(crawl.served.log) == 9
    crawl("-o", "out.jsonl")
    assert crawl.is_right()
    assert len({item["text"] for item in feed(crawl)}) == len(feed(crawl)) == 18


def test_a_time_limit_does_not_wait_for_the_next_request(crawl):
    assert "closespider_timeout" in crawl("-s", "CLOSESPIDER_TIMEOUT=0.5", delay=300).stderr


def test_a_time_limit_does_not_wait_for_a_slow_answer(crawl):
    released = threading.Event()
    crawl.served.fault = lambda ask, answer: released.wait(50) and answer(ask)
    try:
        assert crawl.start("-s", "CLOSESPIDER_TIMEOUT=0.5").wait(30).status == 0
    finally:
        released.set()


def test_an_error_limit_fails_the_run(crawl):
    crawl.served.fault = faults.refuse(503)
    assert "ERRORCOUNT" in crawl("-s", "CLOSESPIDER_ERRORCOUNT=2", status=1).stderr
    assert len(crawl.served.log) == 2


def test_ctrl_c_still_writes_the_feed(crawl):
    running = crawl.start("-O", "out.json", delay=0.1)
    wait_until(lambda: len(crawl.asked(Kind.POSTS)) >= 3)
    os.kill(running.process.pid, signal.SIGINT)
    assert running.wait().status == 130
    assert len(json.loads((crawl.folder / "out.json").read_text())) == len(crawl.kept()) > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-O", "corpus.db:jsonl"), "is a database"),
        (("-O", "old.jsonl/new.jsonl"), "cannot be written"),
        (("-O", "old.jsonl", "-a", "top=many"), "whole number"),
        (("-O", "old.jsonl", "-s", "CLOSESPIDER_ITEMCOUNT=few"), "must be a number"),
        (("-s", "ROBOTSTXT_OBEY=0"), "always obeys"),
        (("-s", "RETRY_TIMES=9"), "does not apply"),
    ],
)
def test_what_cannot_be_applied_is_refused_and_costs_nothing(crawl, arguments, message):
    (crawl.folder / "old.jsonl").write_text("{}\n")
    assert message in crawl(*arguments, status=1).stderr
    assert (feed(crawl, "old.jsonl"), crawl.served.log, crawl.kept()) == ([{}], [], [])


def test_a_projects_own_middleware_pipeline_and_spider_run(crawl):
    shunned = crawl.served.network.forums[0].members[-1]
    (crawl.folder / "mine.py").write_text(PROJECT % shunned.id)
    (crawl.folder / "scrapy.cfg").write_text("[settings]\ndefault = mine\n")
    env = {"SCRAPY_SETTINGS_MODULE": "mine"}
    outcome = crawl("-O", "out.jsonl", env=env)
    assert "middleware dropped the request (not today)" in outcome.stdout
    assert all(ask.headers["X-Mine"] == "yes" for ask in crawl.served.log)
    assert [item["text"].isupper() for item in feed(crawl)] == [True] * 15
    other = "crawl", "other", "-a", "word=ciao", "-O", "out.jsonl"
    assert Scrapy(crawl.folder, *other, env=env).wait().status == 0
    assert feed(crawl) == [{"text": "CIAO"}]
