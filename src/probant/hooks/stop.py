"""The answer to a `Stop` or `SubagentStop` payload, as Claude Code, Codex and the opencode plugin send it."""

from collections.abc import Sequence
from pathlib import Path

from probant.auditing import audit_events
from probant.auditing.faults import Fault, certain_faults, faults_by_the_end
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.render.plain import clipped
from probant.settings import Settings
from probant.transcripts import ending, final_report, read_transcript
from probant.transcripts.events import Event
from probant.transcripts.formats import read_end
from probant.transcripts.records import Json, table, tables, text

MOST_FAULTS_TOLD = 5
_LONGEST_PART = 200


def is_due(payload: Json) -> bool:
    """Whether a report is ending that has not been blocked yet."""
    event = payload.get("hook_event_name", "Stop")
    if event not in ("Stop", "SubagentStop"):
        raise ProbantError(Message("hook.wrong_event", event=event))
    # Claude Code stops once more when a sub-agent has answered. A command left running may never end.
    tasks = tables(payload, "background_tasks") if event == "Stop" else []
    waiting = any(task.get("type") == "subagent" and task.get("status") == "running" for task in tasks)
    # Its own housekeeping agents have no type, and no transcript.
    internal = event == "SubagentStop" and payload.get("agent_type") == ""
    return not (payload.get("stop_hook_active") or waiting or internal)


def objection(payload: Json, settings: Settings, *, strict: bool) -> str | None:
    """What to tell the agent, if its report should be sent back."""
    # The transcript may lag behind the payload.
    report = payload.get("last_assistant_message")
    if isinstance(report, str) and not report.strip():
        return None
    end = None if strict or table(payload, "opencode_sessions") else read_end(_transcript(payload))
    if end and isinstance(report, str) and (settled := faults_by_the_end(end, report, settings.lang)) is not None:
        return _feedback(settled, settings.lang) if settled else None
    events = _events(payload)
    if not isinstance(report, str):
        report = final_report(events) if ending(events) == "finished" else ""
    if not report.strip():
        return None
    faults = _flagged(events, report, settings) if strict else certain_faults(events, report, settings.lang)
    return _feedback(faults, settings.lang) if faults else None


def _flagged(events: Sequence[Event], report: str, settings: Settings) -> list[Fault]:
    from probant.pipeline import Checker

    with Checker(settings) as checker:
        claims = audit_events(events, checker, report=report).flagged
    return [
        Fault(
            c.span, c.statement or c.text, c.reason, *(words for e in c.evidence[:1] for words in (e.location, e.quote))
        )
        for c in claims
    ]


def _events(payload: Json) -> list[Event]:
    if sessions := table(payload, "opencode_sessions"):
        from probant.transcripts.homes import opencode_data
        from probant.transcripts.opencode import read_session

        export = table(sessions, text(payload, "session_id"))
        return read_session(export, lambda name: table(sessions, name), opencode_data()).events()
    return read_transcript(_transcript(payload))


def _transcript(payload: Json) -> Path:
    """A sub-agent answers for its own."""
    key = "agent_transcript_path" if payload.get("hook_event_name") == "SubagentStop" else "transcript_path"
    if not text(payload, key):
        raise ProbantError(Message("hook.no_transcript", key=key))
    return Path(text(payload, key)).expanduser()


def _feedback(faults: Sequence[Fault], lang: Language) -> str:
    lines = [Message("hook.opening", count=len(faults)).say(lang)]
    for fault in faults[:MOST_FAULTS_TOLD]:
        said, reason = clipped(fault.claim, _LONGEST_PART), clipped(fault.reason, 2 * _LONGEST_PART)
        lines.append(Message("hook.fault", claim=said, reason=reason).say(lang))
        if fault.quote:
            place, quote = clipped(fault.place, _LONGEST_PART), clipped(fault.quote, _LONGEST_PART)
            lines.append(Message("hook.evidence", place=place, quote=quote).say(lang))
    if len(faults) > MOST_FAULTS_TOLD:
        lines.append(Message("hook.more", count=len(faults) - MOST_FAULTS_TOLD).say(lang))
    return "\n".join([*lines, Message("hook.advice").say(lang)])
