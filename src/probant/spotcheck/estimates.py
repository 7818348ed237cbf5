"""What a draw's labels say about all the claims, and about each machine tier."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from probant.results import Tier, Verdict
from probant.spotcheck.draws import Cell, Draw
from probant.spotcheck.intervals import Stratum, interval

Findings = Mapping[int, bool]
"""By a claim's number: did the person find it supported?"""

_MACHINE_TIERS: tuple[Tier, ...] = ("program", "local", "llm")


class TierErrors(Struct, kw_only=True):
    """Among the claims that a tier passed or flagged: how many were read, and the share that it gets wrong."""

    labelled: int
    wrong: int
    false_passes: int
    false_alarms: int
    rate: float | None
    low: float | None
    high: float | None


class Estimate(Struct, kw_only=True):
    """The share of claims not supported. `rate` is null with no label; `low` and `high`, for a reading list."""

    rate: float | None
    low: float | None
    high: float | None
    confidence: float = 0.95
    labelled: int
    unsupported: int
    missing: int
    unread_verdicts: list[Verdict]
    """Those of which no claim has a label."""
    tiers: dict[Tier, TierErrors]


def estimate(draw: Draw, findings: Findings) -> Estimate:
    """Findings on claims outside the draw are not used."""
    by_verdict: dict[Verdict, list[Cell]] = defaultdict(list)
    for cell in draw.cells:
        by_verdict[cell.verdict].append(cell)
    strata = [(_stratum(cells, findings, error=False), _guess(verdict)) for verdict, cells in by_verdict.items()]
    rate, low, high = _share(strata, draw.gives_interval)
    tiers = {tier: errors for tier in _MACHINE_TIERS if (errors := _tier_errors(draw, tier, findings))}
    return Estimate(
        rate=rate,
        low=low,
        high=high,
        labelled=sum(stratum.drawn - stratum.missing for stratum, _ in strata),
        unsupported=sum(stratum.errors for stratum, _ in strata),
        missing=sum(stratum.missing for stratum, _ in strata),
        unread_verdicts=[v for v, (s, _) in zip(by_verdict, strata, strict=True) if s.drawn == s.missing],
        tiers=tiers,
    )


def _tier_errors(draw: Draw, tier: Tier, findings: Findings) -> TierErrors | None:
    """The claims that a random draw took from a cell are a random draw from that cell, so cells serve as strata."""
    cells = [cell for cell in draw.cells if cell.by == tier]
    passes = [_stratum([cell], findings, error=False) for cell in cells if cell.verdict is Verdict.SUPPORTED]
    flags = [_stratum([cell], findings, error=True) for cell in cells if cell.verdict.flagged]
    if not passes and not flags:
        return None
    rate, low, high = _share([(stratum, 0.0) for stratum in passes + flags], draw.gives_interval)
    false_passes, false_alarms = (sum(stratum.errors for stratum in strata) for strata in (passes, flags))
    return TierErrors(
        labelled=sum(stratum.drawn - stratum.missing for stratum in passes + flags),
        wrong=false_passes + false_alarms,
        false_passes=false_passes,
        false_alarms=false_alarms,
        rate=rate,
        low=low,
        high=high,
    )


def _stratum(cells: list[Cell], findings: Findings, *, error: bool) -> Stratum:
    """`error` is the finding that counts as one."""
    found = [findings.get(number) for cell in cells for number in cell.drawn]
    return Stratum(sum(cell.size for cell in cells), len(found), found.count(error), found.count(None))


def _guess(verdict: Verdict) -> float:
    """Stands for the rate of a stratum with no label. The interval does not depend on it."""
    return 1.0 if verdict.flagged else 0.0 if verdict in (Verdict.SUPPORTED, Verdict.NOT_FOUND) else 0.5


def _share(guessed: list[tuple[Stratum, float]], is_random: bool) -> tuple[float | None, float | None, float | None]:
    strata = [stratum for stratum, _ in guessed]
    labelled = sum(stratum.drawn - stratum.missing for stratum in strata)
    if not is_random:
        return sum(stratum.errors for stratum in strata) / labelled if labelled else None, None, None
    low, high = interval(strata)
    rate = _errors(guessed) / sum(stratum.size for stratum in strata)
    return min(max(rate, low), high) if labelled else None, low, high


def _errors(guessed: Iterable[tuple[Stratum, float]]) -> float:
    return sum(s.size * (s.errors / (s.drawn - s.missing) if s.drawn > s.missing else guess) for s, guess in guessed)
