"""`scrapy extract` on the real thread pages: once each, and five times over."""

from collections.abc import Iterator

from ..harness import DATA, Bench, Row, timed

_BASELINE = "python", "-m", "benchmarks.baselines.extract"


def run(bench: Bench) -> Iterator[Row]:
    pages = sorted((DATA / "forumfree-threads").glob("*.html"))
    for times in (5,) if bench.quick else (5, 1):
        files = pages * times
        ours = timed("scrapy", "extract", *files)
        soup = timed(*_BASELINE, "soup", *files)
        assert ours.stdout.count("\n") == soup.stdout.count("\n")
        details: dict[str, object] = {
            "pages": len(files),
            "seconds": ours.seconds,
            "baseline_seconds": soup.seconds,
        }
        if times == 1:  # It gives a page's text, without posts or authors.
            details["trafilatura_seconds"] = timed(*_BASELINE, "trafilatura", *files).seconds
        name = "extract" if times > 1 else f"extract, {len(files)} pages"
        yield Row(name, soup.seconds / ours.seconds, 5, details)
