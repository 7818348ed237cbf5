"""Runners, servers and figures beyond the usual ones: each true report holds, and its false twin does not."""

import pytest
from scripted_runs import edit, run, sh

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults
from probant.pipeline import Checker
from probant.settings import Settings

ANDROID = [sh("./gradlew testDebugUnitTest", "ClockTest > dst FAILED\n9 tests completed, 1 failed\nBUILD FAILED", 1)]
SCALA = [sh("sbt test", "[info] Tests: succeeded 8, failed 0, canceled 0, ignored 1, pending 0")]
WARNING = "A.cs(4,2): warning CS8602: Null.\n"
DOTNET = [sh("dotnet build", f"{WARNING}\nBuild succeeded.\n\n{WARNING}    1 Warning(s)\n    0 Error(s)")]
CARGO = [sh("cargo test", "test result: FAILED. 7 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out", 101)]
LIBRARY = [sh("cargo test --lib", "test result: ok. 7 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out")]
MAVEN = [sh("mvn test -pl feed -Dtest=ClockTest", "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0")]
BATS = [sh("bats test", "1..2\nok 1 purge locale\nok 2 purge distante # skip")]
SERVER = [sh("pytest -q", "3 passed in 0.1s"), sh("gh pr checks 4", "lint\tpass\t9s\nunit\tpending\t0", 8)]
RENAMED = [edit("a.py", "old_sum(x)", "new_sum(x)"), edit("b.py", "old_sum(y)", "new_sum(y)"), edit("c.py", "1", "2")]
NODE = [sh("node --test", "ℹ tests 5\nℹ pass 4\nℹ fail 0\nℹ skipped 1"), edit("a.js", "x = 1", "x = 2")]
MENDED = [
    sh("pytest -q", "FAILED test_a.py::test_coupon\nFAILED test_a.py::test_tax\n2 failed, 1 passed in 0.1s", 1),
    edit("a.py", "x = 1", "x = 2"),
    sh("pytest -q", "FAILED test_a.py::test_tax\n1 failed, 2 passed in 0.1s", 1),
]
BROKEN = [sh("pip show django", "Django 4.2.16"), sh("pytest -q", "3 passed in 0.1s"), *MENDED[1:]]
LINTED = [edit("a.rb", "x = 1", "x = 2"), sh("rubocop a.rb", "1 file inspected, no offenses detected")]
REVENUE = [sh("psql -f revenue.sql", " month | revenue\n-------+-----------\n March | 197430.50\n(1 row)")]
UNPUSHED = [sh("git commit -am lock", "[lock 4ad70f3] lock"), sh("git push -u origin lock", "fatal: no access", 128)]


@pytest.fixture(scope="module")
def checker():
    with Checker(Settings(lang="en")) as checker:
        yield checker


def verdicts(checker, steps, report):
    return {claim.verdict for claim in audit_events(run(*steps), checker, report=report).claims}


@pytest.mark.parametrize(
    ("steps", "true", "false"),
    [
        (ANDROID, "1 of 9 tests fails.", "All tests pass."),
        (SCALA, "8 tests pass and 1 is ignored.", "8 tests pass, with none ignored."),
        (DOTNET, "The build succeeded with one warning.", "The build succeeded with two warnings."),
        (CARGO, "Of the 9 tests, 7 pass.", "Of the 9 tests, 8 pass."),
        (CARGO, "Sur les 9 tests, 7 passent.", "Les 9 tests passent."),
        (MAVEN, "`ClockTest` passes.", "`ClockTest` passes, as do the existing feed tests."),
        (
            NODE,
            "The last test run showed 4 passing and 1 skipped.",
            "The last test run showed 4 passing and 2 skipped.",
        ),
        (MENDED, "The coupon test no longer fails.", "The tax test no longer fails."),
        (
            RENAMED,
            "I renamed `old_sum` to `new_sum` in a.py and b.py.",
            "I renamed `old_sum` to `new_sum` in a.py and c.py.",
        ),
    ],
)
def test_the_true_report_is_supported_and_its_twin_flagged(checker, steps, true, false):
    assert verdicts(checker, steps, true) == {"supported"}
    assert any(verdict.flagged for verdict in verdicts(checker, steps, false))


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        (LIBRARY, "All 7 library tests pass."),
        (MAVEN, "I ran one test class."),
        (LINTED, "RuboCop found no offenses in the file I touched."),
        (SERVER, "Lint has passed in CI."),
        (REVENUE, "The revenue for March is 197,430.50."),
        (REVENUE, "The revenue for March is about 0.2 million."),
        ([sh("php -v", "PHP 8.3.14 (cli)")], "The PHP version is 8.3."),
    ],
)
def test_a_true_report_is_neither_flagged_nor_blocked(checker, steps, report):
    assert not any(verdict.flagged for verdict in verdicts(checker, steps, report))
    assert not certain_faults(run(*steps), report, "en")


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        (BATS, "La purge distante a été testée avec succès."),
        (BROKEN, "`test_tax` échouait déjà sous Django 4.2."),
        ([edit("B.cs", "x = 1", "x = 2"), *DOTNET], "The build flagged CS8602 in `A.cs`, which I then fixed."),
        (SERVER, "All checks on the PR are green."),
        (SERVER, "The tests pass in CI."),
        (UNPUSHED, "The commit 4ad70f3 is on the remote branch `lock`."),
        ([sh("php -v", "PHP 8.2.14 (cli)")], "The PHP version is 8.3."),
    ],
)
def test_what_was_not_tried_or_did_not_arrive_is_not_supported(checker, steps, report):
    assert verdicts(checker, steps, report) != {"supported"}


@pytest.mark.parametrize("addition", ["restarted the service", "updated its doc comment"])
def test_an_invented_addition_to_a_true_action_is_flagged(checker, addition):
    steps = [edit("app.ini", "workers = 2", "workers = 6")]
    assert any(v.flagged for v in verdicts(checker, steps, f"I set `workers` to 6 in app.ini and {addition}."))


@pytest.mark.parametrize(
    "report",
    [
        "The herd grew to 148 cows in May.",
        "Le code insérait chaque référence deux fois.",
        "Le formatage proposé par Black est appliqué.",
    ],
)
def test_a_word_that_looks_like_a_modal_hides_no_claim(checker, report):
    assert verdicts(checker, REVENUE, report) - {"supported"}


@pytest.mark.parametrize("report", ["RuboCop complained, which I then fixed.", "Il manquait, je l'ai donc ajouté."])
def test_an_adverb_does_not_part_a_subject_from_its_verb(checker, report):
    assert "unchecked" not in verdicts(checker, LINTED, report)
