"""Sentence embeddings, computed once for each text and encoder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..compute.cache import cached

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def embed(
    texts: Sequence[str], encoder: str = DEFAULT_ENCODER, layers: Sequence[int] = ()
) -> NDArray[np.float32]:
    """A row for each text, from a Hugging Face encoder given by name or folder.

    Without `layers` it is the encoder's own sentence vector; with them, the mean of each of those
    hidden layers (0 is the input's), side by side. Rows are not scaled to unit length. A text
    longer than the encoder's window (128 tokens for the default) is read in pieces and averaged.

        embed(["Che bella giornata"], "FacebookAI/xlm-roberta-base", layers=(4, 8))
    """
    if len(texts) == 0:
        return embed([""], encoder, layers)[:0]
    rows = cached(
        f"whole-text embedding {_identity(encoder)} {list(layers)}",
        texts,
        partial(_encode, encoder, tuple(layers)),
        description="Embedding",
        job_characters=200_000,
    )
    return np.frombuffer(b"".join(rows), np.float16).reshape(len(rows), -1).astype(np.float32)


def _identity(encoder: str) -> str:
    """A folder can be trained anew under its old name, so its files count too."""
    folder = Path(encoder)
    if not folder.is_dir():
        return encoder
    stamps = sorted(file.stat().st_mtime_ns for file in folder.rglob("*") if file.is_file())
    return f"{folder.resolve()} {stamps}"


def _encode(encoder: str, layers: tuple[int, ...], texts: list[str]) -> list[bytes]:
    from .encoder import ONE_AT_A_TIME, load_encoder  # torch takes seconds to import.

    # Only the default is known to keep its vectors in 8 bits; larger models have wilder values.
    eight_bit = encoder == DEFAULT_ENCODER
    with ONE_AT_A_TIME:
        loaded = load_encoder(encoder, layers, _identity(encoder), eight_bit)
    return [vector.tobytes() for vector in loaded.encode(texts).astype(np.float16)]
