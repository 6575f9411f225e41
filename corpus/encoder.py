"""Loading a Hugging Face encoder, and running it as fast as the machine allows."""

import logging
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import try_to_load_from_cache
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from transformers.utils import logging as transformers_logging

from .errors import CorpusError

_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 32_768

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Encoder:
    model: Any
    layers: tuple[int, ...]

    @torch.inference_mode()
    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """Batches hold texts of one token count: padding costs time, and in low precision it
        would make a vector depend on the other texts in its batch."""
        device = self.model.device
        prompt = self.model.prompts.get(self.model.default_prompt_name)
        features = self.model.preprocess(texts, prompt=prompt)
        real = features["attention_mask"].bool()
        lengths = real.sum(dim=1)
        batch_tokens = _CPU_BATCH_TOKENS if device.type == "cpu" else _GPU_BATCH_TOKENS
        order, vectors = [], []
        for length in lengths.unique().tolist():
            for rows in torch.where(lengths == length)[0].split(max(1, batch_tokens // length)):
                unpadded = {
                    name: value[rows][real[rows]].view(len(rows), length).to(device)
                    for name, value in features.items()
                    if torch.is_tensor(value) and value.shape == real.shape
                }
                order.append(rows)
                vectors.append(self._forward({**features, **unpadded}).float().cpu())
        return torch.cat(vectors)[torch.cat(order).argsort()].numpy()

    def _forward(self, features: dict[str, Any]) -> torch.Tensor:
        output = self.model(features)
        if not self.layers:
            return torch.as_tensor(output["sentence_embedding"])
        states = output["all_layer_embeddings"]
        return torch.cat([states[layer].float().mean(dim=1) for layer in self.layers], dim=1)


@lru_cache(maxsize=2)
def load_encoder(name: str, layers: tuple[int, ...], identity: str) -> Encoder:
    """The encoder on the best device, loaded again only when its `identity` changes."""
    model = load_model(name)
    if layers:
        _stop_at(model[0].auto_model, name, layers)
    return Encoder(model.to(precision(model.device)).eval(), layers)


def load_model(name: str) -> Any:
    """A fresh SentenceTransformer. One that was downloaded before needs no network."""
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    transformers_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        if _is_local(name):
            try:
                return SentenceTransformer(name, local_files_only=True)
            except OSError:
                if Path(name).is_dir():
                    raise
        logger.info("Downloading the encoder %s, once.", name)
        return SentenceTransformer(name)
    except Exception as error:  # noqa: BLE001  The hub and each file format raise their own.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise CorpusError(
            f"Cannot load the encoder {name}: {cause}. Check its name and the connection to "
            "huggingface.co, or download it on another machine and pass its folder to --encoder."
        ) from None


def _is_local(name: str) -> bool:
    """Whether it was loaded before. For a plain encoder, the hub notes the file's absence."""
    return Path(name).is_dir() or any(
        try_to_load_from_cache(repository, "modules.json") is not None
        for repository in ([name] if "/" in name else [name, f"sentence-transformers/{name}"])
    )


def _stop_at(transformer: Any, name: str, layers: tuple[int, ...]) -> None:
    """Have the transformer give its hidden states, and drop the blocks above the last wanted."""
    depth = transformer.config.num_hidden_layers
    if not 0 <= min(layers) <= max(layers) <= depth:
        raise CorpusError(f"{name} has layers 0 to {depth}, not {layers}. Choose among those.")
    transformer.config.output_hidden_states = True
    for module in transformer.modules():
        if isinstance(module, torch.nn.ModuleList) and len(module) == depth:
            del module[max(*layers, 1) :]
            return


def precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
