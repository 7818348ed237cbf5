"""Test runners, builds, linters and type checkers, as data: how each is called, and how it sums up."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from probant.checks.actions.shell import Invocation

Check = Literal["tests", "build", "lint", "types"]

_PYTHON, _SCRIPT, _JVM = "py pyi", "js jsx mjs cjs ts tsx mts cts vue svelte", "java kt kts scala"


@dataclass(frozen=True)
class Runner:
    """Each field but the first three and the flags is a pattern. Those for output match from the start of a line."""

    name: str
    check: Check
    suffixes: str = ""
    """The source files that it depends on; any, if empty."""
    command: str = ""
    """The start of its command line, where that is not just its name."""
    summary: str = ""
    """The lines that hold its counts."""
    good: str = ""
    bad: str = ""
    passing: str = ""
    """Captures the name of a test that passed."""
    failing: str = ""
    adds_up: bool = False
    """It prints a summary for each part of the project."""
    quiet: bool = False
    """It prints nothing when all is well."""
    skipping: str = (
        r"(.{1,200}?) (?:\.\.\. (?:ignored|skipped)|SKIPPED|(?i:# skip))"
        r"|(?: *[○↓] (?:skipped )?|--- SKIP: |Pending -> .*\n| *\d+\) Skipped:\n)(.+)"
    )


_TICK, _CROSS = r" *[✓✔√] (.+)", r" *[✕✖×] (?!failing tests)(.+)"
_PACKAGE = r"(?:\S+[ :]test\S*: )?"
"""What pnpm and turbo put before the lines of each package."""
_MAVEN, _GRADLE = r"mvnw?(?:\.bat)?(?: \S+)*?", r"gradlew?(?:\.bat)?(?: \S+)*?"
_GRADLE_TESTS = r"test|check|build|(?!compile|assemble|install|lint|ktlint|detekt|checkstyle)[a-z]\w*Test"
_MAVEN_GOOD, _MAVEN_BAD = r"\[INFO\] BUILD SUCCESS", r"\[(?:INFO|ERROR)\] BUILD FAILURE"
_GRADLE_GOOD, _GRADLE_BAD = "BUILD SUCCESSFUL.*", "BUILD FAILED.*"

RUNNERS = (
    Runner(
        "pytest", "tests", _PYTHON, r"py\.?test",
        r"=* ?(?:\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?)\b.*|no tests ran) in \d.*",
        passing=r"(\S+::\S+) PASSED|PASSED (\S+)", failing=r"(?:FAILED|ERROR) (\S+\.py\S*)|(\S+::\S+) FAILED",
    ),
    Runner(
        "unittest", "tests", _PYTHON, r"unittest|python\S* manage\.py test",
        r"Ran \d+ tests? in .*\n\s*(?:OK|FAILED|NO TESTS RAN).*",
        bad=r"FAILED \(", passing=r"(\w+ \(.*\)) \.\.\. ok", failing=r"(?:FAIL|ERROR): (\w+ \(.*\))",
    ),
    Runner(
        "jest", "tests", _SCRIPT, "", rf"{_PACKAGE}Tests: +\d.* total", bad=r"Test Suites: .*failed",
        passing=rf"{_TICK}| ?PASS +(\S+)", failing=r" *● (?!Console)(.+)| ?FAIL +(\S+)",
    ),
    Runner(
        "vitest", "tests", _SCRIPT, "", rf"{_PACKAGE} +Tests +\d.*\(\d+\)",
        bad=r" +Test Files .*failed| +Errors +[1-9]", passing=_TICK, failing=r" ?FAIL +(.+)",
    ),
    Runner(
        "node", "tests", _SCRIPT, r"(?:node|tsx)(?: -\S+)* --test",
        r"(?:[#ℹ] (?:tests|suites|pass|fail|cancelled|skipped|todo) \d+\n?){3,}",
        passing=rf"(?!.*# (?i:skip|todo))(?: *ok \d+ - (.+)|{_TICK})", failing=rf" *not ok \d+ - (.+)|{_CROSS}",
    ),
    Runner(
        "mocha", "tests", _SCRIPT, "", r" +\d+ passing \(.*(?:\n +\d+ (?:pending|failing))*",
        passing=_TICK, failing=r" +\d+\) (.+)", skipping=r" {4,}- (?!actual)(.+)",
    ),
    Runner(
        "go", "tests", "go", "go test|gotestsum", good=r"ok +\t\S+\s+(?:\(cached\)|[\d.]+s)(?!.*no tests to run).*",
        bad=r"FAIL(?:\t.*|$)|--- FAIL: .*", passing=r"--- PASS: (\S+)", failing=r"--- FAIL: (\S+)", adds_up=True,
    ),
    Runner(
        "cargo", "tests", "rs", r"cargo(?: \+\S+)? (?:test|nextest run)",
        r"test result: (?:ok|FAILED)\. .*| +Summary \[.*\] \d+ tests? run: .*",
        bad=r"error: (?:could not compile|test failed).*", passing=r"test (.+) \.\.\. ok",
        failing=r"test (.+) \.\.\. FAILED|---- (\S+) stdout ----|    (\w+(?:::\w+)+)$", adds_up=True,
    ),
    Runner(
        "maven", "tests", _JVM, rf"(?!.*-D(?:skipTests|maven\.test\.skip)){_MAVEN} (?:test|verify|package|install)",
        r"(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$", _MAVEN_GOOD, _MAVEN_BAD,
        failing=r"\[ERROR\] +(\w+\.\w+)(?::\d| |$)", adds_up=True,
    ),
    Runner(
        "gradle", "tests", _JVM, rf"(?!.* -x test){_GRADLE} (?:\S*:)?(?:{_GRADLE_TESTS})", r"\d+ tests? completed.*",
        _GRADLE_GOOD, _GRADLE_BAD, r"(.+ > .+) PASSED", r"(.+ > .+) FAILED", adds_up=True,
    ),
    Runner("rspec", "tests", "rb", "", r"\d+ examples?, \d+ failures?.*", failing=r"rspec (\S+ # .+)"),
    Runner(
        "ruff", "lint", _PYTHON, "ruff(?! format)", r"Found \d+ errors?(?: \(.*\))?\.$", "All checks passed!",
    ),
    Runner("eslint", "lint", _SCRIPT, "", r"✖ \d+ problems? \(.*", quiet=True),
    Runner("clippy", "lint", "rs", "cargo clippy", good=" +Finished .*", bad=r"error(?:\[\w+\])?: .*"),
    Runner("vet", "lint", "go", "go vet|staticcheck|golangci-lint", bad=r"(?:vet: )?\S+\.go:\d+:\d+: .*", quiet=True),
    Runner("flake8", "lint", _PYTHON, "flake8|pyflakes|pylint", quiet=True),
    Runner("rubocop", "lint", "rb", "", r"\d+ files? inspected, .*"),
    Runner("mypy", "types", _PYTHON, "", r"Found \d+ errors? in \d+ files? \(.*", "Success: no issues found.*"),
    Runner("pyright", "types", _PYTHON, "", r"\d+ errors?, \d+ warnings?, \d+ information.*"),
    Runner("tsc", "types", _SCRIPT, "(?:vue-)?tsc", bad=r"(?:\S.{0,300}[:-] )?error TS\d+: .*", quiet=True),
    Runner("cargo", "build", "rs", "cargo (?:build|check)", good=" +Finished .*", bad=r"error(?:\[\w+\])?: .*"),
    Runner("go", "build", "go", "go (?:build|install)", bad=r"\S+\.go:\d+:\d+: .*", quiet=True),
    Runner("maven", "build", _JVM, rf"{_MAVEN} (?:compile|package|install|verify)", "", _MAVEN_GOOD, _MAVEN_BAD),
    Runner("gradle", "build", _JVM, rf"{_GRADLE} (?:build|assemble|compile\w+)", "", _GRADLE_GOOD, _GRADLE_BAD),
)  # fmt: skip

_LAUNCHER = (
    r"(?:npm|pnpm|yarn|bun|deno|make|just|task|rake|rails|mix|dotnet|swift|dart|flutter|sbt|stack|cabal|zig|bazel"
    r"|composer|nx|turbo|meson|lein|hatch|playwright|cypress|ng|next|vite)(?: (?!install|add|i )\S+){0,4}? "
)
_SCRIPT_NAMED = (
    r"(?:(?:(?:python|lua|tclsh)[\d.]*|node|ruby|php|perl|luajit|bash|z?sh|Rscript|julia|elixir|escript)(?: -\S+)* \S*?"
    r"|(?=\S+\.\w+(?: |$))\S*?)"
)
_OTHERS: dict[Check, str] = {
    "tests": rf"{_LAUNCHER}(?:t|(?:\w+-)?tests?|specs?|e2e|coverage)"
    rf"|{_SCRIPT_NAMED}(?<![a-z])(?:run)?(?:[tT]ests?|spec)(?![a-z])\S*"
    r"|make(?: -\S+)* check(?!-)|tox|nox|phpunit|pest|ctest|prove|bats|busted|ava|tape?|jasmine|karma|nose2|behave"
    r"|cucumber|run[-_]?tests|\w+_tests?|tests?_\w+|java(?: \S+){0,6}? [\w./]*Tests?(?:\.java)?$",
    "lint": rf"{_LAUNCHER}lint|{_SCRIPT_NAMED}lint\S*|\w+lint|shellcheck|biome|phpcs|pre-commit run"
    rf"|{_GRADLE} \S*(?:[lL]int|detekt|checkstyle)\w*"
    r"|luacheck|cppcheck|clang-tidy|perlcritic|detekt|(?:mix )?credo|(?:\S+ )?checkstyle\S*|standardrb",
    "types": rf"{_LAUNCHER}(?:type-?check|check[-:]types|types|tsc|mypy)|phpstan|psalm|(?:mix )?dialyzer"
    r"|(?:flow|ty) check",
    "build": rf"{_LAUNCHER}(?:build|compile)|make(?: -\S+)*(?: all)?$|cmake --build|ninja|javac|gcc|g\+\+|cc|clang"
    r"|rustc|build|webpack|docker build|(?:vue-)?tsc|compileall|py_compile",
}
_RATIO = r"(?<![\w/])(\d{1,9})(?: ?/ ?| (?:out )?of )(\d{1,9}) (?:\w+ )?(?:ok|pass(?:ed|ing))\b"
UNKNOWN = {check: Runner("", check, command=command) for check, command in _OTHERS.items()}
"""For a launcher such as `npm test`, and for a tool that is not listed."""
UNKNOWN["build"] = replace(
    UNKNOWN["build"],
    good=r"Build succeeded\.|Build complete!.*|✓ built in .*|webpack \S+ compiled successfully.*",
    bad=r"Build FAILED\.|error during build:|webpack \S+ compiled with \d+ errors?.*",
)
UNKNOWN["tests"] = replace(
    UNKNOWN["tests"],
    summary=rf"(?i:(?!(?:not )?ok \d|\[ *(?:passed|failed|-+) *\]).{{0,60}}?(?:{_RATIO}"
    r"|(?<![\w.:#])\d+ (?:tests?|specs?|runs|pass(?:ed|es)?|success(?:es)?|fail(?:ed|ures?)?|skip(?:ped)?)\b"
    r"|\b(?:tests(?: run)?|passed|failed|failures)[:=\t] *\d|^# (?:tests|pass|fail) +\d|\bpass \d+ [|\]]"
    r"|\bsucceeded \d+,).*)"
    r"|\[ +(?:PASSED|FAILED) +\] \d+ tests?\b.*",
    bad=r"Result: FAIL|FAILURES!|ERRORS!|The following tests FAILED|.*Some tests failed",
    good=r"Result: PASS|.{0,30}All tests passed",
    passing=r"(?!.*# (?i:skip|todo))(?:(?:ok \d+ (?:- )?|ok {1,4}(?=[^\W\d])|PASS(?:ED)?:? +(?!\S+\.\w+)| *[✓✔] "
    r"| *[\[(] *(?:OK|ok|PASS|pass)(?:ED)? *[\])] (?!\d))(.+)|.*Test +#\d+: (\S+) \.+ +Passed"
    r"|(\S.{0,200}?) \.{3,} ?(?:ok|OK|PASS))",
    failing=r"(?:not ok \d+ (?:- )?|FAIL(?:ED)?:? +|# +Failed test (?=')| *[✗✘✖] "
    r"| *[\[(] *(?:FAIL|fail)(?:ED)? *[\])] (?!\d)| *\d+\) (?!Skip)(?:(?:Failure|Error):\n)?|(?:Failure|Error) -> .*\n"
    r"| +Failed (?=\S+ \[))(.+)|\s+\d+ - (\S+) \(Failed\)|(\S.{0,200}?) \.{3,} ?FAIL",
)

TALLY = re.compile(
    r"(?im)^(?=.*(?:\b\d+ (?:tests? )?pass|\bpassed[:=\t] *\d))(?=.*(?:\b\d+ (?:tests? )?fail|\bfailed[:=\t] *\d))"
)
"""A line that counts both successes and failures."""

_SUMMARY_GAP = 40
_ASKS_ONLY = r"--(?:version|help|collect-only|co|list\w*|no-run|dry-run|init|showConfig|fixtures)|-h|-list"
_COUNTED = {
    "passed": "passed|passing|pass(?:es)?|success(?:es)?|succeeded",
    "failed": "failed|failing|failures?|fail|cancelled",
    "errors": "errors?|offenses?",
    "warnings": "warnings?",
    "skipped": "skipped|skips?|incomplete|excluded|pending|ignored|todo|xfailed|expected failures",
    "deselected": "deselected|filtered out",
    "total": "total|tests run|tests?|examples?|specs?|runs",
    "remaining": "remaining",
}
_WORDS = "|".join(f"(?P<{name}>{words})" for name, words in _COUNTED.items())
_NUMBER_FIRST = re.compile(
    rf"(?i)(?<![\w.=])(?P<n>\d{{1,9}}) (?:tests? (?=pass|fail))?(?:{_WORDS})\b(?![:=] *\d+(?:\)|$))"
)
_WORD_FIRST = re.compile(rf"(?im)\b(?:{_WORDS})(?:[:=\t] *| +(?=\d+(?:$|, | [|\]])))(?P<n>\d{{1,9}})\b(?! [a-z])")


@dataclass
class Summary:
    """What a runner printed of its result. `ok` is None where that does not tell."""

    runner: Runner
    ok: bool | None = None
    counts: dict[str, int] = field(default_factory=dict)
    spans: list[tuple[int, int]] = field(default_factory=list)


def runners_called(call: Invocation) -> list[Runner]:
    """One for each check that the call makes."""
    found = _runners_for(call.line[:500])
    return [] if found and call.has_option(_ASKS_ONLY) else found


@lru_cache(maxsize=1024)
def _runners_for(line: str) -> list[Runner]:
    found: dict[Check, Runner] = {}
    for runner in (*RUNNERS, *UNKNOWN.values()):
        if runner.check not in found and re.match(rf"(?:{runner.command or runner.name})(?![\w.])", line):
            found[runner.check] = runner
    return list(found.values())


def lines_like(pattern: str, output: str) -> list[re.Match[str]]:
    """The matches of one of a runner's patterns."""
    return list(re.finditer(rf"(?m)^(?:{pattern})", output)) if pattern else []


def read_summary(runner: Runner, output: str, turn: int = -1) -> Summary:
    """`turn` tells which summary, where one script ran the tool several times."""
    found, good, bad = (lines_like(pattern, output) for pattern in (runner.summary, runner.good, runner.bad))
    if found and not runner.adds_up:
        is_spread = turn < 0 and not runner.name
        found = _last_paragraph(found) if is_spread else [found[min(turn, len(found) - 1)]]
    counts = Counter[str]()
    for line in found:
        # The lines of an unknown summary may repeat one another.
        for name, count in _counts_in(line[0], runner).items():
            counts[name] = count + counts[name] * bool(runner.name)
    if found and not runner.name and "failed" not in counts:
        # Some name their failures between the counts.
        counts.update({"failed": n} if (n := len({line[0] for line in lines_like(runner.failing, output)})) else {})
    if "remaining" in counts:
        counts["errors"] = counts.pop("remaining")
    is_listed = not runner.name and lines_like(runner.passing, output) and not re.search("[✓✔]", output)
    if runner.check == "tests" and (found or good or bad or is_listed):
        _complete(counts, runner, output, bool(found))
    elif not found and (good or bad):
        counts["errors"] = sum("could not compile" not in line[0] for line in bad)
    failed = bool(bad or counts["failed"] or counts["errors"])
    told = [line for line in found if re.search("[1-9]", line[0].partition("finished")[0])] or found or bad or good
    if is_listed and not told:
        # Where the tests are only listed, a failure tells, and so does a plan such as `1..4` that is met.
        told = lines_like(runner.failing, output) or lines_like(rf"1\.\.{counts['total']}$", output)
    return Summary(runner, not failed if told else None, dict(counts), [line.span() for line in told[-3:]])


def _last_paragraph(lines: list[re.Match[str]]) -> list[re.Match[str]]:
    """The last of the lines that have little between them."""
    gaps = (n for n in range(len(lines) - 1, 0, -1) if lines[n].start() - lines[n - 1].end() > _SUMMARY_GAP)
    return lines[next(gaps, 0) :]


def _counts_in(line: str, runner: Runner) -> Counter[str]:
    counts = Counter[str]()
    if not runner.name and (ratio := re.search(_RATIO, line, re.IGNORECASE)):
        return Counter(passed=int(ratio[1]), failed=max(0, int(ratio[2]) - int(ratio[1])))
    line = re.sub(r"out of (\d+)$", r"\1 total", re.sub(r"^\[ +(\w+) +\] (\d+) tests?", r"\2 \1", line))
    for count in (*_NUMBER_FIRST.finditer(line), *_WORD_FIRST.finditer(line)):
        counts[next(name for name in _COUNTED if count[name])] += int(count["n"])
    return counts


def _complete(counts: Counter[str], runner: Runner, output: str, has_summary: bool) -> None:
    """Work out the counts that a runner leaves unsaid."""
    if not has_summary:
        passed, failed = (len(lines_like(pattern, output)) for pattern in (runner.passing, runner.failing))
        if not passed:
            counts.update({"failed": failed} if failed else {})
            return
        counts.update(passed=passed, failed=failed, skipped=len(lines_like(runner.skipping, output)))
    others = counts["failed"] + counts["errors"] + counts["skipped"]
    if "passed" not in counts:
        # Alone, "0 failures" counts no tests, and Perl's "Tests=3" before "Result: FAIL" no successes.
        if not runner.name and ("total" not in counts or (not others and lines_like(runner.bad, output))):
            return
        counts["passed"] = max(0, counts["total"] - others)
    counts["total"] = max(counts["total"], counts["passed"] + others)
    counts.update(failed=0, errors=0, skipped=0)
