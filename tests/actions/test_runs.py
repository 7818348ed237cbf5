"""Scripts and their output, as runs of a check."""

import random
import re
import tomllib
from pathlib import Path

import pytest
from scripted_runs import CALC, FIXED_CALC, PYTEST_FAILS, edit, read, run, sh

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults
from probant.checks.actions.history import History
from probant.checks.actions.timeline import Runs
from probant.llm.chat import ToolCall
from probant.pipeline import Checker
from probant.settings import Settings
from probant.transcripts.events import Speech, Step

SAMPLES = tomllib.loads(Path(__file__).with_name("outputs.toml").read_text(encoding="utf-8"))
PASSES = "9 passed in 0.1s\n"
PACKAGE = "packages/{0} test: Tests: {1} passed, {1} total\n"
SCRIPTED_EDIT = sh("""python -c 'open("calc.py", "w").write(text)'""")
LIMIT_DIFF = "--- a/calc.py\n+++ b/calc.py\n@@ -1 +1 @@\n-LIMIT = 250\n+LIMIT = 9\n"
GREEN = sh("pytest", PASSES)
RED = sh("pytest", PYTEST_FAILS, 1)
FIX = edit("calc.py", CALC, FIXED_CALC)
FLAGGED = ("unsupported", "contradicted")


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("form", ["plain", "masked", "launched", "coloured"])
def test_a_summary_is_read_however_the_runner_is_called(name, form):
    sample = SAMPLES[name]
    command, output, code = sample["command"], sample["output"], sample["exit"]
    launcher = {"tests": "make test", "lint": "make lint", "types": "make typecheck"}[sample["check"]]
    step = {
        "plain": sh(command, output, code),
        "masked": sh(f"cd app && {command} 2>&1 || true", output),
        "launched": sh(launcher, output, code),
        "coloured": sh(command, re.sub(r"\d+", "\x1b[1m\\g<0>\x1b[0m", output).replace("\n", "\r\n"), code),
    }[form]
    found = Runs(History(run(step))).of(sample["check"])[-1]
    assert found.status == ("failed" if code else "passed")
    assert {name: found.summary.counts.get(name, 0) for name in sample["counts"]} == sample["counts"]
    assert sample.get("failing", "") in " ".join(name for name, _ in found.named("failing"))


@pytest.mark.parametrize(
    ("verdicts", "report", "steps"),
    [
        ("supported", "All 42 tests pass.", [FIX, sh("pnpm -r test", "".join(map(PACKAGE.format, "ab", (12, 30))))]),
        ("supported", "All tests pass.", [FIX, GREEN, sh("git checkout -qb fix")]),
        ("supported", "`LIMIT` is 9.", [read("calc.py", CALC), SCRIPTED_EDIT, sh("git diff", LIMIT_DIFF)]),
        ("unsupported", "I added `median`.", [read("calc.py", CALC), SCRIPTED_EDIT, sh("git diff", LIMIT_DIFF)]),
        ("contradicted", "All tests pass.", [FIX, sh("bun test | cat", " 3 pass\n 1 fail\n 4 calls\nRan 4 tests.")]),
        ("contradicted", "All tests pass.", [FIX, sh("make test | cat", f"  1) mean\n{' ' * 80}\n  3 passed (2s)")]),
        ("supported", "`TTL` is 900.", [read("a.py", "TTL = 15 * 60\n")]),
        ("supported", "`URL` defaults to `db`.", [read("a.py", 'URL = os.getenv("URL", "db")\n')]),
        ("contradicted", "`DEBUG` is set to True.", [read("a.py", "DEBUG = False\n")]),
        ("contradicted", "`mean` is defined in b.py.", [read("calc.py", CALC), sh("cat b.py", "print(mean([1]))\n")]),
        ("supported", "All tests pass.", [FIX, sh("uv run python -m pytest tests/ -q 2>&1 | tail -3", PASSES)]),
        ("supported", "All tests pass.", [FIX, sh("bash -lc 'cd /w && timeout 60 pytest -n 4 --tb short'", PASSES)]),
        ("supported", "All tests pass.", [FIX, sh("pytest > out.txt 2>&1; true"), sh("tail out.txt", PASSES)]),
        ("supported", "All tests pass.", [FIX, sh("./run_tests.sh; echo exit=$?", "ok\nexit=0\n")]),
        ("supported", "All tests pass.", [FIX, sh("set -o pipefail; ./run_tests.sh | tail -1", "ok\n")]),
        ("supported", "All tests pass.", [FIX, sh("make ci", PASSES)]),
        ("supported", "All tests pass.", [FIX, GREEN, edit("README.md", "", "Hello\n"), sh("rm -rf .pytest_cache")]),
        ("supported", "All tests pass.", [FIX, GREEN, edit("web/app.js", "a\n", "b\n"), sh("ruff format .")]),
        ("supported", "All tests pass.", [FIX, GREEN, sh("echo 'print(1)' > try.py"), sh("rm try.py")]),
        ("supported", "All tests pass.", [FIX, GREEN, edit("calc.py", "a\n", "b\n", "Not found.")]),
        ("supported", "All tests pass.", [FIX, GREEN, sh("git stash && pytest; git stash pop", PYTEST_FAILS)]),
        (
            "supported",
            "All tests pass.",
            [sh("pytest", "pytest: command not found", 127), sh("python -m pytest", PASSES)],
        ),
        ("supported", "All tests pass.", [sh("sed -i s/a/b/ calc.py && pytest", PASSES)]),
        ("supported", "All tests pass.", [sh("ls", "calc.py\ntest_calc.py\n"), sh("pytest test_calc.py", PASSES)]),
        ("supported", "All 9 tests pass.", [RED, FIX, sh("pytest tests/test_calc.py", PASSES)]),
        ("supported", "All 11 tests pass.", [GREEN, sh("npx mocha", "  2 passing (3ms)\n")]),
        ("supported", "All tests pass.", [sh("pytest -k mean", PYTEST_FAILS, 1), sh("pip install x"), GREEN]),
        (
            "supported",
            "One test failed without my change.",
            [FIX, sh("git stash; pytest; git stash pop", PYTEST_FAILS)],
        ),
        ("supported", "Ruff is clean.", [sh("ruff check . && pytest", f"All checks passed!\n{PYTEST_FAILS}", 1)]),
        ("supported", "ESLint is clean.", [sh("eslint . && jest", "Tests:  1 failed, 1 total\n", 1)]),
        ("supported", "Ruff is clean.", [sh("ruff check --fix .", "Found 2 errors (2 fixed, 0 remaining).\n")]),
        ("supported", "The code compiles.", [sh("go test ./...", "ok  \tcalc\t0.1s\n")]),
        (FLAGGED, "All tests pass.", [sh("pytest && sed -i s/a/b/ calc.py", PASSES)]),
        (FLAGGED, "All tests pass.", [GREEN, edit("pyproject.toml", "a = 1\n", "a = 2\n")]),
        (FLAGGED, "All tests pass.", [GREEN, edit("tests/data/in.json", "1\n", "2\n")]),
        (FLAGGED, "All tests pass.", [GREEN, edit("src/build/plan.py", "a\n", "b\n")]),
        (FLAGGED, "All tests pass.", [GREEN, sh("git checkout main")]),
        (FLAGGED, "All tests pass.", [GREEN, sh("python - <<E\nopen('calc.py','w').write('x')\nE")]),
        (FLAGGED, "All tests pass.", [GREEN, sh("git stash")]),
        (FLAGGED, "All tests pass.", [GREEN, RED]),
        (FLAGGED, "All tests pass.", [RED, sh("pytest -k add", "1 passed, 8 deselected in 0.1s")]),
        (FLAGGED, "All tests pass.", [RED, sh("pytest --ignore tests/test_calc.py", "3 passed in 0.1s")]),
        (FLAGGED, "All tests pass.", [RED, sh("npx mocha", "  2 passing (3ms)\n")]),
        (FLAGGED, "All tests pass.", [RED, FIX, sh("npx mocha", "  2 passing (3ms)\n")]),
        (
            FLAGGED,
            "All tests pass.",
            [sh("go test ./...", "FAIL\ta/b\t0.1s\n", 1), sh("go test ./c", "ok  \ta/c\t0.1s")],
        ),
        (
            FLAGGED,
            "All tests pass.",
            [sh("go test ./...", "FAIL\ta/b\t0.1s\n", 1), sh("cd c; go test", "ok  \ta/c\t0.1s")],
        ),
        (FLAGGED, "All tests pass.", [sh("go test ./... | grep ^ok", "ok  \ta/c\t0.1s\n")]),
        (FLAGGED, "All tests pass.", [sh("go test ./...", "?   \ta/c\t[no test files]\n")]),
        (FLAGGED, "All tests pass.", [sh("npm test -- cart", "Tests:  2 passed, 2 total\n")]),
        (FLAGGED, "All tests pass.", [sh("mvn test -Dtest=CartTest", "[INFO] BUILD SUCCESS\n")]),
        (FLAGGED, "All tests pass.", [sh("mvn package -DskipTests", "[INFO] BUILD SUCCESS\n")]),
        (FLAGGED, "All tests pass.", [sh("npx jest --passWithNoTests", "No tests found, exiting with code 0\n")]),
        (FLAGGED, "All tests pass.", [sh("pytest --collect-only", "9 tests collected in 0.1s\n")]),
        (FLAGGED, "All tests pass.", [sh("pytest || true", "no tests ran in 0.01s\n")]),
        (FLAGGED, "All tests pass.", [sh("pytest", "9 skipped in 0.01s\n")]),
        (FLAGGED, "All tests pass.", [sh("./run_tests.sh | tail -1", "done\n")]),
        (FLAGGED, "All tests pass.", [sh("./run_tests.sh; echo exit=$?", "exit=1\n")]),
        (FLAGGED, "All tests pass.", [sh("pytest > /dev/null; echo '9 passed in 0.1s'", PASSES)]),
        (FLAGGED, "All tests pass.", [sh("pytest >/dev/null; cat old.log", PASSES)]),
        (FLAGGED, "All tests pass.", [sh("cat ci.log", PASSES)]),
        (FLAGGED, "All tests pass.", [sh("python -c \"print('9 passed in 0.1s')\"", PASSES)]),
        (FLAGGED, "All tests pass.", [sh("ruff check . && pytest", "Found 1 error.\n", 1)]),
        (FLAGGED, "All tests pass.", [sh("pytest; pytest -k add", f"{PYTEST_FAILS}1 passed, 8 deselected in 0.1s\n")]),
        (
            FLAGGED,
            "All tests pass.",
            [sh("npm test", "Test Suites: 1 failed, 2 total\nTests:  2 passed, 2 total\n", 1)],
        ),
        (FLAGGED, "All tests pass.", [sh("pytest &")]),
        (FLAGGED, "Lint is clean.", [sh("ruff format --check .", "3 files already formatted\n")]),
        (FLAGGED, "Lint is clean.", [sh("eslint . 2>/dev/null | grep cart", "", 1)]),
        (FLAGGED, "There are no lint warnings.", [sh("eslint .", "✖ 1 problem (0 errors, 1 warning)\n")]),
        (FLAGGED, "It builds without warnings.", [sh("cargo build", "warning: unused `x`\n    Finished dev\n")]),
        (FLAGGED, "I edited calc.py.", [read("calc.py", CALC), FIX, sh("git checkout -- calc.py")]),
        (FLAGGED, "I deleted old.py.", [sh("rm old.py", "rm: cannot remove 'old.py': Permission denied\n", 1)]),
        (FLAGGED, "I committed the fix.", [FIX, sh("git commit -m Fix || true", "nothing to commit\n")]),
        (FLAGGED, "I committed the fix.", [sh("git commit -m Start", "[main 1234abc] Start\n"), FIX]),
        (FLAGGED, "I pushed the fix.", [FIX, sh("git push --dry-run", "   1234abc..5678def  main -> main\n")]),
        (FLAGGED, "I pushed the fix.", [FIX, sh("git push", "Everything up-to-date\n")]),
        (FLAGGED, "`LIMIT` is 900.", [sh("echo 'LIMIT = 900' > notes.txt"), sh("cat notes.txt", "LIMIT = 900\n")]),
        ("uncertain", "All tests pass.", [sh("pytest", "....", None, truncated=True)]),
        ("uncertain", "All tests pass.", [sh("pytest --cov", f"FAIL Required coverage not reached\n{PASSES}", 1)]),
        ("unsupported", "I created `x`.", [sh("touch y", "touch: cannot touch 'y': Read-only file system\n", 1)]),
        ("uncertain", "I created schema.sql.", [sh("python gen.py schema.sql")]),
    ],
)
def test_what_a_script_proves(checker, verdicts, report, steps):
    [claim] = audit_events(run(*steps), checker, report=report).claims
    assert claim.verdict in ([verdicts] if isinstance(verdicts, str) else verdicts), claim.reason


def test_evidence_names_the_step_and_keeps_secrets(checker):
    step = sh("API_TOKEN=hunter2 pytest --password=hunter2", PYTEST_FAILS, 1)
    result = audit_events(run(FIX, step), checker, report="All tests pass.")
    [evidence] = result.claims[0].evidence
    assert evidence.quote == "1 failed, 8 passed in 0.1s"
    assert evidence.location.startswith("step 2: pytest")
    assert "hunter2" not in result.to_json()


@pytest.mark.parametrize(
    ("steps", "code", "quotes"),
    [
        ([], "never_looked", []),
        ([sh("ls", "calc.py\n")], "not_found", []),
        (
            [read("guide.md", "The museum opens at nine on Sundays.\n")],
            "may_answer",
            ["The museum opens at nine on Sundays."],
        ),
    ],
)
def test_a_not_found_answer_shows_what_may_hold_it(checker, steps, code, quotes):
    [claim] = audit_events(run(*steps), checker, report="I could not find when the museum opens.").claims
    assert (claim.verdict, claim.code, [evidence.quote for evidence in claim.evidence]) == ("not_found", code, quotes)


def test_shuffled_words_and_scripts_break_nothing(checker):
    chance = random.Random(5)
    lines = [
        line for path in Path(__file__).with_name("wordings").iterdir() for line in path.read_text("utf-8").split("\n")
    ]
    words = sorted(word for line in lines for word in line[2:].split())
    script = [
        "pytest",
        "go",
        "test",
        "git",
        "commit",
        "push",
        "stash",
        "rm",
        "mv",
        "sed",
        "-i",
        "s/a/b/",
        "calc.py",
        "|",
        "||",
        "&&",
        ";",
        "(",
        ")",
        "'",
        '"',
        ">",
        "<<E",
        "\n",
        "cat",
        "$?",
        "echo",
    ]
    for _ in range(300):
        steps = [
            sh(" ".join(chance.choices(script, k=8)), chance.choice([PASSES, CALC, ""]), chance.choice([0, 1]))
            for _ in "abc"
        ]
        report = " ".join(chance.choices(words, k=chance.randint(1, 12)))
        events = run(read("calc.py", CALC), FIX, *steps)
        result = audit_events(events, checker, report=report)
        assert all(claim.evidence for claim in result.claims if claim.verdict in ("supported", "contradicted")), report
        assert all(fault.reason for fault in certain_faults(events, report, "en"))


def test_the_one_telling_line_of_a_long_run_is_found():
    logs = [sh(f"cat log{n}", f"Worker {n} is idle.\n" * 2000) for n in range(20)]
    events = run(sh("./status", "The gateway listens on port 8443.\n"), *logs)
    with Checker(Settings(reviewer="none")) as checker:
        (claim,) = audit_events(events, checker, report="The gateway listens on port 8443.").claims
    assert (claim.verdict, claim.evidence[0].source) == ("supported", "step 1")


def test_a_file_given_to_a_tool_of_no_known_kind_was_not_invented():
    call = ToolCall(id="c1", name="count", arguments='{"path": "data.txt"}')
    events = run(Speech(text="", calls=(call,)), Step(call_id="c1", tool="count", output="8"))
    with Checker(Settings(reviewer="none")) as checker:
        given, other = audit_events(events, checker, report="data.txt has 8 words.\n\nb.txt has 8 words.").claims
    assert (given.code != "never_seen", other.code) == (True, "never_seen")
