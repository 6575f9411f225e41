"""Whatever came before, one crawl of a healthy site with recheck_days=0 ends with what it shows.

CRAWL_HISTORIES=1000 pytest tests/crawler/test_invariant.py
"""

import os
from pprint import pformat

import pytest
from sqlalchemy import select

from corpus.database.schema import missing_posts
from corpus.masking import Masker

from .history import History

SEEDS = range(int(os.environ.get("CRAWL_HISTORIES", "30")))
FOUND_FAULTS = 213, 881, 941


@pytest.mark.parametrize("seed", sorted({*SEEDS, *FOUND_FAULTS}))
def test_a_healthy_crawl_ends_with_what_the_site_shows(db, seed):
    history = History(seed, db)
    crawl = history.crawl
    history.unfold()
    summary = history.healthy_crawl(recheck_days=0)
    told = f"{pformat(history.events, width=150)}\n{summary}"
    assert crawl.kept() == history.expected(), told
    assert not (summary.failed or summary.ended or summary.complaint), told
    authors = {post.author for forum in history.forums for post in forum.posts} - {None}
    names = [author.nickname for author in authors if not author.deleted]
    assert Masker(db).mask(" e ".join(names)) == " e ".join(["[USER]"] * len(names)), told

    if summary.missing:
        summary = history.healthy_crawl()
        assert crawl.kept() == history.expected(), f"{told}\n{summary}"
        assert not crawl.query(select(missing_posts)), f"{told}\n{summary}"
