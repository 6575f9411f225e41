"""`corpus export --split out-domain` beside the first release, with DuckDB for scale."""

from collections.abc import Iterator

from .. import synthetic
from ..baselines import drawing
from ..harness import Bench, Row, timed, timed_release

_EXPORT = ("corpus", "export", "--split", "out-domain")


def run(bench: Bench) -> Iterator[Row]:
    share, folder = bench.share, bench.folder
    database, earlier = synthetic.database(bench, share), synthetic.release_database(bench, share)
    drawing.prepare(str(database), str(parquet := folder / "posts.parquet"))
    peer = timed("python", "-m", "benchmarks.baselines.drawing", parquet, folder / "drawn.jsonl")
    theirs = timed_release(bench, *_EXPORT, "--db", earlier, "--out", folder / "export-release")
    ours = timed(*_EXPORT, "--db", database, "--out", folder / "export")
    details: dict[str, object] = {
        "share_of_the_papers_size": share,
        "seconds": ours.seconds,
        "baseline_seconds": theirs.seconds,
        "duckdb_seconds": peer.seconds,
        "mb": ours.megabytes,
        "baseline_mb": theirs.megabytes,
    }
    yield Row("export, first release", theirs.seconds / ours.seconds, 1, details)
