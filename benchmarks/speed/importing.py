"""`corpus import`: real posts beside langdetect, and invented ones beside the first release."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from corpus.readers import read_records
from corpus.text import clean, count_words

from .. import synthetic
from ..harness import DATA, Bench, Row, timed

_ITALIAN = ("tag-it/test_task1.txt", "tag-it/test_task2a.txt", "tag-it/training_filtered.csv")


def run(bench: Bench) -> Iterator[Row]:
    yield from _real_posts(bench)
    yield _at_scale(bench)


def _at_scale(bench: Bench) -> Row:
    """DuckDB only loads the file: it counts no words and finds no languages."""
    path, loaded = synthetic.corpus_file(bench, bench.share), bench.folder / "peer.duckdb"
    peer = timed("python", "-m", "benchmarks.baselines.loading", path, loaded)
    loaded.unlink()
    theirs = synthetic.release_import_timing(bench, bench.share)
    ours = synthetic.import_timing(bench, bench.share)
    details: dict[str, object] = {
        "share_of_the_papers_size": bench.share,
        "seconds": ours.seconds,
        "baseline_seconds": theirs.seconds,
        "duckdb_seconds": peer.seconds,
        "mb": ours.megabytes,
        "baseline_mb": theirs.megabytes,
    }
    return Row("import, first release", theirs.seconds / ours.seconds, 2, details)


def _real_posts(bench: Bench) -> Iterator[Row]:
    """Those of 20 words or more, and whether their language tags agree."""
    italian = [post for name in _ITALIAN for post in _long_posts(name)]
    inputs = {"import": italian}
    if not bench.quick:
        inputs["import, English blogs"] = list(islice(_long_posts("blogs/posts.jsonl.gz"), 15_000))
    for number, (name, posts) in enumerate(inputs.items()):
        path = bench.folder / f"import-{number}.jsonl"
        path.write_text("".join(json.dumps(post) + "\n" for post in posts), encoding="utf-8")
        our_db, their_db = path.with_suffix(".ours.db"), path.with_suffix(".baseline.db")
        ours = timed("corpus", "import", path, "--db", our_db, "--markup", "none")
        theirs = timed("python", "-m", "benchmarks.baselines.importing", path, their_db)
        same = sum(a == b for a, b in zip(_languages(our_db), _languages(their_db), strict=True))
        details: dict[str, object] = {
            "posts": len(posts),
            "seconds": ours.seconds,
            "baseline_seconds": theirs.seconds,
            "same_language": same / len(posts),
        }
        yield Row(name, theirs.seconds / ours.seconds, 8, details)


def _long_posts(name: str) -> Iterator[dict[str, str]]:
    for record in read_records(DATA / name):
        if count_words(text := clean(record.text)) >= 20:
            yield {"author": f"{name} {record.author}", "text": text}


def _languages(database: Path) -> list[str]:
    with closing(sqlite3.connect(database)) as connection:
        return [lang for (lang,) in connection.execute("SELECT lang FROM posts ORDER BY id")]
