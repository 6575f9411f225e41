"""Linear layers in 8-bit arithmetic, for x86 processors with or without bfloat16.

torch's own dynamic quantisation takes one scale for a whole batch, which costs the default encoder
a cosine of 0.96 and makes a vector depend on its batch. Here every token has its own scale.
"""

import threading

import torch

_INPUT_LEVELS = 255
_latest = threading.local()


def quantize(model: torch.nn.Module) -> bool:
    """Replace the model's linear layers in place, if that is fast and right on this machine."""
    vector_units = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if not (next(model.parameters()).is_cpu and vector_units and (levels := _weight_levels())):
        return False
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, _Linear(child.weight.detach(), child.bias.detach(), levels))
    return True


class _Linear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, levels: int) -> None:
        super().__init__()
        scales = weight.abs().amax(dim=1).clamp(min=1e-12) / levels
        whole = (weight / scales[:, None]).round()
        packed = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
        self._weight = packed, scales, torch.zeros(len(weight), dtype=torch.long)
        self._weight_sums = whole.sum(dim=1) * scales
        self._bias = bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        levels, lowest, step = _in_8_bits(inputs)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        products.addcmul_(lowest, self._weight_sums)
        torch.addcmul(self._bias, products, step, out=products)
        return torch.reshape(products, (*inputs.shape[:-1], -1))


def _in_8_bits(inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Each row as `(levels + lowest) * step`, with levels from 0 to 255."""
    if getattr(_latest, "inputs", None) is not inputs:  # Queries, keys and values share theirs.
        rows = inputs.flatten(end_dim=-2)
        low, high = rows.amin(dim=1, keepdim=True), rows.amax(dim=1, keepdim=True)
        step = (high - low).clamp_(min=1e-6) / _INPUT_LEVELS
        lowest = low / step
        # The half makes the cast round to the nearest level. Two casts are faster than one.
        levels = (rows * step.reciprocal()).add_(0.5 - lowest).to(torch.int16).to(torch.uint8)
        _latest.inputs, _latest.parts = inputs, (levels, lowest, step)
    return _latest.parts  # type: ignore[no-any-return]


def _weight_levels() -> int | None:
    """127, or 63 on a processor without VNNI, whose sums of two products overflow 16 bits.

    None if neither gives the right sums: the operators are torch's own, and may change.
    """
    inputs, weight = torch.ones(64, 64).triu()[1:] * 2 - 0.5, torch.ones(64, 64).tril()
    for levels in (127, 63):
        try:
            sums = _Linear(weight, torch.ones(64), levels)(inputs)
            if torch.allclose(sums, inputs @ weight.T + 1, atol=0.1):
                return levels
        except (AttributeError, RuntimeError, TypeError):
            break
    return None
