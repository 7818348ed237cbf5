"""Fitting a calibration to labelled claims."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from probant.reviewers.calibration import Calibration

Floats = NDArray[np.float64]

FALSE_CLAIMS_PASSED = 0.15
TRUE_CLAIMS_FLAGGED = 0.10
_SHRINKAGE = 2.0


class Example(NamedTuple):
    """A labelled claim's features."""

    features: Mapping[str, float]
    supported: bool


def fit_weights(sets: Sequence[Sequence[Example]], model: str, shares: Sequence[float] | None = None) -> Calibration:
    """A logistic regression in which each set weighs its share (equal by default), and its two classes the same."""
    names = list(sets[0][0].features)
    inputs = np.array([[*(example.features[name] for name in names), 1.0] for examples in sets for example in examples])
    labels, weights = _labels_and_weights(sets, shares)
    weights *= len(labels)
    ridge = np.diag([_SHRINKAGE] * len(names) + [1e-6])
    solution = np.zeros(len(names) + 1)
    for _ in range(30):
        support = (1 + np.tanh(inputs @ solution / 2)) / 2
        slope = inputs.T @ (weights * (support - labels)) + ridge @ solution
        solution -= np.linalg.solve((inputs.T * weights * support * (1 - support)) @ inputs + ridge, slope)
    *coefficients, bias = solution.round(4).tolist()
    return Calibration(
        version=hashlib.sha256(repr((coefficients, bias)).encode()).hexdigest()[:8],
        model=model,
        bias=bias,
        weights=dict(zip(names, coefficients, strict=True)),
        flag_below=0.5,
        pass_from=0.5,
    )


def fit_cuts(calibration: Calibration, sets: Sequence[Sequence[Example]], margin: float = 0.0) -> tuple[float, float]:
    """The cuts that decide most claims within both error limits, less `margin`. They never cross one half."""
    support = np.array([calibration.support(example.features) for examples in sets for example in examples])
    labels, weights = _labels_and_weights(sets, None)
    true, false = weights * labels * 2, weights * (1 - labels) * 2
    cuts = (np.arange(101) / 100).tolist()
    flag_below = max(cut for cut in cuts[:51] if true[support < cut].sum() <= TRUE_CLAIMS_FLAGGED - margin)
    passing = [cut for cut in cuts[50:] if false[support >= cut].sum() <= FALSE_CLAIMS_PASSED - margin]
    return flag_below, min(passing, default=1.0)


def _labels_and_weights(sets: Sequence[Sequence[Example]], shares: Sequence[float] | None) -> tuple[Floats, Floats]:
    labels, weights = [], []
    for examples, share in zip(sets, shares or [1.0] * len(sets), strict=True):
        own = np.array([example.supported for example in examples], np.float64)
        labels.append(own)
        weights.append(share / np.where(own == 1, own.sum(), len(own) - own.sum()))
    every = np.concatenate(weights)
    return np.concatenate(labels), every / every.sum()
