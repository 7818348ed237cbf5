"""Write what transformers computes in fp32, for the tests that hold probant's own graph to it.

    python scripts/reference_scores.py tests/nli/reference.json

Each pair in the file gets its token count and logits anew. Needs the `train` extra.
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from probant.nli.load import DEFAULT_MODEL, PINNED_REVISIONS


@torch.inference_mode()
def main(file: Path) -> None:
    revision = PINNED_REVISIONS[DEFAULT_MODEL]
    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_MODEL, revision=revision)
    model = AutoModelForSequenceClassification.from_pretrained(DEFAULT_MODEL, revision=revision, dtype=torch.float32)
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
