"""`profile predict` on one sentence, beside the first release. Each trains its own model."""

from collections.abc import Callable, Iterator
from functools import partial

from ..harness import DATA, Bench, Row, Timing, timed, timed_release

_SENTENCE = "Ieri sono andato a pescare con mio nipote e non abbiamo preso niente.\n"


def run(bench: Bench) -> Iterator[Row]:
    theirs = _seconds(bench, "release", partial(timed_release, bench))
    ours = _seconds(bench, "ours", timed)
    details: dict[str, object] = {"seconds": ours, "baseline_seconds": theirs}
    yield Row("predict one sentence, first release", theirs / ours, 2, details)


def _seconds(bench: Bench, name: str, run: Callable[..., Timing]) -> float:
    database, model = bench.folder / f"age-{name}.db", bench.folder / f"age-{name}.model"
    run("corpus", "import", DATA / "tag-it" / "test_task1.txt", "--db", database)
    run("profile", "train", "--db", database, "--out", model)
    return min(run("profile", "predict", model, "-", stdin=_SENTENCE).seconds for _ in range(5))
