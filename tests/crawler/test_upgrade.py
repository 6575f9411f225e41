"""Databases into which the first release crawled the forum that `populate` makes.

`unfinished` was stopped on the member route. `finished` took threads, and then `shy` was forgotten.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select

from corpus.database import Database
from corpus.database.schema import drops, threads
from corpus.forgetting import forget
from corpus.masking import Masker

from .offline import OfflineCrawler


def populate(make):
    forum = make.forum("quirks")
    busy = make.member(forum, posts=2, words=20, nickname="Brontolix91")
    for _ in range(16):
        make.post(forum, busy, words=2)
    make.post(forum, busy, words=20)
    shy = make.member(forum)
    own = make.inventor.thread("Mi presento", 1, "Generale")
    make.post(forum, shy, words=20, thread=own)
    make.post(forum, busy, words=20, thread=own)
    make.member(forum, posts=1, shows="nothing")
    return forum, busy, shy


@pytest.fixture
def released(make, tmp_path):
    def crawler_of(name):
        dump = (Path(__file__).with_name("released") / f"{name}.sql").read_text("utf-8")
        with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
            connection.executescript(dump)
        opened.append(Database(tmp_path / "old.db"))
        return OfflineCrawler(make.network, opened[0])

    opened = []
    yield crawler_of
    opened[0].close()


def test_an_unfinished_crawl_resumes_and_gains_shortened_nicknames(make, released):
    populate(make)
    crawl = released("unfinished")
    assert 0 < len(crawl.kept()) < len(make.network.expected())
    crawl(forums=None)
    assert crawl.is_right()
    assert crawl.query(select(func.sum(drops.c.posts))) == [(16,)]
    assert Masker(crawl.db).mask("per me brontolix sbaglia") == "per me [USER] sbaglia"


@pytest.mark.parametrize("route", ["members", "threads"])
def test_a_finished_crawl_is_read_again_once_and_an_erased_title_stays_out(make, released, route):
    forum, _, shy = populate(make)
    del forum.posts[0]
    crawl = released("finished")
    assert "brontolix" in Masker(crawl.db).mask("per me brontolix sbaglia")
    crawl(route=route)
    assert crawl.kept() == [post for post in make.network.expected() if post.user_id != shy.id]
    assert "brontolix" not in Masker(crawl.db).mask("per me brontolix sbaglia")
    assert ("Mi presento",) not in crawl.query(select(threads.c.title))
    assert crawl(route=route).erased == 1
    assert crawl(route=route).requests <= 3


def test_forgetting_someone_with_no_stored_post_spares_no_title_that_may_be_theirs(make, released):
    forum, *_ = populate(make)
    crawl = released("finished")
    assert ("Una discussione",) in crawl.query(select(threads.c.title))
    forget(crawl.db, f"{crawl.served.addresses[forum]}?act=Profile&MID={forum.members[-1].id}")
    crawl()
    assert ("Una discussione",) not in crawl.query(select(threads.c.title))


def test_a_forum_that_moved_before_its_board_id_was_stored_is_known_by_its_posts(make, released):
    forum, _, shy = populate(make)
    crawl = released("finished")
    crawl.move(forum)
    crawl()
    assert crawl.kept() == [post for post in make.network.expected() if post.user_id != shy.id]
