"""The torch side of `finetune`: an encoder with a linear head, and its training loop."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from transformers import get_scheduler

from corpus.embeddings.encoder import load_model, precision
from corpus.errors import CorpusError
from corpus.output.progress import track

from ..features.batch import Array, Batch

_CHUNK_TOKENS = 128
_BATCH_CHUNKS = 16
_BATCHES_SORTED_TOGETHER = 20
_HEAD_LEARNING_RATE = 1e-3
_LOWEST_BLOCK_RATE = 0.3  # of the top block's: the lower blocks hold general knowledge


class Network(torch.nn.Module):
    """An encoder whose mean token vector feeds a linear head, on the best device at hand."""

    def __init__(self, encoder: str, classes: int) -> None:
        super().__init__()
        model = load_model(encoder)
        self.device = model.device
        self.tokenizer = model.tokenizer
        self.chunk_tokens = min(_CHUNK_TOKENS, model.max_seq_length)
        self.body = model[0].auto_model.float()
        # Most of a multilingual encoder's weights are word vectors that training never sees.
        self.body.get_input_embeddings().requires_grad_(False)
        self.head = torch.nn.Linear(self.body.config.hidden_size, classes, device=self.device)
        for parameter in self.head.parameters():
            torch.nn.init.zeros_(parameter)

    def chunks(self, batch: Batch) -> tuple[list[list[int]], Array]:
        """The token ids of chunks that cover every document, and the document of each chunk."""
        empty = self.tokenizer("")["input_ids"]
        opening, closing = empty[:-1], empty[-1:]
        chunks, documents = [], []
        for row, document in enumerate(batch):
            ids = self.tokenizer(document.text, add_special_tokens=False, verbose=False).input_ids
            count = max(1, -(-len(ids) // (self.chunk_tokens - len(empty))))
            chunks += [opening + part.tolist() + closing for part in np.array_split(ids, count)]
            documents += [row] * count
        return chunks, np.array(documents)

    def forward(self, chunks: list[list[int]]) -> torch.Tensor:
        inputs = self.tokenizer.pad({"input_ids": chunks}, return_tensors="pt").to(self.device)
        dtype = precision(self.device)
        with torch.autocast(self.device.type, dtype, enabled=dtype != torch.float32):
            states = self.body(**inputs).last_hidden_state
        mask = inputs["attention_mask"].unsqueeze(-1)
        return torch.as_tensor(self.head((states.float() * mask).sum(dim=1) / mask.sum(dim=1)))

    @torch.inference_mode()
    def scores(self, batch: Batch) -> Array:
        self.eval()
        chunks, documents = self.chunks(batch)
        totals = np.zeros((len(batch), self.head.out_features))
        for rows in _by_length(chunks, np.arange(len(chunks))):
            np.add.at(totals, documents[rows], self([chunks[row] for row in rows]).cpu().numpy())
        return totals / np.bincount(documents)[:, None]

    def trained_weights(self) -> dict[str, Array]:
        return {name: p.detach().half().cpu().numpy() for name, p in self._trained().items()}

    @torch.no_grad()
    def restore(self, weights: Mapping[str, Array]) -> None:
        parameters = self._trained()
        if {n: p.shape for n, p in parameters.items()} != {n: w.shape for n, w in weights.items()}:
            raise CorpusError("The encoder has changed since this model was trained: train again.")
        for name, parameter in parameters.items():
            parameter.copy_(torch.tensor(weights[name]))

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        """The head learns fastest, and the encoder's weights more slowly the lower they lie."""
        body = [parameter for parameter in self.body.parameters() if parameter.requires_grad]
        rates = learning_rate * np.geomspace(_LOWEST_BLOCK_RATE, 1, len(body))
        groups = [{"params": [p], "lr": float(rate)} for p, rate in zip(body, rates, strict=True)]
        return [*groups, {"params": self.head.parameters(), "lr": _HEAD_LEARNING_RATE}]

    def _trained(self) -> dict[str, torch.nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}


def train(
    network: Network, batch: Batch, codes: Array, epochs: int, learning_rate: float, seed: int
) -> None:
    chunks, documents = network.chunks(batch)
    labels = torch.as_tensor(codes[documents], device=network.device)
    random = np.random.default_rng(seed)
    steps = [rows for _ in range(epochs) for rows in _epoch(chunks, random)]
    optimizer = torch.optim.AdamW(network.parameter_groups(learning_rate), fused=True)
    schedule = get_scheduler("linear", optimizer, len(steps) // 10, len(steps))
    torch.manual_seed(seed)
    network.train()
    for rows in track(steps, "Fine-tuning", len(steps)):
        logits = network([chunks[row] for row in rows])
        torch.autograd.backward(torch.nn.functional.cross_entropy(logits, labels[rows]))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


def _epoch(chunks: list[list[int]], random: np.random.Generator) -> Iterator[Array]:
    """Every chunk once, in random batches of like length, which need little padding."""
    order = random.permutation(len(chunks))
    pools = np.array_split(order, -(-len(order) // (_BATCH_CHUNKS * _BATCHES_SORTED_TOGETHER)))
    batches = [rows for pool in pools for rows in _by_length(chunks, pool)]
    return (batches[position] for position in random.permutation(len(batches)))


def _by_length(chunks: list[list[int]], rows: Array) -> list[Array]:
    ordered = rows[np.argsort([len(chunks[row]) for row in rows], kind="stable")]
    return np.array_split(ordered, -(-len(rows) // _BATCH_CHUNKS))
