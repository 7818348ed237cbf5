"""Running a prepared model."""

import json
import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from probant.decoding import well_formed

DESCRIPTION, EMBEDDINGS, GRAPH, TOKENIZER = "model.json", "embeddings.npy", "graph.onnx", "tokenizer.json"

_NEVER = -1e4
"""The contradiction logit of a model that has only two labels."""


class InferenceError(Exception):
    """ONNX Runtime failed on one pair, for instance for lack of memory."""


class NliModel:
    """Judges whether a premise entails a hypothesis. Any number of threads may share one."""

    def __init__(self, folder: Path) -> None:
        import numpy as np
        from tokenizers import Tokenizer

        description = json.loads((folder / DESCRIPTION).read_bytes())
        self.version: str = description["version"]
        self.max_tokens: int = description["max_tokens"]
        """The longest pair, counting the three tokens that frame it."""
        with ThreadPoolExecutor(1) as other_core:
            session = other_core.submit(open_session, folder / GRAPH)
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._session = session.result()
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")

    def count_tokens(self, text: str) -> int:
        """The tokens of one text, without those that frame a pair."""
        return len(self._tokenizer.encode(well_formed(text), add_special_tokens=False))

    def logits(self, premise: str, hypothesis: str) -> tuple[float, float, float]:
        """Entailment, neutral and contradiction, computed on the calling thread alone.

        Nothing is cut: a pair longer than `max_tokens` raises ValueError.
        """
        ids = self._tokenizer.encode(well_formed(premise), well_formed(hypothesis)).ids
        if len(ids) > self.max_tokens:
            raise ValueError(f"the pair has {len(ids)} tokens, and the model reads at most {self.max_tokens}")
        try:
            scores = [*self._session.run(None, {"input": self._embeddings[ids]})[0][0].tolist(), _NEVER]
        except Exception as error:  # its errors share no base class
            raise InferenceError(type(error).__name__) from error
        if not math.isfinite(sum(scores)):
            raise InferenceError("NaN")
        return scores[0], scores[1], scores[2]


def open_session(graph: Path) -> Any:
    """An ONNX Runtime session that computes on the thread that calls it."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # The graph is written in its final form, so optimising it would only slow the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Memory patterns are planned anew for each length, and kept.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
