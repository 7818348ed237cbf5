"""DeBERTa-v3 as an int8 ONNX graph, from one sequence's word embeddings to its logits."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from probant.nli.checkpoint import Floats
from probant.nli.reference import FloatModel
from probant.nli.writer import GraphWriter

_END = 2**62


def write_graph(model: FloatModel, bits: int, file: Path) -> None:
    """Write `model` with weights of that many bits."""
    _Deberta(model, bits, file).write()


def write_probe(file: Path) -> None:
    """Write a product of the largest 8-bit values, scaled to give 1 unless the processor saturates."""
    graph = GraphWriter(file)
    weights, scale = np.full((64, 64), 127, np.int8), np.array(1 / (64 * 127 * 255), np.float32)
    graph.op("MatMulIntegerToFloat", "input", weights, np.array(1, np.float32), scale)
    graph.save(TensorProto.UINT8, ["rows", 64])


class _Deberta:
    def __init__(self, model: FloatModel, bits: int, file: Path) -> None:
        self.model, self.shape, self.weights = model, model.architecture, model.weights
        self.largest_weight = 2 ** (bits - 1) - 1
        self.graph = GraphWriter(file)
        self.op = self.graph.op

    def write(self) -> None:
        op, shape = self.op, self.shape
        self.length = op("Shape", "input", end=1)
        self.near = op("Sub", [shape.max_tokens], self.length), op("Add", [shape.max_tokens], self.length)
        self.skew = op("Sub", self.length, [1]), op("Sub", op("Mul", self.length, [2]), [1])
        self.skewed = op("Concat", [shape.heads], self.length, [-1], axis=0)
        hidden = op("Cast", "input", to=TensorProto.FLOAT)
        hidden = op("LayerNormalization", hidden, *self.pair("deberta.embeddings.LayerNorm"), epsilon=shape.epsilon)
        for index in range(shape.layers):
            hidden = self.layer(hidden, f"deberta.encoder.layer.{index}", last=index == shape.layers - 1)
        weight, bias = self.pair("pooler.dense")
        pooled = op("BiasGelu", op("MatMul", hidden, weight.T), bias)
        op("Gemm", pooled, *(part[shape.label_order] for part in self.pair("classifier")), transB=1)
        self.graph.save(TensorProto.FLOAT16, ["tokens", shape.width])

    def layer(self, hidden: str, name: str, last: bool) -> str:
        context = self.attention(hidden, name)
        if last:
            hidden, context = (self.op("Slice", x, [0], [1], [0]) for x in (hidden, context))
        hidden = self.add_and_norm(hidden, context, f"{name}.attention.output")
        weight, bias = self.pair(f"{name}.intermediate.dense")
        inner = self.op("BiasGelu", self.product(self.quantize(hidden), weight), bias)
        return self.add_and_norm(hidden, inner, f"{name}.output")

    def attention(self, hidden: str, name: str) -> str:
        op, shape = self.op, self.shape
        quantized = self.quantize(hidden)
        query, key, value = (
            op(
                "Transpose",
                op("Reshape", op("Add", self.product(quantized, w), b), [0, shape.heads, -1]),
                perm=[1, 0, 2],
            )
            for w, b in (self.pair(f"{name}.attention.self.{p}_proj") for p in ("query", "key", "value"))
        )
        scale = (3 * shape.width / shape.heads) ** -0.5
        queries, keys = self.model.position_tables(name)
        offsets = np.arange(1 - shape.max_tokens, shape.max_tokens + 1)
        scores = op("FusedMatMul", query, key, transB=1, alpha=scale)
        scores = op("Add", scores, self.by_offset(query, keys[:, shape.position_rows(-offsets)] * scale))
        p2c = self.by_offset(key, queries[:, shape.position_rows(offsets)] * scale)
        scores = op("Add", scores, op("Transpose", p2c, perm=[0, 2, 1]))
        context = op("MatMul", op("Softmax", scores), value)
        return op("Reshape", op("Transpose", context, perm=[1, 0, 2]), [0, -1])

    def by_offset(self, x: str, table: Floats) -> str:
        op = self.op
        products = op("FusedMatMul", x, op("Slice", table, *self.near, [1]), transB=1)
        flat = op("Slice", op("Reshape", products, [0, -1]), self.skew[0], [-1], [1])
        return op("Slice", op("Reshape", flat, self.skewed), [0], self.length, [2])

    def add_and_norm(self, residual: str, x: str, block: str) -> str:
        weight, bias = self.pair(f"{block}.dense")
        update = self.product(self.quantize(x), weight)
        norm = self.pair(f"{block}.LayerNorm")
        return self.op("SkipLayerNormalization", update, residual, *norm, bias, epsilon=self.shape.epsilon)

    def quantize(self, x: str) -> tuple[str, str]:
        op = self.op
        step = op("Mul", op("ReduceMax", op("Abs", x), axes=[1]), np.array(1 / 127, np.float32))
        return op("QuantizeLinear", op("Div", x, step), np.array(1, np.float32), np.array(128, np.uint8)), step

    def product(self, quantized: tuple[str, str], weight: Floats) -> str:
        steps = np.maximum(np.abs(weight).max(1), 1e-12) / self.largest_weight
        integers = np.rint(weight.T / steps).astype(np.int8)
        return self.op("MatMulIntegerToFloat", quantized[0], integers, quantized[1], steps, np.array(128, np.uint8))

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
