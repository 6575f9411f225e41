"""`corpus export --split out-domain` beside the first release, with DuckDB for scale."""

from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from .. import synthetic
from ..baselines import drawing
from ..harness import Bench, Row, timed, timed_release

_EXPORT = ("corpus", "export", "--split", "out-domain", "--overwrite")
_QUICK_POSTS_EACH = 20


def run(bench: Bench) -> Iterator[Row]:
    folder, (database, earlier) = bench.folder, _databases(bench)
    drawing.prepare(str(database), str(parquet := folder / "posts.parquet"))
    peer = timed("python", "-m", "benchmarks.baselines.drawing", parquet, folder / "drawn.jsonl")
    pairs = [
        (
            timed(*_EXPORT, "--db", database, "--out", folder / "export"),
            timed_release(bench, *_EXPORT, "--db", earlier, "--out", folder / "export-release"),
        )
        for _ in range(3)
    ]
    ours, theirs = (min(runs, key=attrgetter("seconds")) for runs in zip(*pairs, strict=True))
    details: dict[str, object] = {
        "seconds": ours.seconds,
        "baseline_seconds": theirs.seconds,
        "duckdb_seconds": peer.seconds,
        "mb": ours.megabytes,
        "baseline_mb": theirs.megabytes,
    }
    yield Row("export, first release", theirs.seconds / ours.seconds, 1, details)


def _databases(bench: Bench) -> tuple[Path, Path]:
    """An export's work is in its documents, so the quick run keeps the authors and cuts posts."""
    if not bench.quick:
        return synthetic.database(bench, 1), synthetic.release_database(bench, 1)
    posts, ours, theirs = (bench.folder / f"export.{end}" for end in ("jsonl", "db", "release.db"))
    authors, forums = synthetic.PAPER_AUTHORS, synthetic.PAPER_FORUMS
    synthetic.write_corpus(
        posts, posts=authors * _QUICK_POSTS_EACH, authors=authors, forums=forums, even=True
    )
    timed("corpus", "import", posts, "--db", ours)
    timed_release(bench, "corpus", "import", posts, "--db", theirs)
    return ours, theirs
