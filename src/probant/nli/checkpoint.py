"""A DeBERTa-v3 classifier as transformers saves it: its shape, and its float weights by name."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from probant.errors import ModelError
from probant.messages import Message

Floats = NDArray[np.floating[Any]]
Weights = Callable[[str], Floats]
"""Gives a tensor by its transformers name."""

WORD_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"

_V3_SETTINGS = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "hidden_act": "gelu",
    "type_vocab_size": 0,
}
_POSITIVE_LABELS = {"entailment", "entailed", "supported", "supports", "consistent", "label_1", "1"}


@dataclass(frozen=True)
class Architecture:
    """What config.json says of a model."""

    layers: int
    width: int
    head_width: int
    epsilon: float
    max_tokens: int
    buckets: int
    max_distance: int
    label_order: list[int]
    """The classifier's rows for entailment, neutral and, if it has one, contradiction."""

    @classmethod
    def read(cls, file: Path, name: str) -> Self:
        """Refuses, in the model's `name`, whatever the graph would compute wrongly."""
        try:
            config = json.loads(file.read_bytes())
            if not _is_v3(config):
                raise ModelError(Message("model.architecture", name=name))
            max_tokens, max_distance = config["max_position_embeddings"], config.get("max_relative_positions", -1)
            return cls(
                layers=config["num_hidden_layers"],
                width=config["hidden_size"],
                head_width=config["hidden_size"] // config["num_attention_heads"],
                epsilon=config["layer_norm_eps"],
                max_tokens=max_tokens,
                buckets=config["position_buckets"],
                max_distance=max_distance if max_distance > 0 else max_tokens,
                label_order=_label_order(config.get("id2label", {"0": "LABEL_0", "1": "LABEL_1"}), name),
            )
        except (OSError, ValueError, KeyError, AttributeError, TypeError, ZeroDivisionError) as error:
            raise ModelError(Message("model.unreadable", name=name)) from error

    def adapted(self) -> Self:
        """With an adapter, the classifier has all three rows, in order."""
        return replace(self, label_order=[0, 1, 2])

    def position_rows(self, distances: NDArray[np.integer[Any]]) -> NDArray[np.intp]:
        """The row of the relative embeddings for each query-minus-key distance: exact nearby, logarithmic beyond."""
        exact = self.buckets // 2
        size = np.abs(distances)
        growth = np.log(np.maximum(size, exact) / exact) / np.log((self.max_distance - 1) / exact)
        bucket = np.where(size <= exact, size, exact + np.ceil(growth * (exact - 1))) * np.sign(distances)
        return np.asarray(np.clip(bucket + self.buckets, 0, 2 * self.buckets - 1), np.intp)


def read_weights(file: Path, adapter: Path | None = None) -> Weights:
    """Tensors in float32, with an adapter applied; the word embeddings, which are most of the file, in float16.

    For a layer, an adapter may select the `outputs` and `inputs` that are kept, and give a `shift` of the bias and a
    LoRA's `up` and `down`.
    """
    changes = load_file(adapter) if adapter else {}

    def read(name: str) -> Floats:
        # Opened for each tensor, so that the pages read do not add up in memory.
        with safe_open(file, "np") as tensors:
            stored = tensors.get_tensor(name)
        layer, _, kind = name.rpartition(".")
        stored = stored[changes.get(f"{layer}.outputs", ...)]
        if kind == "bias":
            stored = stored + changes.get(f"{layer}.shift", 0)
        else:
            stored = stored[..., changes.get(f"{layer}.inputs", slice(None))]
            if f"{layer}.up" in changes:
                stored = stored + np.matmul(changes[f"{layer}.up"], changes[f"{layer}.down"], dtype=np.float32)
        return np.ascontiguousarray(stored, np.float16 if name == WORD_EMBEDDINGS else np.float32)

    return read


def _is_v3(config: dict[str, Any]) -> bool:
    return (
        all(config.get(setting) == value for setting, value in _V3_SETTINGS.items())
        and all(term in str(config.get("pos_att_type")) for term in ("c2p", "p2c"))
        and config.get("position_buckets", 0) > 0
        and config.get("pooler_hidden_act", "gelu") == "gelu"
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
        and not config.get("conv_kernel_size")
        and all(kind.endswith("ForSequenceClassification") for kind in config.get("architectures") or [])
    )


def _label_order(labels: dict[str, str], name: str) -> list[int]:
    rows = {str(label).lower(): int(row) for row, label in labels.items()}
    if rows.keys() == {"entailment", "neutral", "contradiction"}:
        return [rows["entailment"], rows["neutral"], rows["contradiction"]]
    positive = [row for label, row in rows.items() if label in _POSITIVE_LABELS]
    if len(labels) == 2 and len(positive) == 1:
        return [positive[0], 1 - positive[0]]
    raise ModelError(Message("model.labels", name=name, labels=", ".join(map(str, labels.values()))))
