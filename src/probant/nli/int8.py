"""Matrix products in 8-bit integers.

DeBERTa's activations have a few channels and a few tokens that are a hundred times larger than the rest. One scale
for a whole tensor would round the rest to nothing, so channels are first balanced, and tokens get a scale each.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from probant.nli.checkpoint import Floats
from probant.nli.reference import Activations
from probant.nli.writer import GraphWriter

_TINY = 1e-8
_GELU_MINIMUM = -0.17
_GELU_ZERO = 24
"""The code for zero after a GELU, whose results are hardly ever negative."""


class Linear(NamedTuple):
    """`x @ weight.T + bias`, or for a normalisation `x * weight + bias`."""

    weight: Floats
    bias: Floats

    def rows(self, chosen: NDArray[np.intp] | list[int]) -> "Linear":
        """The layer that computes only these outputs."""
        return Linear(self.weight[chosen], self.bias[chosen])


@dataclass(frozen=True)
class Balance:
    """An exact change of units, `(x - mean) / scale`, that costs nothing once it is in the weights on both sides."""

    mean: Floats
    scale: Floats

    @classmethod
    def between(cls, activations: Activations, weight: Floats) -> Self:
        """Share each channel's range evenly between activations and weights (as SmoothQuant does)."""
        # A channel that was quiet on the samples may not be on other text, so none counts as below the median.
        peak = np.maximum(activations.peak, np.median(activations.peak) + _TINY)
        scale = np.sqrt(peak / (np.sqrt(np.square(weight).mean(0)) + _TINY))
        return cls(activations.mean, scale / np.median(scale))

    def producer(self, layer: Linear) -> Linear:
        """`layer`, giving its results in the new units."""
        return Linear((layer.weight.T / self.scale).T, (layer.bias - self.mean) / self.scale)

    def consumer(self, layer: Linear) -> Linear:
        """`layer`, taking its inputs in the new units."""
        return Linear(layer.weight * self.scale, layer.bias + layer.weight @ self.mean)


class Tokens(NamedTuple):
    """Activations in 8 bits, with a step for each token."""

    codes: str
    steps: str
    zero: NDArray[np.uint8]


class Int8Writer(GraphWriter):
    """A graph whose weights are rounded to `bits` bits."""

    def __init__(self, file: Path, bits: int) -> None:
        super().__init__(file)
        self._largest = 2 ** (bits - 1) - 1

    def round(self, weight: Floats) -> tuple[NDArray[np.int8], Floats]:
        """Weights [..., output, input] as integers [..., input, output], and the step of each output."""
        steps = np.maximum(np.abs(weight).max(-1, keepdims=True), _TINY) / self._largest
        return np.rint(weight / steps).astype(np.int8).swapaxes(-1, -2), steps.swapaxes(-1, -2)

    def quantize(self, x: str) -> Tokens:
        """For activations centred on zero."""
        return self._quantize(x, self.op("Abs", x), 128, _TINY)

    def quantize_gelu(self, x: str) -> Tokens:
        """For the results of a GELU, with nearly twice the precision."""
        return self._quantize(x, x, _GELU_ZERO, -_GELU_MINIMUM / _GELU_ZERO)

    def product(self, x: Tokens, weight: Floats) -> str:
        """`x @ weight.T`. The operator's own bias is of no use: it would be multiplied by each token's step."""
        integers, steps = self.round(weight)
        return self.op("MatMulIntegerToFloat", x.codes, integers, x.steps, steps[0], x.zero)

    def coarse_linear(self, x: str, layer: Linear) -> str:
        """With one step for all tokens: faster, and enough where none stands out."""
        integers, steps = self.round(layer.weight)
        return self.op("DynamicQuantizeMatMul", x, integers, steps[0], "", layer.bias)

    def _quantize(self, x: str, sizes: str, zero: int, least_step: float) -> Tokens:
        op, zero_code = self.op, np.array(zero, np.uint8)
        steps = op("Div", op("ReduceMax", sizes, axes=[1]), np.array(255 - zero, np.float32))
        steps = op("Max", steps, np.array(least_step, np.float32))
        zeros = op("Expand", zero_code, op("Shape", x, end=1))
        return Tokens(op("QuantizeLinear", x, op("Reshape", steps, [-1]), zeros, axis=0), steps, zero_code)


def write_probe(file: Path) -> None:
    """Write a product of the largest 8-bit weights, which turns inputs of 255 into 1 unless the processor saturates."""
    graph = GraphWriter(file)
    weights, scale = np.full((64, 64), 127, np.int8), np.array(1 / (64 * 127 * 255), np.float32)
    graph.op("MatMulIntegerToFloat", "input", weights, np.array(1, np.float32), scale)
    graph.save(TensorProto.UINT8, ["rows", 64])
