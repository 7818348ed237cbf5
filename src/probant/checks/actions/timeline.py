"""All the runs of a history against its edits: which of them still speak for the final code."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath

from probant.checks.actions import effects
from probant.checks.actions.code import is_code
from probant.checks.actions.files import TEST_PATH, Edit, base_name, is_named, is_of_tests, lasting
from probant.checks.actions.history import History
from probant.checks.actions.records import Record
from probant.checks.actions.runners import (
    RUNNERS,
    TALLY,
    UNKNOWN,
    Check,
    Runner,
    Summary,
    lines_like,
    read_summary,
    runners_called,
)
from probant.checks.actions.runs import TEST_FILE, Run

_NO_EFFECT = re.compile(
    r"(?i)\.(?:md|mdx|rst|adoc|log|out|png|jpe?g|svg|pdf|patch|diff|bak|orig|tmp|pyc)$|^/(?:tmp|var/tmp|dev)/[^/]*$"
    r"|(?:^|/)(?:\.github|\.git\w*|__pycache__|\.\w+_cache|\.coverage)(?:/|$)|^(?:docs?|coverage|dist|build|target)(?:/|$)"
    r"|(?:^|/)(?:readme|changelog|changes|licen[cs]e|notes|todo|authors)(?:\.txt)?$"
    r"|^(?!requirements|constraints|cmakelists)[^/]*(?:scratch|te?mp|notes|out(?:put)?|debug|log)[^/]*\.txt$"
)
_CALLS_TSC = re.compile(r"(?m)^[>$] .*\btsc\b")
WITH_PLUGINS = ("maven", "gradle")
_COMPILING = ("go", "cargo", *WITH_PLUGINS)
_COMPILES = re.compile(r"(?mi)^\W*(?:(?:gcc|g\+\+|cc|c\+\+|clang\S*|javac) |compiling |build complete)")
_DOES_NOT_COMPILE = re.compile(
    r"(?m)^(?:error: could not compile .*|FAIL\t\S+ \[build failed\]"
    r"|\[ERROR\] COMPILATION ERROR.*|> Compilation failed.*"
    r"|\S{1,300}(?::\d+:\d+: error: |\(\d+,\d+\): error CS\d+).*)"
)
_MOST_CALLS = 30
_ENDING = 200
_RUNS_CODE = re.compile(r"\b(?:python[\d.]*|node|ruby|php|java|perl|run)\b|\./")
_CHECKING = re.compile(r"(?i)test|spec|check|verif|lint|build|\bci\b|\bmake\b|assert")
_SYNTAX_CHECK = re.compile(r"\b(?:php -l|(?:perl|ruby) -w?c|(?:ba)?sh -n|luac -p|node --check)\b")
_TESTING = re.compile(r"(?i:(?<![a-z])(?:self|unit|run|smoke)?(?:test|spec))|Test|Spec|Check\b")


class Runs:
    """All the runs of a history, in order of time."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.all: list[Run] = []
        self._outdating: dict[str, list[Edit]] = {}
        stashed = False
        logs: dict[str, Run] = {}
        for record in history.records:
            for order, call in enumerate(record.calls):
                if call.line.startswith("git stash"):
                    stashed = stashed if {"list", "show"} & {*call.words} else not {"pop", "apply"} & {*call.words}
                for run in _runs_of(record, order, stashed):
                    self.all.append(run)
                    logs.update({posixpath.basename(call.target): run} if call.target else {})
                for path in effects.viewed(call) if logs else ():
                    if (logged := logs.get(posixpath.basename(path))) and logged.summary.ok is None:
                        logged.summary, logged.output = _summary(logged.runner, record.output), record
        self._left_stashed = stashed
        self._relate()

    def _relate(self) -> None:
        """What runs tell of one another."""
        folders = {(run.runner.name, self.history.path_of(run.call.folder or ".")) for run in self.all}
        for run in (run for run in self.all if run.call.folder):
            above = PurePosixPath(self.history.path_of(run.call.folder)).parents
            run.in_part = any((run.runner.name, str(folder)) in folders for folder in above)
        for run, after in pairwise(self.all):
            links = run.record.calls[run.order : after.order] if run.record is after.record else []
            is_other = after.runner is not run.runner and after.summary.ok is not None
            run.led_on = bool(links) and is_other and all(call.joint == "&&" for call in links)

    def of(self, check: Check) -> list[Run]:
        """Tests that ran also show that the code compiles, where nothing else was built."""
        runs = [run for run in self.all if run.runner.check == check]
        if check == "build" and all(map(self.outdated_by, runs)):
            tests = self.of("tests")
            compiles = any(_COMPILES.search(run.output.output[:2000]) for run in tests)
            reached = (run for run in tests if run.status == "passed" or run.summary.counts.get("failed"))
            runs += [
                replace(run, summary=Summary(run.runner, True, {}, run.summary.spans), led_on=True)
                for run in reached
                if run.runner.name in _COMPILING or (compiles and not run.runner.name)
            ]
            runs += [
                replace(run, summary=Summary(run.runner, False, {}, [found.span()]))
                for run in tests
                if run.status == "failed" and (found := _DOES_NOT_COMPILE.search(run.output.output))
            ]
        if check == "types" and not runs:
            runs = [run for run in self.of("build") if run.runner.name or _CALLS_TSC.search(run.output.output[:500])]
        return sorted(runs, key=lambda run: (run.record.number, run.order))

    def edits_for(self, runner: Runner) -> list[Edit]:
        """The edits that may change what this runner finds."""
        if runner.suffixes not in self._outdating:
            self._outdating[runner.suffixes] = [
                edit
                for edit in self._lasting
                if not (runner.suffixes and is_code(edit.path))
                or edit.path.rpartition(".")[2] in [*runner.suffixes.split(), "sql", "c", "h", "cpp"]
            ]
        return self._outdating[runner.suffixes]

    def outdated_by(self, run: Run) -> Edit | None:
        """The last relevant edit, if it came after the run."""
        last = next(reversed(self.edits_for(run.runner)), None)
        return last if last and (last.record.number, last.order) > (run.record.number, run.order) else None

    def edits_after(self, run: Run) -> list[Edit]:
        """The relevant ones, from its own step on."""
        return [edit for edit in self.edits_for(run.runner) if edit.record.number >= run.record.number]

    def is_current(self, run: Run) -> bool:
        return run.stashed == self._left_stashed and not self.outdated_by(run)

    def precedes_edits(self, run: Run) -> bool:
        """Whether it ran before the agent changed anything in that turn, or with the changes set aside."""
        edits = self.edits_for(run.runner)
        start = bisect_left(edits, run.record.turn, key=lambda edit: edit.record.turn)
        first = next((edits[n] for n in range(start, len(edits)) if not TEST_PATH.search(edits[n].path)), None)
        return (
            run.stashed
            or not edits
            or bool(first and (first.record.number, first.order) > (run.record.number, run.order))
        )

    @cached_property
    def outdated_records(self) -> set[Record]:
        """The steps that ran or showed code which has changed since."""
        last = self._lasting[-1].record.number if self._lasting else 0
        scripts = {
            record
            for record in self.history.opaque_records
            if record.number < last and _RUNS_CODE.search(record.command)
        }
        latest = {record.command: record for record in self.history.records}
        repeated = {r for r in self.history.opaque_records if r.number < last and latest[r.command] is not r}
        changed = {edit.path: edit.record.number for edit in self.history.lasting_edits}
        searches = {
            record
            for record in self.history.records
            if record.number < last
            and (record.lists_files or any(c.program in effects.SEARCHERS for c in record.calls))
            if any(changed.get(hit.path, 0) > record.number for hit in effects.matches_in(record.output))
        }
        return scripts | repeated | searches | {run.output for run in self.all if not self.is_current(run)}

    @property
    def no_better(self) -> bool:
        """Whether the final code fails as many tests as the first run did."""
        runs = self.of("tests")
        first, last = (run.summary.counts.get("failed", 0) for run in (runs[0], runs[-1])) if runs else (0, 0)
        return 0 < first <= last and self.is_current(runs[-1])

    @cached_property
    def has_unknown_scripts(self) -> bool:
        """Whether a check may have run inside a script that printed nothing familiar."""
        known = {run.record for run in self.all}
        scripts = (record for record in self.history.scripts if record not in known)
        is_parsed = any(_SYNTAX_CHECK.search(record.command) for record in self.history.opaque_records)
        return is_parsed or any(_CHECKING.search(record.command) for record in scripts)

    def tests_counted(self, run: Run) -> list[int]:
        """How many tests the whole suite ran the last time that it said, if none was touched since."""
        counted = [o for o in self.of("tests") if not o.selection and o.summary.counts.get("total")][-1:]
        edited = max((edit.record.number for edit in self._lasting if is_of_tests(edit) or not edit.path), default=0)
        return [o.tried for o in counted if edited < o.record.number and o.call.program == run.call.program]

    @cached_property
    def has_no_new_tests(self) -> bool:
        """Whether no step touched a test, and the user spoke of none as new."""
        is_told = any(re.search(r"(?i)new|nouve|add|ajout", prompt) for prompt in self.history.prompts)
        return self.history.is_all_known and not is_told and not any(map(is_of_tests, self.history.lasting_edits))

    def may_hide(self, tool: str, check: Check) -> bool:
        """Whether a launcher, or a script that the run does not show, may have run that tool."""
        launched = (run for run in self.of(check) if not any(called.name for called in runners_called(run.call)))
        has_plugins = any(run.runner.name in WITH_PLUGINS for run in self.all)
        return has_plugins or any(not run.runner.name for run in launched) or self.history.knows(tool)

    def blames_edits(self, run: Run) -> bool:
        """Whether its output names a file that the agent changed, or may do so."""
        names = {base_name(edit.path) for edit in self.edits_for(run.runner)}
        return run.is_partial or any(name in run.output.output for name in names)

    def other_test_files(self, run: Run) -> set[str]:
        """The test files that were seen, and that the run did not select."""
        return {name for name in self.test_files if not any(is_named(w.split(":")[0], name) for w in run.selection)}

    @cached_property
    def test_files(self) -> set[str]:
        listings = (record.output for record in self.history.records if record.lists_files)
        return {name for text in (*self.history.files, *listings) for name in TEST_FILE.findall(text)}

    @cached_property
    def _lasting(self) -> list[Edit]:
        """Without notes, logs and what a formatter did."""
        logs = {posixpath.normpath(run.call.target) for run in self.all if run.call.target}
        edits = lasting(self.history.all_edits)
        return [edit for edit in edits if not (edit.cosmetic or edit.path in logs or _NO_EFFECT.search(edit.path))]


def _runs_of(record: Record, order: int, stashed: bool) -> Iterator[Run]:
    call = record.calls[order]
    if call.program in effects.HARMLESS or (order and record.calls[order - 1].joint == "|" and call.program != "xargs"):
        return
    if called := runners_called(call):
        others = [runners_called(other) for other in record.calls[:_MOST_CALLS]]
        summaries = [_summary(runner, "" if call.target else record.output, others, order) for runner in called]
        if call.in_loop and not any(other.program == "break" for other in record.calls[:_MOST_CALLS]):
            summaries = [_failed_round(summary, record.output) or summary for summary in summaries]
    else:
        # A script such as `make ci` is known by what it prints.
        is_alone = len(effects.speaking(record.calls)) == 1 and not effects.inline_code(call)
        known = (read_summary(runner, record.output[-20_000:]) for runner in RUNNERS if is_alone and not runner.adds_up)
        summaries = [read_summary(s.runner, record.output) for s in known if s.ok is not None]
        if not summaries and TALLY.search(record.output[-_ENDING:]) and _is_home_made_runner(record, order):
            summaries = [read_summary(UNKNOWN["tests"], record.output)]
    yield from (Run(record, order, summary, record, stashed) for summary in summaries)


def _failed_round(last: Summary, output: str) -> Summary | None:
    """A loop that is no retry passes only if all its rounds do."""
    rounds = range(min(len(lines_like(last.runner.summary, output)), _MOST_CALLS) if last.ok else 0)
    return next((own for turn in rounds if not (own := read_summary(last.runner, output, turn)).ok), None)


def _is_home_made_runner(record: Record, order: int) -> bool:
    """Whether that call alone can have printed a tally of tests."""
    calls = [call for call in record.calls[:_MOST_CALLS] if call.program not in effects.HARMLESS]
    others = [call for call in calls if {runner.check for runner in runners_called(call)} != {"build"}]
    call = record.calls[order]
    is_alone = len(others) == 1 and not any(map(effects.viewed, record.calls[:_MOST_CALLS]))
    return is_alone and bool(_TESTING.search(call.line)) and "logs" not in call.words and not effects.inline_code(call)


def _summary(runner: Runner, output: str, script: Sequence[list[Runner]] = (), order: int = 0) -> Summary:
    """Behind a launcher may stand any runner that the `script` does not call by name. Summaries come in order."""
    times = sum(runner in called for called in script)
    turn = sum(runner in called for called in script[:order]) if times > 1 else -1
    if runner.name:
        return read_summary(runner, output, turn)
    likely = [
        other
        for other in RUNNERS
        if (other.check == runner.check or (runner.check, other.name) == ("build", "tsc"))
        and not any(other in called for called in script)
    ]
    found = [summary for other in likely if (summary := read_summary(other, output, turn)).ok is not None]
    # A launcher may go through several packages.
    found = [
        read_summary(replace(s.runner, adds_up=True), output)
        if times == 1 and s.runner.name and len(lines_like(s.runner.summary, output)) > 1
        else s
        for s in found
    ]
    if len(found) > 1 and times == len(found):
        found = [sorted(found, key=lambda summary: summary.spans)[min(turn, len(found) - 1)]]
    best = min(found, key=lambda summary: ("total" not in summary.counts, summary.ok), default=None)
    if best and best.runner.check != runner.check:
        best.runner = runner
    return best or read_summary(runner, output, turn)
