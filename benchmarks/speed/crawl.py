"""`scrapy crawl` with no delay, on pages of real size that hold real posts."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from crawler.practice import serve
from crawler.practice.server import Answer
from crawler.practice.site import Ask, Reply

from ..harness import Bench, Row, timed
from ..simulation import real_posts, simulate


def run(bench: Bench) -> Iterator[Row]:
    yield _row(bench.folder, authors=12 if bench.quick else 24)


def _row(folder: Path, authors: int) -> Row:
    network = simulate(real_posts(), authors=authors, forums=2, real_size=True)
    for forum in network.forums:  # Every spider is to make the same requests.
        posters = {post.author for post in forum.posts}
        forum.members = [member for member in forum.members if member in posters]
    rendered: dict[str, Reply] = {}

    def from_memory(ask: Ask, answer: Answer) -> Reply:
        url = f"http://{ask.headers['Host']}{ask.target}"
        return rendered.get(url) or rendered.setdefault(url, answer(ask))

    our_db, their_db, urls = (folder / f"crawl-{authors}.{end}" for end in ("db", "orm.db", "txt"))
    with serve(network) as served:
        served.fault = from_memory
        forums = ",".join(served.addresses.values())
        timed("python", "-m", "benchmarks.baselines.spiders", "paper", forums)  # renders each page
        urls.write_text("\n".join(rendered), "utf-8")
        options = "-a", f"forums={forums}", "-s", "DOWNLOAD_DELAY=0", "--db", our_db
        ours = timed("scrapy", "crawl", "forumfree", *options)
        theirs = timed("python", "-m", "benchmarks.baselines.crawl", forums, their_db)
        ceiling = timed("python", "-m", "benchmarks.baselines.spiders", "empty", urls)
    assert _posts(our_db) == len(network.expected())
    details: dict[str, object] = {
        "pages": len(rendered),
        "posts": _posts(our_db),
        "baseline_posts": _posts(their_db),
        "seconds": ours.seconds,
        "baseline_seconds": theirs.seconds,
        "empty_callback_seconds": ceiling.seconds,
        "megabytes": ours.megabytes,
    }
    return Row("crawl", theirs.seconds / ours.seconds, 6, details)


def _posts(database: Path) -> int:
    with closing(sqlite3.connect(database)) as connection:
        return int(connection.execute("SELECT count(*) FROM posts").fetchone()[0])
