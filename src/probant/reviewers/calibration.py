"""From the model's scores and the program's hints to the probability that a claim is supported."""

import math
from collections.abc import Mapping
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct


class Calibration(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A logistic regression, with both classes weighted equally, and the two cuts around `uncertain`."""

    format: Literal[1] = 1
    version: str
    model: str
    """The model whose scores it was fitted on."""
    bias: float
    weights: dict[str, float]
    flag_below: float
    pass_from: float

    def support(self, features: Mapping[str, float]) -> float:
        logit = self.bias + math.fsum(weight * features[name] for name, weight in self.weights.items())
        return (1 + math.tanh(logit / 2)) / 2


def default_calibration() -> Calibration:
    """The one that ships with the default model."""
    return msgspec.json.decode(files("probant.reviewers").joinpath("calibration.json").read_bytes(), type=Calibration)
