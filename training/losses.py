"""What the adapter is taught: whether a claim is supported, and in which of its words a fault lies."""

from typing import NamedTuple

import torch
from pairs import CONTRARY, SILENT, SUPPORTED, Pair
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits

SMOOTHING = 0.04
KIND_WEIGHT = 0.3
PLACE_WEIGHT = 0.4


class Example(NamedTuple):
    pair: Pair
    tokens: list[int]
    flawed: list[int]
    """The positions of the claim's tokens among which its fault lies."""
    sound: list[int]
    """Those of its other tokens."""

    @classmethod
    def of(cls, pair: Pair, tokenizer: Tokenizer) -> "Example":
        encoded = tokenizer.encode(pair.premise, pair.claim)
        in_flaw = {
            position: any(start < token_end and token_start < end for start, end in pair.flaw)
            for position, (text, (token_start, token_end)) in enumerate(
                zip(encoded.sequence_ids, encoded.offsets, strict=True)
            )
            if text == 1
        }
        return cls(pair, encoded.ids, [p for p in in_flaw if in_flaw[p]], [p for p in in_flaw if not in_flaw[p]])


def loss_of(example: Example, logits: torch.Tensor, faults: torch.Tensor) -> torch.Tensor:
    """`faults` has the log-odds of a fault at each token."""
    return example.pair.weight * (_verdict_loss(example.pair, logits) + PLACE_WEIGHT * _place_loss(example, faults))


def _verdict_loss(pair: Pair, logits: torch.Tensor) -> torch.Tensor:
    """Supported or not, with a little doubt in every label; then silent or contrary, where the label says."""
    entailed, *rest = logits.log_softmax(-1)
    denied = torch.logaddexp(*rest)
    right, wrong = (entailed, denied) if pair.classes == SUPPORTED else (denied, entailed)
    kind = rest[pair.classes[0] - 1] - denied if pair.classes in (SILENT, CONTRARY) else 0
    return -((1 - SMOOTHING) * right + SMOOTHING * wrong + KIND_WEIGHT * kind)


def _place_loss(example: Example, faults: torch.Tensor) -> torch.Tensor:
    """Some flawed token should stand out, and no sound one. A label alone leaves the model to guess which."""
    return sum(
        binary_cross_entropy_with_logits(faults[positions].logsumexp(0), torch.tensor(target))
        for positions, target in ((example.flawed, 1 - SMOOTHING), (example.sound, SMOOTHING))
        if positions
    )
