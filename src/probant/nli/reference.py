"""The model in plain floating point: slow, and the standard that the int8 graph is held to."""

from dataclasses import dataclass

import numpy as np

from probant.nli.checkpoint import Architecture, Floats, Weights

PROJECTIONS = ("query", "key", "value")


@dataclass(frozen=True)
class Activations:
    """The inputs that a linear layer has met, summed up for each channel."""

    mean: Floats
    peak: Floats
    """The greatest distance from the mean."""


class FloatModel:
    """Reads each weight when it needs it, so it takes little memory."""

    def __init__(self, architecture: Architecture, weights: Weights) -> None:
        self.architecture = architecture
        self.weights = weights
        self.activations: dict[str, Activations] = {}
        """By layer name, as of the last call to `logits`."""

    def logits(self, sequences: list[Floats]) -> Floats:
        """A row of logits for each sequence of word embeddings, in the order of `label_order`."""
        ends = np.cumsum([len(sequence) for sequence in sequences])
        hidden = self._norm(np.concatenate(sequences, dtype=np.float32), "deberta.embeddings.LayerNorm")
        for index in range(self.architecture.layers):
            layer = f"deberta.encoder.layer.{index}"
            projections = [self._linear(hidden, f"{layer}.attention.self.{p}_proj") for p in PROJECTIONS]
            tables = self.position_tables(layer)
            sequences = np.split(np.stack(projections), ends[:-1], axis=1)
            context = np.concatenate([self._attend(sequence, *tables) for sequence in sequences])
            hidden = self._add_and_norm(hidden, context, f"{layer}.attention.output")
            inner = _gelu(self._linear(hidden, f"{layer}.intermediate.dense"))
            hidden = self._add_and_norm(hidden, inner, f"{layer}.output")
        pooled = _gelu(self._linear(hidden[[0, *ends[:-1]]], "pooler.dense"))
        return self._linear(pooled, "classifier")[:, self.architecture.label_order]

    def position_tables(self, layer: str) -> tuple[Floats, Floats]:
        """The relative embeddings as a layer's queries and keys, each [head, row, feature]."""
        table = self._norm(self.weights("deberta.encoder.rel_embeddings.weight"), "deberta.encoder.LayerNorm")
        queries, keys = (
            self._heads(self._project(table, f"{layer}.attention.self.{p}_proj")) for p in ("query", "key")
        )
        return queries, keys

    def _attend(self, projections: Floats, position_queries: Floats, position_keys: Floats) -> Floats:
        query, key, value = map(self._heads, projections)
        _, length, features = query.shape
        i, j = np.indices((length, length))
        rows = self.architecture.position_rows(i - j)
        scores = query @ key.swapaxes(1, 2)
        scores += (query @ position_keys.swapaxes(1, 2))[:, i, rows]
        scores += (key @ position_queries.swapaxes(1, 2))[:, j, rows]
        return np.asarray(softmax(scores / (3 * features) ** 0.5) @ value).swapaxes(0, 1).reshape(length, -1)

    def _heads(self, x: Floats) -> Floats:
        return x.reshape(len(x), -1, self.architecture.head_width).swapaxes(0, 1)

    def _add_and_norm(self, residual: Floats, x: Floats, block: str) -> Floats:
        return self._norm(residual + self._linear(x, f"{block}.dense"), f"{block}.LayerNorm")

    def _linear(self, x: Floats, name: str) -> Floats:
        mean = x.mean(0)
        self.activations[name] = Activations(mean, np.abs(x - mean).max(0))
        return self._project(x, name)

    def _project(self, x: Floats, name: str) -> Floats:
        return x @ self.weights(f"{name}.weight").T + self.weights(f"{name}.bias")

    def _norm(self, x: Floats, name: str) -> Floats:
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self.architecture.epsilon)
        return np.asarray(standard * self.weights(f"{name}.weight") + self.weights(f"{name}.bias"))


def softmax(x: Floats) -> Floats:
    """Probabilities along the last axis."""
    powers = np.exp(x - x.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


def _gelu(x: Floats) -> Floats:
    """The tanh form, which is within 0.0005 of the exact one; numpy has no erf."""
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x))))
