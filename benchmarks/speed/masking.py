"""Masking the TAG-it test posts in a fresh process, beside Presidio on some of them."""

import time
from collections.abc import Iterator

from ..baselines.masking import Presidio
from ..harness import Bench, Row
from ..masking.posts import read_test_posts
from ..masking.versions import run_masker


def run(bench: Bench) -> Iterator[Row]:
    """Our time includes loading the word lists; Presidio's leaves out loading its model."""
    posts = read_test_posts()
    ours = run_masker(posts)
    presidio, some = Presidio(), posts[:: 80 if bench.quick else 20]
    list(presidio.spans(some[:8]))
    start = time.process_time()
    list(presidio.spans(some))
    share = sum(map(len, some)) / sum(map(len, posts))
    baseline_seconds = (time.process_time() - start) / share
    details: dict[str, object] = {
        "posts": len(posts),
        "seconds": ours.first_seconds,
        "second_pass_seconds": ours.later_seconds,
        "baseline_seconds": baseline_seconds,
    }
    yield Row("masking", baseline_seconds / ours.first_seconds, 10, details)
