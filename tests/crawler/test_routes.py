"""A route must prove its worth, and the coverage says what came of it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from corpus.database.crawl_state import completeness
from crawler.kinds import Kind
from crawler.practice import faults

from .history import NO_RESULTS, UNKNOWN_WORDS


def coverage(db):
    with db.read() as connection:
        return completeness(connection)["forums"]


@pytest.mark.parametrize("layout", ["quirks", "standard", "mobile"])
def test_excerpts_are_never_kept_even_if_the_first_pages_hold_none(make, offline, layout):
    forum = make.forum(layout, excerpt_words=40)
    author = make.member(forum, posts=3, words=150)
    for _ in range(20):
        make.post(forum, author)
    crawl = offline()
    assert "they show excerpts" in str(crawl())
    assert crawl.is_right()
    make.post(forum, author, words=60)
    crawl()
    assert crawl.is_right()
    assert not crawl.asked(Kind.POSTS)


@pytest.mark.parametrize("layout", ["standard", "mobile"])
@pytest.mark.parametrize("what", ["time", "words"])
def test_a_list_that_differs_from_the_threads_is_not_trusted(make, offline, layout, what):
    forum = make.forum(layout)
    make.member(forum, posts=20)
    true = list(forum.posts)
    change = {
        "time": lambda post: replace(post, time=post.time + timedelta(days=9)),
        "words": lambda post: replace(post, text=f"Citazione di altri {post.text}"),
    }[what]

    def differently(ask, answer):
        forum.posts[:] = map(change, true)
        reply = answer(ask)
        forum.posts[:] = true
        return reply

    crawl = offline()
    crawl.served.fault = faults.only(differently, kind=Kind.POSTS)
    assert f"(in the {what})" in crawl(route="members").complaint
    assert not crawl.kept()
    crawl()
    assert crawl.is_right()


@pytest.mark.parametrize("mark", ["", "... Leggi tutto."])
def test_excerpts_longer_than_the_posts_that_agreed_are_found(make, offline, mark):
    forum = make.forum()
    author = make.member(forum)
    make.post(forum, author, f"{make.words(150)} qui TAGLIO {make.words(99)} FINE")
    for _ in range(15):
        make.post(forum, author, words=120)
    crawl = offline()
    crawl.served.fault = faults.only(faults.rewrite(" TAGLIO .* FINE", mark), kind=Kind.POSTS)
    assert "they show excerpts" in str(crawl())
    assert crawl.is_right()


def test_threads_are_read_where_no_count_belies_the_empty_lists(make, offline):
    make.member(make.forum(lists_counts=False), posts=2)
    uncounted = faults.rewrite('<dl class="profile-posts">.*?</dl>', "")
    crawl = offline()
    crawl.served.fault = lambda ask, answer: (NO_RESULTS if ask.kind is Kind.POSTS else uncounted)(
        ask, answer
    )
    assert "every list of a member's posts is empty" in str(crawl())
    assert crawl.is_right()


@pytest.mark.parametrize("route", ["members", "threads"])
def test_a_crawl_that_can_read_no_profile_fails(make, offline, route):
    make.member(make.forum(), posts=1)
    crawl = offline()
    crawl.served.fault = faults.only(faults.login_wall, kind=Kind.PROFILE)
    assert "closed to guests" in crawl(route=route).complaint


def test_a_list_that_cannot_be_compared_is_read_and_said_to_be_so(make, offline):
    make.member(make.forum(robots="User-agent: *\nDisallow: /?t=\n"), posts=3)
    crawl = offline()
    assert "could not be compared" in str(crawl())
    assert crawl.is_right()


@pytest.mark.parametrize("members", [3, 30])
@pytest.mark.parametrize(
    "fault",
    [UNKNOWN_WORDS, NO_RESULTS, faults.refuse(404), faults.refuse(500), faults.show("<body>?")],
    ids=["unknown words", "no results", "404", "500", "no layout"],
)
def test_threads_are_read_where_members_posts_cannot_be(make, offline, fault, members):
    forum = make.forum()
    for number in range(members):
        make.member(forum, posts=1, shows="nothing" if number % 3 else "date")
    crawl = offline()
    crawl.served.fault = faults.only(fault, kind=Kind.POSTS)
    summary = crawl()
    assert crawl.is_right()
    assert not summary.failed
    assert len(crawl.asked(Kind.POSTS)) < 60


@pytest.mark.parametrize("fault", [UNKNOWN_WORDS, NO_RESULTS, faults.refuse(500)])
def test_threads_are_read_where_the_member_list_cannot_be(make, offline, fault):
    make.member(make.forum(), posts=1)
    crawl = offline()
    crawl.served.fault = faults.only(fault, kind=Kind.MEMBERS)
    assert "threads were read" in str(crawl())
    assert crawl.is_right()


def in_italian(fault):
    def unless_english(ask, answer):
        is_english = ask.headers.get("Accept-Language") == "en"
        return answer(ask) if is_english or ask.kind is not Kind.PROFILE else fault(ask, answer)

    return unless_english


@pytest.mark.parametrize("route", ["members", "threads"])
@pytest.mark.parametrize("members", [3, 30])
@pytest.mark.parametrize(
    "fault",
    [
        faults.rewrite("Data di nascita", "Al mondo dal"),
        faults.rewrite("<tr><td><b>Data di nascita[^\n]*", ""),
    ],
    ids=["unknown label", "not shown"],
)
def test_birth_dates_are_sought_on_english_pages(make, offline, fault, members, route):
    forum = make.forum("quirks")
    for _ in range(members):
        make.member(forum, posts=1, gender="male")
    crawl = offline()
    crawl.served.fault = in_italian(fault)
    crawl(route=route)
    assert crawl.is_right()


def test_a_date_under_an_unknown_label_is_named_and_never_taken(make, offline):
    make.member(make.forum("quirks"), posts=1, gender="male")
    crawl = offline()
    crawl.served.fault = faults.rewrite("Data di nascita", "Al mondo dal")
    assert "al mondo dal" in crawl().complaint.lower()
    assert not crawl.kept()


@pytest.mark.parametrize(("route", "listed"), [("members", 21), ("threads", 24)])
def test_coverage_names_each_forum_and_why_one_gave_nothing(make, offline, any_db, route, listed):
    good, shy, walled = make.forum(), make.forum(), make.forum()
    make.post(good, make.member(good, posts=20), words=2)
    for forum in (good, shy, walled):
        make.member(forum, posts=3, shows="nothing")
    crawl = offline(any_db)
    crawl.served.fault = faults.only(faults.challenge, forum=walled)
    summary = crawl(route=route)
    first, second, third = coverage(any_db)
    counts = [first[name] for name in ("stated", "listed", "met", "stored", "note")]
    assert counts == [24, listed, listed, 20, None]
    assert "birth date" in second["note"]
    assert "bot challenge" in third["note"]
    assert f"{first['address']}: met {listed} posts of the {listed} listed" in str(summary)
