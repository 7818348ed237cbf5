"""A transcript on disk, audited."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from probant.auditing import audit_events
from probant.decoding import well_formed
from probant.errors import ProbantError
from probant.messages import Message
from probant.pipeline import Checker
from probant.results import CUT_SHORT, Result, summarise
from probant.settings import CheckOptions, settings_from
from probant.transcripts import ending, final_report, read_transcript
from probant.transcripts.events import Ending, Event, Start


class Audit(Result, kw_only=True):
    """A checked final report, with the run that it came from."""

    transcript: str
    client: str
    model: str | None
    ended: Ending
    """Unless `finished`, the report is only the agent's last words."""
    damaged: bool
    """Some lines of the transcript could not be read."""

    def exit_code(self, allow_uncertain: bool = False) -> int:
        """4 if the run was cut short, else as for any result."""
        return super().exit_code(allow_uncertain) if self.ended == "finished" else CUT_SHORT


def audit(path: str | os.PathLike[str] | None = None, **options: Unpack[CheckOptions]) -> Audit:
    """Check an agent's final report against its tool results and what its user supplied.

    `path` is a transcript of Claude Code, Codex, opencode, mini-swe-agent or probant; by default, the latest run
    for the current folder. Nothing in it is ever run. Unusable input raises `ProbantError`.
    """
    from probant.transcripts.finding import latest_transcript

    path = latest_transcript(Path.cwd()) if path is None else Path(path).expanduser()
    if path.is_dir():
        raise ProbantError(Message("transcript.folder", path=path))
    events = read_transcript(path)
    with Checker(settings_from(options)) as checker:
        return audit_run(events, checker, path)


def audit_run(events: Sequence[Event], checker: Checker, path: Path) -> Audit:
    """The audit of the events that were read from `path`."""
    if (report := final_report(events)).strip():
        result = audit_events(events, checker, report=report)
    else:
        result = Result(report=report, sources=[], claims=[], summary=summarise([]), versions=checker.versions)
    start = next(event for event in events if isinstance(event, Start))
    return Audit(
        **{name: getattr(result, name) for name in Result.__struct_fields__},
        transcript=well_formed(str(path)),
        client=start.client,
        model=start.model,
        ended=ending(events),
        damaged=start.damaged,
    )
