"""A verdict on a call, with the rules that gave it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from probant.messages import Message

Verdict = Literal["allow", "ask", "deny"]

_STRICTNESS = {"allow": 0, "ask": 1, "deny": 2}


@dataclass(frozen=True)
class Reason:
    verdict: Verdict
    rule: Message
    scope: str | None = None
    """What answering "always" covers under this rule: one command, path or tool. None if it is asked each time."""

    @classmethod
    def by_rule(cls, verdict: Verdict, kind: str, pattern: str, scope: str | None = None) -> "Reason":
        """One of the user's rules matched."""
        return cls(verdict, Message("permission.rule", rule=f"permissions.{verdict}.{kind}", pattern=pattern), scope)


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reasons: tuple[Reason, ...]
    network: bool = False
    """The command gets the network, if it runs."""

    @property
    def opens_paths(self) -> bool:
        """Approving it opens files that ask rules otherwise keep from every tool."""
        return any(
            reason.rule.values.get("rule") in ("permissions.ask.paths", "permissions.ask.writes")
            for reason in self.reasons
        )

    @classmethod
    def strictest(cls, reasons: Sequence[Reason], *, network: bool = False) -> "Decision":
        """Denial wins, then asking."""
        verdict = max((reason.verdict for reason in reasons), key=_STRICTNESS.__getitem__)
        deciding = {(reason.rule.say("en"), reason.scope): reason for reason in reasons if reason.verdict == verdict}
        return cls(verdict, tuple(deciding.values()), network)
