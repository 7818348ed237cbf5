"""What a run concludes: a checked report, and how the run went."""

from collections.abc import Iterable

from msgspec import Struct

from probant.auditing.tally import Count
from probant.results import CUT_SHORT, CheckedClaim, Result, Usage
from probant.transcripts.events import Ending, Event, Speech


class ExecutorReport(Struct, kw_only=True):
    """One delegated task. `sent_back` counts the claims that were flagged in its first report."""

    name: str
    model: str
    task: str
    stop: Ending
    sent_back: int
    claims: list[CheckedClaim]
    summary: dict[str, int]


class RunResult(Result, kw_only=True):
    """`usage` is what the agent and its executors spent. A run that was cut short may have no report."""

    stop: Ending
    problem: str | None
    """Why the run was cut short, in words."""
    model: str
    recorded: bool
    """Some replies were replayed from a recording. The tools were real."""
    transcript: str
    changed: int
    """How many paths of the workspace the task changed."""
    sent_back: int
    executors: list[ExecutorReport]
    executor_models: list[Count]
    warnings: list[str]
    reviewer_usage: Usage

    def exit_code(self, allow_uncertain: bool = False) -> int:
        """4 if the run was cut short, else as for any report."""
        return super().exit_code(allow_uncertain) if self.stop == "finished" else CUT_SHORT


def usage_of(events: Iterable[Event]) -> Usage:
    return total_usage(
        Usage(calls=1, input_tokens=event.input_tokens, output_tokens=event.output_tokens)
        for event in events
        if isinstance(event, Speech)
    )


def total_usage(parts: Iterable[Usage]) -> Usage:
    """A total with a part missing is unknown."""
    spent = [part for part in parts if part.calls]
    read, written = [part.input_tokens for part in spent], [part.output_tokens for part in spent]
    read_total, written_total = (sum(filter(None, n)) if n and None not in n else None for n in (read, written))
    return Usage(calls=sum(part.calls for part in spent), input_tokens=read_total, output_tokens=written_total)
