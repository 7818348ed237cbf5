"""The model of `probant.nli.reference`, in torch so that it has gradients. Sequences lie end to end, unpadded."""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from frozen import FrozenLinear
from torch.nn.functional import gelu, layer_norm, linear

from probant.nli.checkpoint import WORD_EMBEDDINGS, Architecture, Weights
from probant.nli.reference import PROJECTIONS, FloatModel

Factors = dict[str, torch.Tensor]
"""A LoRA: `LAYER.up @ LAYER.down` is added to that layer's weight."""
Watcher = Callable[[str, torch.Tensor], None]


class Network:
    def __init__(self, architecture: Architecture, weights: Weights) -> None:
        self.shape, self.factors = architecture, Factors()
        self.watch: Watcher = lambda name, x: None
        """Is shown each linear layer's input."""
        self.weights = cache(lambda name: torch.from_numpy(weights(name)))
        self._frozen = cache(lambda name: FrozenLinear(*self._parameters(name)))
        self._position_tables = cache(FloatModel(architecture, weights).position_tables)
        self._by_offset = cache(self._offset_tables)

    def read(self, sequences: list[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits of each sequence of tokens, entailment first; and each token's state before the last layer."""
        lengths = [len(sequence) for sequence in sequences]
        firsts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
        words = self.weights(WORD_EMBEDDINGS)[np.concatenate(sequences)].float()
        hidden = self._norm(words, "deberta.embeddings.LayerNorm")
        for index in range(self.shape.layers):
            layer, is_last = f"deberta.encoder.layer.{index}", index == self.shape.layers - 1
            projections = (self._linear(hidden, f"{layer}.attention.self.{p}_proj").split(lengths) for p in PROJECTIONS)
            context = torch.cat([self._attend(layer, *sequence) for sequence in zip(*projections, strict=True)])
            if is_last:
                states, hidden, context = hidden, hidden[firsts], context[firsts]
            hidden = self._add_and_norm(hidden, context, f"{layer}.attention.output")
            inner = gelu(self._linear(hidden, f"{layer}.intermediate.dense"))
            hidden = self._add_and_norm(hidden, inner, f"{layer}.output")
        pooled = gelu(self._linear(hidden, "pooler.dense"))
        return self._tuned(linear(pooled, *self._parameters("classifier")), pooled, "classifier"), states

    def _attend(self, layer: str, *projections: torch.Tensor) -> torch.Tensor:
        query, key, value = (x.unflatten(1, (-1, self.shape.head_width)).transpose(0, 1) for x in projections)
        length, longest = query.shape[1], self.shape.max_tokens
        for_queries, for_keys = (table[:, :, longest - length : longest + length] for table in self._by_offset(layer))
        positions = _Skew.apply(query @ for_queries) + _Skew.apply(key @ for_keys).mT
        scores = torch.baddbmm(positions, query, key.mT, alpha=(3 * self.shape.head_width) ** -0.5)
        return (scores.softmax(-1) @ value).transpose(0, 1).flatten(1)

    def _offset_tables(self, layer: str) -> list[torch.Tensor]:
        """[head, feature, offset]: what a query, then a key, is multiplied with for the token at each offset."""
        queries, keys = self._position_tables(layer)
        offsets = np.arange(1 - self.shape.max_tokens, self.shape.max_tokens + 1)
        tables = keys[:, self.shape.position_rows(-offsets)], queries[:, self.shape.position_rows(offsets)]
        return [
            torch.from_numpy(table).float().contiguous().mT / (3 * self.shape.head_width) ** 0.5 for table in tables
        ]

    def _add_and_norm(self, residual: torch.Tensor, x: torch.Tensor, block: str) -> torch.Tensor:
        return self._norm(self._linear(x, f"{block}.dense").add_(residual), f"{block}.LayerNorm")

    def _linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        self.watch(name, x)
        return self._tuned(self._frozen(name)(x), x, name)

    def _tuned(self, output: torch.Tensor, x: torch.Tensor, name: str) -> torch.Tensor:
        if f"{name}.up" in self.factors:
            output.addmm_(x @ self.factors[f"{name}.down"].T, self.factors[f"{name}.up"].T)
        return output

    def _norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return layer_norm(x, x.shape[-1:], *self._parameters(name), self.shape.epsilon)

    def _parameters(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.weights(f"{name}.weight"), self.weights(f"{name}.bias")


class _Skew(torch.autograd.Function):
    """From [head, token, offset] to [head, token, other token], as a view: a gather's gradient is slow."""

    @staticmethod
    def forward(context, products: torch.Tensor) -> torch.Tensor:
        return _skewed(products)

    @staticmethod
    def backward(context, gradient: torch.Tensor) -> torch.Tensor:
        heads, length, _ = gradient.shape
        products = gradient.new_zeros(heads, length, 2 * length)
        _skewed(products).copy_(gradient)
        return products


def _skewed(products: torch.Tensor) -> torch.Tensor:
    heads, length, row = products.shape
    return products.as_strided((heads, length, length), (length * row, row - 1, 1), length - 1)
