"""The reliability plot: of the claims given some `support`, how many are true."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

BINS = 10


def plot_reliability(sets: list[list[tuple[float, bool]]], file: Path) -> None:
    """Each set of (support, label), and each of its two classes, weighs the same."""
    support, labels = np.array([pair for pairs in sets for pair in pairs], float).T
    weights = np.array([1 / sum(other == label for _, other in pairs) for pairs in sets for _, label in pairs])
    bins = np.minimum(support * BINS, BINS - 1).astype(int)
    mass, said, true = (np.bincount(bins, weights * values, BINS) for values in (1, support, labels))
    figure = Figure(figsize=(4.6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.bar((np.arange(BINS) + 0.5) / BINS, mass / mass.sum(), 0.09, color="#c9d6e3", label="Share of claims")
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1, label="Perfect")
    axes.plot(said / mass, true / mass, "o-", color="#14508c", label="Share that are true")
    axes.set(xlabel="support", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False, loc="upper left")
    file.parent.mkdir(exist_ok=True)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "probant"}):
        figure.savefig(file, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
