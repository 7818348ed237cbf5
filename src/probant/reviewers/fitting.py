"""Fitting a calibration to labelled claims."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from probant.reviewers.calibration import Calibration
from probant.reviewers.reading import Feature

Floats = NDArray[np.float64]

FALSE_CLAIMS_PASSED = 0.15
TRUE_CLAIMS_FLAGGED = 0.10

_FEATURES: tuple[Feature, ...] = get_args(Feature)
_IN_FAVOUR = ("entailment", "coverage", "figure_derived", "figures_match")
"""The other features can only speak against a claim, whatever chance makes of a few cases."""
_SHRINKAGE = np.array([*(2.0 if name == "entailment" else 30.0 for name in _FEATURES), 2.0])
"""A precise hint fires on few labelled claims, too few to overturn its prior weight by themselves."""
_LEAST_DOUBT = 0.05
"""Between the cuts and one half, so that a coin's toss is never a verdict."""


class Example(NamedTuple):
    """A labelled claim that the local reviewer read."""

    features: Mapping[Feature, float]
    supported: bool


def fit(sets: Sequence[Sequence[Example]], prior: Calibration) -> Calibration:
    """Weights and cuts, with each set and its two classes weighing the same. Few cases stay near the `prior`."""
    calibration = fit_weights(sets, prior)
    return with_cuts(calibration, sets)


def fit_weights(sets: Sequence[Sequence[Example]], prior: Calibration) -> Calibration:
    """A logistic regression, by Newton's method. A weight that comes out with the wrong sign is held at zero."""
    inputs = np.array([[*(example.features[name] for name in _FEATURES), 1.0] for s in sets for example in s])
    labels, weights = _labels_and_weights(sets)
    weights *= len(labels)
    signs = np.array([*(1 if name in _IN_FAVOUR else -1 for name in _FEATURES), 0])
    centre = np.array([*(prior.weights.get(name, 0.0) for name in _FEATURES), prior.bias])
    free = np.ones(len(centre), bool)
    while True:
        solution = np.zeros(len(centre))
        solution[free] = _regression(inputs[:, free], labels, weights, centre[free], _SHRINKAGE[free])
        if (signed := solution * signs).min() >= 0:
            break
        free[signed.argmin()] = False
    *coefficients, bias = solution.round(4).tolist()
    return replace(prior, bias=bias, weights=dict(zip(_FEATURES, coefficients, strict=True)))


def with_cuts(
    calibration: Calibration,
    sets: Sequence[Sequence[Example]],
    most_passed: float = FALSE_CLAIMS_PASSED,
    most_flagged: float = TRUE_CLAIMS_FLAGGED,
) -> Calibration:
    """The cuts that decide most claims within both error limits, on average over the sets."""
    true, false = (
        [np.array([calibration.support(e.features) for e in examples if e.supported == label]) for examples in sets]
        for label in (True, False)
    )
    cuts = (np.arange(101) / 100).tolist()
    flagged = {cut: np.mean([(own < cut).mean() for own in true]) for cut in cuts if cut <= 0.5 - _LEAST_DOUBT}
    passed = {cut: np.mean([(own >= cut).mean() for own in false]) for cut in cuts if cut >= 0.5 + _LEAST_DOUBT}
    low = [cut for cut, share in flagged.items() if share <= most_flagged]
    high = [cut for cut, share in passed.items() if share <= most_passed]
    fitted = replace(calibration, flag_below=max(low), pass_from=min(high, default=1.0), version="")
    return replace(fitted, version=hashlib.sha256(repr(fitted).encode()).hexdigest()[:8])


def _regression(inputs: Floats, labels: Floats, weights: Floats, centre: Floats, shrinkage: Floats) -> Floats:
    solution = np.zeros(len(centre))
    for _ in range(30):
        support = (1 + np.tanh(inputs @ solution / 2)) / 2
        slope = inputs.T @ (weights * (support - labels)) + shrinkage * (solution - centre)
        curvature = (inputs.T * weights * support * (1 - support)) @ inputs + np.diag(shrinkage)
        solution -= np.linalg.solve(curvature, slope)
    return solution


def _labels_and_weights(sets: Sequence[Sequence[Example]]) -> tuple[Floats, Floats]:
    labels = [np.array([example.supported for example in examples], np.float64) for examples in sets]
    weights = np.concatenate([1 / np.where(own == 1, own.sum(), len(own) - own.sum()) for own in labels])
    return np.concatenate(labels), weights / weights.sum()
