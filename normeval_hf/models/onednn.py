"""Linear layers on oneDNN, which on some processors is much faster than torch's default BLAS."""

from typing import Any

import torch


class _PackedLinear(torch.nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        # Models read these two directly.
        self.weight = layer.weight
        self.bias = layer.bias
        self._packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 1024)

    def forward(self, inputs: Any) -> Any:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self.bias, "none", [], "")


def _works(dtype: Any) -> bool:
    """The two operators are private, so they are used only where they give the plain answer."""
    layer = torch.nn.Linear(64, 32, dtype=dtype)
    inputs = torch.linspace(-1, 1, 384, dtype=dtype).reshape(2, 3, 64)
    try:
        with torch.inference_mode():
            packed = _PackedLinear(layer)(inputs)
            return bool(torch.allclose(packed, layer(inputs), atol=16 * torch.finfo(dtype).eps))
    except AttributeError, RuntimeError, TypeError:
        return False


def accelerate(model: Any) -> None:
    """Swap the layers in place, for inference on an x86 processor."""
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if model.device.type != "cpu" or not x86 or not _works(model.dtype):
        return
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if type(layer) is torch.nn.Linear:
                setattr(parent, name, _PackedLinear(layer))
