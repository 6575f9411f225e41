"""`embed` beside stock `SentenceTransformer.encode`, with both models loaded and warm."""

import time
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import numpy as np

from corpus.embeddings import embed
from corpus.readers import read_records

from ..baselines.embeddings import stock_encode
from ..harness import DATA, Bench, Row

_INPUTS = {"posts": "tag-it/test_task1.txt", "tweets": "ironita/training_ironita2018.csv"}


def run(bench: Bench) -> Iterator[Row]:
    for encode in (embed, stock_encode):
        encode([f"warm {'up ' * length}" for length in range(64)])
    for name, file in _INPUTS.items():
        distinct = sorted({record.text for record in read_records(DATA / file)})
        texts = Random(0).sample(distinct, 1200 if bench.quick else 3500)
        theirs, baseline_seconds = _timed(stock_encode, texts)
        ours, seconds = _timed(embed, texts)
        lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
        cosines = (ours * theirs).sum(axis=1) / lengths
        details: dict[str, object] = {
            "texts": len(texts),
            "seconds": seconds,
            "baseline_seconds": baseline_seconds,
            "cached_seconds": _timed(embed, texts)[1],
            "mean_cosine": float(cosines.mean()),
            "least_cosine": float(cosines.min()),
        }
        yield Row(f"embeddings, {name}", baseline_seconds / seconds, 2.5, details)


def _timed(encode: Callable[[list[str]], Any], texts: list[str]) -> tuple[Any, float]:
    start = time.perf_counter()
    return encode(texts), time.perf_counter() - start
