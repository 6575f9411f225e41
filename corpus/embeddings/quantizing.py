"""BERT's layers in 8-bit arithmetic, for x86 processors with or without bfloat16.

torch's own dynamic quantisation takes one scale for a whole batch, which costs the default encoder
a cosine of 0.96 and makes a vector depend on its batch. Here every token has its own scale.
"""

from typing import Any

import torch

_LEAST_COSINE = 0.99
# The level that stands for zero. GELU is never under -0.17, so it needs few levels below.
_MIDDLE, _GELU_ZERO, _GELU_FLOOR = 128, 16, 0.17


@torch.inference_mode()
def quantize(bert: Any) -> bool:
    """Replace the model's layers in place, for unpadded batches, if that is fast and right here.

    This rests on torch's and transformers' internals, so one layer is first tried beside its own.
    """
    if bert.device.type != "cpu" or torch.backends.cpu.get_cpu_capability()[:3] != "AVX":
        return False
    try:
        levels = _weight_levels()
        layers = [_Layer(layer, levels) for layer in bert.eval().encoder.layer]
        states = bert.embeddings(torch.arange(8)[None])
        agreement = torch.cosine_similarity(layers[0](states), bert.encoder.layer[0](states), -1)
    except (AttributeError, RuntimeError, TypeError):
        return False
    if works := bool(agreement.min() > _LEAST_COSINE):
        bert.encoder.layer = torch.nn.ModuleList(layers)
    return works


class _Linear:
    """Linear layers that read the same input, side by side."""

    def __init__(self, layers: list[Any], levels: int) -> None:
        weight = torch.cat([layer.weight for layer in layers])
        scales = weight.abs().amax(dim=1).clamp(min=1e-12) / levels
        whole = (weight / scales[:, None]).round().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._weight = packed, scales, torch.zeros(len(weight), dtype=torch.long)
        self._bias = torch.cat([layer.bias for layer in layers])

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        reach = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        step = reach.clamp_(min=1e-6) / (255 - _MIDDLE)
        return self._multiply(rows * step.reciprocal(), step, _MIDDLE)

    def after_gelu(self, rows: torch.Tensor) -> torch.Tensor:
        torch.ops.aten.gelu_(rows)
        step = (rows.amax(1, keepdim=True) / (255 - _GELU_ZERO)).clamp_(_GELU_FLOOR / _GELU_ZERO)
        return self._multiply(rows.mul_(step.reciprocal()), step, _GELU_ZERO)

    def _multiply(self, steps: torch.Tensor, step: torch.Tensor, zero: int) -> torch.Tensor:
        # The half makes the cast round to the nearest level. Two casts are faster than one.
        levels = steps.add_(zero + 0.5).to(torch.int16).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, zero, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, products, step, out=products)


class _Layer(torch.nn.Module):
    def __init__(self, layer: Any, levels: int) -> None:
        super().__init__()
        own, merged = layer.attention.self, layer.attention.output
        self._heads = own.num_attention_heads
        self._project = _Linear([own.query, own.key, own.value], levels)
        self._merge, self._first_norm = _Linear([merged.dense], levels), merged.LayerNorm
        self._widen = _Linear([layer.intermediate.dense], levels)
        self._narrow = _Linear([layer.output.dense], levels)
        self._second_norm = layer.output.LayerNorm

    def forward(self, states: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
        texts, tokens, width = states.shape
        rows = states.reshape(-1, width)
        by_head = self._project(rows).view(texts, tokens, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
        queries, keys, values = by_head.contiguous()
        weights = (queries.mul_(queries.shape[-1] ** -0.5) @ keys.mT).softmax(dim=-1)
        attended = (weights @ values).transpose(1, 2).reshape(-1, width)
        rows = self._first_norm(self._merge(attended).add_(rows))
        rows = self._second_norm(self._narrow.after_gelu(self._widen(rows)).add_(rows))
        return torch.reshape(rows, (texts, tokens, width))


def _weight_levels() -> int:
    """127, or 63 on a processor without VNNI, whose sums of two products overflow 16 bits."""
    ones = torch.nn.Linear(64, 64)
    ones.weight.fill_(1)
    inputs = torch.ones(64, 64).triu()
    return 127 if torch.allclose(_Linear([ones], 127)(inputs), ones(inputs), atol=0.1) else 63
