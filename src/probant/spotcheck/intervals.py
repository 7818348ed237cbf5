"""A 95% interval for the share of errors among claims, from a sample drawn in strata."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

TAIL = 0.025
POWER = 1.5
"""Strata's margins add as this power. Added as squares, they cover as little as 93% with few labels."""


class Stratum(NamedTuple):
    """Of `size` claims, `drawn` were drawn. `errors` of these are errors, and `missing` have no label."""

    size: int
    drawn: int
    errors: int = 0
    missing: int = 0


def interval(strata: Iterable[Stratum]) -> tuple[float, float]:
    """The lower and upper limit of the share.

    People skip the hard claims, so a missing label is not left out: it counts as no error for the
    lower limit, and as an error for the upper one.
    """
    strata = list(strata)
    total = sum(stratum.size for stratum in strata)
    most_errors = _most((s.size, s.drawn, s.errors + s.missing) for s in strata)
    most_right = _most((s.size, s.drawn, s.drawn - s.errors) for s in strata)
    return (total - most_right) / total, most_errors / total


def _most(strata: Iterable[tuple[int, int, int]]) -> int:
    """The upper limit of a count: the strata's estimates, plus their exact margins combined."""
    estimate, margins, possible = 0.0, [], 0
    for size, drawn, found in strata:
        count = size * found / drawn if drawn else size
        estimate += count
        possible += found + size - drawn
        # Up to the first count that is ruled out: one short of it, small strata lose much of their coverage.
        if found < drawn < size:
            margins.append(upper_limit(size, drawn, found) + 1 - count)
    limit = math.ceil(estimate + math.pow(sum(margin**POWER for margin in margins), 1 / POWER) - 1e-6)
    # A lone margin is exact, so the count that it reaches is indeed ruled out.
    return min(possible, limit - (len(margins) == 1))


def upper_limit(size: int, drawn: int, found: int) -> int:
    """Clopper and Pearson's limit, for a draw without replacement: it narrows to nothing once all are read."""
    possible = range(found, size - (drawn - found) + 1)
    return found + bisect_left(possible, True, key=lambda count: _too_few(size, count, drawn, found)) - 1


def _too_few(size: int, count: int, drawn: int, found: int) -> bool:
    """With `count` among `size`, is finding `found` or fewer in the hypergeometric law's lower tail?"""
    if found * size >= drawn * count:
        return False
    others = size - count
    term = math.exp(_log_choose(count, found) + _log_choose(others, drawn - found) - _log_choose(size, drawn))
    chance = 0.0
    for k in range(found, -1, -1):
        chance += term
        term *= k * (others - drawn + k) / ((count - k + 1) * (drawn - k + 1))
        if term < 1e-15:
            break
    return chance < TAIL - 1e-9


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
