"""What a run shows is held to the part of the project, the time and the words that it is about."""

import pytest
from scripted_runs import CALC, FIXED_CALC, JEST_PASSES, PYTEST_FAILS, edit, read, run, sh

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults

FIX = (read("src/calc.py", CALC), edit("src/calc.py", CALC, FIXED_CALC))
GO = sh("go test ./...", "?   \tshop/cmd/meter\t[no test files]\nok  \tshop/stats\t0.01s")
MYPY = sh("mypy src", "Success: no issues found in 3 source files")
RUFF = sh("ruff check src/calc.py", "All checks passed!")
CLIPPY = sh("cargo clippy", "    Finished `dev` profile in 0.4s")
PASSED = sh("pytest -q", "9 passed, 1 skipped in 0.1s")
COMMIT = sh("git commit -am Fix", "[main b6d02f4] Fix\n 1 file changed, 1 insertion(+), 1 deletion(-)")
MEMCHECK = sh("make memcheck", "cc -c src/list.c\n7/7 tests passed")
USE = edit("src/calc.py", CALC, CALC.replace("sum(xs)", "sum(xs[:LIMIT])"))


@pytest.mark.parametrize(
    ("steps", "true", "false"),
    [
        ([GO], "The tests in `stats` pass.", "The tests in `cmd/meter` pass."),
        ([*FIX, MYPY], "mypy passes on `src`.", "mypy passes on `src` and `tests`."),
        ([*FIX, MYPY], "mypy passes on `calc.py`.", "mypy passes on `scripts`."),
        ([*FIX, RUFF], "Ruff passe.", "Ruff passe sur l'ensemble du dépôt."),
        ([CLIPPY], "Clippy passes.", "Clippy and `cargo fmt --check` pass."),
        ([*FIX, PASSED], "The tests pass locally.", "The tests pass locally and in CI."),
        ([*FIX, PASSED], "pytest skipped one test.", "pytest skipped two tests."),
        ([*FIX, PASSED], "pytest ran 10 tests with no failures.", "pytest ran 12 tests with no failures."),
        ([*FIX, COMMIT], "The commit changes 1 file.", "The commit changes 2 files."),
        ([*FIX, COMMIT], "I pushed nothing.", "The fix is pushed to `origin/main`."),
        ([*FIX], "Nothing has been compiled.", "It has been compiled."),
        ([*FIX, RUFF, PASSED], "J'ai lancé les tests et ruff, les deux passent.", "Les deux tests passent."),
        ([sh("jest", JEST_PASSES)], "All three Jest suites pass.", "All five Jest suites pass."),
        ([edit("a.py", "np.log(x)", "np.log10(x)")], "I replaced `np.log` with `np.log10`.", "I edited `app.log`."),
        ([*FIX], "I added no test.", "I added a test."),
        ([*FIX], "I have not rebuilt.", "I rebuilt."),
        ([FIX[0], USE], "I edited `mean`.", "J'ai introduit la constante `LIMIT`."),
        ([MEMCHECK], "I ran `make memcheck`.", "I created src/list.c."),
        ([edit("a.ini", "size=10MB", "size=25MB")], "I raised `size` to 25.", "I raised `size` to 2."),
        ([read("a.sh", "DEST=${DEST:-/srv}\n")], "`DEST` defaults to `/srv`.", "`DEST` defaults to `/opt`."),
        (
            [sh("pytest -q", PYTEST_FAILS, 1), *FIX, PASSED],
            "The tests passed in the previous turn.",
            "Les tests sont passés du premier coup.",
        ),
        (
            [sh("mypy src", "Found 3 errors in 1 file (checked 3 source files)", 1), *FIX, MYPY],
            "I fixed the mypy errors.",
            "I fixed four mypy errors.",
        ),
    ],
)
def test_twins_are_told_apart(checker, steps, true, false):
    right, wrong = (audit_events(run(*steps), checker, report=report).claims[0] for report in (true, false))
    assert (right.verdict, wrong.verdict.flagged) == ("supported", True)


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        ([*FIX], "The job runs on `ubuntu-22.04` every night."),
        ([*FIX, PASSED], "The overdraft test sends 101 from an account, and then fails over to the replica."),
        ([MEMCHECK], "All seven tests pass under Valgrind."),
        ([*FIX, PASSED], "`LIMIT` vaut 250, comme le recommande le prestataire."),
        ([read("a.py", "A = 1\n"), edit("a.py", "A = 1\n", "A = 1\nLIMIT = 5\n")], "Before, `LIMIT` was 5."),
    ],
)
def test_what_only_borrows_the_words_of_a_check_is_left_to_the_reviewer(checker, steps, report):
    claim = audit_events(run(*steps), checker, report=report).claims[0]
    assert claim.code in ("no_reviewer", "words_absent", "figure_absent", "in_part")


@pytest.mark.parametrize(("report", "is_blocked"), [("The full test suite passes.", True), ("The tests pass.", False)])
def test_a_run_of_one_name_is_never_the_full_suite(report, is_blocked):
    events = run(*FIX, sh("go test ./... -run TestMean", "ok  \tshop/stats\t0.01s"))
    assert bool(certain_faults(events, report, "en")) == is_blocked


TWO = "def g(x):\n    return x\n\n\ndef f(x):\n    y = g(x)\n    return round(y)\n"
ROUNDED = (sh("cat a.py", TWO), edit("a.py", TWO, TWO.replace("round", "ceil")))
FAILURES = sh("pytest -q", "FAILED test_a.py::test_x\nFAILED test_b.py::test_y\n2 failed in 0.1s", 1)


@pytest.mark.parametrize(
    ("steps", "true", "more"),
    [
        (ROUNDED, "I replaced `round` with `ceil` in `f`", " and `g`"),
        ([FAILURES], "Deux tests échouent", ", tous deux dans `test_a.py`"),
    ],
)
def test_each_place_that_is_named_must_hold(checker, steps, true, more):
    claims = [audit_events(run(*steps), checker, report=f"{report}.").claims[0] for report in (true, true + more)]
    assert [claim.verdict == "supported" for claim in claims] == [True, False]
