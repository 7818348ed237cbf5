"""Write what transformers computes in fp32 with the adapter, for the tests of probant's own graph.

    python scripts/reference_scores.py tests/nli/reference.json

Each pair in the file gets its token count and logits anew. Needs the `train` extra.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from probant.nli.load import ADAPTER, DEFAULT_MODEL, downloaded_folder


@torch.inference_mode()
def main(file: Path) -> None:
    checkpoint = downloaded_folder(DEFAULT_MODEL)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint, dtype=torch.float32)
    factors = load_file(ADAPTER)
    for layer in {name.rpartition(".")[0] for name in factors}:
        model.get_submodule(layer).weight.data += factors[f"{layer}.up"].float() @ factors[f"{layer}.down"].float()
    order = [model.config.label2id[label] for label in ("entailment", "neutral", "contradiction")]
    pairs = json.loads(file.read_bytes())
    for pair in pairs:
        inputs = tokenizer(pair["premise"], pair["hypothesis"], return_tensors="pt")
        pair["tokens"] = inputs["input_ids"].shape[1]
        pair["logits"] = [round(logit, 4) for logit in model(**inputs).logits[0, order].tolist()]
    lines = ",\n".join(json.dumps(pair, ensure_ascii=False) for pair in pairs)
    file.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
