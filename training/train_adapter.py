"""Train the local reviewer's adapter on a processor: trim the model, then fit a LoRA to what is left.

python training/train_adapter.py DATA WORK    writes WORK/adapter.safetensors; seeded, and resumes if run again
"""

import argparse
import math
import random
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path

import torch
from network import Factors, Network
from pairs import RESTING, Pair, training_pairs
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from trimming import trimmed

from probant.nli.checkpoint import Architecture, read_weights
from probant.nli.download import CHECKPOINT_FILES
from probant.nli.load import DEFAULT_MODEL, downloaded_folder

RANK = 16
FIRST_LAYER = 2
MATRICES = ("attention.self.value_proj", "attention.output.dense", "intermediate.dense", "output.dense")
RATE = 6e-4
WARM_UP = 40
BATCH_TOKENS = 600
BATCHES_PER_STEP = 4
TRIMMING_BATCHES = 80
SMOOTHING = 0.04
KIND_WEIGHT = 0.3
MAX_TOKENS = 320

Batch = list[tuple[list[int], Pair]]


def batches(pairs: list[Pair], tokenizer: Tokenizer, rng: random.Random) -> list[Batch]:
    """Claims on one premise stay together, so that a step learns from what tells them apart."""
    groups = [list(group) for _, group in groupby(sorted(pairs, key=lambda p: p.premise), lambda p: p.premise)]
    filled: list[Batch] = [[]]
    for pair in (pair for group in rng.sample(groups, len(groups)) for pair in group):
        tokens = tokenizer.encode(pair.premise, pair.claim).ids
        if len(tokens) <= MAX_TOKENS:
            if sum(len(own) for own, _ in filled[-1]) + len(tokens) / 2 > BATCH_TOKENS:
                filled.append([])
            filled[-1].append((tokens, pair))
    return filled


def loss_of(logits: torch.Tensor, pairs: list[Pair]) -> torch.Tensor:
    """Supported or not, with a little doubt in every label; then silent or contrary, where the label says."""
    logs = logits.log_softmax(-1)
    losses = []
    for (entailed, *rest), pair in zip(logs, pairs, strict=True):
        denied = torch.logaddexp(*rest)
        right, wrong = (entailed, denied) if pair.classes == (0,) else (denied, entailed)
        kind = rest[pair.classes[0] - 1] - denied if pair.classes in ((1,), (2,)) else 0
        losses.append(-pair.weight * ((1 - SMOOTHING) * right + SMOOTHING * wrong + KIND_WEIGHT * kind))
    return torch.stack(losses).sum()


def new_factors(network: Network) -> Factors:
    layers = range(FIRST_LAYER, network.shape.layers)
    names = [f"deberta.encoder.layer.{n}.{matrix}" for n in layers for matrix in MATRICES]
    factors = {}
    for name in (*names, "pooler.dense", "classifier"):
        outputs, inputs = network.weights(f"{name}.weight").shape
        factors[f"{name}.down"] = torch.randn(RANK, inputs) / math.sqrt(3 * inputs)
        factors[f"{name}.up"] = torch.zeros(outputs, RANK)
    return factors


def third_label() -> dict[str, torch.Tensor]:
    """The base knows only "entailed" and "not". The second is halved into silent and contrary, for the LoRA to part."""
    return {"classifier.outputs": torch.tensor([0, 1, 1]), "classifier.shift": -torch.tensor([1.0, 2.0, 2.0]).log()}


def gradients(network: Network, batch: Batch) -> tuple[float, tuple[torch.Tensor, ...]]:
    loss = loss_of(network.logits([tokens for tokens, _ in batch]), [pair for _, pair in batch])
    return loss.item(), torch.autograd.grad(loss, list(network.factors.values()))


def train(network: Network, plan: list[Batch], state_file: Path, threads: int) -> None:
    """Each thread takes a batch of its own, so their number does not change the result."""
    state = torch.load(state_file) if state_file.exists() else {"step": 0, "factors": new_factors(network)}
    network.factors = {name: factor.requires_grad_() for name, factor in state["factors"].items()}
    optimiser = torch.optim.AdamW(network.factors.values(), betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    if state["step"]:
        optimiser.load_state_dict(state["optimiser"])
    gradients(network, plan[0])  # rounds the frozen layers

    steps, pairs = len(plan) // BATCHES_PER_STEP, sum(map(len, plan))
    print(f"{pairs} pairs in {steps} steps", flush=True)
    started, losses = time.monotonic(), []
    with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        for step in range(state["step"] + 1, steps + 1):
            own = plan[(step - 1) * BATCHES_PER_STEP : step * BATCHES_PER_STEP]
            totals, found = zip(*pool.map(partial(gradients, network), own), strict=True)
            losses.append(sum(totals) * steps / pairs)
            for factor, *parts in zip(network.factors.values(), *found, strict=True):
                factor.grad = sum(parts) * steps / pairs
            torch.nn.utils.clip_grad_norm_(network.factors.values(), 1.0)
            optimiser.param_groups[0]["lr"] = RATE * min(step / WARM_UP, 1 - (step - 1) / steps)
            optimiser.step()
            if step % 25 == 0 or step == steps:
                unfinished = state_file.with_suffix(".part")
                torch.save({"factors": network.factors, "optimiser": optimiser.state_dict(), "step": step}, unfinished)
                unfinished.replace(state_file)
                elapsed = time.monotonic() - started
                print(f"step {step}/{steps}  loss {sum(losses) / len(losses):.3f}  {elapsed:.0f} s", flush=True)
                losses.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the sets labelled by people")
    parser.add_argument("work", type=Path, help="where the state and the adapter are written")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2, help=f"at most {BATCHES_PER_STEP} are of use")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    rng = random.Random(options.seed)

    config, tokenizer_file, weights = (downloaded_folder(DEFAULT_MODEL) / file for file in CHECKPOINT_FILES)
    shape, tokenizer = Architecture.read(config, DEFAULT_MODEL), Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()
    plan = [b for n in range(len(RESTING)) for b in batches(training_pairs(options.data, n, rng), tokenizer, rng)]

    options.work.mkdir(parents=True, exist_ok=True)
    if not (trim := options.work / "trim.safetensors").exists():
        # One claim a premise, for variety.
        firsts = [batch[n][0] for batch in plan[: 2 * TRIMMING_BATCHES] for n in (0, -1)]
        sample = [firsts[start::TRIMMING_BATCHES] for start in range(TRIMMING_BATCHES)]
        save_file(trimmed(Network(shape, read_weights(weights)), sample) | third_label(), trim)
    network = Network(shape, read_weights(weights, trim))
    train(network, plan, options.work / "state.pt", options.threads)
    factors = {name: factor.detach().half() for name, factor in network.factors.items()}
    save_file(load_file(trim) | factors, options.work / "adapter.safetensors")


if __name__ == "__main__":
    main()
