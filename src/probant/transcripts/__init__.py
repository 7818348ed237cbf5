"""Agents' runs, whichever client made them, as one list of events."""

from collections.abc import Sequence
from pathlib import Path

from probant.transcripts.events import End, Ending, Event, Speech


def read_transcript(path: Path) -> list[Event]:
    """The events of a stored or streamed run, with its sub-agents and saved outputs if they are beside it.

    They begin with the main agent's `Start`. Raises ProbantError for a file that is no transcript.
    """
    from probant.transcripts.formats import read_any

    return read_any(path)


def final_report(events: Sequence[Event]) -> str:
    """The main agent's last words, unless its `End` names another report."""
    for event in reversed(events):
        said = event.report if isinstance(event, End) else event.text if isinstance(event, Speech) else None
        if said and said.strip() and not event.agent:
            return said
    return ""


def ending(events: Sequence[Event]) -> Ending:
    """How the main agent stopped. A transcript that just breaks off was interrupted."""
    last = next((event for event in reversed(events) if not event.agent), None)
    return last.reason if isinstance(last, End) else "interrupted"
