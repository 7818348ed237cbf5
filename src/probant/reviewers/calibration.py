"""From the model's scores and the program's hints to the probability that a claim is supported."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from probant.decoding import read_text
from probant.errors import ModelError, ProbantError
from probant.messages import Message
from probant.reviewers.reading import Feature

SHIPPED = Path(__file__).with_name("calibration.json")

_LARGEST_FILE = 1_000_000


class Calibration(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A logistic regression, with both classes weighted equally, and the two cuts around `uncertain`."""

    format: Literal[1] = 1
    version: str
    model: str
    """The model whose scores it was fitted on."""
    bias: float
    weights: dict[Feature, float]
    flag_below: Annotated[float, Meta(ge=0, le=0.5)]
    pass_from: Annotated[float, Meta(ge=0.5, le=1)]

    def support(self, features: Mapping[Feature, float]) -> float:
        logit = self.bias + math.fsum(weight * features[name] for name, weight in self.weights.items())
        return (1 + math.tanh(logit / 2)) / 2


def calibration_for(model: str, chosen: Calibration | None) -> Calibration:
    """The user's, which must be of this model; else the shipped one, or a cautious reading of another model's odds."""
    if chosen and chosen.model != model:
        raise ModelError(Message("calibration.other_model", fitted=chosen.model, model=model))
    shipped = msgspec.json.decode(SHIPPED.read_bytes(), type=Calibration)
    if chosen or shipped.model == model:
        return chosen or shipped
    # Classifiers are surer than they are right, so their log-odds are halved.
    weights: dict[Feature, float] = {
        "entailment": 0.5,
        "figure_absent": -1.0,
        "other_value": -2.0,
        "figure_derived": 1.5,
        "quotation_altered": -2.5,
        "word_reversed": -3.0,
    }
    return Calibration(version="none", model=model, bias=0.0, weights=weights, flag_below=0.25, pass_from=0.75)


def read_calibration(path: Path) -> Calibration:
    """A file that `probant calibrate` wrote."""
    try:
        return msgspec.json.decode(read_text(path, _LARGEST_FILE), type=Calibration)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ProbantError(Message("calibration.malformed", path=path, detail=error)) from error
