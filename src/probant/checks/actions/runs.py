"""Each time that tests, a build, a linter or a type checker ran: on what, and with what result."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from typing import Literal

from probant.checks.actions import effects
from probant.checks.actions.code import CODE_SUFFIXES, is_code
from probant.checks.actions.records import Proof, Record, short_label
from probant.checks.actions.runners import TALLY, Runner, Summary, lines_like, runners_called
from probant.checks.actions.shell import Invocation, invocations
from probant.messages import Message

Status = Literal["passed", "failed", "unstarted", "empty", "masked", "cut"]

TEST_FILE = re.compile(
    rf"(?<![\w-])(?:test_[\w-]+|[\w-]+(?:[._](?:test|spec)|Tests?|Spec))\.(?:{CODE_SUFFIXES})\b"
    r"|(?<![\w.-])[\w-]+\.(?:test|bats)(?![\w.(])"
)
_SELECTS = re.compile(
    r"-[kmtgep]|-run|-skip|-short|-pl|-Dtest|-R|--(?:grep|fgrep|filter|tests?|test-?[nN]ame-?[pP]attern|testPathPatterns?"
    r"|example|tag|deselect|ignore|exclude|skip|lf|last-failed|only\S*|changed|package|lib|doc|bin|shard)"
)
_TAKES_VALUE = re.compile(
    r"-[cnWrjfosC]|-cp|-classpath|-count|-timeout|-tags|--(?:config|reporter|format|tb|maxfail|cov\S*|timeout|features|manifest-path"
    r"|rootdir|test-dir|logger|verbosity|configuration|summary|require|import|project|prefix|output-format|max-warnings|ext|color|test-reporter|test-threads|exec)"
)
_WHOLE = re.compile(
    r"(?:\./)?(?:\.{1,3}|tests?|specs?|__tests__|src|lib|app|run|check|clean|verify|install|package|build|discover|lint"
    r"|nextest|vet|clippy|compile|all|t|manage\.py|\d+|test:(?:ci|all|run|cov\w*)|.*\*.*)?/?"
)
_NO_PART = re.compile(
    r"=|\.(?:sln|\w*proj|xml|json|ya?ml|toml|sh)$|(?:^|/)(?:run|main|all|tests?|specs?(?=\.))\w*\.\w+$"
)
_NOT_FOUND = (
    r"(?im)^.{0,80}(?:command not found|: not found|No module named \S+$|missing script"
    r"|is not recognized|no such (?:sub)?command|(?<=error: )'\S+' is not installed|task \S+ could not be found).*"
)
_TRIMMED_LINES = 2
"""Blank lines that a client may have dropped."""
_NO_TESTS = re.compile(r"(?im)no tests? (?:to run|found|files)|^> Task \S*:test NO-SOURCE")
_TOLD = ("failed", "errors", "passed", "skipped", "warnings")


@dataclass(eq=False)
class Run:
    """One check, made once."""

    record: Record
    order: int
    summary: Summary
    output: Record
    """The step that shows what it printed: a later one, if that went to a file."""
    stashed: bool = False
    """It ran with the agent's changes set aside."""
    in_part: bool = False
    """It ran in a folder below that of another run."""
    led_on: bool = False
    """What followed it after `&&` did run."""

    @property
    def call(self) -> Invocation:
        return self.record.calls[self.order]

    @property
    def runner(self) -> Runner:
        return self.summary.runner

    @property
    def label(self) -> str:
        return short_label(self.call.line)

    @property
    def result(self) -> Message:
        """Its counts, or else how it ended."""
        counts = self.summary.counts
        told = [Message(f"action.count_{name}", count=counts[name]) for name in _TOLD if counts.get(name)]
        if not told or (self.status == "failed" and self.summary.ok):
            told.append(
                Message(
                    "action.failure"
                    if self.status == "failed"
                    else "action.success"
                    if self.status == "passed"
                    else "action.no_exit"
                )
            )
        return reduce(lambda first, second: Message("action.both", first=first, second=second), told)

    @property
    def launched(self) -> list[Invocation]:
        """The commands that a launcher such as npm says that it runs."""
        return [call for line in re.findall(r"(?m)^[>$] (.+)", self.output.output[:500]) for call in invocations(line)]

    @property
    def tried(self) -> int:
        """How many tests really ran. Jest and vitest count as skipped those that a filter leaves out."""
        return self.summary.counts.get("total", 0) - self.summary.counts.get("skipped", 0)

    @property
    def proofs(self) -> list[Proof]:
        missing = re.search(_NOT_FOUND, self.output.output) if self.status == "unstarted" else None
        spans = [missing.span()] if missing else self.summary.spans
        return [self.output.proof((start, min(end, start + 300))) for start, end in spans] or [self.record.proof()]

    @cached_property
    def status(self) -> Status:
        ok, exited_well = self.summary.ok, self.led_on or self.record.succeeded(self.order)
        if ok is False and (self.runner.name or not exited_well or self._tallies_failures):
            return "failed"
        if self.summary.counts.get("passed") == 0 or (ok is None and _NO_TESTS.search(self.output.output[-2000:])):
            return "empty"
        is_missing = re.search(_NOT_FOUND, self.output.output[:3000]) or self._is_no_program
        if ok is None and not exited_well and is_missing:
            return "unstarted"
        if exited_well is not None:
            return "passed" if exited_well else "failed"
        is_summed = self.runner.adds_up and not re.search(r"(?m)^(?:\[INFO\] )?BUILD SUCCESS", self.output.output)
        if ok and not (self.is_partial and is_summed and self._filters - {"tail"}):
            return "passed"
        if self.record.step.truncated or (self.record.exit_code is None and not self.record.failed):
            return "cut"
        printed_nothing = not self.record.printed and not self.call.target and not self._filters
        return "passed" if self.runner.quiet and printed_nothing and not self.record.failed else "masked"

    @property
    def _tallies_failures(self) -> bool:
        """Some runners exit with 0 whatever happens. A count of failures alone may be part of a test's name."""
        lines = (self.output.output[slice(*span)] for span in self.summary.spans[-1:])
        return any(map(TALLY.search, lines))

    @property
    def _is_no_program(self) -> bool:
        return len(self.record.calls) == 1 and self.record.lacks(self.call.program)

    @property
    def is_partial(self) -> bool:
        """Lines of its output may be missing."""
        return self.output.step.truncated or bool(self._filters)

    @cached_property
    def _filters(self) -> set[str]:
        pipe = effects.pipelines(self.record.calls[self.order :])[0]
        lines = self.record.step.output.rstrip("\n").count("\n") + 1
        return {call.program for call in pipe[1:] if not _keeps_all(call, lines)}

    @cached_property
    def selection(self) -> list[str]:
        """The words that narrow it to a part of the project."""
        chosen = [self.call.folder] * self.in_part
        called = [] if effects.inline_code(self.call) else runners_called(self.call)
        words = iter(self.call.words[1:] if called else ())
        for word in words:
            option, equals, value = word.partition("=")
            if _SELECTS.fullmatch(option) and self.runner.check == "tests" and word != "--test":
                value = value if equals or re.match(r"-+(?:l|doc|short|only|changed)", option) else next(words, "")
                chosen += [] if value.startswith("no:") else [option, value]
            elif _TAKES_VALUE.fullmatch(word):
                next(words, "")
            elif not word.startswith("-") and not _WHOLE.fullmatch(word) and not re.search(r"run_?tests|^type", word):
                is_project = word.startswith("/") and not posixpath.splitext(word)[1]
                # What an unknown runner takes may as well be its project, its script or a setting.
                is_project |= not self.runner.name and bool(_NO_PART.search(word)) and not TEST_FILE.search(word)
                word = f"{word.rpartition('.')[2]}.java" if self.call.program == "java" and not is_code(word) else word
                chosen += [] if is_project or (self.runner.check != "tests" and not is_code(word)) else [word]
        return list(filter(None, chosen)) or ["deselected"] * bool(self.summary.counts.get("deselected"))

    @cached_property
    def name_filters(self) -> list[str]:
        """The words of its selection that pick tests inside files."""
        packages = [value for option, value in pairwise(self.selection) if option in ("-pl", "-p", "--package")]
        words = (word.rpartition("::")[2] for word in self.selection if word not in (self.call.folder, *packages))
        return [word for word in words if not re.match(r"-|deselected|.*(?:/|\.\w{1,4}$)", word)]

    def named(self, outcome: Literal["passing", "failing", "skipping"]) -> list[tuple[str, Proof]]:
        """The tests that it lists with that outcome."""
        lines = lines_like(getattr(self.runner, outcome), self.output.output)
        return [
            (
                name := line[line.lastindex or 0],
                self.output.proof((line.start(), line.start() + min(len(line[0]), len(name) + 100))),
            )
            for line in lines
        ]


def without_timing(name: str) -> str:
    return re.sub(r" \(\d[\d.]* ?m?s\)$", "", name)


def _keeps_all(call: Invocation, lines: int) -> bool:
    """A `tail -20` that printed 12 lines cut nothing."""
    limit = re.fullmatch(r"(?:head|tail)(?: -(?:n ?)?(\d{1,9}))?", call.line)
    return call.program in ("tee", "cat") or bool(limit and lines + _TRIMMED_LINES < int(limit[1] or 10))
