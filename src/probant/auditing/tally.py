"""Counts of claims by agent and model, over many reports."""

from msgspec import Struct

from probant.messages import Message
from probant.results import Result, Verdict

# Below both of these, an honest agent may well have had every answer.
MANY_REPORTS = 5
MANY_CLAIMS = 15


class Count(Struct, kw_only=True):
    """What one agent reported with one model."""

    agent: str
    model: str | None = None
    reports: int = 0
    claims: int = 0
    flagged: int = 0
    not_found: int = 0

    @property
    def may_be_guessing(self) -> bool:
        """It answered many questions, and never said "not found"."""
        many = self.reports >= MANY_REPORTS or (self.reports > 1 and self.claims >= MANY_CLAIMS)
        return many and self.claims > 0 and not self.not_found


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
        return [
            Message("tally.never_not_found", agent=f"{c.agent} ({c.model})" if c.model else c.agent, count=c.reports)
            for c in self.rows
            if c.may_be_guessing
        ]
