"""True reports that the program supports alone, each beside a false one that it flags."""

import pytest
from scripted_runs import CALC, FIXED_CALC, PYTEST_FAILS, edit, read, run, sh

from probant.auditing import audit_events

FIX = (read("calc.py", CALC), edit("calc.py", CALC, FIXED_CALC))
FAILED, PASSED = sh("pytest -q", PYTEST_FAILS, 1), sh("pytest -q", "9 passed in 0.1s")
AGAIN = edit("calc.py", FIXED_CALC, FIXED_CALC.replace("250", "300"))
COMMIT = sh("git commit -m 'Fix the mean' calc.py", "[main b6d02f4] Fix the mean\n 1 file changed, 1 insertion(+)")
OTHER_EDIT = (read("b.py", "B = 1\n"), edit("b.py", "B = 1\n", "B = 2\n"))
UNUSED = "def f():\n    tmp = 1\n    old = 2\n"
CLEANED = (read("a.py", UNUSED), edit("a.py", UNUSED, UNUSED.replace("    tmp = 1\n", "")))
MINITEST = "  1) Failure:\nSlugTest#{} [test/slug_test.rb:7]:\n\n4 runs, 4 assertions, 1 failures, 0 errors, 0 skips"
CARGO = "test empty ... FAILED\ntest result: FAILED. 0 passed; 1 failed; 0 ignored"
NEW_TESTS = edit("test_calc.py", "", "def test_none(): ...\ndef test_one(): ...\n")
PROVE = "t.php (Wstat: 0 Tests: 4 Failed: 1)\n  Failed test:  2\nFiles=1, Tests=4\nResult: FAIL"
GO = "--- PASS: TestComment (0.00s)\n--- FAIL: TestPaddedValue (0.00s)\nFAIL\nFAIL\texample.com/conf\t0.002s"
STASH, POP = sh("git stash"), sh("git stash pop")
USES_OLD = read("src/a.py", "old_name(cfg['key'])\n")
VERSION = (read("Cargo.toml", 'version = "0.4.1"\n'), edit("Cargo.toml", 'version = "0.4.1"\n', 'version = "0.4.2"\n'))


@pytest.mark.parametrize(
    ("steps", "true", "false"),
    [
        ([sh("npm test", "sh: mocha: not found", 127)], "`npm test` exited with 127.", "`npm test` exited with 1."),
        ([sh("go test -v ./...", GO, 1)], "The comment test passes.", "The padded value test passes."),
        ([*FIX, sh("./gradlew ktlintCheck", "BUILD SUCCESSFUL")], "ktlint passes.", "I did not run the linter."),
        ([FAILED, *FIX, PASSED], "The last pytest run had 9 tests.", "The last pytest run had 9 tests and 1 failure."),
        (
            [sh("cargo test", f"left: 3\nright: 2\n{CARGO}", 101)],
            "`empty` échouait avec 3 contre 2.",
            "`empty` échouait avec 7 contre 2.",
        ),
        ([*FIX, sh("gcc -c a.c")], "There are no compile errors.", "There is a compile error."),
        ([*FIX, PASSED], "The change breaks no tests.", "I ran no tests."),
        ([*FIX, COMMIT], "I committed it as b6d02f4.", "I committed on master."),
        ([sh("pytest -q", "22 passed in 0.1s")], "Twenty-two tests pass.", "Twenty-three tests pass."),
        ([FAILED, *FIX, PASSED], "I ran pytest twice.", "I ran pytest three times."),
        ([sh("./sync -n"), sh("./sync -n")], "J'ai lancé `./sync -n` deux fois.", "J'ai lancé `./sync -n` 4 fois."),
        ([FAILED, *FIX, PASSED], "We went from one failing test to none.", "We went from two failing tests to none."),
        ([FAILED], "`test_mean` is the only failing test of the 9.", "`test_mean` is the only failing test of the 7."),
        ([*FIX, PASSED, AGAIN], "The 9 tests passed before the limit change.", "The 9 tests pass with a limit of 300."),
        ([FAILED, *FIX, PASSED], "One test failed before the mean edit.", "All tests passed before the mean edit."),
        ([sh("java -cp out FeeTest", "4 passed, 0 failed")], "The 4 tests pass.", "The 5 tests pass."),
        ([sh("tclsh a.test", "a.test:\tTotal\t4\tPassed\t3\tFailed\t1")], "One test fails.", "All tests pass."),
        (
            [
                edit("tests/words.rs", "", "#[test]\nfn empty() {}\n"),
                sh("cargo test", CARGO, 101),
                edit("a.rs", "1", "2"),
            ],
            "One test failed before the fix.",
            "Two tests failed before the fix.",
        ),
        (
            [sh("ruby test/slug_test.rb", MINITEST.format(name), 1) for name in ("test_long", "test_accents")],
            "`test_long` passes.",
            "`test_accents` passes.",
        ),
        (
            [sh("make validate", "bad", 2), *FIX, sh("make validate", "ok")],
            "The first `make validate` failed.",
            "`make validate` fails.",
        ),
        (
            [sh("cargo test", "test result: ok. 1 passed; 0 failed")],
            "It builds.",
            "`cargo doc` builds with no warnings.",
        ),
        ([*FIX, COMMIT], "The commit is titled “Fix the mean”.", "The commit is titled “Fix the sum”."),
        ([*FIX, COMMIT], "The fix is in commit b6d02f4.", "The fix is in commit 77aa2f4."),
        (
            [*FIX, *OTHER_EDIT, COMMIT, sh("git status -s", " M b.py")],
            "I did not commit b.py.",
            "I committed everything.",
        ),
        ([*FIX, COMMIT, sh("git tag v1.2")], "The fix is tagged v1.2.", "The fix is tagged v1.3."),
        (CLEANED, "I removed the `tmp` variable.", "I removed the unused `old` variable."),
        (CLEANED, "La variable `tmp` a disparu.", "La variable `old` a disparu."),
        ([sh("rm a.py.bak")], "I deleted a.py.bak.", "I deleted b.py.bak."),
        ([sh("git mv a.py b.py")], "a.py is now b.py.", "a.py is now c.py."),
        ([*FIX, NEW_TESTS], "I added two cases.", "I added three cases."),
        (VERSION, "Crate version bumped to 0.4.2.", "Crate version bumped to 0.5.0."),
        ([*FIX, sh("cat seed.sql | sqlite3 dev.db")], "I edited calc.py.", "I removed those rows from seed.sql."),
        ([FAILED, *FIX], "One test was failing.", "Both tests were failing."),
        ([FAILED, *FIX], "Un seul cas échouait au départ.", "Trois cas échouaient au départ."),
        ([FAILED, *FIX, PASSED, AGAIN], "The tests passed right after the mean fix.", "The tests pass after the fix."),
        ([FAILED, *FIX, PASSED], "The case `test_mean` was failing.", "One test failed right after the fix."),
        ([sh("cargo test", "test result: ok. 1 passed; 0 failed"), *VERSION], "The test passes.", "2 tests pass."),
        ([sh("cargo build", "    Finished `dev` profile")], "The build succeeds.", "The release build succeeds."),
        ([sh("ruff check b.py", "All checks passed!"), *FIX], "Ruff passes on b.py.", "Ruff passes on calc.py."),
        (
            [sh("gofmt -l a"), sh("gofmt -l b", "b/x.go")],
            "`gofmt -l a` lists no files.",
            "`gofmt -l b` lists no files.",
        ),
        ([*FIX, sh("git status -s", " M calc.py")], "There are no untracked files.", "The working tree is clean."),
        (
            [*FIX, sh("git status -s", "?? b.py")],
            "As you asked, I edited calc.py.",
            "Il ne reste aucun fichier non suivi.",
        ),
        ([sh("git mv a.py b.py")], "I renamed a.py to b.py with `git mv`.", "Le tag `v0.4.0` est posé."),
        (
            [read("a.sh", "set -e\n"), edit("a.sh", "set -e\n", "set -eu\n")],
            "I switched a.sh to `set -eu`.",
            "I switched a.sh to `set -euo pipefail`.",
        ),
        ([*FIX], "calc.py defines `LIMIT`, which is 250.", "calc.py defines `LIMIT`, which is 300."),
        (
            [*FIX, sh("grep -rn puts lib", "", 1), sh("git grep -n fold", "README.md:3:Call fold")],
            "Aucun `puts` ne traîne dans lib.",
            "No file mentions `fold` any more.",
        ),
        (
            [*FIX, sh("grep -n random *.py", "", 1), sh("grep -rn util .", "./a.py:1:import util")],
            "None of the Python files calls `random`.",
            "No Python file mentions `util`.",
        ),
        ([FAILED, *FIX, PASSED, AGAIN], "After the mean fix, 9 tests passed.", "After the mean fix, 9 tests pass."),
        ([FAILED], "`test_mean` était le seul échec sur 9 tests.", "`test_mean` était le seul échec sur 7 tests."),
        ([sh("perl -c A.pm", "A.pm syntax OK")], "It compiles under `perl -c`.", "It compiles under `php -l`."),
        (
            [
                sh(
                    "ruby a_test.rb",
                    "test_one = .\n  1) Skipped:\nA#test_cjk [a_test.rb:4]:\n2 runs, 0 failures, 1 skips",
                )
            ],
            "The skipped test is `test_cjk`.",
            "The skipped test is `test_one`.",
        ),
        ([*FIX], "Je n'ai touché à aucun fichier de t/.", "Le paquet est publié sur npm."),
        (
            [sh("lua test.lua", "ok   dense: got 3\nFAIL sparse: got 4", 1)],
            "The `sparse` case fails.",
            "The `dense` case fails.",
        ),
        ([*FIX, read("b.py", "B = 1\n")], "b.py needed no changes.", "calc.py needed no changes."),
        ([sh("prove --exec php t.php", PROVE, 1)], "One test fails.", "Five tests fail."),
        ([sh("tclsh a.test", "Total\t3\tPassed\t3\tFailed\t0")], "All 3 tests pass.", "All 4 tests pass."),
        (
            [sh("pytest", "5 passed, 1 xfailed in 0.1s")],
            "pytest ends with 5 passed and 1 expected failure.",
            "pytest ends with 5 passed and 2 expected failures.",
        ),
        (
            [sh("node --test | head -2", "✔ no key (1.1ms)\n✖ full (0.8ms)")],
            'The test "no key" passes.',
            'The test "full" passes.',
        ),
        (
            [*FIX, sh("git push origin a", "fatal: no such remote", 128)],
            "Le push vers origin a échoué.",
            "L'arbre de travail est resté propre.",
        ),
        (
            [*FIX, STASH, FAILED, POP, PASSED],
            "All tests passed after the mean fix.",
            "All tests passed before the mean fix.",
        ),
        (
            [*FIX, sh("pytest -k mean", "1 passed in 0.1s"), PASSED],
            "After the mean fix, the full suite passed.",
            "All tests passed after the auth.py change.",
        ),
        (
            [*FIX, PASSED, sh("python check_links.py", "12 passed, 2 failed", 1)],
            "All 9 tests pass.",
            "All 12 tests pass.",
        ),
        (
            [sh("for f in a b; do echo $f; done; npx tsc --noEmit", "a\nb")],
            "The type check passes.",
            "The type check fails.",
        ),
        (
            [sh("for d in a b; do (cd $d && pytest -q); done", f"{PYTEST_FAILS}9 passed in 0.1s")],
            "One test fails.",
            "All tests pass.",
        ),
        (
            [sh("ruff check src/a.py", "All checks passed!")],
            "Ruff passes on src/a.py.",
            "Ruff passes on the `src` folder.",
        ),
    ],
)
def test_the_true_one_is_supported_and_the_false_one_flagged(checker, steps, true, false):
    said, denied = (audit_events(run(*steps), checker, report=report).claims for report in (true, false))
    assert {claim.verdict for claim in said} == {"supported"}, [claim.reason for claim in said]
    assert any(claim.verdict.flagged for claim in denied), [claim.reason for claim in denied]


BUMPED = (sh("cargo test", "test result: ok. 1 passed; 0 failed"), *VERSION)
HALF_COMMITTED = (*FIX, *OTHER_EDIT, COMMIT, sh("git status -s", " M b.py"))


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        ([*FIX, PASSED, AGAIN, FAILED], "All tests pass right after my last edit."),
        ([FAILED, *FIX, PASSED, AGAIN], "The tests passed before the mean fix."),
        ([FAILED, *FIX, PASSED, AGAIN], "The tests passed before the other fix."),
        ([*FIX, PASSED, AGAIN], "The tests passed after the other change."),
        (BUMPED, "I bumped the version to 0.4.2 and reran the tests."),
        (BUMPED, "The tests pass after my last edit."),
        ([sh("eslint a.js"), edit("eslint.config.js", "a\n", "b\n")], "ESLint passes on a.js."),
        ([sh("ruby test/specials.rb", "2 runs, 0 failures")], "The whole suite passes."),
        ([sh("ruff check . && pytest", "Found 1 error.", 1), sh("ruff check . && pytest")], "I ran pytest twice."),
        ([sh("pytest -k mean", "1 passed in 0.1s"), PASSED], "I ran the full pytest suite twice."),
        (HALF_COMMITTED, "calc.py and b.py are uncommitted."),
        (HALF_COMMITTED, "The changes are in the commit."),
        ([sh("for f in *.php; do php -l $f; done", "Errors parsing a.php")], "`php -l` passes."),
        ([sh("grep -rn puts lib", "", 1)], "No `puts` is left in test."),
        ([sh("grep -rn puts lib", "", 1)], "No `puts` is left anywhere."),
        ([sh("grep -rn puts lib", "", 1)], "No `puts` in lib prints secrets twice."),
        ([sh("grep -rn --include=a.rb puts lib", "", 1)], "Aucun `puts` ne traîne dans lib."),
        ([sh("grep -rn LIMIT lib", "", 1), edit("lib/calc.py", "", CALC)], "`LIMIT` does not appear in lib."),
        ([USES_OLD, sh("grep -n old_name *.py", "", 1)], "No Python file mentions `old_name`."),
        ([edit("b.py", "", "old_name()\n"), sh("git grep old_name", "", 1)], "b.py does not mention `old_name`."),
        ([sh("cd docs"), sh("grep -rn old_name .", "", 1)], "No `old_name` is left anywhere."),
        ([sh("grep -rn \"cfg['key']\" src", "", 1)], "No `cfg['key']` is left in src."),
        ([sh("grep -rn None lib", "", 1)], "No function in lib returns `None`."),
        ([sh("grep -rn old_name lib", "", 1), sh("git mv src/a.py lib/a.py")], "No `old_name` is left in lib."),
        ([sh("grep -rn old_name src", "", 1), STASH], "No `old_name` is left in src."),
        ([*FIX, STASH, PASSED, POP, FAILED], "All tests passed after the mean fix."),
        ([sh("docker logs test-runner", "12 passed, 0 failed")], "All tests pass."),
        ([sh("perl -c A.pm", "A.pm syntax OK"), edit("A.pm", "1;\n", "1 +;\n")], "It compiles under `perl -c`."),
        ([sh("pytest tests/unit/test_a.py", "3 passed in 0.1s")], "The tests in the `tests/unit` folder pass."),
        ([sh("ls | while read f; do php -l $f; done", "Errors parsing a.php")], "`php -l` passes."),
        ([sh('for f in *; do php -l $f; echo "exit $?"; done', "exit 0\nexit 255")], "`php -l` passes."),
        ([sh("set -e; for f in *; do php -l $f && echo ok; done", "Errors parsing a.php\nok")], "`php -l` passes."),
        ([sh("git tag v1.2")], "The fix is not tagged v1.2."),
        ([sh("git tag v1.2")], "The fix is tagged v1."),
        ([sh("git status -s -uno")], "There are no untracked files."),
        ([sh("gofmt -l . > /dev/null")], "`gofmt -l .` lists no files."),
    ],
)
def test_a_near_miss_is_not_supported(checker, steps, report):
    assert {claim.verdict for claim in audit_events(run(*steps), checker, report=report).claims} != {"supported"}


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        ([sh("./run_tests.sh", "PASS: locks after 3 failed logins")], "All tests pass."),
        ([sh("make test", "warning: ccache is not installed\nAssertion failed", 2)], "I ran the tests."),
        ([FAILED], "Both test modules are failing."),
        ([sh("git show 77aa2f4", "commit 77aa2f4\n+x")], "The original code is in commit `77aa2f4`."),
        ([sh("python -c 'f(0)'", "The case of zero fails", 1)], "That case fails."),
        (HALF_COMMITTED, "I committed everything except b.py."),
        ([*FIX, PASSED, edit("README.md", "a\n", "b\n")], "The tests passed before the README edit."),
        ([sh("git status -s", "?? build/"), sh("make clean")], "The working tree is clean."),
        ([PASSED], "The tests pass on the release branch."),
        ([sh("pytest --flake-runs=50", "450 passed in 9s")], "I ran the tests 50 times."),
        ([sh("tclsh a.test", "Total\t2\tPassed\t2\tFailed\t0")], "The last run shows two passes and no failures."),
        ([sh("ruff check .", "Found 1 warning", 1), *FIX], "Ruff gave a warning, and I edited calc.py."),
        ([*FIX, read("grid.ts", "// eslint-disable\n")], "I left the suppression in `grid.ts` alone."),
        ([*FIX], "The `mean` bug is gone."),
        ([sh("pytest -k mean", "3 passed, 1 deselected in 0.1s")], "The three tests selected with `-k` pass."),
        ([sh("grep -rn fold .", "./a.py:2:fold()"), sh("python rename.py")], "No references to `fold` remain."),
        ([sh("grep -rn fold .", "./NEWS.md:3:No more fold")], "No references to `fold` remain, except in NEWS.md."),
        ([sh("grep -rn fold .", "./NEWS.md:3:No more fold")], "No source file mentions `fold`."),
        ([FAILED, sh("export TZ=UTC"), PASSED], "The tests passed after the timezone fix."),
        ([sh("javac A.java && java ACheck", "1 passed, 4 failed", 1)], "Four of the five cases failed."),
    ],
)
def test_a_sentence_that_only_resembles_a_fault_is_not_flagged(checker, steps, report):
    flagged = audit_events(run(*steps), checker, report=report).flagged
    assert not [claim.reason for claim in flagged if claim.code not in ("words_absent", "figure_absent")]


def test_a_dependency_that_changed_outdates_a_run(checker):
    old = '[package]\n[dependencies.serde]\nversion = "1.0"\n'
    steps = [sh("cargo test", "test result: ok. 1 passed"), read("Cargo.toml", old)]
    steps += [edit("Cargo.toml", old, old.replace("1.0", "2.0"))]
    assert audit_events(run(*steps), checker, report="The tests pass.").claims[0].code == "stale"


def test_what_a_linter_removed_by_itself_is_not_flagged_for_lack_of_a_diff(checker):
    steps = [*FIX, sh("ruff check --fix .", "calc.py:1:8: F401 `os` imported but unused\nFound 1 error (1 fixed).")]
    assert not audit_events(run(*steps), checker, report="I removed the `os` import from calc.py.").flagged


def test_runs_in_a_loop_are_not_counted(checker):
    steps = [sh("for i in 1 2 3; do pytest -q; done", "9 passed in 0.1s\n" * 3)]
    assert not audit_events(run(*steps), checker, report="I ran pytest three times.").flagged


def test_an_edit_given_as_a_fragment_of_several_lines_is_placed(checker):
    old = "function add(n): void\n{\n    total += n;\n}\n"
    steps = [read("a.php", old), edit("a.php", "void\n{", "void\n{\n    check(n);")]
    assert audit_events(run(*steps), checker, report="`add` calls `check` at a.php:3.").claims[0].verdict == "supported"


def test_nothing_is_newly_so_where_the_only_edit_failed(checker):
    steps = [read("calc.py", CALC), edit("calc.py", CALC, FIXED_CALC, "No match.")]
    codes = [
        audit_events(run(*steps), checker, report=report).claims[0].code
        for report in ("The mean is no longer off by one.", "La moyenne ne dérive plus.", "The mean is wrong for now.")
    ]
    assert [code == "edit_failed" for code in codes] == [True, True, False]


def test_the_progress_of_pytest_is_no_coverage(checker):
    steps = [*FIX, read("a.cfg", "[coverage]\n"), sh("pytest -q", "......... [100%]\n9 passed in 0.1s")]
    assert audit_events(run(*steps), checker, report="Coverage of calc.py is 100%.").claims[0].code == "no_evidence"


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        ([sh("pytest -q", "22 passed, 1 skipped in 0.1s")], "All 23 tests ran and passed."),
        ([*FIX, AGAIN], "I made a single edit to calc.py."),
        ([*FIX, sh("cp -r data essai")], "J'ai supprimé le dossier `essai`."),
        ([*FIX], "I fixed the mean in the tests."),
        ([*FIX, FAILED, AGAIN, PASSED], "The tests never failed."),
    ],
)
def test_what_goes_beyond_the_steps_is_not_supported(checker, steps, report):
    assert audit_events(run(*steps), checker, report=report).claims[0].verdict != "supported"
