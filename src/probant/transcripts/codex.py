"""Codex's stored rollouts, and the output of `codex exec --json`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from probant.transcripts.beside import files_in, head, is_plain_name
from probant.transcripts.changes import patched
from probant.transcripts.codex_items import CUT, kind_of, script_of, steps_of
from probant.transcripts.events import Change, Delegation, Prompt, Speech, Step
from probant.transcripts.records import Json, Records, number, parsed, table, tables, text, words
from probant.transcripts.timeline import Timeline

CLIENT = "codex"
_DEEPEST = 20
_NOT_THE_USERS = re.compile(r"\s*(?:<(?!user_shell)[a-z]+(?:_[a-z]+)+[ >]|<skill>|# AGENTS\.md instructions)")
_SHELLS = ("exec_command", "shell", "shell_command", "local_shell")
_STILL_RUNNING = re.compile(r'Process running with session ID (\d+)|"session_id": ?(\d+)')
_EXITED = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (-?\d{1,10})$")
_LITERAL = r'("(?:[^"\\]|\\.)*+"|`(?:[^`\\]|\\.)*+`)'
_SCRIPTED_PATCH = re.compile(r'(?=["`]\*\*\* Begin Patch)' + _LITERAL, re.DOTALL)
_SCRIPTED_COMMAND = re.compile(r'\bcmd"?: *' + _LITERAL, re.DOTALL)
_REJECTED = re.compile(r"apply_patch verification failed.*|patch rejected.*")


def recognises(record: Json) -> bool:
    stored = record.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in record
    return stored or record.get("type") in ("thread.started", "item.completed")


def read(records: Records, agent: str = "", above: tuple[str, ...] = ()) -> Timeline:
    thread = _Thread(agent)
    for record in records:
        thread.take(record)
    timeline = thread.close()
    timeline.damaged = records.damaged
    for name in thread.spawned:
        if name not in above and len(above) < _DEEPEST and (file := next(_rollouts(records.path.parent, name), None)):
            timeline.children[name] = read(Records(file), name, (*above, name))
    return timeline


def _rollouts(folder: Path, thread_id: str) -> Iterator[Path]:
    if is_plain_name(thread_id):
        yield from files_in(folder, f"*{thread_id}.jsonl")
        # Rollouts are filed by day, and a session may go on past midnight.
        if re.search(r"sessions/\d{4}/\d\d/\d\d$", folder.as_posix()):
            yield from files_in(folder.parents[2], f"*/*/*/*{thread_id}.jsonl")
        is_its_own = re.compile(rf'[^\n]*"session_meta"[^\n]*?"id": ?"{re.escape(thread_id)}"').match
        yield from (file for file in files_in(folder, "*.jsonl") if is_its_own(head(file)))


@dataclass
class _Call:
    """A call of the model's, and the steps that items have already given for it."""

    payload: Json
    steps: list[Step] = field(default_factory=list)


class _Thread:
    """Items say what really happened. A call's own output is read only where it left no item."""

    def __init__(self, agent: str) -> None:
        self.timeline = Timeline(CLIENT, agent)
        self.spawned: list[str] = []
        self._meta: Json | None = None
        self._calls: dict[str, _Call] = {}
        self._running: dict[str, int] = {}
        self._last_words = ""

    def take(self, record: Json) -> None:
        kind, payload, timeline = text(record, "type"), table(record, "payload"), self.timeline
        if kind == "session_meta" and self._meta is None:
            self._meta, timeline.workspace = payload, text(payload, "cwd")
        # A fork begins with a copy of its parent's history.
        if (number(record, "ordinal") or 0) < (number(self._meta, "subagent_history_start_ordinal") or 0):
            return
        timeline.tick(record.get("timestamp"))
        if kind == "turn_context":
            timeline.model = text(payload, "model") or timeline.model
        elif kind == "response_item":
            self._response(payload)
        elif kind == "event_msg":
            self._event(text(payload, "type"), payload)
        else:
            self._event(kind, record)

    def close(self) -> Timeline:
        for call in self._calls.values():
            for step in [] if call.steps else self._asked(call.payload):
                self.timeline.add(step)
        return self.timeline

    def _event(self, kind: str, event: Json) -> None:
        item, timeline = table(event, "item"), self.timeline
        if kind == "item.started" and kind_of(item) == "commandexecution":
            self._running[text(item, "id")] = timeline.add(steps_of(item, timeline)[0])
        elif kind in ("item.completed", "item_completed") and kind_of(item) == "agentmessage":
            self._say(text(item, "text") or words(item, "content"), text(item, "phase"))
        elif kind in ("item.completed", "item_completed"):
            self._item(item)
        elif kind in ("task_complete", "turn.completed", "turn_complete"):
            self._say(text(event, "last_agent_message"), "")
            timeline.ending = "error" if event.get("error") else "finished" if self._last_words else "interrupted"
        elif kind in ("task_started", "turn.started", "turn_aborted"):
            timeline.ending, self._last_words = "interrupted", ""
        elif kind == "turn.failed":
            timeline.ending = "error"

    def _say(self, said: str, phase: str) -> None:
        """A stored message comes up to three times."""
        if said.strip() and said.strip() != self._last_words:
            self._last_words = said.strip()
            self.timeline.add(Speech(text=said))
        if phase:
            self.timeline.ending = "finished" if phase == "final_answer" else "interrupted"

    def _item(self, item: Json) -> None:
        for step in steps_of(item, self.timeline):
            place = self._running.pop(text(item, "process_id"), self._running.pop(step.call_id, None))
            if place is not None:
                self.timeline.amend(place, step)
                continue
            self._add(step)
            for call_id, call in self._calls.items():
                if call_id == step.call_id or call.payload.get("name") == "exec":
                    call.steps.append(step)

    def _add(self, step: Step) -> int:
        if isinstance(step.action, Delegation):
            self.spawned.append(step.action.executor)
        return self.timeline.add(step)

    def _response(self, payload: Json) -> None:
        kind = text(payload, "type")
        if kind == "message" and payload.get("role") == "assistant":
            self._say(words(payload, "content"), text(payload, "phase"))
        elif kind == "message" and payload.get("role") == "user":
            self._last_words = ""
            for said in filter(None, (text(block, "text") for block in tables(payload, "content"))):
                from_user = not text(self._meta, "parent_thread_id") and not _NOT_THE_USERS.match(said)
                self.timeline.add(Prompt(text=said, from_user=from_user and not self.timeline.agent))
        elif kind in ("function_call", "custom_tool_call"):
            self._calls[text(payload, "call_id")] = _Call(payload)
        elif kind.endswith("_call_output") and (call := self._calls.pop(text(payload, "call_id"), None)):
            self._answered(call, words(payload, "output"))

    def _asked(self, call: Json) -> list[Step]:
        """The steps that a call asks for, with no result yet."""
        name, source, arguments = text(call, "name"), text(call, "input"), parsed(text(call, "arguments"))
        commands = [script_of(arguments)] if name in _SHELLS else []
        patches = [source or text(arguments, "input")] if name == "apply_patch" else []
        if name == "exec":
            commands = [_unquoted(literal) for literal in _SCRIPTED_COMMAND.findall(source)]
            patches = [_unquoted(literal) for literal in _SCRIPTED_PATCH.findall(source)]
        step = Step(call_id=text(call, "call_id"), tool="shell", output="", truncated=True)
        return [
            *(replace(step, tool="apply_patch", action=change) for patch in patches for change in patched(patch)),
            *(replace(step, action=self.timeline.command(line, None, text(arguments, "workdir"))) for line in commands),
        ]

    def _answered(self, call: _Call, output: str) -> None:
        name = text(call.payload, "name")
        heading, _, body = output.partition("Output:\n")
        running = _STILL_RUNNING.search(output if name == "exec" else heading)
        rejected = _REJECTED.search(output) if name in ("exec", "apply_patch") else None
        if call.steps and not (name == "exec" and (running or rejected)):
            return
        done = [getattr(step.action, "command", None) or getattr(step.action, "path", "") for step in call.steps]
        legacy, exited = parsed(output), _EXITED.search(heading)
        exit_code = int(exited[1]) if exited else number(legacy, "metadata", "exit_code")
        body = text(legacy, "output") or body
        for step in self._asked(call.payload):
            action = step.action
            if isinstance(action, Change):
                if not any(path.endswith(action.path) for path in done) and (rejected or name != "exec"):
                    error = rejected[0] if rejected else ""
                    self._add(replace(step, output=error, failed=bool(rejected) or exit_code != 0, truncated=False))
            elif running and getattr(action, "command", "") not in done:
                # What a script prints is the model's to choose, so it is no evidence.
                self._running[running[1] or running[2]] = self._add(
                    replace(step, output="" if name == "exec" else body)
                )
            elif action and name != "exec" and exit_code is not None:
                action = replace(action, exit_code=exit_code)
                self._add(replace(step, output=body, action=action, truncated=bool(CUT.search(body))))


def _unquoted(literal: str) -> str:
    return literal[1:-1] if literal.startswith("`") else text(parsed(f'{{"text": {literal}}}'), "text")
