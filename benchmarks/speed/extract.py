"""`scrapy extract` on the real thread pages."""

from collections.abc import Iterator

from ..harness import DATA, Bench, Row, timed

_BASELINE = "python", "-m", "benchmarks.baselines.extract"
_TIMES = 5  # On fewer pages, the ratio is mostly that of starting up.


def run(bench: Bench) -> Iterator[Row]:
    files = sorted((DATA / "forumfree-threads").glob("*.html")) * _TIMES
    ours = timed("scrapy", "extract", *files)
    soup = timed(*_BASELINE, "soup", *files)
    assert ours.stdout.count("\n") == soup.stdout.count("\n")
    details: dict[str, object] = {
        "pages": len(files),
        "seconds": ours.seconds,
        "baseline_seconds": soup.seconds,
    }
    if not bench.quick:  # It gives a page's text, without posts or authors.
        details["trafilatura_seconds"] = timed(*_BASELINE, "trafilatura", *files).seconds
    yield Row("extract", soup.seconds / ours.seconds, 5, details)
