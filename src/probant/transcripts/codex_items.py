"""Codex's items, which are the same steps under two spellings: stored and streamed."""

import re
import shlex
from urllib.parse import unquote

from probant.transcripts.changes import KINDS, written
from probant.transcripts.events import Change, Delegation, Lookup, Step
from probant.transcripts.records import Json, number, table, tables, text, texts, words
from probant.transcripts.timeline import Timeline

CUT = re.compile(r"…\d+ (?:tokens|chars) truncated…|\[\.\.\. omitted \d+ of|\.\.\. \d+ bytes omitted \.\.\.")
_SCRIPT_FLAGS = ("-c", "-lc", "-Command")


def kind_of(item: Json) -> str:
    return text(item, "type").replace("_", "").lower()


def steps_of(item: Json, timeline: Timeline) -> list[Step]:
    """Nothing for an item that is no tool's result."""
    call_id, status = text(item, "id"), text(item, "status")
    failed = status in ("failed", "declined")
    match kind_of(item):
        case "commandexecution" if status == "declined":
            return [Step(call_id=call_id, tool="shell", output="", failed=True)]
        case "commandexecution":
            output, exit_code = text(item, "aggregated_output"), number(item, "exit_code")
            folder = re.sub(r"^file://(?:/(?=\w:))?", "", unquote(text(item, "cwd")))
            action = timeline.command(script_of(item), exit_code, folder)
            cut = exit_code is None or bool(CUT.search(output))
            return [Step(call_id=call_id, tool="shell", output=output, action=action, failed=failed, truncated=cut)]
        case "filechange":
            output = text(item, "stderr").partition("\n")[0]
            return [
                Step(call_id=call_id, tool="apply_patch", output=output, action=change, failed=failed)
                for change in _changes(item)
            ]
        case "mcptoolcall":
            output = words(item, "result", "content") or text(item, "error", "message")
            tool = f"mcp {text(item, 'server')} {text(item, 'tool')}"
            return [Step(call_id=call_id, tool=tool, output=output, failed=failed)]
        case "websearch":
            # What the search found stays on the server.
            lookup = Lookup(query=text(item, "action", "url") or text(item, "query"))
            return [Step(call_id=call_id, tool="web_search", output="", action=lookup, truncated=True)]
    return [Step(call_id=call_id, tool="spawn_agent", output="", action=Delegation(executor=t)) for t in _spawned(item)]


def script_of(holder: Json) -> str:
    """A command, without the shell that Codex wraps it in."""
    line, parts = text(holder, "cmd") or text(holder, "command"), texts(holder, "command")
    if re.match(r"\S*(?:sh|shell)(?:\.exe)?['\"]? -", line):
        try:
            parts = shlex.split(line)
        except ValueError:
            return line
    return parts[-1] if len(parts) > 2 and parts[-2] in _SCRIPT_FLAGS else line or shlex.join(parts)


def _changes(item: Json) -> list[Change]:
    changes = [
        Change(path=text(change, "path"), kind=KINDS.get(text(change, "kind"), "edited"))
        for change in tables(item, "changes")
    ]
    for path, change in table(item, "changes").items():
        kind, diff = KINDS.get(text(change, "type"), "edited"), text(change, "unified_diff") or None
        if kind == "created":
            changes.append(written(path, text(change, "content"), created=True))
        elif moved_to := text(change, "move_path"):
            changes += [Change(path=path, kind="deleted"), Change(path=moved_to, kind="created", diff=diff)]
        else:
            changes.append(Change(path=path, kind=kind, diff=diff))
    return changes


def _spawned(item: Json) -> list[str]:
    if kind_of(item) == "subagentactivity" and item.get("kind") == "started":
        return [text(item, "agent_thread_id")]
    return texts(item, "receiver_thread_ids") if item.get("tool") == "spawn_agent" else []
