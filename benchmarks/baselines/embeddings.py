"""sentence-transformers as it comes."""

from functools import cache
from typing import Any

from corpus.embeddings import DEFAULT_ENCODER


def stock_encode(texts: list[str]) -> Any:
    return _model().encode(texts)


@cache
def _model() -> Any:
    from corpus.embeddings.encoder import load_model

    return load_model(DEFAULT_ENCODER)
