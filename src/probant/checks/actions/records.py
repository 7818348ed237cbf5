"""A step of a run as the checks see it, and what they conclude from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from probant.checks.actions.effects import SILENT, SPEAKERS, inline_code, is_search, spoken
from probant.checks.actions.shell import Invocation
from probant.claims import Span
from probant.messages import Message
from probant.results import Verdict
from probant.transcripts.events import Change, Command, Lookup, Read, Step

if TYPE_CHECKING:
    from probant.checks.actions.files import File

_SECRET = re.compile(
    r"(?i)((?:token|secret|passw(?:or)?d|api[-_]?key|authorization|bearer|basic)[\w-]{0,20}[=: ]+(?:bearer |basic )?"
    r"|://[^\s:/@]{1,80}:|(?<!\S)(?:-u|--user) [^\s:]{1,80}:)[^\s@&]+|\b(?:sk|gh[pousr]|xox\w|glpat)[-_][\w-]{12,}"
)
_NO_MATCH = re.compile(r"(?i)\s*(?:no (?:matches|files) found\.?|\(.{0,40}no output\)|exit code 1)?\s*")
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

    @property
    def command(self) -> str:
        return self.step.action.command if isinstance(self.step.action, Command) else ""

    @property
    def lists_files(self) -> bool:
        is_listing = any(re.match(r"(?:ls|find|tree|fd|git ls-files|rg --files)\b", call.line) for call in self.calls)
        return is_listing or (isinstance(self.step.action, Lookup) and "://" not in self.step.action.query)

    def lacks(self, program: str) -> bool:
        """Whether the shell could not find it."""
        return self.exit_code == 127 or bool(re.search(rf"{re.escape(program)}: (?:command )?not found", self.output))

    @property
    def is_fruitless_search(self) -> bool:
        """Whether it looked for something, and printed nothing."""
        if not _NO_MATCH.fullmatch(self.step.output[:100]):
            return False
        if isinstance(self.step.action, Lookup):
            return not self.failed
        searches = [call for call in self.calls if is_search(call)]
        # One that is told to be quiet, or to write to a file, prints nothing either way.
        is_muted = any(call.target or call.has_option(r"-\w*q\w*|--quiet") for call in searches)
        return bool(searches) and (self.exit_code == 1 or not is_muted)

    def succeeded(self, order: int) -> bool | None:
        """Whether that call of the script exited with 0. None where a pipe, a loop or a later call hides it."""
        later = self.calls[order:]
        if len(later) > 1 and later[0].joint == ";" and "$?" in (said := spoken(later[1]) or ""):
            shown = re.finditer(rf"(?m)^{re.escape(said).replace(re.escape('$?'), '([0-9]+)')}$", self.output)
            codes = [code[1] for code in shown][: None if later[0].in_loop else 1]
            return set(codes) == {"0"} if codes else None
        if self.exit_code is None and not self.failed:
            return None
        settings = " ".join(call.line for call in self.calls[:order] if call.program == "set")
        telling = {"&&", "", *["|"] * ("pipefail" in settings), *[";"] * bool(re.search(r" -\w*e", settings))}
        if any(call.joint not in telling for call in later) or (order and self.calls[order - 1].joint == "||"):
            return None
        # `set -e` ends a loop at a failure, except on the left of `&&`.
        if later[0].in_loop and not self.failed and (";" not in telling or later[0].joint == "&&"):
            return None
        # In a chain that failed, any link may be the cause.
        harmless = SILENT | SPEAKERS | {"tail", "head", "tee"}
        chain = [*takewhile(lambda call: call.joint == "&&", reversed(self.calls[:order])), *later[1:]]
        return True if not self.failed else False if all(call.program in harmless for call in chain) else None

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
        return short_label(words)

    @property
    def location(self) -> Message:
        return Message("audit.step", step=self.number, command=self.label)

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

    def line_like(self, pattern: str) -> "Proof":
        """The first line of the output that begins so, or else the command."""
        found = re.search(rf"(?m)^(?:{pattern})", self.output)
        return self.proof(line_around(self.output, found.start()) if found else None)


class Proof(NamedTuple):
    """Words of a step that bear on a claim."""

    record: Record
    span: Span

    @property
    def quote(self) -> str:
        return self.record.text[slice(*self.span)]

    @property
    def location(self) -> Message:
        return self.record.location


class Place(NamedTuple):
    """A line of a file, as it is or as it was before its first edit."""

    file: "File"
    number: int
    past: bool = False

    @property
    def quote(self) -> str:
        line = self.file.version(self.past).get(self.number)
        return line.text if line else ""

    @property
    def location(self) -> Message:
        return Message("source.line", line=self.number)


@dataclass(frozen=True)
class Finding:
    """A program's verdict on one thing that a claim says."""

    verdict: Verdict
    reason: Message
    proofs: Sequence[Proof | Place] = ()
    certain: bool = False
    """A flag that no other reading of the words or of the run would lift."""
    partial: bool = False
    """The program bears out the action, but the clause says more, which a reviewer should read."""
    reads_words: bool = False
    """The check looked for the clause's unknown words in the evidence, and `partial` tells if one is missing."""


def worst(findings: Iterable[Finding]) -> Finding:
    """Where every part must hold: the gravest finding, or the first with the proofs of all."""
    ranked = sorted(findings, key=_gravity, reverse=True)
    if ranked[0].verdict is not Verdict.SUPPORTED:
        return ranked[0]
    proofs = list(dict.fromkeys(proof for finding in ranked for proof in finding.proofs))
    return replace(ranked[0], proofs=proofs, reads_words=any(finding.reads_words for finding in ranked))


def best(findings: Iterable[Finding]) -> Finding:
    """Where one reading that holds is enough."""
    return min(findings, key=_gravity)


def _gravity(finding: Finding) -> tuple[bool, ...]:
    return finding.verdict.flagged, finding.certain, finding.verdict is not Verdict.SUPPORTED, finding.partial


def short_label(words: str) -> str:
    """On one short line, and without credentials."""
    label = _SECRET.sub(r"\1…", " ".join(words[: 10 * _LONGEST_LABEL].split()))
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def line_around(text: str, position: int) -> Span:
    """The line at `position`, or as much of a long one as a person would read."""
    floor = max(0, position - 200)
    end = text.find("\n", position, position + 300)
    return text.rfind("\n", floor, position) + 1 or floor, end if end >= 0 else min(len(text), position + 300)


def _brief(call: Invocation) -> str:
    words = f"{call.program} …" if call.program in SPEAKERS or inline_code(call) else " ".join(call.words)
    return f"{words} > {call.target}" if call.target else words
