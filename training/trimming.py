"""Choosing the attention heads and feed-forward neurons that the model can do without.

Each is scored by how far the odds of entailment would move, to first order, if it always gave its mean output.
"""

from collections import defaultdict

import torch
from network import Network

from probant.nli.reference import PROJECTIONS

DROPPED_HEADS, DROPPED_NEURONS = 0.11, 0.3
_NEURON_BLOCK = 32
"""Integer products are fastest on whole blocks."""

Batch = list[list[int]]


def trimmed(network: Network, batches: list[Batch]) -> dict[str, torch.Tensor]:
    """The adapter's entries that say what is kept. The mean output of the rest goes into the next bias."""
    # The last layer computes a single token, so nothing is gained there.
    layers = [f"deberta.encoder.layer.{index}" for index in range(network.shape.layers - 1)]
    head_readers = {
        f"{n}.attention.output.dense": [f"{n}.attention.self.{p}_proj" for p in PROJECTIONS] for n in layers
    }
    neuron_readers = {f"{n}.output.dense": [f"{n}.intermediate.dense"] for n in layers}
    widths = dict.fromkeys(head_readers, network.shape.head_width) | dict.fromkeys(neuron_readers, 1)
    means, scores = _measured(network, batches, widths)
    entries = {}
    for readers, share, block in ((head_readers, DROPPED_HEADS, 1), (neuron_readers, DROPPED_NEURONS, _NEURON_BLOCK)):
        least = torch.cat([scores[reader] for reader in readers]).quantile(share)
        for reader, producers in readers.items():
            count = block * max(1, round(int((scores[reader] >= least).sum()) / block))
            ranks = scores[reader].argsort(descending=True).argsort()
            kept = (ranks < count).repeat_interleave(widths[reader])
            lost = network.weights(f"{reader}.weight")[:, ~kept] @ means[reader][~kept]
            entries |= {f"{reader}.inputs": kept, f"{reader}.shift": lost}
            entries |= {f"{producer}.outputs": kept.clone() for producer in producers}
    return entries


def _measured(network: Network, batches: list[Batch], widths: dict[str, int]) -> tuple[dict, dict]:
    """For each layer in `widths`: the mean of its inputs, and a score for each group of that many of them."""
    seen, scores = defaultdict(list), defaultdict(float)

    def note_mean(name: str, x: torch.Tensor) -> None:
        seen[name].append(x.mean(0))

    def note_effect(name: str, x: torch.Tensor) -> None:
        centred = x.detach() - means[name]

        def note(gradient: torch.Tensor) -> None:
            effects = (gradient * centred).unflatten(1, (-1, widths[name])).sum(2)
            scores[name] += sum(own.sum(0).square() for own in effects.split([len(tokens) for tokens in batch]))

        if name in widths:
            x.requires_grad_().register_hook(note)

    network.watch = note_mean
    for batch in batches[::4]:
        network.read(batch)
    means = {name: torch.stack(own).mean(0) for name, own in seen.items()}
    network.watch = note_effect
    for batch in batches:
        logits, _ = network.read(batch)
        (logits[:, 0] - logits[:, 1:].logsumexp(1)).sum().backward()
    return means, scores
