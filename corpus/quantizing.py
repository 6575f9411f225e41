"""Linear layers in 8-bit arithmetic, for x86 processors with or without bfloat16.

torch's own dynamic quantisation takes one scale for a whole batch, which costs the default encoder
a cosine of 0.96 and makes a vector depend on its batch. Here every token has its own scale.
"""

import torch

# Without VNNI, pairs of products are summed in 16 bits: 255 * 63 * 2 just fits.
_WEIGHT_LEVELS = 63
_INPUT_LEVELS = 127
_INPUT_ZERO = 128


def can_quantize(device: torch.device) -> bool:
    vector_units = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return device.type == "cpu" and vector_units and hasattr(torch.ops.onednn, "qlinear_prepack")


def quantize(model: torch.nn.Module) -> None:
    """Replace the model's linear layers, in place."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, _Linear(child.weight.detach(), child.bias.detach()))


class _Linear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        super().__init__()
        scales = _row_scales(weight, _WEIGHT_LEVELS)
        packed = torch.ops.onednn.qlinear_prepack((weight / scales).round().to(torch.int8), None)
        self._weight = packed, scales.flatten(), torch.zeros(len(weight), dtype=torch.long)
        self._bias = bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(end_dim=-2)
        scales = _row_scales(rows, _INPUT_LEVELS)
        # The half makes the cast round to the nearest level.
        levels = torch.addcdiv(torch.tensor(_INPUT_ZERO + 0.5), rows, scales).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _INPUT_ZERO, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        torch.addcmul(self._bias, products, scales, out=products)
        return torch.reshape(products, (*inputs.shape[:-1], -1))


def _row_scales(rows: torch.Tensor, levels: int) -> torch.Tensor:
    return rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-12) / levels
