"""Linear layers in 8-bit arithmetic, for x86 processors with or without bfloat16.

torch's own dynamic quantisation takes one scale for a whole batch, which costs the default encoder
a cosine of 0.96 and makes a vector depend on its batch. Here every token has its own scale.
"""

import torch

_INPUT_LEVELS = 255


def can_quantize(device: torch.device) -> bool:
    vector_units = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return device.type == "cpu" and vector_units and hasattr(torch.ops.onednn, "qlinear_prepack")


def quantize(model: torch.nn.Module) -> None:
    """Replace the model's linear layers, in place."""
    levels = _weight_levels()
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, _Linear(child.weight.detach(), child.bias.detach(), levels))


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
        """Each row is written as `(levels + lowest) * step`, with levels from 0 to 255."""
        rows = inputs.flatten(end_dim=-2)
        low, high = rows.amin(dim=1, keepdim=True), rows.amax(dim=1, keepdim=True)
        step = (high - low).clamp_(min=1e-6) / _INPUT_LEVELS
        lowest = low / step
        # The half makes the cast round to the nearest level.
        levels = torch.addcdiv(0.5 - lowest, rows, step).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        products.addcmul_(lowest, self._weight_sums)
        torch.addcmul(self._bias, products, step, out=products)
        return torch.reshape(products, (*inputs.shape[:-1], -1))


def _weight_levels() -> int:
    """127, or 63 on a processor without VNNI, whose sums of two products overflow 16 bits."""
    inputs = torch.ones(64, 64).triu()
    sums = _Linear(torch.ones(64, 64), torch.zeros(64), 127)(inputs[1:])
    return 127 if torch.allclose(sums[:, 0], inputs[1:].sum(dim=1), atol=0.1) else 63
