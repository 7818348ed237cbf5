"""Train the local reviewer's adapter, a LoRA, on a processor. Seeded; run it again to resume after a stop.

python training/train_adapter.py DATA WORK    writes WORK/adapter.safetensors
"""

import argparse
import math
import random
import time
from pathlib import Path

import torch
from pairs import Pair, training_pairs
from safetensors.torch import save_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from probant.nli.load import DEFAULT_MODEL, downloaded_folder

RANK = 16
FIRST_LAYER = 4
MATRICES = ("attention.self.value_proj", "attention.output.dense", "intermediate.dense", "output.dense")
RATE = 6e-4
BATCH = 8
BATCHES_PER_STEP = 2
SMOOTHING = 0.05
MAX_TOKENS = 384


class LowRank(torch.nn.Module):
    """Adds `up @ down` to a frozen layer's weights."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.down = torch.nn.Parameter(torch.randn(RANK, layer.in_features) / math.sqrt(3 * layer.in_features))
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, RANK))
        layer.register_forward_hook(self.add)

    def add(self, layer: torch.nn.Module, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
        low = inputs[0].flatten(0, -2) @ self.down.T
        return torch.addmm(output.flatten(0, -2), low, self.up.T).view_as(output)


def batches(pairs: list[Pair], tokenizer, rng: random.Random) -> list[list[Pair]]:
    """Pairs of like length together, so that little is spent on padding."""
    sized = [(len(tokenizer(pair.premise, pair.claim).input_ids), pair) for pair in pairs]
    ordered = [pair for size, pair in sorted(sized, key=lambda item: item[0] + 4 * rng.random()) if size <= MAX_TOKENS]
    groups = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return rng.sample(groups, len(groups))


def loss_of(logits: torch.Tensor, pairs: list[Pair]) -> torch.Tensor:
    """Supported or not, with a little doubt in every label; then silent or contrary, where the label says."""
    logs = logits.log_softmax(-1)
    losses = []
    for (entailed, *rest), pair in zip(logs, pairs, strict=True):
        denied = torch.logaddexp(*rest)
        right, wrong = (entailed, denied) if pair.classes == (0,) else (denied, entailed)
        kind = rest[pair.classes[0] - 1] - denied if pair.classes in ((1,), (2,)) else 0
        losses.append(-pair.weight * ((1 - SMOOTHING) * right + SMOOTHING * wrong + 0.2 * kind))
    return torch.stack(losses).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the sets labelled by people")
    parser.add_argument("work", type=Path, help="where the state and the adapter are written")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    rng = random.Random(options.seed)

    checkpoint = downloaded_folder(DEFAULT_MODEL)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint, dtype=torch.float32).eval()
    model.requires_grad_(False)
    # Only the first token of the last layer reaches the classifier.
    model.deberta.encoder.layer[-1].attention.output.register_forward_pre_hook(
        lambda _, xs: tuple(x[:, :1] for x in xs)
    )
    layers = range(FIRST_LAYER, model.config.num_hidden_layers)
    names = [f"deberta.encoder.layer.{n}.{matrix}" for n in layers for matrix in MATRICES] + ["pooler.dense"]
    adapter = torch.nn.ModuleList(LowRank(model.get_submodule(name)) for name in names)
    optimiser = torch.optim.AdamW(adapter.parameters(), weight_decay=0.05)

    plan = [b for _ in range(options.epochs) for b in batches(training_pairs(options.data, rng), tokenizer, rng)]
    steps = len(plan) // BATCHES_PER_STEP
    print(f"{sum(map(len, plan))} pairs in {steps} steps", flush=True)
    options.work.mkdir(parents=True, exist_ok=True)
    state_file, done = options.work / "state.pt", 0
    if state_file.exists():
        state = torch.load(state_file)
        adapter.load_state_dict(state["adapter"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]

    started, losses = time.monotonic(), []
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = RATE * min(step / 30, 1 - (step - 1) / steps)
        for pairs in plan[(step - 1) * BATCHES_PER_STEP : step * BATCHES_PER_STEP]:
            inputs = tokenizer([p.premise for p in pairs], [p.claim for p in pairs], padding=True, return_tensors="pt")
            loss = loss_of(model(**inputs).logits, pairs)
            loss.backward()
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(adapter.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 25 == 0 or step == steps:
            partial = state_file.with_suffix(".part")
            torch.save({"adapter": adapter.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, partial)
            partial.replace(state_file)
            tensors = {
                f"{name}.{side}": tensor.detach().half()
                for name, low_rank in zip(names, adapter, strict=True)
                for side, tensor in low_rank.named_parameters()
            }
            save_file(tensors, options.work / "adapter.safetensors")
            print(
                f"step {step}/{steps}  loss {sum(losses) / len(losses):.3f}  {time.monotonic() - started:.0f} s",
                flush=True,
            )
            losses.clear()


if __name__ == "__main__":
    main()
