"""Pages that cannot be read are retried and listed, and paging ends."""

import socket
from dataclasses import replace

import pytest

from crawler.kinds import Kind
from crawler.practice import faults

NO_POSTS = faults.rewrite('<ol class="List">.*</ol>', "")
UNKNOWN_LAYOUT = faults.rewrite("ff_layout=2", "ff_layout=3")


@pytest.fixture
def crawl(make, crawler_of):
    forum = make.forum()
    make.member(forum, posts=50)
    make.member(forum, posts=1)
    return crawler_of(make.network)


@pytest.mark.parametrize("admitting", [True, False])
@pytest.mark.parametrize("kind", [Kind.MEMBERS, Kind.PROFILE, Kind.POSTS])
def test_a_truncated_page_is_fetched_again(crawl, kind, admitting):
    crawl.served.fault = faults.only(faults.truncate(admitting=admitting), kind=kind, times=1)
    assert "failed" not in crawl().stdout
    assert crawl.is_right()


def test_a_forum_that_never_closes_its_pages_is_not_truncated(crawl):
    crawl.served.fault = faults.rewrite("</body></html>", "")
    crawl()
    assert crawl.is_right()


@pytest.mark.parametrize(
    ("fault", "message"),
    [(NO_POSTS, "nothing could be read"), (UNKNOWN_LAYOUT, "unknown layout")],
    ids=["no posts", "unknown layout"],
)
@pytest.mark.parametrize(("route", "kind"), [("members", Kind.POSTS), ("threads", Kind.THREAD)])
def test_a_bad_page_is_listed_passed_and_tried_by_the_next_run(crawl, route, kind, fault, message):
    crawl.served.fault = faults.only(fault, kind=kind, start=15)
    assert f"&st=15: {message}" in crawl(route=route).stdout
    assert len(crawl.kept()) == 51 - 15
    crawl.served.fault = None
    assert "failed" not in crawl(route=route).stdout
    assert crawl.is_right()
    assert len(crawl.asked(kind)) <= 2


def test_one_unreadable_profile_holds_back_only_its_owners_posts(crawl):
    _, lone = crawl.served.network.forums[0].members
    crawl.served.fault = faults.only(faults.show("<body>?</body>"), item=lone.id)
    assert "an author's profile" in crawl(route="threads").stdout
    assert len(crawl.kept()) == 50
    crawl.served.fault = None
    crawl(route="threads")
    assert crawl.is_right()


def test_someone_elses_posts_are_never_taken_for_a_members(crawl):
    busy, lone = crawl.served.network.forums[0].members
    crawl.served.fault = faults.only(
        lambda ask, answer: answer(replace(ask, item=busy.id)), kind=Kind.POSTS, item=lone.id
    )
    assert "someone else's posts" in crawl().stdout
    assert {post.user_id for post in crawl.kept()} == {busy.id}


@pytest.mark.parametrize("layout", ["standard", "mobile"])
@pytest.mark.parametrize("route", ["members", "threads"])
def test_paging_ends_on_a_server_that_ignores_offsets(make, crawler_of, route, layout):
    forum = make.forum(layout, members_a_page=1)
    make.member(forum, posts=100)
    make.member(forum)
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.ignore_offset
    assert "sent an earlier page again" in crawl(route=route).stdout
    assert len(crawl.kept()) == 15
    assert len(crawl.served.log) < 16


def test_paging_ends_on_pages_that_go_round_under_an_endless_pager(crawl):
    endless = faults.rewrite(r"(page_jump\('[^']*'), \d+", r"\1, 999999")
    crawl.served.fault = lambda ask, answer: endless(replace(ask, start=ask.start % 60), answer)
    crawl()
    assert crawl.is_right()
    assert len(crawl.served.log) < 20


def test_paging_ends_on_a_server_that_invents_pages_for_ever(crawl):
    def invent(ask, answer):
        renumbered = faults.rewrite('id="ee', f'id="ee{ask.start + 1}0')
        reply = renumbered(replace(ask, start=0), answer)
        return replace(reply, body=reply.body.replace(b", 4, 15", b", 999999, 15"))

    crawl.served.fault = faults.only(invent, kind=Kind.POSTS)
    assert "far beyond" in crawl().stdout


def test_paging_goes_on_where_the_pager_goes_missing(make, crawler_of):
    make.member(make.forum("mobile"), posts=50)
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.only(
        faults.rewrite('<ul class="pagination">.*?</ul>', ""), start=15
    )
    crawl()
    assert crawl.is_right()


def test_profiles_that_never_parse_end_the_forum_early(make, crawler_of):
    forum = make.forum()
    for _ in range(20):
        make.member(forum, posts=1)
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.only(faults.show("<body>?</body>"), kind=Kind.PROFILE)
    assert "not in a form that the parser knows" in crawl(status=1).stderr
    assert len({ask.item for ask in crawl.asked(Kind.PROFILE)}) < 10


def test_a_crawl_that_reads_nothing_fails_and_says_why(crawl):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound, and not listening
        outcome = crawl(forums=f"127.0.0.1:{ours.getsockname()[1]}", status=1)
    assert "connection refused" in outcome.stderr
    crawl.served.fault = faults.show("<body>Un altro sito</body>")
    assert "nothing could be read" in crawl(status=1).stderr
    assert "nothing could be read" in crawl(directory=crawl.served.directory, status=1).stderr
