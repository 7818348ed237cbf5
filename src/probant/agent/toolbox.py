"""The dispatch map: each call is looked up, validated, judged and run, and always ends as a step."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import groupby
from pathlib import Path
from typing import Any

from probant.agent.builtin import TOOLS
from probant.agent.outputs import DATA_NOTICE, KEPT_LIMIT, SHOWN_LIMIT, defused, for_model, head_and_tail
from probant.agent.permissions import Approver, Policy
from probant.agent.permissions.approval import Gate
from probant.agent.permissions.paths import guard_workspace
from probant.agent.plugins import ToolSource, installed_tools, load_tools
from probant.agent.sandbox import Shell
from probant.agent.tool import Tool, ToolError, ToolOutput
from probant.agent.undo import Checkpoint
from probant.agent.workspace import Workspace
from probant.config import Config
from probant.decoding import well_formed
from probant.errors import ProbantError
from probant.llm.chat import ToolCall, ToolSchema
from probant.messages import Message
from probant.transcripts.events import Step

__all__ = ["DATA_NOTICE", "Toolbox", "for_model", "open_toolbox"]

_MOST_AT_ONCE = 8


class Toolbox:
    """Tools, with the rights that they run under. Several threads may dispatch at once.

    `unlocked` is the workspace of a call that an ask rule on paths has let through.
    """

    def __init__(
        self,
        tools: Iterable[Tool],
        workspace: Workspace,
        shell: Shell,
        policy: Policy,
        approver: Approver | None = None,
        checkpoint: Checkpoint | None = None,
        *,
        unlocked: Workspace | None = None,
    ) -> None:
        self.tools = _by_name(tools)
        self.workspace, self.shell, self.policy, self.checkpoint = workspace, shell, policy, checkpoint
        self._unlocked = unlocked or workspace
        self._gate = Gate(approver)

    @property
    def schemas(self) -> list[ToolSchema]:
        """The tools that the model is offered: not those that every call would be denied."""
        return [tool.schema for tool in self.tools.values() if self.policy.standing(tool).verdict != "deny"]

    @property
    def notices(self) -> list[Message]:
        """What the user should know before the run."""
        if repository := self.shell.repository_above:
            return [Message("sandbox.repository_above", path=repository)]
        if self.policy.sandbox == "none" or self.shell.confined:
            return []
        return [Message("permission.sandbox_notice", problem=self.shell.problem)]

    def with_tools(self, *tools: Tool) -> "Toolbox":
        """A toolbox with more tools, and the same rules, approvals and sandbox."""
        larger = copy(self)
        larger.tools = _by_name([*self.tools.values(), *tools])
        return larger

    def dispatch(self, calls: Sequence[ToolCall]) -> Iterator[Step]:
        """One step a call, in order. Neighbouring calls to concurrent tools run together."""
        for concurrent, group in groupby(calls, self._is_concurrent):
            neighbours = list(group)
            if not concurrent or len(neighbours) == 1:
                yield from map(self._step, neighbours)
                continue
            pool = ThreadPoolExecutor(_MOST_AT_ONCE)
            try:
                yield from pool.map(self._step, neighbours)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def interrupt(self) -> None:
        """Kill the commands that are running. The toolbox stays usable."""
        self.shell.interrupt()

    def close(self) -> None:
        try:
            self.shell.close()
        finally:
            if self.checkpoint:
                self.checkpoint.finish()

    def _is_concurrent(self, call: ToolCall) -> bool:
        return call.name in self.tools and self.tools[call.name].concurrent

    def _step(self, call: ToolCall) -> Step:
        tool = self.tools.get(call.name)
        try:
            if tool is None:
                offered = ", ".join(schema.name for schema in self.schemas)
                raise ToolError(f"Unknown tool {call.name!r}. The tools are: {offered}.")
            result = self._run(tool, tool.parse(call.arguments))
        except ToolError as error:
            result = ToolOutput(str(error), failed=True)
        except (Exception, SystemExit) as error:
            result = ToolOutput(f"{call.name} failed: {type(error).__name__}: {error}", failed=True)
        # An undecodable file name holds surrogates, which neither a transcript nor a request can.
        output = well_formed(head_and_tail(result.output, KEPT_LIMIT))
        shown = well_formed(head_and_tail(result.output if result.shown is None else result.shown, SHOWN_LIMIT))
        if tool and tool.carries_instructions:
            shown = defused(shown)
        return Step(
            call_id=call.id,
            tool=call.name,
            output=output,
            action=result.action,
            shown=None if shown == output else shown,
            failed=result.failed,
            truncated=result.truncated or len(result.output) > KEPT_LIMIT,
        )

    def _run(self, tool: Tool, arguments: dict[str, Any]) -> ToolOutput:
        decision = self.policy.decide(tool, arguments, self._unlocked, self.shell)
        self._gate.admit(tool, arguments, decision)
        if self.checkpoint and tool.effect != "read" and self.policy.mode != "read-only":
            self.checkpoint.begin()
        workspace = self._unlocked if decision.opens_paths else self.workspace
        shell = self.shell.with_network() if decision.network else self.shell
        return tool.invoke(tool.located(arguments, self._unlocked.resolve), {"Workspace": workspace, "Shell": shell})


def open_toolbox(
    workspace: Path, config: Config, *, tools: Sequence[ToolSource] = (), approver: Approver | None = None
) -> Toolbox:
    """The built-in, installed, configured and given tools, under the rules of `config`. Raises ProbantError."""
    sources = [*config.tools, *tools]
    # An agent that could rewrite these would choose its own rights in the next run.
    own_files = [*config.files, *(Path(source) for source in sources if isinstance(source, str | Path))]
    locked, unlocked = guard_workspace(workspace, config.permissions, own_files)
    available = _by_name([*TOOLS, *installed_tools(locked.root), *load_tools(sources)])
    shell = Shell(locked, sandbox=config.sandbox, read_only=config.mode == "read-only")
    policy = Policy.from_config(config)
    return Toolbox(available.values(), locked, shell, policy, approver, Checkpoint(unlocked), unlocked=unlocked)


def _by_name(tools: Iterable[Tool]) -> dict[str, Tool]:
    named: dict[str, Tool] = {}
    for tool in tools:
        # Reading the schema here reports a faulty declaration before the run.
        if named.setdefault(tool.schema.name, tool) is not tool:
            raise ProbantError(Message("tool.same_name", tool=tool.name))
    return named
