"""`corpus tag-topics`, from an empty cache, beside embedding every post; and `corpus stats`."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing

from .. import synthetic
from ..baselines.embeddings import stock_encode
from ..harness import Bench, Row, timed

_BASELINE_POSTS = 400


def run(bench: Bench) -> Iterator[Row]:
    """The quick run takes a tenth of the posts, and a tenth of the forums to hold them."""
    share = 0.1 if bench.quick else 1
    database = shutil.copyfile(synthetic.database(bench, share), bench.folder / "untagged.db")
    forums = round(synthetic.PAPER_FORUMS * share)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE forums SET topic = NULL, decided_by = NULL")
        if bench.quick:
            connection.execute("UPDATE posts SET forum_id = 1 + forum_id % ?", [forums])
        (posts,) = connection.execute("SELECT count(*) FROM posts").fetchone()
        step = posts // _BASELINE_POSTS
        rows = connection.execute("SELECT text FROM posts WHERE id % ? = 0", [step])
        sample = [text for (text,) in rows]
    cache = {"CORPUS_CACHE": str(bench.folder / "topics-cache")}
    ours = timed("corpus", "tag-topics", "--db", database, env=cache)
    stats = timed("corpus", "stats", "--db", database)
    database.unlink()
    stock_encode(sample[:32])
    start = time.perf_counter()
    stock_encode(sample)
    baseline_seconds = (time.perf_counter() - start) * posts / len(sample)
    details: dict[str, object] = {
        "posts": posts,
        "forums": forums,
        "seconds": ours.seconds,
        "baseline_seconds": baseline_seconds,
        "stats_seconds": stats.seconds,
        "stats_mb": stats.megabytes,
    }
    size = "a tenth of the paper's size" if bench.quick else "paper's size"
    yield Row(f"tag-topics, {size}", baseline_seconds / ours.seconds, 100, details)
