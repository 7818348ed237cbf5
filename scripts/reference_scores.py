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


def adapt(layer: torch.nn.Linear, own: dict[str, torch.Tensor]) -> None:
    """transformers cannot drop heads and neurons, so their weights are zeroed, which comes to the same."""
    outputs = own.get("outputs", torch.ones(layer.out_features, dtype=torch.bool))
    inputs = own.get("inputs", torch.ones(layer.in_features, dtype=torch.bool))
    if outputs.dtype != torch.bool:  # the classifier gains a row
        layer.weight.data, layer.bias.data = layer.weight.data[outputs], layer.bias.data[outputs]
        outputs = torch.ones(len(outputs), dtype=torch.bool)
    layer.weight.data[:, ~inputs] = 0
    layer.bias.data += own.get("shift", 0)
    if "up" in own:
        layer.weight.data[outputs[:, None] & inputs] += (own["up"].float() @ own["down"].float()).flatten()


@torch.inference_mode()
def main(file: Path) -> None:
    checkpoint = downloaded_folder(DEFAULT_MODEL)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint, dtype=torch.float32)
    changes = load_file(ADAPTER)
    for name in {name.rpartition(".")[0] for name in changes}:
        adapt(model.get_submodule(name), {k.removeprefix(f"{name}."): v for k, v in changes.items()})
    pairs = json.loads(file.read_bytes())
    for pair in pairs:
        inputs = tokenizer(pair["premise"], pair["hypothesis"], return_tensors="pt")
        pair["tokens"] = inputs["input_ids"].shape[1]
        pair["logits"] = [round(logit, 4) for logit in model(**inputs).logits[0].tolist()]
    lines = ",\n".join(json.dumps(pair, ensure_ascii=False) for pair in pairs)
    file.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
