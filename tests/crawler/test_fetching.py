"""robots.txt and proxies. Only loopback is ever dialled: other hosts are answered in memory."""

import asyncio
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from scrapy.http import Response

from crawler.failures import Closed, Failure, Refusal
from crawler.fetching.fetcher import Fetcher
from crawler.fetching.pace import Pace
from crawler.fetching.robots import Robots

FORUM = "https://forum.example.org/"
CLOSED_TO_ALL = b"User-agent: *\nDisallow: /\n"


def fetcher_of(answer, asked):
    async def download(request):
        asked.append(request.url)
        return answer(request)

    return Fetcher(download, Pace(0), "forumcorpus")


@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [
        ("forumcorpus", True),
        ("ForumCorpus/1.0 # us", True),
        ("forum", False),
        ("forum*", False),
        ("forumcorpus-images", False),
        ("corpus", False),
    ],
)
def test_a_group_is_ours_only_by_our_whole_name(agent, is_ours):
    body = CLOSED_TO_ALL + f"\nUser-agent: {agent}\nAllow: /\nCrawl-delay: 7\n".encode()
    robots = Robots(body, "forumcorpus")
    assert (robots.allows(FORUM), robots.crawl_delay) == (is_ours, 7 * is_ours)


@pytest.mark.parametrize(("status", "allowed"), [(200, False), (203, False), (404, True)])
def test_any_success_is_a_robots_txt(status, allowed):
    fetcher = fetcher_of(lambda request: Response(request.url, status, body=CLOSED_TO_ALL), [])
    assert asyncio.run(fetcher.allows(FORUM)) == allowed


@pytest.mark.parametrize(
    ("host", "followed"),
    [
        ("cdn.example.net", True),
        ("127.0.0.1:8000", False),
        ("[::1]", False),
        ("10.1.2.3", False),
        ("localhost", False),
        ("2130706433", False),
        ("printer.local", False),
        ("inside.example.net", False),
    ],
)
def test_robots_txt_is_followed_to_another_host_unless_that_is_private(monkeypatch, host, followed):
    def resolve(name, *_):
        return [(0, 0, 0, "", ("10.0.0.1" if name.startswith("inside") else "93.184.215.14", 0))]

    def answer(request):
        if request.url.startswith(FORUM):
            return Response(request.url, 301, {"Location": f"http://{host}/robots.txt"})
        return Response(request.url, body=CLOSED_TO_ALL)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    asked = []
    with pytest.raises(Refusal, match="disallowed" if followed else "a private address"):
        asyncio.run(fetcher_of(answer, asked).get(FORUM))
    assert len(asked) == 1 + followed


@pytest.mark.parametrize(
    ("status", "headers", "body", "is_proxys"),
    [
        (407, {}, b"", True),
        (403, {}, b"Blocked by policy", True),
        (404, {"X-Squid-Error": "ERR_DNS_FAIL 0"}, b"", True),
        (403, {}, b"<script>var ff_cid=7</script>", False),
        (404, {}, b"", False),
    ],
)
def test_a_proxys_refusal_is_not_the_forums(status, headers, body, is_proxys):
    def answer(request):
        request.meta["proxy"] = "http://ada:secret@proxy.example.org:3128"
        return Response(request.url, status, headers, body)

    getting = fetcher_of(answer, []).get("http://forum.example.org/")
    if is_proxys:
        with pytest.raises(Failure, match=r"the proxy proxy\.example\.org:3128 refused") as raised:
            asyncio.run(getting)
        assert not isinstance(raised.value, Closed)
    else:
        assert asyncio.run(getting).status == status


@pytest.fixture
def proxy():
    """A proxy on loopback that refuses everything."""

    class Refusing(BaseHTTPRequestHandler):
        def refuse(self):
            server.asked.append(self.path)
            self.send_error(403)

        do_GET = do_CONNECT = refuse

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.asked, address = [], f"http://127.0.0.1:{server.server_port}"
        server.env = {"http_proxy": address, "https_proxy": address, "no_proxy": "none.invalid"}
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def test_loopback_bypasses_the_proxy_and_its_refusal_is_named(make, crawler_of, proxy):
    make.member(make.forum(), posts=1)
    crawl = crawler_of(make.network)
    crawl(env=proxy.env)
    assert crawl.is_right()
    assert not proxy.asked
    outcome = crawl(forums="https://forum.invalid", env=proxy.env, status=1)
    assert set(proxy.asked) == {"forum.invalid:443"}
    assert "refused the request (HTTP 403)" in outcome.stderr
    assert "closed to guests" not in outcome.stdout
