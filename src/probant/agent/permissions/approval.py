"""Asking a person, one question at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any, Literal

from probant.agent.permissions.decision import Decision, Reason
from probant.agent.tool import Tool, ToolError
from probant.messages import Language, Message
from probant.render.plain import plain

Answer = Literal["no", "once", "always"]


@dataclass(frozen=True)
class Request:
    """A call that needs approval. `detail` is its command, or its arguments."""

    tool: str
    detail: str
    reasons: tuple[Reason, ...]

    @property
    def repeatable(self) -> bool:
        """Whether "always" means more than "once"."""
        return all(reason.scope is not None for reason in self.reasons)

    def say(self, lang: Language) -> str:
        """Lines that are safe to print. The detail is never cut: a person must see all that they approve."""
        detail = [f"  | {_indented(line)}" for line in self.detail.strip("\n").split("\n")]
        rules = [plain(Message("permission.because", rule=reason.rule).say(lang)) for reason in self.reasons]
        return "\n".join([Message("permission.request", tool=self.tool).say(lang), *detail, *dict.fromkeys(rules)])


Approver = Callable[[Request], Answer]


class Gate:
    """Carries decisions out. It keeps the answers of one run, which its executors share."""

    def __init__(self, approver: Approver | None) -> None:
        self._approver = approver
        self._granted: set[tuple[str, str, str | None]] = set()
        self._lock = Lock()

    def admit(self, tool: Tool, arguments: Mapping[str, Any], decision: Decision) -> None:
        """Return if the call may run. Otherwise raise ToolError, with the rules, for the model."""
        if decision.verdict == "allow":
            return
        if decision.verdict == "deny":
            refusal = "this call is denied"
        elif self._approver is None:
            refusal = "this call needs the user's approval, and there is no terminal to ask on"
        elif self._ask(self._approver, Request(tool.name, _detail(tool, arguments), decision.reasons)):
            return
        else:
            refusal = "the user did not approve this call"
        rules = "; ".join(dict.fromkeys(reason.rule.say("en") for reason in decision.reasons))
        raise ToolError(f"Refused: {refusal} ({rules}). Nothing was run. Do not work around a rule: report it.")

    def _ask(self, approver: Approver, request: Request) -> bool:
        needed = {(request.tool, reason.rule.say("en"), reason.scope) for reason in request.reasons}
        with self._lock:
            if needed <= self._granted:
                return True
            answer = approver(request)
            if answer == "always" and request.repeatable:
                self._granted |= needed
        return answer in ("once", "always")


def _detail(tool: Tool, arguments: Mapping[str, Any]) -> str:
    command = tool.command(arguments)
    lines = [] if command is None else [command]
    for name, value in arguments.items():
        if command is None or name != "command":
            lines.append(f"{name}:" + ("\n" if "\n" in str(value) else " ") + str(value))
    return "\n".join(lines)


def _indented(line: str) -> str:
    return " " * min(len(line) - len(line.lstrip(" \t")), 24) + plain(line)
