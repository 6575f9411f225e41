"""`corpus freq` and `concordance` beside DuckDB's scan, and `corpus keywords` beside the import."""

import json
import shutil
from collections.abc import Iterator
from operator import attrgetter

from .. import synthetic
from ..harness import Bench, Row, Timing, timed

_BASELINE = "python", "-m", "benchmarks.baselines.queries"
# The last is the worst case for an index: two of the commonest words.
_QUERIES = ("comunque", "ti prego", "di un")


def run(bench: Bench) -> Iterator[Row]:
    # At a tenth of the size, every one of these commands is mostly start-up.
    if not bench.quick:
        yield from measure(bench, 1)


def measure(bench: Bench, share: float) -> Iterator[Row]:
    size = "paper's size" if share == 1 else f"{share:g} of the paper's size"
    database, peer, out = (bench.folder / f"queries.{end}" for end in ("db", "duckdb", "export"))
    imported = timed("corpus", "import", synthetic.corpus_file(bench, share), "--db", database)
    timed("corpus", "export", "--split", "none", "--unit", "post", "--db", database, "--out", out)
    timed(*_BASELINE, "load", peer, out / "all.jsonl")
    shutil.rmtree(out)
    preparation = timed("corpus", "freq", "ciao", "--db", database)
    for query in _QUERIES:
        theirs = _best(*_BASELINE, "count", peer, query)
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
        yield Row(f"query {query!r}, {size}", theirs.seconds / slower, 2, details)
    keywords = _best("corpus", "keywords", "--db", database)
    details = {
        "seconds": keywords.seconds,
        "import_seconds": imported.seconds,
        "preparation_seconds": preparation.seconds,
        "preparation_mb": preparation.megabytes,
    }
    yield Row(f"keywords, {size}", imported.seconds / keywords.seconds, 10, details)
    memory: dict[str, object] = {"mb": keywords.megabytes}
    yield Row(f"keywords in 1 GB, {size}", 1000 / keywords.megabytes, 1, memory)


def _best(*command: object) -> Timing:
    return min((timed(*command) for _ in range(3)), key=attrgetter("seconds"))
