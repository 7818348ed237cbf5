"""The rules that choose which claims a person reads."""

import hashlib
import heapq
import struct
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from probant.results import CheckedClaim, Tier, Verdict
from probant.spotcheck.intervals import POWER, Stratum, interval


class Rule(Struct, frozen=True, omit_defaults=True):
    """`size` is the K of every K-th claim, or the number of claims in a sample."""

    name: Literal["every", "sample", "uncertain"]
    size: int = 0


class Cell(Struct, frozen=True):
    """How many claims had this verdict from this tier at the draw, and which of them were drawn."""

    verdict: Verdict
    by: Tier
    size: int
    drawn: list[int]


class Draw(Struct, frozen=True, tag="draw", tag_field="kind"):
    """The claims that a rule chose, in the result that has this `fingerprint`."""

    rule: Rule
    key: str
    fingerprint: str
    cells: list[Cell]
    format: int = 1

    @property
    def numbers(self) -> list[int]:
        """In the report's order, which gives no verdict away."""
        return sorted(number for cell in self.cells for number in cell.drawn)

    @property
    def gives_interval(self) -> bool:
        """Errors can hide from any fixed pattern, unless it leaves no claim out."""
        return self.rule.name == "sample" or all(len(cell.drawn) == cell.size for cell in self.cells)


def draw(claims: Sequence[CheckedClaim], rule: Rule, key: str, fingerprint: str = "") -> Draw:
    """With the same key, a sample is the same, and a larger sample holds a smaller one."""
    cells: dict[tuple[Verdict, Tier], list[int]] = defaultdict(list)
    for number, claim in enumerate(claims, 1):
        cells[claim.verdict, claim.by].append(number)
    strata: dict[Verdict, list[int]] = defaultdict(list)
    for (verdict, _), numbers in cells.items():
        strata[verdict] += numbers
    chosen: Collection[int]
    if rule.name == "every":
        chosen = range(1, len(claims) + 1, rule.size)
    elif rule.name == "uncertain":
        chosen = set(strata[Verdict.UNCERTAIN])
    else:
        ranks = _ranks(key, len(claims))
        shares = allocate({verdict: len(numbers) for verdict, numbers in strata.items()}, rule.size)
        chosen = {n for v, share in shares.items() for n in heapq.nsmallest(share, strata[v], key=ranks.__getitem__)}
    drawn = [Cell(*cell, len(numbers), [n for n in numbers if n in chosen]) for cell, numbers in cells.items()]
    return Draw(rule, key, fingerprint, drawn)


def _ranks(key: str, count: int) -> tuple[int, ...]:
    """A rank for each claim's number: that eight-byte word of the key's SHAKE-256."""
    return struct.unpack(f">{count + 1}Q", hashlib.shake_256(key.encode()).digest(8 * (count + 1)))


def allocate(sizes: Mapping[Verdict, int], labels: int) -> Counter[Verdict]:
    """One label for each stratum, largest first; then each goes where it narrows the interval most.

    With few errors, a stratum's margin is about its size over its labels.
    """
    shares = Counter[Verdict]()
    waiting = [(0, -float(size), verdict) for verdict, size in sizes.items() if size]
    heapq.heapify(waiting)
    while waiting and shares.total() < labels:
        verdict = heapq.heappop(waiting)[2]
        shares[verdict] += 1
        if (share := shares[verdict]) < (size := sizes[verdict]):
            heapq.heappush(waiting, (1, (size / (share + 1)) ** POWER - (size / share) ** POWER, verdict))
    return shares


def best_bound(sizes: Mapping[Verdict, int], labels: int) -> float:
    """The upper limit that a sample gives if all of it is supported."""
    shares = allocate(sizes, labels)
    return interval(Stratum(size, shares[verdict]) for verdict, size in sizes.items())[1]


def labels_needed(sizes: Mapping[Verdict, int], bound: float) -> int:
    """The smallest sample whose `best_bound` is under `bound`."""
    total, enough = sum(sizes.values()), 1
    while enough < total and best_bound(sizes, enough) >= bound:
        enough *= 2
    return bisect_left(range(min(enough, total)), True, key=lambda labels: best_bound(sizes, labels) < bound)
