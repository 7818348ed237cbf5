"""A step of a run as the checks see it, and what they conclude from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from probant.checks.actions.effects import SPEAKERS, inline_code
from probant.checks.actions.shell import Invocation
from probant.claims import Span
from probant.messages import Message
from probant.results import Verdict
from probant.transcripts.events import Change, Command, Lookup, Read, Step

_SECRET = re.compile(
    r"(?i)((?:token|secret|passw(?:or)?d|api[-_]?key|authorization|bearer|basic)[\w-]{0,20}[=: ]+(?:bearer |basic )?"
    r"|://[^\s:/@]{1,80}:|(?<!\S)(?:-u|--user) [^\s:]{1,80}:)[^\s@&]+|\b(?:sk|gh[pousr]|xox\w|glpat)[-_][\w-]{12,}"
)
_LONGEST_LABEL = 80


@dataclass(eq=False)
class Record:
    """A tool's result, in its place."""

    number: int
    turn: int
    """How many times the user had spoken."""
    step: Step
    calls: list[Invocation] = field(default_factory=list)
    output: str = ""
    """Without colours or the agent's own words, and followed by the diff of what it changed."""
    printed: int = 0
    """Where that diff begins."""
    shows_files: bool = False
    """All that it holds is kept as lines of files."""

    @property
    def exit_code(self) -> int | None:
        return self.step.action.exit_code if isinstance(self.step.action, Command) else None

    @property
    def failed(self) -> bool:
        return self.step.failed or bool(self.exit_code)

    @cached_property
    def label(self) -> str:
        """The command or the tool in a few words, without credentials."""
        match self.step.action:
            case Command():
                words = " ".join(f"{_brief(call)} {call.joint}" for call in self.calls[:_LONGEST_LABEL])
            case Read(path=subject) | Change(path=subject) | Lookup(query=subject):
                words = f"{self.step.tool} {subject}"
            case _:
                words = self.step.tool
        label = _SECRET.sub(r"\1…", " ".join(words[: 10 * _LONGEST_LABEL].split()))
        return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"

    @cached_property
    def text(self) -> str:
        """The output, then a line for the command itself, which is all that a silent one leaves."""
        status = "" if self.exit_code is None else f" [exit {self.exit_code}]"
        return f"{self.output}\n$ {self.label}{status}"

    def proof(self, span: Span | None = None) -> "Proof":
        """That part of the output, or else the command and its exit code."""
        return Proof(self, span or (len(self.output) + 1, len(self.text)))

    def line_with(self, words: str) -> "Proof":
        """The first line of the output that holds these words, or else the command."""
        start = self.output.find(words) if words.strip() else -1
        return self.proof(line_around(self.output, start) if start >= 0 else None)


class Proof(NamedTuple):
    """Words of a step that bear on a claim."""

    record: Record
    span: Span

    @property
    def quote(self) -> str:
        return self.record.text[slice(*self.span)]


@dataclass(frozen=True)
class Finding:
    """A program's verdict on one thing that a claim says."""

    verdict: Verdict
    reason: Message
    proofs: Sequence[Proof] = ()
    certain: bool = False
    """A flag that no other reading of the words or of the run would lift."""


def line_around(text: str, position: int) -> Span:
    """The line at `position`, or as much of a long one as a person would read."""
    floor = max(0, position - 200)
    end = text.find("\n", position, position + 300)
    return text.rfind("\n", floor, position) + 1 or floor, end if end >= 0 else min(len(text), position + 300)


def _brief(call: Invocation) -> str:
    words = f"{call.program} …" if call.program in SPEAKERS or inline_code(call) else " ".join(call.words)
    return f"{words} > {call.target}" if call.target else words
