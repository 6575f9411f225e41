"""`corpus export --split out-domain` beside pandas, in time and in memory."""

from collections.abc import Iterator

from .. import synthetic
from ..harness import Bench, Row, timed


def run(bench: Bench) -> Iterator[Row]:
    for share in (0.1,) if bench.quick else (0.1, 1):
        database = synthetic.database(bench, share)
        out = bench.folder / f"export-{share}"
        theirs = timed("python", "-m", "benchmarks.baselines.exporting", database, f"{out}-pandas")
        ours = timed("corpus", "export", "--split", "out-domain", "--db", database, "--out", out)
        size = "paper's size" if share == 1 else "a tenth of the paper's size"
        times: dict[str, object] = {"seconds": ours.seconds, "baseline_seconds": theirs.seconds}
        memory: dict[str, object] = {"mb": ours.megabytes, "baseline_mb": theirs.megabytes}
        yield Row(f"export, {size}", theirs.seconds / ours.seconds, 2, times)
        yield Row(f"export memory, {size}", theirs.megabytes / ours.megabytes, 10, memory)
