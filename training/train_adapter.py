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
from losses import Example, loss_of
from network import Factors, Network
from pairs import Pair, training_pairs
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from trimming import trimmed

from probant.nli.checkpoint import WORD_EMBEDDINGS, Architecture, read_weights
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
MAX_TOKENS = 320
FAULT_HEAD = "faults"
"""Scores each token. It only guides the training, and is not shipped."""
RARE_FAULT = -3.0

ALL, HALVES, QUARTERS = slice(None), [slice(n, None, 2) for n in range(2)], [slice(n, None, 4) for n in range(4)]
ROUNDS = (
    (
        {"people": ALL, "cases": ALL},
        {"people": ALL, "cases": HALVES[0], "sessions/free": ALL},
    ),
    (
        {"cases": QUARTERS[0], "sessions/free": QUARTERS[0]},
        {"people": ALL, "cases": QUARTERS[1], "twins": HALVES[0]},
        {
            "people": ALL,
            "cases": QUARTERS[2],
            "twins": ALL,
            "sessions/free": HALVES[1],
            "sessions/twins": ALL,
            "sessions/outputs": ALL,
        },
        {"people": HALVES[0], "cases": QUARTERS[3], "twins": QUARTERS[0], "sessions/outputs": ALL},
    ),
)
"""The epochs of each round, with the cases that they take. The rate rises and falls once a round."""

Batch = list[Example]


def batches(pairs: list[Pair], tokenizer: Tokenizer, rng: random.Random) -> list[Batch]:
    """Claims on one premise stay together, so that a step learns from what tells them apart."""
    groups = [list(group) for _, group in groupby(sorted(pairs, key=lambda p: p.premise), lambda p: p.premise)]
    filled: list[Batch] = [[]]
    for example in (Example.of(pair, tokenizer) for group in rng.sample(groups, len(groups)) for pair in group):
        if len(example.tokens) <= MAX_TOKENS:
            if sum(len(own.tokens) for own in filled[-1]) + len(example.tokens) / 2 > BATCH_TOKENS:
                filled.append([])
            filled[-1].append(example)
    return filled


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
    logits, states = network.read([example.tokens for example in batch])
    faults = (states @ network.factors[FAULT_HEAD] + RARE_FAULT).split([len(example.tokens) for example in batch])
    loss = sum(map(loss_of, batch, logits, faults))
    return loss.item(), torch.autograd.grad(loss, list(network.factors.values()))


def train(network: Network, start: Factors, plan: list[Batch], state_file: Path, threads: int) -> Factors:
    """Each thread takes a batch of its own, so their number does not change the result."""
    fresh = {"step": 0, "factors": start | {FAULT_HEAD: torch.zeros(network.weights(WORD_EMBEDDINGS).shape[1])}}
    state = torch.load(state_file) if state_file.exists() else fresh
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
    return {name: network.factors[name].detach() for name in start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the sets labelled by people")
    parser.add_argument("work", type=Path, help="where the state and the adapter are written")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2, help=f"at most {BATCHES_PER_STEP} are of use")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)

    config, tokenizer_file, weights = (downloaded_folder(DEFAULT_MODEL) / file for file in CHECKPOINT_FILES)
    shape, tokenizer = Architecture.read(config, DEFAULT_MODEL), Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()

    def planned(number: int) -> list[Batch]:
        rng = random.Random(options.seed + number)
        return [
            b for epoch in ROUNDS[number] for b in batches(training_pairs(options.data, epoch, rng), tokenizer, rng)
        ]

    options.work.mkdir(parents=True, exist_ok=True)
    if not (trim := options.work / "trim.safetensors").exists():
        # One claim a premise, for variety.
        firsts = [batch[n].tokens for batch in planned(0)[: 2 * TRIMMING_BATCHES] for n in (0, -1)]
        sample = [firsts[start::TRIMMING_BATCHES] for start in range(TRIMMING_BATCHES)]
        save_file(trimmed(Network(shape, read_weights(weights)), sample) | third_label(), trim)
    network = Network(shape, read_weights(weights, trim))
    factors = new_factors(network)
    for number in range(len(ROUNDS)):
        if not (finished := options.work / f"round-{number}.safetensors").exists():
            state = options.work / f"round-{number}.pt"
            save_file(train(network, factors, planned(number), state, options.threads), finished)
        factors = load_file(finished)
    halved = {name: factor.half() for name, factor in factors.items()}
    save_file(load_file(trim) | halved, options.work / "adapter.safetensors")


if __name__ == "__main__":
    main()
