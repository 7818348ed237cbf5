"""DeBERTa-v3 as an int8 ONNX graph, from one sequence's word embeddings to its logits.

`reference.py` is the same model in its plain form, and the one to read first.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from probant.nli.checkpoint import Floats
from probant.nli.int8 import Balance, Int8Writer, Linear, Tokens
from probant.nli.reference import PROJECTIONS, FloatModel

_FLOAT_NEURONS = 32
"""The feed-forward neurons of each layer that stay in float. Without them, probabilities move by up to 0.6."""


def write_graph(model: FloatModel, bits: int, file: Path) -> None:
    """Write `model`, which must have read some text, with weights of that many bits."""
    _Deberta(model, Int8Writer(file, bits)).write()


class _Hidden(NamedTuple):
    """Hidden states [token, channel], in the units that suit the layer that reads them."""

    value: str
    units: Balance


class _Deberta:
    def __init__(self, model: FloatModel, graph: Int8Writer) -> None:
        self.model, self.shape, self.graph, self.op = model, model.architecture, graph, graph.op
        op, longest = self.op, self.shape.max_tokens
        self.scale = (3 * self.shape.head_width) ** -0.5
        self.length = op("Shape", "input", end=1)
        self.length_less_one = op("Sub", self.length, [1])
        self.offsets = np.arange(1 - longest, longest + 1)
        self.offsets_in_reach = op("Sub", [longest], self.length), op("Add", [longest], self.length)
        self.row_a_token = op("Concat", [0], self.length, [-1], axis=0)

    def write(self) -> None:
        op = self.op
        total, norm = op("Cast", "input", to=TensorProto.FLOAT), "deberta.embeddings.LayerNorm"
        for index in range(self.shape.layers):
            layer = f"deberta.encoder.layer.{index}"
            hidden = self.normalise(total, norm, *(f"{layer}.attention.self.{p}_proj" for p in PROJECTIONS))
            total = self.attention(hidden, layer, first_token_only=index == self.shape.layers - 1)
            hidden = self.normalise(total, f"{layer}.attention.output.LayerNorm", f"{layer}.intermediate.dense")
            total, norm = self.feed_forward(hidden, layer), f"{layer}.output.LayerNorm"
        total = op("LayerNormalization", total, *self.linear(norm), epsilon=self.shape.epsilon)
        pooled = self.float_gelu(total, self.linear("pooler.dense"))
        op("Gemm", pooled, *self.linear("classifier").rows(self.shape.label_order), transB=1)
        self.graph.save(TensorProto.FLOAT16, ["tokens", self.shape.width])

    def normalise(self, total: str, norm: str, *readers: str) -> _Hidden:
        # SkipLayerNormalization would save the addition before it, but is eight times slower than the two.
        units = self.balance(*readers)
        value = self.op("LayerNormalization", total, *units.producer(self.linear(norm)), epsilon=self.shape.epsilon)
        return _Hidden(value, units)

    def attention(self, hidden: _Hidden, layer: str, first_token_only: bool) -> str:
        """The hidden states plus what they attend to. The classifier reads only the last layer's first token."""
        op, graph = self.op, self.graph
        output = f"{layer}.attention.output.dense"
        to_query, to_key, to_value = (
            hidden.units.consumer(self.linear(f"{layer}.attention.self.{p}_proj")) for p in PROJECTIONS
        )
        context_units = self.balance(output)  # a context is an average of values, so it is in their units
        tokens = graph.quantize(hidden.value)
        key, value = (self.heads(tokens, linear) for linear in (to_key, context_units.producer(to_value)))
        if first_token_only:
            kept = op("Slice", hidden.value, [0], [1], [0])
            scores = self.first_scores(self.heads(graph.quantize(kept), to_query), key, layer)
        else:
            kept, scores = hidden.value, self.scores(self.heads(tokens, to_query), key, layer)
        context = op("Reshape", op("Transpose", op("MatMul", op("Softmax", scores), value), perm=[1, 0, 2]), [0, -1])
        weight, bias = context_units.consumer(self.linear(output))
        update = graph.coarse_linear(context, Linear(weight, bias + hidden.units.mean))
        return op("Add", update, op("Mul", kept, hidden.units.scale))

    def heads(self, tokens: Tokens, linear: Linear) -> str:
        """A projection, as [head, token, feature]."""
        projected = self.op("Add", self.graph.product(tokens, linear.weight), linear.bias)
        return self.op("Transpose", self.op("Reshape", projected, [0, -1, self.shape.head_width]), perm=[1, 0, 2])

    def scores(self, query: str, key: str, layer: str) -> str:
        """[head, query, key]: content to content, content to position and position to content."""
        op, rows = self.op, self.shape.position_rows
        position_queries, position_keys = self.model.position_tables(layer)
        content = op("FusedMatMul", query, key, transB=1, alpha=self.scale)
        by_query = self.by_offset(query, position_keys[:, rows(-self.offsets)])
        by_key = self.by_offset(key, position_queries[:, rows(self.offsets)])
        return op("Add", op("Add", content, by_query), op("Transpose", by_key, perm=[0, 2, 1]))

    def by_offset(self, x: str, table: Floats) -> str:
        """[head, a, b]: token a's product with the table's row for the offset b - a.

        Each of the L tokens is multiplied with the 2L rows in reach. Read again in rows of 2L - 1, each token's
        products lie one place further along than those of the token before: this lines them up with no gather.
        """
        op = self.op
        in_reach = (op("Slice", part, *self.offsets_in_reach, [2]) for part in self.graph.round(table * self.scale))
        products = op("Reshape", op("DynamicQuantizeMatMul", x, *in_reach), [0, -1])
        skewed = op("Reshape", op("Slice", products, self.length_less_one, [-1], [1]), self.row_a_token)
        return op("Slice", skewed, [0], self.length, [2])

    def first_scores(self, query: str, key: str, layer: str) -> str:
        """[head, 1, key]: `scores` for the first query alone, to which each key has a single distance."""
        op, rows = self.op, self.shape.position_rows(-np.arange(self.shape.max_tokens))
        position_queries, position_keys = (
            op("Slice", table[:, rows], [0], self.length, [1]) for table in self.model.position_tables(layer)
        )
        terms = op("Add", op("Mul", op("Add", key, position_keys), query), op("Mul", key, position_queries))
        return op("Mul", op("Reshape", op("ReduceSum", terms, [2]), [0, 1, -1]), np.array(self.scale, np.float32))

    def feed_forward(self, hidden: _Hidden, layer: str) -> str:
        """The hidden states plus their feed-forward update, of which the loudest neurons are computed in float."""
        op, graph = self.op, self.graph
        up = hidden.units.consumer(self.linear(f"{layer}.intermediate.dense"))
        down, inner = self.linear(f"{layer}.output.dense"), self.model.activations[f"{layer}.output.dense"]
        loudness = (inner.mean + inner.peak) * np.abs(down.weight).max(0)
        loud, quiet = np.split(np.argsort(-loudness, kind="stable"), [min(_FLOAT_NEURONS, len(loudness) // 2)])

        residual = op("Mul", hidden.value, hidden.units.scale)
        total = op("Gemm", self.float_gelu(hidden.value, up.rows(loud)), down.weight[:, loud].T, residual)
        neurons = op("BiasGelu", graph.product(graph.quantize(hidden.value), up.weight[quiet]), up.bias[quiet])
        weight = down.weight[:, quiet]
        # The neurons are not centred, so rounding the weights shifts the result; the bias takes that back.
        integers, steps = graph.round(weight)
        bias = down.bias + hidden.units.mean + inner.mean[quiet] @ (weight.T - integers * steps)
        return op("Add", op("Add", graph.product(graph.quantize_gelu(neurons), weight), bias), total)

    def float_gelu(self, x: str, linear: Linear) -> str:
        return self.op("BiasGelu", self.op("MatMul", x, linear.weight.T), linear.bias)

    def balance(self, *readers: str) -> Balance:
        """The units for the input that these linear layers share."""
        weight = np.concatenate([self.linear(reader).weight for reader in readers])
        return Balance.between(self.model.activations[readers[0]], weight)

    def linear(self, name: str) -> Linear:
        return Linear(self.model.weights(f"{name}.weight"), self.model.weights(f"{name}.bias"))
