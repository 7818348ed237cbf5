"""Frozen linear layers that multiply in 8-bit integers, forward and backward: twice as fast as float on a processor."""

import warnings

import torch

_FLOAT_INPUTS = 32
_LARGEST_WEIGHT = 63
"""Seven bits, since eight saturate on x86 without VNNI."""

warnings.filterwarnings("ignore", "torch.quantize_per_tensor")
torch.backends.quantized.engine = "onednn" if "onednn" in torch.backends.quantized.supported_engines else "qnnpack"


class Product:
    """`x @ weight.T`, with a step for each token. The inputs that are loudest in the first call stay in float."""

    def __init__(self, weight: torch.Tensor) -> None:
        self.weight, self.packed = weight, None

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        if self.packed is None:
            self._pack(x)
        quiet = x.index_fill(1, self.loud, 0)
        steps = torch.maximum(quiet.amax(1, keepdim=True), -quiet.amin(1, keepdim=True)) + 1e-20
        product = torch.ops.quantized.linear_dynamic(quiet.div_(steps), self.packed, False)
        return product.mul_(steps).addmm_(x[:, self.loud], self.loud_weight)

    def _pack(self, x: torch.Tensor) -> None:
        self.loud = (x.abs().amax(0) * self.weight.abs().amax(0)).topk(_FLOAT_INPUTS).indices
        self.loud_weight = self.weight[:, self.loud].T.contiguous()
        quiet = self.weight.index_fill(1, self.loud, 0).contiguous()
        steps, zeros = quiet.abs().amax(1).double() / _LARGEST_WEIGHT, torch.zeros(len(quiet), dtype=torch.long)
        rounded = torch.quantize_per_channel(quiet, steps, zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(rounded, None)


class FrozenLinear:
    """Passes gradients to its input alone. Run it once, forward and backward, before threads share it."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        self.forward, self.backward, self.bias = Product(weight), Product(weight.T), bias

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        return _Through.apply(x, self)


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context, x: torch.Tensor, layer: FrozenLinear) -> torch.Tensor:
        context.layer = layer
        return layer.forward(x).add_(layer.bias)

    @staticmethod
    def backward(context, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.layer.backward(gradient), None
