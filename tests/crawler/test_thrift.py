"""Which requests a crawl makes, and in which order."""

from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from corpus.database import Database
from corpus.database.schema import authors, drops, profiles
from corpus.documents import whole_corpus
from corpus.selection import Selection
from crawler.kinds import Kind
from crawler.practice import faults

from .running import Crawler


@pytest.fixture
def busy(make, crawler_of):
    """Three forums of four authors, whose 60 posts of 40 words give a document in two pages."""
    for layout in ("quirks", "standard", "mobile"):
        forum = make.forum(layout, members_a_page=3)
        for _ in range(4):
            make.member(forum, posts=60, words=40)
        make.member(forum)
        make.member(forum, posts=60, shows="nothing")
    return crawler_of(make.network)


def test_everyone_gets_a_document_before_anyone_gets_more(busy):
    busy("-s", "CONCURRENT_REQUESTS=1")  # Requests in flight together arrive in any order.
    assert busy.is_right()
    assert [ask.start for ask in busy.asked(Kind.POSTS)][24:] == [30] * 12 + [45] * 12
    assert len(busy.asked(Kind.PROFILE)) == 15  # not those who never posted
    assert max(Counter((ask.forum, ask.target) for ask in busy.served.log).values()) == 1


def test_the_order_is_seeded_and_mixes_forums(busy, tmp_path):
    orders = []
    for number, seed in enumerate((1, 1, 2)):
        crawl = Crawler(busy.served, tmp_path, str(tmp_path / f"{number}.db"))
        crawl("-s", "CONCURRENT_REQUESTS=1", seed=seed, words_per_author=100)
        orders.append([(ask.forum.name, ask.item) for ask in crawl.asked(Kind.PROFILE)])
    assert orders[0] == orders[1] != orders[2]
    assert len({forum for forum, _ in orders[0][:5]}) > 1


def test_words_per_author_stops_there_and_a_later_run_goes_on(busy):
    busy(words_per_author=1000)
    assert set(Counter(post.user_id for post in busy.kept()).values()) == {30}
    busy(words_per_author=1500)
    assert {ask.start for ask in busy.asked(Kind.POSTS)} == {30}
    busy()
    assert {ask.start for ask in busy.asked(Kind.POSTS)} == {45}
    assert busy.is_right()


def test_a_document_is_of_one_age_class_and_one_forum(make, crawler_of):
    quiet, loud = make.forum(), make.forum()
    author = make.member(quiet, posts=15, words=40, born=date(1990, 6, 1))
    loud.members.append(author)
    for day in range(-60, 15):  # 600 words at 30, the rest at 29
        make.post(loud, author, words=40, time=datetime(2020, 6, 1) + timedelta(days=day))
    crawl = crawler_of(make.network)
    crawl(words_per_author=1000)
    assert Counter((post.forum, post.age) for post in crawl.kept()) == {
        (loud.name, 30): 15,
        (loud.name, 29): 30,
    }


def test_pages_written_under_age_are_not_fetched(make, crawler_of):
    forum = make.forum()
    author = make.member(forum, born=date(2000, 1, 1))
    for day in range(-50, 10):
        make.post(forum, author, time=datetime(2018, 1, 1) + timedelta(days=day))
    crawl = crawler_of(make.network)
    crawl()
    assert crawl.is_right()
    assert len(crawl.asked(Kind.POSTS)) == 1


@pytest.mark.parametrize("route", ["members", "threads"])
def test_an_unchanged_forum_costs_only_its_lists(busy, route):
    busy(route=route)
    busy(route=route)
    assert {ask.kind for ask in busy.served.log} <= {None, Kind.MEMBERS, Kind.INDEX, Kind.SECTION}


@pytest.mark.parametrize(
    ("route", "details", "most_pages"),
    [
        ("members", {}, 3),
        ("members", {"newest_first": False}, 5),
        ("members", {"lists_counts": False}, 4),
        ("members", {"layout": "mobile"}, 3),
        ("threads", {}, 3),
    ],
)
def test_a_second_crawl_fetches_only_what_is_new(make, crawler_of, route, details, most_pages):
    forum = make.forum(**details)
    author = make.member(forum, posts=100)
    make.member(forum, posts=40)
    make.post(forum, author, words=3)
    crawl = crawler_of(make.network)
    crawl(route=route)
    for _ in range(20):
        make.post(forum, author)
    newcomer = make.member(forum, posts=1)
    crawl(route=route)
    assert crawl.is_right()
    assert [ask.item for ask in crawl.asked(Kind.PROFILE)] == [newcomer.id]
    assert len(crawl.asked(Kind.POSTS) + crawl.asked(Kind.THREAD)) <= most_pages
    assert crawl.query(select(func.sum(drops.c.posts))) == [(1,)]


def test_lower_limits_fetch_what_was_dropped(make, crawler_of):
    forum = make.forum()
    author = make.member(forum, posts=1)
    make.post(forum, author, words=12)
    make.post(forum, author, words=3)
    crawl = crawler_of(make.network)
    crawl()
    crawl(min_words=10)
    assert crawl.is_right(min_words=10)
    assert crawl.query(select(func.sum(drops.c.posts))) == [(1,)]


def test_another_forums_waiting_pages_are_left_alone(busy):
    first, second, _ = busy.served.addresses.values()
    busy("-s", "CLOSESPIDER_PAGECOUNT=8", forums=first)
    busy(forums=second)
    assert {ask.forum.name for ask in busy.served.log} == {"Forum 1"}
    busy()
    assert busy.is_right()


def age_profiles(crawl, days):
    crawl.execute(update(profiles).values(read_at=datetime.now() - timedelta(days=days)))


@pytest.mark.parametrize("route", ["members", "threads"])
def test_old_profiles_are_read_again_and_acted_on(make, crawler_of, any_location, route):
    forum = make.forum()
    same, hides, leaves, corrects, unreadable = (make.member(forum, posts=2) for _ in range(5))
    make.member(forum, posts=1, shows="nothing")
    make.post(forum, corrects, time=datetime(2010, 1, 1))
    crawl = crawler_of(make.network, any_location)
    crawl(route=route)
    hides.shows, leaves.deleted, corrects.birth_date = "nothing", True, date(1995, 6, 15)
    age_profiles(crawl, 89)
    crawl(route=route)
    assert not crawl.asked(Kind.PROFILE)

    age_profiles(crawl, 91)
    crawl.served.fault = faults.only(faults.show("<body>Manutenzione</body>"), item=unreadable.id)
    crawl(route=route)
    assert crawl.is_right()
    assert {post.user_id for post in crawl.kept()} == {same.id, corrects.id, unreadable.id}
    assert len({ask.item for ask in crawl.asked(Kind.PROFILE)}) >= 5
    assert set(crawl.query(select(authors.c.birth_date).where(authors.c.withdrawn))) == {(None,)}
    assert crawl.query(select(drops.c.posts).where(drops.c.age_min == 14)) == [(1,)]
    with Database(any_location) as db:
        assert len({document.author for document in whole_corpus(db, Selection())}) == 3


def test_a_birth_date_shown_again_or_made_earlier_brings_posts_back(make, crawler_of):
    forum = make.forum()
    shy, older = make.member(forum, posts=1), make.member(forum, posts=1, born=date(1999, 1, 1))
    make.post(forum, older, time=datetime(2010, 1, 1))
    crawl = crawler_of(make.network)
    crawl()
    shy.shows = "no_year"
    crawl(recheck_days=0)
    assert crawl.is_right()
    shy.shows, older.birth_date = "date", date(1989, 1, 1)
    crawl(recheck_days=0)
    assert crawl.is_right()


def test_a_forum_that_is_gone_withdraws_nobody(make, crawler_of):
    make.member(make.forum(), posts=1)
    crawl = crawler_of(make.network)
    crawl()
    crawl.served.fault = faults.refuse(404)
    crawl(recheck_days=0, status=1)
    assert crawl.is_right()
