"""opencode's exported sessions, and the output of `opencode run --format json`."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from pathlib import Path

from probant.transcripts.beside import files_in, head, saved_output
from probant.transcripts.changes import KINDS, patched, replaced, written
from probant.transcripts.events import Action, Change, Delegation, Ending, Lookup, Prompt, Read, Speech, Step
from probant.transcripts.records import Json, Records, field, number, table, tables, text
from probant.transcripts.timeline import Timeline

CLIENT = "opencode"
_DEEPEST = 20
_STREAMED = ("step_start", "step_finish", "tool_use", "text", "reasoning")
_ENDINGS: dict[str, Ending] = {"stop": "finished", "length": "length", "content-filter": "refused", "error": "error"}
_NUMBERED = re.compile(r"^(?:<content>)?0*(\d{1,9})[:|] (.*)$", re.MULTILINE)
_CUT_NOTICE = re.compile(r"\A\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n")
_SESSION_ID = re.compile(r'"id":\s*"(ses_\w+)"')
# These give back the agent's own words, or the client's instructions.
_NO_EVIDENCE = ("todowrite", "todoread", "skill", "question", "invalid", "plan_enter", "plan_exit")

Exports = Callable[[str], Json]
"""Gives a sub-agent's session by its id, or nothing."""


def recognises(record: Json) -> bool:
    if record.get("type") in (*_STREAMED, "error"):
        return "part" in record or "sessionID" in record
    return "id" in table(record, "info") and isinstance(record.get("messages"), list)


def read(records: Records) -> Timeline:
    folder = records.path.parent

    @cache
    def neighbours() -> dict[str, Path]:
        return {found[1]: file for file in files_in(folder, "*.json") if (found := _SESSION_ID.search(head(file)))}

    def beside(session_id: str) -> Json:
        return next(iter(Records(neighbours()[session_id])), {}) if session_id in neighbours() else {}

    every = list(records)
    export = next((record for record in every if "messages" in record), None) or {"messages": _gathered(every)}
    timeline = read_session(export, beside, folder)
    timeline.damaged = records.damaged
    return timeline


def read_session(export: Json, exports: Exports, folder: Path | None, above: tuple[str, ...] = ()) -> Timeline:
    """`folder` may hold saved outputs. `above` ends with this session's id if it is a sub-agent's."""
    timeline = Timeline(CLIENT, above[-1] if above else "")
    timeline.workspace = text(export, "info", "directory")
    from_user = not above and not text(export, "info", "parentID")
    for message in tables(export, "messages"):
        info, parts = table(message, "info"), tables(message, "parts")
        timeline.tick(field(info, "time", "created"))
        if info.get("role") == "user":
            _user(timeline, parts, from_user)
        elif info.get("summary") is not True:
            for name in _assistant(timeline, info, parts, folder):
                if name not in above and len(above) < _DEEPEST and (child := exports(name)):
                    timeline.children[name] = read_session(child, exports, folder, (*above, name))
    return timeline


def _gathered(records: Iterable[Json]) -> list[Json]:
    """A stream's parts, as the messages that they belong to."""
    messages = []
    kept = (record for record in records if record.get("type") in (*_STREAMED, "error"))
    for _, group in groupby(kept, lambda record: text(record, "part", "messageID")):
        events = list(group)
        info = {"finish": text(events[-1], "part", "reason"), "error": events[-1].get("error")}
        info["time"] = {"created": events[0].get("timestamp")}
        messages.append({"info": info, "parts": [table(event, "part") for event in events]})
    return messages


def _user(timeline: Timeline, parts: list[Json], from_user: bool) -> None:
    for part in parts:
        said = text(part, "text")
        if part.get("synthetic") and (attached := re.match(r"<path>(.+)</path>\n<type>file", said)):
            action, output = _file(attached[1], said)
            timeline.add(Step(call_id="", tool="read", output=output, action=action))
        elif said:
            timeline.add(Prompt(text=said, from_user=from_user and not part.get("synthetic")))
            timeline.ending = "interrupted"


def _assistant(timeline: Timeline, info: Json, parts: list[Json], folder: Path | None) -> list[str]:
    """Returns the sessions that it delegated to."""
    timeline.model = text(info, "modelID") or timeline.model
    said = "\n\n".join(filter(None, (text(part, "text") for part in parts if part.get("type") == "text")))
    if said:
        timeline.add(Speech(text=said))
    tools, delegated = [part for part in parts if part.get("type") == "tool"], []
    for part in tools:
        timeline.tick(field(part, "state", "time", "start"))
        for step in _steps(part, timeline, folder):
            timeline.add(step)
            delegated += [step.action.executor] if isinstance(step.action, Delegation) else []
    timeline.ending = _ENDINGS.get(text(info, "finish"), "interrupted") if said and not tools else "interrupted"
    if info.get("error"):
        timeline.ending = "interrupted" if "Abort" in text(info, "error", "name") else "error"
    return delegated


def _steps(part: Json, timeline: Timeline, folder: Path | None) -> list[Step]:
    tool, state = text(part, "tool"), table(part, "state")
    given, details, failed = table(state, "input"), table(state, "metadata"), state.get("status") == "error"
    output = text(state, "error") if failed else text(state, "output")
    truncated = bool(details.get("truncated")) or state.get("status") in ("pending", "running")
    if truncated and folder and (whole := saved_output(folder, (".", "tool-output"), text(details, "outputPath"))):
        output, truncated = whole, False
    actions: list[Action | None] = [None]
    if tool in ("bash", "shell") and (not failed or details.get("interrupted")):
        exit_code = number(details, "exit")
        actions = [timeline.command(text(given, "command"), exit_code, text(given, "workdir"))]
        output, truncated = (
            "" if output == "(no output)" else _CUT_NOTICE.sub("", output),
            truncated or exit_code is None,
        )
    elif tool == "read" and failed:
        actions = [Read(path=text(given, "filePath"))]
    elif tool == "read" and "<type>directory</type>" not in output[:1000]:
        actions[0], output = _file(text(given, "filePath"), output)
    elif tool in ("edit", "multiedit", "write", "apply_patch", "patch"):
        actions, output = [*_changes(tool, given, details)], output.partition("\n")[0]
    elif tool in ("read", "grep", "glob", "list", "webfetch", "websearch", "codesearch"):
        query = next(filter(None, (text(given, key) for key in ("pattern", "url", "query", "filePath", "path"))), "")
        actions, output = [Lookup(query=query)], _as_grep_prints(output) if tool == "grep" else output
    elif tool == "task":
        actions, output = [Delegation(executor=text(details, "sessionId") or text(part, "callID"))], ""
    elif tool in (*_NO_EVIDENCE, "bash", "shell"):
        output = ""
    call_id = text(part, "callID")
    return [
        Step(call_id=call_id, tool=tool, output=output, action=a, failed=failed, truncated=truncated) for a in actions
    ]


def _file(path: str, output: str) -> tuple[Read | None, str]:
    rows = _NUMBERED.findall(output.partition("\n</content>")[0])
    whole = f"(End of file - total {len(rows)} lines)" in output[-2000:]
    action = Read(path=path, first_line=int(rows[0][0]), whole=whole) if rows else None
    return action, "\n".join(line for _, line in rows)


def _changes(tool: str, given: Json, details: Json) -> list[Change]:
    path = text(given, "filePath")
    if tool == "write":
        return [written(path, text(given, "content"), created=details.get("exists") is False)]
    if files := tables(details, "files"):
        return [
            Change(
                path=text(file, "movePath") or text(file, "filePath"),
                kind=KINDS.get(text(file, "type"), "edited"),
                diff=text(file, "patch") or text(file, "diff") or None,
            )
            for file in files
        ]
    if "patchText" in given:
        return patched(text(given, "patchText"))
    if diff := text(details, "diff"):
        return [Change(path=path, diff=diff)]
    return [replaced(path, [(text(e, "oldString"), text(e, "newString")) for e in tables(given, "edits") or [given]])]


def _as_grep_prints(output: str) -> str:
    rows, path = [], ""
    for line in output.splitlines():
        if match := re.match(r"  Line (\d+): (.*)", line):
            rows.append(f"{path}:{match[1]}:{match[2]}")
        elif line.endswith(":"):
            path = line[:-1]
        elif line:
            rows.append(line)
    return "\n".join(rows)
