"""sentence-transformers as it comes, and the same encoder in 8 bits under ONNX Runtime."""

import warnings
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from corpus.embeddings import DEFAULT_ENCODER

_ONNX_BATCH = 16


def stock_encode(texts: list[str]) -> Any:
    return stock_model().encode(texts)


@cache
def stock_model() -> Any:
    from corpus.embeddings.encoder import load_model

    return load_model(DEFAULT_ENCODER)


class OnnxEncoder:
    """Dynamic quantisation, as ONNX Runtime's guide advises, with batches of like length."""

    def __init__(self, folder: Path) -> None:
        from onnxruntime import InferenceSession
        from onnxruntime.quantization import quantize_dynamic

        plain, quantized = folder / "encoder.onnx", folder / "encoder-8-bit.onnx"
        if not quantized.exists():
            _export(plain)
            quantize_dynamic(plain, quantized, op_types_to_quantize=["MatMul"])
        self._session = InferenceSession(quantized)

    def __call__(self, texts: list[str]) -> Any:
        tokenizer = stock_model().tokenizer
        tokens = tokenizer(texts, truncation=True)["input_ids"]
        order = np.argsort([len(ids) for ids in tokens])
        vectors = []
        for start in range(0, len(order), _ONNX_BATCH):
            rows = {"input_ids": [tokens[row] for row in order[start : start + _ONNX_BATCH]]}
            batch = dict(tokenizer.pad(rows, return_tensors="np"))
            (states,) = self._session.run(None, batch)
            mask = batch["attention_mask"][:, :, None]
            vectors.append((states * mask).sum(axis=1) / mask.sum(axis=1))
        return np.concatenate(vectors)[order.argsort()]


def _export(path: Path) -> None:
    import torch

    class States(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.transformer = stock_model()[0].auto_model

        def forward(self, input_ids: Any, attention_mask: Any) -> Any:
            return self.transformer(input_ids, attention_mask=attention_mask).last_hidden_state

    example = stock_model().preprocess(["two texts, of which one is padded", "so"])
    names = ["input_ids", "attention_mask"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            States().eval(),
            tuple(example[name] for name in names),
            path,
            input_names=names,
            output_names=["states"],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in (*names, "states")},
            dynamo=False,
        )
