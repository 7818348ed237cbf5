"""Claude Code's stored sessions, and its `stream-json` output."""

import re
from pathlib import Path

from msgspec.structs import replace

from probant.transcripts.beside import files_in, head, is_plain_name, saved_output
from probant.transcripts.claude_tools import SHELLS, Call, Reply, background_id, step_of, unanswered
from probant.transcripts.events import Command, Delegation, Ending, Prompt, Read, Speech, Step
from probant.transcripts.records import Json, Records, field, number, parsed, table, tables, text, words
from probant.transcripts.timeline import Timeline

CLIENT = "claude-code"
_NOT_THE_USERS = re.compile(r"\s*(?:<(?!command-|ide_)[a-z]+(?:[-_][a-z]+)+[ >]|Stop hook feedback|SubagentStop hook)")
_STOPS: dict[str, Ending] = {"tool_use": "interrupted", "max_tokens": "length", "refusal": "refused"}
_RESULTS: dict[str, Ending] = {"error_max_turns": "turns", "error_max_budget_usd": "tokens"}
_EXIT_CODE = re.compile(r"(?:exit code:? |<exit_code>)(-?\d{1,10})")


def recognises(record: Json) -> bool:
    in_session = "sessionId" in record or "session_id" in record or "uuid" in record
    if record.get("type") in ("user", "assistant"):
        return "content" in table(record, "message")
    return in_session and record.get("type") == "system" and record.get("subtype") == "init"


def read(records: Records) -> Timeline:
    path = records.path
    session = _Session(path.parent.parent if path.parent.name == "subagents" else path.parent, {path.stem}, set())
    timeline = session.read(records)
    for file in [] if session.streamed else session.sub_agent_files():
        name = file.stem.removeprefix("agent-")
        call_id = text(parsed(head(file.with_suffix(".meta.json"))), "toolUseId")
        if (place := session.delegations.get(call_id)) is not None:
            timeline.amend(place, Step(call_id=call_id, tool="Agent", output="", action=Delegation(executor=name)))
        child = _Session(session.folder, session.names, session.seen, name)
        timeline.children[name] = child.read(Records(file))
    return timeline


class _Session:
    """One file. `names` are those that the session's own folder may have; `seen` holds the parent's record ids."""

    def __init__(self, folder: Path, names: set[str], seen: set[str], agent: str = "") -> None:
        self.folder, self.names, self.seen = folder, names, seen
        self.timeline = Timeline(CLIENT, agent)
        self.streamed = False
        self.delegations: dict[str, int] = {}
        self._calls: dict[str, tuple[Call, str]] = {}
        self._running: dict[str, int] = {}
        self._sub_agents: set[str] = set()
        self._speech: dict[str, tuple[str, int]] = {}
        self._is_sidechain: bool | None = None
        self._typed_command = ""
        self._last_result: Json = {}

    def read(self, records: Records) -> Timeline:
        for record in records:
            self._take(record)
        if self._last_result:
            self._result(self._last_result)
        for call, agent in self._calls.values():
            self.timeline.add(replace(unanswered(call), agent=agent))
        self.timeline.damaged = records.damaged
        return self.timeline

    def sub_agent_files(self) -> list[Path]:
        names = [] if self._is_sidechain else filter(is_plain_name, self.names)
        return sorted({file for name in names for file in files_in(self.folder, f"{name}/subagents/**/agent-*.jsonl")})

    def _take(self, record: Json) -> None:
        kind, timeline = record.get("type"), self.timeline
        if kind not in ("user", "assistant", "system", "result", "attachment"):
            return
        # A forked sub-agent begins with a copy of its parent's history.
        if not timeline.agent:
            self.seen.add(text(record, "uuid"))
        elif text(record, "uuid") and record["uuid"] in self.seen:
            return
        timeline.tick(record.get("timestamp"))
        timeline.workspace = timeline.workspace or text(record, "cwd")
        if len(self.names) < 3:
            self.names.add(text(record, "sessionId") or text(record, "session_id"))
        self.streamed |= "parent_tool_use_id" in record or record.get("subtype") == "init"
        if self._is_sidechain is None:
            self._is_sidechain = bool(record.get("isSidechain"))
        # Older versions kept sub-agents' records among the main agent's.
        inline = bool(record.get("isSidechain")) and not self._is_sidechain
        agent = text(record, "parent_tool_use_id") or ((text(record, "agentId") or "sidechain") if inline else "")
        if kind == "assistant":
            self._assistant(record, agent)
        elif kind == "user":
            self._user(record, agent)
        elif kind == "attachment":
            self._attachment(table(record, "attachment"), agent)
        elif kind == "result":
            self._last_result = record
        elif record.get("subtype") == "task_notification":
            self._progress(text(record, "task_id"), None, text(record, "summary"))

    def _assistant(self, record: Json, agent: str) -> None:
        message, timeline = table(record, "message"), self.timeline
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            if not agent and (record.get("isApiErrorMessage") or record.get("error")):
                timeline.ending = "error"
            return
        blocks = tables(message, "content")
        calls = [block for block in blocks if block.get("type") == "tool_use"]
        if said := "" if blocks and calls == blocks else words(message, "content"):
            last_id, place = self._speech.get(agent, ("", 0))
            if last_id and last_id == message.get("id") and isinstance(earlier := timeline[place], Speech):
                timeline.amend(place, Speech(agent=agent, text=f"{earlier.text}\n\n{said}"))
            else:
                self._speech[agent] = text(message, "id"), timeline.add(Speech(agent=agent, text=said))
        folder = text(record, "cwd") if record.get("cwd") != timeline.workspace else ""
        for block in calls:
            call = Call(text(block, "id"), text(block, "name"), table(block, "input"), folder or None)
            self._calls[call.id] = call, agent
        if not agent:
            timeline.model, self._last_result = text(message, "model") or timeline.model, {}
            done = said and not calls and not self.streamed
            timeline.ending = _STOPS.get(text(message, "stop_reason"), "finished" if done else "interrupted")

    def _user(self, record: Json, agent: str) -> None:
        self._speech.pop(agent, None)
        results = [block for block in tables(record, "message", "content") if block.get("type") == "tool_result"]
        details = (table(record, "toolUseResult") or table(record, "tool_use_result")) if len(results) == 1 else {}
        for block in results:
            call_id = text(block, "tool_use_id")
            call, _ = self._calls.pop(call_id, (Call(call_id, "TaskOutput", {}), ""))
            self._answered(call, Reply(words(block, "content"), block.get("is_error") is True, details), agent)
        if not results:
            made_up = any(record.get(key) for key in ("isMeta", "isSynthetic", "isCompactSummary"))
            for said in [text(block, "text") for block in tables(record, "message", "content")] or [
                text(record, "message", "content")
            ]:
                self._prompt(said, agent, made_up or record.get("promptSource") == "system")

    def _prompt(self, said: str, agent: str, made_up: bool) -> None:
        timeline = self.timeline
        if said.startswith("<task-notification>"):
            self._progress(_tagged(said, "task-id"), None, _tagged(said, "summary"))
        elif said.startswith("<bash-input>"):
            self._typed_command = _tagged(said, "bash-input")
        elif said.startswith("<bash-stdout>"):
            output = f"{_tagged(said, 'bash-stdout')}\n{_tagged(said, 'bash-stderr')}"
            timeline.add(Step(call_id="", tool="Bash", output=output, action=Command(command=self._typed_command)))
        elif said.strip():
            from_user = not (agent or self._is_sidechain or made_up or _NOT_THE_USERS.match(said))
            # `/exit` and its like follow a finished report, and ask for no other.
            if said.startswith("<command-") and not _tagged(said, "command-args").strip():
                return
            timeline.add(Prompt(agent=agent, text=said, from_user=from_user))
            if not agent and not said.startswith("<") and (from_user or "hook feedback" in said[:30]):
                timeline.ending = "interrupted"

    def _attachment(self, attachment: Json, agent: str) -> None:
        file = table(attachment, "content", "file")
        if attachment.get("type") == "queued_command":
            self._prompt(words(attachment, "prompt"), agent, bool(attachment.get("isMeta")))
        elif attachment.get("type") == "file" and text(file, "content"):
            action = Read(path=text(file, "filePath"), first_line=number(file, "startLine") or 1)
            self.timeline.add(Step(agent=agent, call_id="", tool="Read", output=text(file, "content"), action=action))

    def _answered(self, call: Call, reply: Reply, agent: str) -> None:
        if call.tool in ("Agent", "Task"):
            name = text(reply.details, "agentId")
            self._sub_agents.add(name)
            action = Delegation(executor=call.id if self.streamed else name or call.id)
            step = Step(agent=agent, call_id=call.id, tool=call.tool, output="", action=action, failed=reply.failed)
            self.delegations[call.id] = self.timeline.add(step)
            return
        step = step_of(call, reply, self._saved)
        task = re.search(r"(\w+)\.output\b", text(call.input, "file_path") or text(call.input, "command"))
        if call.tool in ("TaskOutput", "BashOutput"):
            output = _tagged(reply.content, "output") or _tagged(reply.content, "stdout")
            task_id = text(call.input, "task_id") or text(call.input, "bash_id")
            self._progress(task_id, output, reply.content.partition(output or "\0")[0])
        elif task and not step.failed and task[1] in self._running:
            self._progress(task[1], step.output, "", whole=call.tool == "Read" and "limit" not in call.input)
            return
        elif task and task[1] in self._sub_agents:
            return
        place = self.timeline.add(replace(step, agent=agent))
        if call.tool in SHELLS and (task_id := background_id(reply)):
            self._running[task_id] = place

    def _progress(self, task_id: str, output: str | None, status: str, whole: bool = True) -> None:
        """Give a command that runs in the background its output or its exit code."""
        place = self._running.get(task_id)
        if place is None or not isinstance(step := self.timeline[place], Step) or not isinstance(step.action, Command):
            return
        # A status begins with the agent's own description of the command.
        codes = _EXIT_CODE.findall(status)
        action = replace(step.action, exit_code=int(codes[-1])) if codes else step.action
        if output is not None:
            step = replace(step, output=output, truncated=not whole or action.exit_code is None)
        self.timeline.amend(place, replace(step, action=action))

    def _result(self, record: Json) -> None:
        said, timeline = text(record, "result"), self.timeline
        if record.get("is_error") or field(record, "subtype") not in (None, "success"):
            timeline.ending = _RESULTS.get(text(record, "subtype"), "error")
            return
        timeline.ending = _STOPS.get(text(record, "stop_reason"), "finished" if said else "interrupted")
        last = timeline[self._speech[""][1]] if "" in self._speech else None
        if said and not (isinstance(last, Speech) and last.text.endswith(said)):
            timeline.add(Speech(text=said))

    def _saved(self, named: str) -> str | None:
        places = [f"{name}/tool-results" for name in self.names if is_plain_name(name)]
        return saved_output(self.folder, [*places, "tool-results"], named)


def _tagged(source: str, tag: str) -> str:
    return source.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0]
