"""Turning a checkpoint into a folder that `NliModel` runs, and verifying it on this processor."""

import json
import sys
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from tokenizers import Tokenizer

from probant.errors import ModelError
from probant.messages import Message, locale_language
from probant.nli.checkpoint import WORD_EMBEDDINGS, Architecture, read_weights
from probant.nli.download import CHECKPOINT_FILES
from probant.nli.graph import write_graph
from probant.nli.model import DESCRIPTION, EMBEDDINGS, GRAPH, TOKENIZER, open_session
from probant.nli.reference import FloatModel, softmax
from probant.nli.samples import SAMPLES

# On average, rounding moves a pair's probabilities by a hundredth or two, and a faulty product by tenths.
_TOLERANCE = 0.05


def prepare(checkpoint: Path, adapter: Path | None, version: str, bits: int, folder: Path) -> None:
    """Fill `folder` from a checkpoint, with weights of that many bits."""
    config_file, tokenizer_file, weights_file = (checkpoint / file for file in CHECKPOINT_FILES)
    architecture = Architecture.read(config_file, str(checkpoint))
    architecture = architecture.adapted() if adapter else architecture
    print(Message("model.preparing").say(locale_language()), file=sys.stderr)
    weights = read_weights(weights_file, adapter)
    model = FloatModel(architecture, weights)
    try:
        np.save(folder / EMBEDDINGS, weights(WORD_EMBEDDINGS))
        tokenizer = _plain_text_tokenizer(tokenizer_file)
        embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        samples = [embeddings[tokenizer.encode(*pair).ids[: architecture.max_tokens]] for pair in SAMPLES]
        expected = softmax(model.logits(samples))
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise ModelError(Message("model.unreadable", name=checkpoint)) from error
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    write_graph(model, bits, folder / GRAPH)
    session = open_session(folder / GRAPH)
    found = softmax(np.concatenate([session.run(None, {"input": sample})[0] for sample in samples]))
    if not np.abs(found - expected).max(1).mean() <= _TOLERANCE:
        raise ModelError(Message("model.inexact", name=version))
    description = {"version": version, "max_tokens": architecture.max_tokens}
    (folder / DESCRIPTION).write_text(json.dumps(description), encoding="utf-8")


def _plain_text_tokenizer(file: Path) -> Tokenizer:
    """The checkpoint's tokenizer, made never to cut or pad, and to read "[SEP]" in a text as five characters."""
    settings = json.loads(file.read_bytes())
    special = {token["content"] for token in settings["added_tokens"]}
    for entry in settings["model"]["vocab"]:
        if entry[0] in special:
            entry[0] += " "  # no word holds a space, so none matches
    return Tokenizer.from_str(json.dumps(settings | {"added_tokens": [], "truncation": None, "padding": None}))
