"""Loading a Hugging Face encoder, and running it as fast as the machine allows."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, pairwise
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
from huggingface_hub import file_exists, try_to_load_from_cache
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from transformers.utils import logging as transformers_logging

from ..errors import CorpusError
from .quantizing import quantize

_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 32_768
_TOKENS_TO_SPARE = 2  # A word that is cut in two may take more of them.

# A Dask worker runs jobs in threads, which neither loading nor tokenising can bear.
ONE_AT_A_TIME = Lock()

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Encoder:
    model: Any
    layers: tuple[int, ...]

    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """A vector for each text, the same whatever other texts come with it.

        A text that is longer than the encoder's window gets the mean of its pieces' vectors.
        """
        prompt = self.model.prompts.get(self.model.default_prompt_name)
        with ONE_AT_A_TIME:
            pieces = cut_to_window(self.model, texts)
            features = self.model.preprocess(list(chain(*pieces)), prompt=prompt)
        on_cpu = self.model.device.type == "cpu"
        lengths = features["attention_mask"].sum(dim=1)
        batches = _equal_lengths(lengths, _CPU_BATCH_TOKENS if on_cpu else _GPU_BATCH_TOKENS)
        with _one_core_each(torch.get_num_threads() if on_cpu else 1) as pool:
            vectors = list(pool.map(partial(self._encode_rows, features), batches))
        return mean_of_pieces(torch.cat(vectors)[torch.cat(batches).argsort()].numpy(), pieces)

    @torch.inference_mode()
    def _encode_rows(self, features: dict[str, Any], rows: torch.Tensor) -> torch.Tensor:
        mask = features["attention_mask"]
        unpadded = {
            name: value[rows][mask[rows].bool()].view(len(rows), -1).to(self.model.device)
            for name, value in features.items()
            if torch.is_tensor(value) and value.shape == mask.shape
        }
        output = self.model({**features, **unpadded})
        means = [output["all_layer_embeddings"][layer].float().mean(dim=1) for layer in self.layers]
        return torch.cat(means or [output["sentence_embedding"].float()], dim=1).cpu()


def cut_to_window(model: Any, texts: list[str]) -> list[list[str]]:
    """Each text in the fewest pieces of like length that the encoder reads whole."""
    prompt = model.prompts.get(model.default_prompt_name) or ""
    room = model.max_seq_length - len(model.tokenizer(prompt)["input_ids"])
    # No token is shorter than a byte, so most texts need not be looked at.
    long = [text for text in texts if len(text.encode(errors="replace")) > room]
    if not long:
        return [[text] for text in texts]
    tokens = model.tokenizer(long, add_special_tokens=False, return_offsets_mapping=True)
    pieces = {}
    for text, spans in zip(long, tokens["offset_mapping"], strict=True):
        if len(spans) > room:
            count = -(-len(spans) // max(room - _TOKENS_TO_SPARE, 1))
            cuts = [spans[len(spans) * piece // count][0] for piece in range(1, count)]
            pieces[text] = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    return [pieces.get(text, [text]) for text in texts]


def mean_of_pieces(vectors: NDArray[np.float32], pieces: list[list[str]]) -> NDArray[np.float32]:
    counts = np.array([len(some) for some in pieces])
    sums = np.add.reduceat(vectors, counts.cumsum() - counts)
    return np.asarray(sums / counts[:, None], np.float32)


def _equal_lengths(lengths: torch.Tensor, tokens: int) -> list[torch.Tensor]:
    """Batches that need no padding, which costs time and in low precision changes the result."""
    return [
        rows
        for length in sorted(set(lengths.tolist()), reverse=True)
        for rows in torch.split(torch.where(lengths == length)[0], max(1, tokens // length))
    ]


@contextmanager
def _one_core_each(workers: int) -> Iterator[ThreadPoolExecutor]:
    """A small batch for each core is faster than every core on each batch."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(workers, initializer=_use_one_core)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _use_one_core() -> None:
    torch.get_num_threads()  # A thread's first call resets its count, so that comes first.
    torch.set_num_threads(1)


@lru_cache(maxsize=2)
def load_encoder(name: str, layers: tuple[int, ...], identity: str, eight_bit: bool) -> Encoder:
    """The encoder on the best device, loaded again only when its `identity` changes."""
    model = load_model(name)
    if layers:
        _stop_at(model[0].auto_model, name, layers)
    if not (eight_bit and not layers and quantize(model[0].auto_model)):
        model.to(precision(model.device))
    return Encoder(model.eval(), layers)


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
        if not Path(name).exists():
            file_exists(name, "config.json")  # Offline, this fails at once; the loader retries.
        return SentenceTransformer(name)
    except Exception as error:  # noqa: BLE001  The hub and each file format raise their own.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise CorpusError(
            f"Cannot load the encoder {name}: {cause}. Check its name and the connection to "
            "huggingface.co, or download it on another machine and pass its folder to --encoder."
        ) from None


def _is_local(name: str) -> bool:
    """Whether all of it was downloaded before. Only a sentence encoder has a `modules.json`."""
    if Path(name).is_dir():
        return True
    for repository in [name] if "/" in name else [name, f"sentence-transformers/{name}"]:
        if try_to_load_from_cache(repository, "modules.json") is not None:
            return True  # The file, or the hub's note of its absence.
        if try_to_load_from_cache(repository, "config.json") is not None:
            try:  # A mirror leaves no such note.
                return not file_exists(repository, "modules.json")
            except Exception:  # noqa: BLE001  Offline, what is here must serve.
                return True
    return False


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
