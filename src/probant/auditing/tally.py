"""Counts of claims by agent and model, over many reports."""

from collections.abc import Iterable

from msgspec import Struct

from probant.messages import Message
from probant.results import Result, Verdict

# An agent that truly found no answer to one question in four would admit it within ten, 19 times out of 20.
MANY_REPORTS = 10


class Count(Struct, kw_only=True):
    """What one agent reported with one model."""

    agent: str
    model: str | None = None
    reports: int = 0
    claims: int = 0
    flagged: int = 0
    not_found: int = 0


class Tally:
    """Add each checked report, then read `rows` and `warnings`."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, str], Count] = {}

    def add(self, agent: str, model: str | None, result: Result) -> None:
        count = self._counts.setdefault((agent, model or ""), Count(agent=agent, model=model))
        count.reports += 1
        count.claims += len(result.claims)
        count.flagged += len(result.flagged)
        count.not_found += sum(claim.verdict is Verdict.NOT_FOUND for claim in result.claims)

    @property
    def rows(self) -> list[Count]:
        """In order of agent, then model."""
        return [count for _, count in sorted(self._counts.items())]

    @property
    def warnings(self) -> list[Message]:
        return never_not_found(self.rows)


def never_not_found(counts: Iterable[Count], least: int = MANY_REPORTS) -> list[Message]:
    """A warning for each agent that made claims in `least` reports and never said "not found"."""
    return [
        Message("tally.never_not_found", agent=f"{c.agent} ({c.model})" if c.model else c.agent, count=c.reports)
        for c in counts
        if c.reports >= least and c.claims and not c.not_found
    ]
