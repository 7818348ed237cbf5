"""The rules in force, and what they say of a call."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, Literal

from probant.agent.permissions.decision import Decision, Reason, Verdict
from probant.agent.permissions.paths import allowed_write, guards, names_within, restrictions
from probant.agent.sandbox import Shell
from probant.agent.tool import Tool
from probant.agent.workspace import Workspace
from probant.config import Config, Mode, Permissions
from probant.messages import Message

_READ_ONLY = Reason("deny", Message("permission.read_only"))


@dataclass(frozen=True)
class Policy:
    """It is fixed before the run, and judges a call by its parsed arguments alone: no output can widen it."""

    mode: Mode = "auto"
    permissions: Permissions = field(default_factory=Permissions)
    sandbox: Literal["auto", "none"] = "auto"

    @classmethod
    def from_config(cls, config: Config) -> "Policy":
        return cls(config.mode, config.permissions, config.sandbox)

    def standing(self, tool: Tool) -> Decision:
        """What holds for a tool before its paths and commands are known."""
        return Decision.strictest([*self._tool_restrictions(tool), self._by_mode(tool, tool.name)])

    def decide(self, tool: Tool, arguments: Mapping[str, Any], workspace: Workspace, shell: Shell) -> Decision:
        """The verdict on one call, with each rule that gave it. Raises ToolError for a path that leads outside."""
        root, writing = workspace.root, tool.effect != "read"
        resolved, names = [], []
        for path in tool.paths(arguments):
            resolved.append(workspace.name(workspace.resolve(path)))
            names += [resolved[-1], *names_within(root, path)]
        reasons = [*self._tool_restrictions(tool), *restrictions(self.permissions, root, names, writing=writing)]
        if not any(reason.verdict == "deny" for reason in reasons):
            reasons += guards(workspace, names, writing=writing)
        command = tool.command(arguments)
        if "Shell" in tool.injected.values() and not shell.confined and self.sandbox != "none":
            reasons.append(Reason("ask", Message("permission.no_sandbox"), command))
        if command is not None:
            return self._decide_command(tool, command, arguments.get("network"), reasons, workspace, shell)
        rules = [allowed_write(self.permissions, root, name) for name in resolved]
        if self.mode == "ask" and tool.effect == "write" and rules and all(rules):
            return Decision.strictest([*reasons, *filter(None, rules)])
        return Decision.strictest([*reasons, self._by_mode(tool, tool.name)])

    def _decide_command(
        self, tool: Tool, text: str, wanted: object, reasons: list[Reason], workspace: Workspace, shell: Shell
    ) -> Decision:
        # The shell's grammar is loaded with the first command.
        from probant.agent.permissions.commands import CommandLine

        command = CommandLine(text, self.permissions, workspace, shell.confined)
        reasons += command.restrictions()
        kept_offline = wanted is False and shell.confined
        network = bool(wanted) or (command.needs_network and not kept_offline)
        if network:
            reasons += command.network_reasons()
        if self.mode == "read-only":
            # Whether a command only reads cannot be told from its words: the sandbox must see to it.
            if network or not (shell.confined and shell.read_only):
                reasons.append(_READ_ONLY)
            reasons = [replace(each, verdict="deny") if each.verdict == "ask" else each for each in reasons]
        allowances = command.allowances() if self.mode == "ask" else None
        return Decision.strictest([*reasons, *(allowances or [self._by_mode(tool, text)])], network=network)

    def _tool_restrictions(self, tool: Tool) -> Iterator[Reason]:
        yield from self._tool_rules("deny", tool)
        yield from self._tool_rules("ask", tool)
        if self.mode == "read-only" and tool.irreversible:
            yield _READ_ONLY
        # A wildcard is no consent to these.
        if tool.name not in self.permissions.allow.tools:
            if tool.irreversible:
                yield Reason("ask", Message("permission.irreversible_tool"))
            if tool.exposes_secrets:
                yield Reason("ask", Message("permission.exposes_secrets"), tool.name)

    def _tool_rules(self, verdict: Verdict, tool: Tool) -> Iterator[Reason]:
        for pattern in getattr(self.permissions, verdict).tools:
            if fnmatchcase(tool.name.lower(), pattern.lower()):
                yield Reason.by_rule(verdict, "tools", pattern, tool.name)

    def _by_mode(self, tool: Tool, scope: str) -> Reason:
        only_sandboxed = tool.takes_command and tool.irreversible is False
        if tool.effect == "read" or self.mode == "auto" or (self.mode == "read-only" and only_sandboxed):
            return Reason("allow", Message("permission.mode", mode=self.mode))
        if self.mode == "read-only":
            return _READ_ONLY
        return next(self._tool_rules("allow", tool), Reason("ask", Message("permission.mode", mode="ask"), scope))
