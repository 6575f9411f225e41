"""`corpus freq` and `concordance` beside DuckDB's scan, and `corpus keywords` beside the import."""

import json
import shutil
import timeit
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from corpus.queries import frequencies

from .. import synthetic
from ..baselines import queries as baseline
from ..harness import Bench, Row, Timing, timed

# The last is the worst case for an index: two of the commonest words.
_QUERIES = ("comunque", "ti prego", "di un")


def run(bench: Bench) -> Iterator[Row]:
    share = 0.1 if bench.quick else 1
    database = synthetic.database(bench, share)
    peer = _load_duckdb(database)
    preparation = timed("corpus", "freq", "ciao", "--db", database)
    if bench.quick:
        yield _as_functions(database, peer)
        return
    yield from (_as_commands(database, peer, query) for query in _QUERIES)
    imported = synthetic.import_timing(bench, share)
    keywords = _best("corpus", "keywords", "--db", database)
    details: dict[str, object] = {
        "seconds": keywords.seconds,
        "import_seconds": imported.seconds,
        "preparation_seconds": preparation.seconds,
        "preparation_mb": preparation.megabytes,
    }
    yield Row("keywords, paper's size", imported.seconds / keywords.seconds, 10, details)
    memory: dict[str, object] = {"mb": keywords.megabytes}
    yield Row("keywords in 1 GB, paper's size", 1000 / keywords.megabytes, 1, memory)


def _load_duckdb(database: Path) -> str:
    out, peer = database.with_suffix(".posts"), str(database.with_suffix(".duckdb"))
    timed("corpus", "export", "--split", "none", "--unit", "post", "--db", database, "--out", out)
    baseline.load(peer, str(out / "all.jsonl"))
    shutil.rmtree(out)
    return peer


def _as_functions(database: Path, peer: str) -> Row:
    """At this size both commands would be mostly start-up."""
    query = _QUERIES[-1]
    ours = min(timeit.repeat(lambda: frequencies(database, query, "age"), number=1))
    theirs = min(timeit.repeat(lambda: baseline.count(peer, query), number=1))
    details: dict[str, object] = {"seconds": ours, "baseline_seconds": theirs}
    return Row("query from Python, a tenth of the paper's size", theirs / ours, 2, details)


def _as_commands(database: Path, peer: str, query: str) -> Row:
    theirs = _best("python", "-m", baseline.__name__, peer, query)
    counts = _best("corpus", "freq", query, "--by", "age", "--json", "--db", database)
    lines = _best("corpus", "concordance", query, "--db", database)
    details: dict[str, object] = {
        "freq_seconds": counts.seconds,
        "concordance_seconds": lines.seconds,
        "baseline_seconds": theirs.seconds,
        "hits": sum(row["hits"] for row in json.loads(counts.stdout)["rows"]),
        "baseline_hits": sum(json.loads(theirs.stdout).values()),
    }
    slower = max(counts.seconds, lines.seconds)
    return Row(f"query {query!r}, paper's size", theirs.seconds / slower, 2, details)


def _best(*command: object) -> Timing:
    return min((timed(*command) for _ in range(3)), key=attrgetter("seconds"))
