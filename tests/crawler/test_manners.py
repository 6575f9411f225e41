"""How a crawl behaves towards the server."""

import asyncio
import gzip
import ssl
import subprocess
import threading
from email.utils import formatdate
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import pairwise
from time import time

import psutil
import pytest
from scrapy.http import Response

from crawler.failures import Refusal
from crawler.fetching.fetcher import Fetcher
from crawler.fetching.pace import Pace
from crawler.kinds import Kind
from crawler.practice import faults, serve
from crawler.practice.site import Reply

from .making import Maker
from .running import wait_until


@pytest.fixture
def crawl(make, crawler_of):
    forum = make.forum()
    for _ in range(2):
        make.member(forum, posts=2)
    return crawler_of(make.network)


def gaps(log):
    return [later.time - earlier.time for earlier, later in pairwise(log)]


def test_by_default_one_request_a_second_for_all_forums_and_no_open_port(make, crawler_of):
    for _ in range(3):
        make.member(make.forum(), posts=1)
    crawl = crawler_of(make.network)
    running = crawl.start(delay=None, env={"CORPUS_CONTACT": "ada@example.org"})
    wait_until(lambda: len(crawl.served.log) >= 4)
    sockets = psutil.Process(running.process.pid).net_connections()
    running.process.terminate()
    running.wait()
    assert not [socket for socket in sockets if socket.status == psutil.CONN_LISTEN]
    assert len({ask.forum for ask in crawl.served.log}) > 1
    assert min(gaps(crawl.served.log)) >= 1
    for ask in crawl.served.log:
        assert ask.headers["User-Agent"].startswith("forumcorpus/")
        assert "ada@example.org" in ask.headers["User-Agent"]
        assert "Cookie" not in ask.headers


def test_crawl_delay_is_obeyed(crawl):
    crawl.served.network.forums[0].robots = "User-agent: forumcorpus\nCrawl-delay: 0.25\n"
    crawl()
    assert min(gaps(crawl.served.log)) >= 0.25
    assert crawl.is_right()


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(crawl, as_date):
    def too_many(ask, answer):
        wait = formatdate(time() + 2, usegmt=True) if as_date else "1"
        return faults.refuse(429, retry_after=wait)(ask, answer)

    crawl.served.fault = faults.only(too_many, kind=Kind.PROFILE, times=1)
    crawl()
    refused = crawl.served.log.index(crawl.asked(Kind.PROFILE)[0])
    assert gaps(crawl.served.log)[refused] >= 1
    assert crawl.is_right()


def test_a_storm_of_503_is_waited_out_with_growing_pauses(crawl):
    crawl.served.fault = faults.only(faults.refuse(503), after=2, times=6)
    crawl()
    assert all(
        gap >= least
        for gap, least in zip(gaps(crawl.served.log)[2:], (0.1, 0.2, 0.4, 0.8, 1.5), strict=False)
    )
    assert crawl.is_right()


def test_an_unreachable_robots_txt_means_wait(crawl):
    crawl.served.fault = faults.only(faults.refuse(500), kind=None, times=3)
    crawl()
    assert [ask.kind for ask in crawl.served.log[:5]] == [None] * 4 + [Kind.MEMBERS]
    assert crawl.is_right()


def test_an_absent_robots_txt_allows_everything(crawl):
    crawl.served.network.forums[0].robots = None
    crawl()
    assert crawl.is_right()


@pytest.mark.parametrize("route", ["auto", "threads"])
def test_a_robots_rule_over_profiles_ends_the_forum(crawl, route):
    crawl.served.network.forums[0].robots = "User-agent: *\nDisallow: /*act=Profile\n"
    assert "profile page is disallowed by robots.txt" in crawl(route=route, status=1).stderr
    assert len(crawl.served.log) == 1


@pytest.mark.parametrize("act", ["Members", "Search"])
def test_auto_takes_threads_where_robots_disallows_the_other_route(crawl, act):
    crawl.served.network.forums[0].robots = f"User-agent: *\nDisallow: /?act={act}\n"
    crawl()
    assert not [ask for ask in crawl.served.log if act in ask.target]
    assert crawl.is_right()


@pytest.mark.parametrize("kind", [Kind.MEMBERS, Kind.POSTS])
@pytest.mark.parametrize(
    "wall",
    [faults.login_wall, faults.refuse(403), faults.show("<body>Devi essere registrato.</body>")],
    ids=["redirect", "403", "notice"],
)
def test_auto_takes_threads_where_the_other_route_is_closed(crawl, kind, wall):
    crawl.served.fault = faults.only(wall, kind=kind)
    assert "threads are read instead" in crawl().stderr
    assert len(crawl.asked(kind)) == 1
    assert crawl.is_right()


def test_the_member_route_alone_ends_at_a_closed_list(crawl):
    crawl.served.fault = faults.only(faults.login_wall, kind=Kind.MEMBERS)
    assert "closed to guests" in crawl(route="members", status=1).stderr
    assert len(crawl.served.log) == 2


@pytest.mark.parametrize(
    ("wall", "kind", "message"),
    [
        (faults.login_wall, Kind.PROFILE, "login wall"),
        (faults.challenge, Kind.POSTS, "bot challenge"),
        (
            faults.show("<title>Just a moment...</title><body></body>"),
            Kind.MEMBERS,
            "bot challenge",
        ),
    ],
)
def test_a_wall_ends_that_forum_and_no_other(make, crawler_of, wall, kind, message):
    walled, open_ = make.forum(), make.forum()
    for forum in (walled, walled, open_):
        make.member(forum, posts=1)
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.only(wall, forum=walled, kind=kind)
    assert message in crawl().stdout
    at_the_wall = [ask for ask in crawl.served.log if ask.forum is walled]
    knocks = len(at_the_wall) - [ask.kind for ask in at_the_wall].index(kind)
    assert knocks == (3 if kind is Kind.PROFILE else 1)  # One closed profile is not yet a wall.
    assert {post.forum for post in crawl.kept()} == {open_.name}
    crawl.served.fault = None
    crawl()
    assert crawl.is_right()


def test_a_private_section_does_not_end_its_forum(make, crawler_of):
    forum = make.forum()
    author = make.member(forum, posts=1)
    make.post(forum, author, words=3, thread=make.inventor.thread("Segreti", 2, "Staff"))
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.only(faults.login_wall, kind=Kind.SECTION, item=2)
    assert "?f=2: the section page is closed" in crawl(route="threads").stdout
    assert crawl.is_right()


@pytest.mark.parametrize("route", ["members", "threads"])
def test_a_private_profile_does_not_end_its_forum_for_good(make, crawler_of, route):
    forum = make.forum()
    private, *_ = (make.member(forum, posts=1) for _ in range(4))
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.only(faults.refuse(403), item=private.id)
    assert "Forums ended" not in crawl(route=route).stdout
    assert len(crawl.kept()) == 3


def test_a_wall_that_goes_up_midway_ends_the_forum(make, crawler_of):
    forum = make.forum()
    for _ in range(20):
        make.member(forum, posts=1)
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.only(faults.refuse(403), kind=Kind.PROFILE, after=1)
    assert "Forums ended" in crawl().stdout
    # Twelve are found closed, and up to two more may be asked to vouch for the last.
    assert 12 <= len({ask.item for ask in crawl.asked(Kind.PROFILE)}) <= 14


def test_links_and_redirects_to_another_site_are_not_followed(crawl):
    elsewhere = Maker()
    elsewhere.member(elsewhere.forum(), posts=1)
    with serve(elsewhere.network) as other:
        (address,) = other.addresses.values()
        crawl.served.fault = faults.only(
            faults.redirect(f"{address}?act=Members"), kind=Kind.MEMBERS
        )
        assert "which is not followed" in crawl(status=1).stderr
        crawl.served.fault = faults.rewrite("</body>", f'<a href="{address}?f=77">x</a></body>')
        crawl(route="threads")
    assert not other.log
    assert 77 not in {ask.item for ask in crawl.served.log}


@pytest.mark.parametrize(
    ("origin", "target", "followed"),
    [
        ("http://a.forumfree.it/", "https://b.forumfree.org/", True),
        ("https://forum.example.org/", "https://a.forumfree.it/", True),
        ("https://a.forumfree.it/", "https://a.blogfree.net/", False),
        ("https://a.forumfree.it/", "https://example.org/", False),
        ("http://127.0.0.1:1/", "https://a.forumfree.it/", False),
        ("https://a.forumfree.it/", "file:///a.forumfree.it/", False),
    ],
)
def test_redirects_stay_on_the_platform(origin, target, followed):
    async def download(request):  # No request leaves this function.
        moved = request.url == origin
        return Response(request.url, 301 if moved else 200, {"Location": target} if moved else {})

    getting = Fetcher(download, Pace(0), "forumcorpus").get(origin)
    if followed:
        assert asyncio.run(getting).url == target
    else:
        with pytest.raises(Refusal, match="redirects"):
            asyncio.run(getting)


def test_a_redirect_is_learnt_and_not_paid_for_twice(crawl):
    def to_mobile(ask, answer):
        moved = ask.kind and not ask.target.startswith("/m/")
        return faults.redirect("/m" + ask.target)(ask, answer) if moved else answer(ask)

    crawl.served.fault = to_mobile
    crawl()
    assert crawl.is_right()
    assert sum(ask.target.startswith("/?") for ask in crawl.served.log) == 1


@pytest.mark.parametrize("compressed", [False, True])
def test_a_response_past_the_size_limit_is_refused(crawl, compressed):
    body = b" " * (11 << 20)
    huge = (
        Reply(gzip.compress(body), headers={"Content-Encoding": "gzip"})
        if compressed
        else Reply(body)
    )
    crawl.served.fault = faults.only(lambda ask, answer: huge, kind=Kind.POSTS, times=1)
    assert "over the size limit" in crawl().stdout


def test_certificates_are_verified(crawl, tmp_path):
    pem = tmp_path / "self-signed.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    request += ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        ["openssl", *request, "-keyout", pem, "-out", pem], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        outcome = crawl(forums=f"https://127.0.0.1:{server.server_port}", status=1)
        server.shutdown()
    assert "certificate could not be verified" in outcome.stderr
