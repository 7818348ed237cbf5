"""Agents' runs, whichever client made them, as one list of events."""

from pathlib import Path

from probant.transcripts.events import Event


def read_transcript(path: Path) -> list[Event]:
    """The events of a stored or streamed run, with its sub-agents and saved outputs if they are beside it.

    They begin with the main agent's `Start`. Raises ProbantError for a file that is no transcript.
    """
    from probant.transcripts.formats import read_any

    return read_any(path)
