"""`embed` beside sentence-transformers and ONNX Runtime, with every model loaded and warm."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from random import Random
from typing import Any

import numpy as np

from corpus.embeddings import embed
from corpus.embeddings.encoder import cut_to_window, mean_of_pieces
from corpus.readers import read_records

from ..baselines.embeddings import OnnxEncoder, stock_encode, stock_model
from ..harness import DATA, Bench, Row

_INPUTS = {"posts": "tag-it/test_task1.txt", "tweets": "ironita/training_ironita2018.csv"}


def run(bench: Bench) -> Iterator[Row]:
    onnx_encode = OnnxEncoder(bench.folder)
    for encode in (embed, stock_encode, onnx_encode):
        encode([f"warm {'up ' * length}" for length in range(64)])
    for name, file in _INPUTS.items():
        distinct = sorted({record.text for record in read_records(DATA / file)})
        texts = Random(0).sample(distinct, 1000 if bench.quick else 3500)
        stock, stock_seconds = _timed(partial(_whole, stock_encode), texts)
        onnx, onnx_seconds = _timed(partial(_whole, onnx_encode), texts)
        ours, seconds = _timed(embed, texts)
        details: dict[str, object] = {
            "texts": len(texts),
            "seconds": seconds,
            "baseline_seconds": onnx_seconds,
            "sentence_transformers_seconds": stock_seconds,
            "cached_seconds": _timed(embed, texts)[1],
            "mean_cosine": _mean_cosine(ours, stock),
            "baseline_mean_cosine": _mean_cosine(onnx, stock),
        }
        yield Row(f"embeddings, {name}, ONNX Runtime", onnx_seconds / seconds, 1, details)


def _whole(encode: Callable[[list[str]], Any], texts: list[str]) -> Any:
    """The peers would stop at their window, so they get the pieces that `embed` reads."""
    pieces = cut_to_window(stock_model(), texts)
    return mean_of_pieces(encode(list(chain(*pieces))), pieces)


def _mean_cosine(first: Any, second: Any) -> float:
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return float(np.mean((first * second).sum(axis=1) / lengths))


def _timed(encode: Callable[[list[str]], Any], texts: list[str]) -> tuple[Any, float]:
    start = time.perf_counter()
    return encode(texts), time.perf_counter() - start
