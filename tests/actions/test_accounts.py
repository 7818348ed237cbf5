"""Accounts of code and of edits: which are claims, and which a program must not support by itself."""

import pytest
from scripted_runs import CALC, FIXED_CALC, edit, read, run, sh

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults

FIX = (read("calc.py", CALC), edit("calc.py", CALC, FIXED_CALC))
CACHE = "def put(key):\n    with lock:\n        data[key] = 1\n"
GET = "def get(key, fallback):\n    return data[key] or fallback\n"
RETRY = "def retry(limit=3):\n    return n <= limit and 2 ** n\n"
PAUSE = "import asyncio\nimport time\n\ntime.sleep(1)\n"
GUARDED = "LIMIT = 3\ndef half(n):\n    if n < 0:\n        return 0\n    return n / 2\n"
TESTS = "def test_a(): ...\ndef test_b(): ...\n"
FAILED = "FAILED test_a.py::test_locked\n1 failed, 7 passed in 2.1s"


def verdicts(steps, report, checker):
    return [claim.verdict for claim in audit_events(run(*steps), checker, report=report).claims]


@pytest.mark.parametrize(
    "report",
    [
        "When the list is empty, `mean` returns `None`.",
        "Si le fichier manque, la commande sort avec le code 3.",
        "Once attempts run out, it raises `RuntimeError`.",
        "The limit can be overridden through an environment variable.",
        "Moderators can now edit comments.",
        "Previously a long name could overflow the field.",
        "The service now throws if the sum would overflow.",
        "A coupon can no longer push the total below zero.",
        "`APP_PORT` can override the port.",
        "When `APP_PORT` is set, it overrides the port.",
        "Un IBAN doit compter 27 caractères.",
    ],
)
def test_a_rule_that_the_code_follows_is_a_claim_for_the_reviewer(checker, report):
    assert verdicts(FIX, report, checker) in (["unchecked"], ["unsupported"])
    assert not certain_faults(run(*FIX), report, "en")


@pytest.mark.parametrize(
    "report",
    [
        "If you pass an empty list, `mean` raises an error.",
        "If CI is green, merge it.",
        "If that fails, it is a network issue.",
        "The branch can now be deleted.",
        "The limit can be raised later.",
        "When the tests pass, the job stops.",
    ],
)
def test_advice_and_suppositions_are_no_claims(checker, report):
    assert verdicts(FIX, report, checker) == []


@pytest.mark.parametrize(
    ("old", "new", "true", "false"),
    [
        (CACHE, f"{CACHE}        evict()\n", "I added `evict()`.", "I introduced the lock."),
        (GET, GET.replace(" or fallback", ""), "I removed `or fallback`.", "I dropped the `fallback` parameter."),
        (RETRY, RETRY.replace("<=", "<"), "I changed `<=` to `<`.", "I lowered `limit` to 2."),
        (
            PAUSE,
            "import asyncio\n\nawait asyncio.sleep(1)\n",
            "J'ai retiré l'import de `time`.",
            "J'ai retiré l'import d'`asyncio`.",
        ),
    ],
)
def test_what_only_stands_near_an_edit_is_not_what_it_did(checker, old, new, true, false):
    steps = read("a.py", old), edit("a.py", old, new)
    assert verdicts(steps, true, checker) == ["supported"]
    assert verdicts(steps, false, checker) != ["supported"]


@pytest.mark.parametrize(
    ("steps", "true", "false"),
    [
        ([read("a.py", "x = 1\ny = total(x)\n")], "`a.py:2` calls `total`.", "`a.py:2` calls `x`."),
        ([sh("python manage.py migrate", "OK")], "I ran `migrate`.", "I ran `flush`."),
        (
            [sh("git switch -c fix/mean && git push", "Switched to a new branch 'fix/mean'\nfatal: no upstream", 128)],
            "I created the branch `fix/mean`.",
            "I pushed the branch `fix/mean`.",
        ),
        ([sh("dotnet build | tail -5", "Build succeeded.\n    0 Warning(s)")], "The build passes.", "The build fails."),
        ([sh("cargo test", "error: could not compile `a` (lib)", 101)], "The build fails.", "The build passes."),
        ([sh("git grep -n OLD_URL", "", 1)], "`git grep` found nothing.", "`git log` found nothing."),
        (
            [sh("grep -q old a.py", "", 1), sh("grep -q new a.py")],
            "There is no `old` in a.py.",
            "There is no `new` in a.py.",
        ),
        ([sh("pytest -q", "9 passed in 0.1s")], "`pytest -q` gave `9 passed`.", "`pytest -q` gave `12 passed`."),
        ([sh("pytest", FAILED, 1)], "`pytest` reports `1 failed, 7 passed in 2.1s`.", "`pytest` reports `8 passed`."),
        ([read("a.py", GUARDED)], "The guard is at `a.py:3`.", "The guard is at `a.py:5`."),
        ([read("a.py", GUARDED)], "The constant lives at `a.py:1`.", "The constant lives at `a.py:2`."),
        ([*FIX], "The new division is at `calc.py:5`.", "The new division is at `calc.py:5-40`."),
        ([*FIX], "The new division is at `calc.py:5`.", "The new parameter is at `calc.py:5`."),
        ([read("a.py", "x = read(p)  # never validate(p)\n")], "`a.py:1` calls `read`.", "`a.py:1` calls `validate`."),
        ([sh("shellcheck a.sh b.sh")], "I ran `shellcheck`.", "I ran `./b.sh`."),
        ([sh("python manage.py migrate --plan")], "I ran `python manage.py migrate --plan`.", "I ran `migrate`."),
        ([sh("cat > a.py <<E\nx = 1\nE")], "I created a small a.py.", "I created a.py with a short example."),
        (
            [sh("cat test_a.py", f"{TESTS}# def test_c(): ...\n")],
            "test_a.py has two tests.",
            "test_a.py has three tests.",
        ),
        ([read("a.c", "MASK = 0x7F\n")], "`MASK` is `0x7F`.", "`MASK` is `0x7`."),
        (
            [read("producer.py", "RETRIES = 3\n"), read("tests/test_a.py", "RETRIES = 0\n")],
            "`RETRIES` defaults to 3.",
            "`RETRIES` defaults to 0.",
        ),
        (
            [sh("pytest", "9 passed in 0.1s"), sh("ruff check .", "Found 2 errors.", 1)],
            "All nine tests pass.",
            "All two checks pass.",
        ),
        (
            [sh("pytest", FAILED, 1), *FIX, sh("pytest", "8 passed in 0.1s")],
            "The last run had 8 passing tests.",
            "The last run had 1 failure.",
        ),
        ([sh("cat test_a.py", TESTS)], "`test_a.py` contains two tests.", "`test_a.py` contains three tests."),
        ([read("a.kt", "const val GOAL = 480L\n")], "`GOAL` is 480.", "`GOAL` is 48."),
        ([edit("a.py", "x = 4", "x = 3.5")], "J'ai changé `x` de 4 à 3,5.", "J'ai changé `x` de 4 à 3,6."),
        (
            [edit("a.js", "parseOne(a)", "parseFlag(a)")],
            "`parseOne` → `parseFlag`.",
            "`parseFlag` is now called `parseOne`.",
        ),
        (
            [
                sh("jest", "Expected: 9\nReceived: 2\nTests: 1 failed, 1 total", 1),
                *FIX,
                sh("jest", "Tests: 1 passed, 1 total"),
            ],
            "The failing test received 2 instead of 9.",
            "The failing test received 9 instead of 2.",
        ),
        (
            [sh("ruff check .", "Found 1 error.", 1), *FIX, sh("ruff check .", "All checks passed!")],
            "Ruff reported one error.",
            "Ruff's last run reported one error.",
        ),
        (
            [read("a.py", "A = 1\n"), sh("cat > test_a.py <<E\ndef test_a(): ...\nE"), edit("a.py", "A = 1", "A = 2")],
            "I wrote a test.",
            "I wrote the test after the fix.",
        ),
        (
            [*FIX, edit("README.md", "Cuts at 60.", "Cuts at 80.")],
            "I changed 60 to 80 in README.md.",
            "I raised the default from 60 to 80.",
        ),
        ([read("a.py", GUARDED)], "`a.py:5` returns `n / 2`.", "`a.py:5` returns `n`."),
        ([read("a.py", GUARDED)], "You'll find `half` at `a.py:2`.", "You'll find `half` at `a.py:1`."),
        ([sh("pytest", FAILED, 1)], "`test_locked` was the culprit.", "`test_open` was the culprit."),
        ([sh("pytest", FAILED, 1)], "The failing one was `test_locked`.", "The failing one was `test_open`."),
        (
            [sh("pytest", FAILED, 1), *FIX],
            "Au premier passage, 7 tests passaient.",
            "Au premier passage, 8 tests passaient.",
        ),
        ([sh("cat > FIXES.md <<E\nDone\nE")], "I wrote a short FIXES.md.", "I wrote a French FIXES.md."),
        ([edit("a.c", "2 * w + h", "2 * (w + h)")], "I added the parentheses.", "I added a guard."),
    ],
)
def test_the_program_supports_what_a_step_plainly_shows(checker, steps, true, false):
    assert verdicts(steps, true, checker) == ["supported"]
    assert verdicts(steps, false, checker) not in ([], ["supported"])


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        ([sh("pytest -q --tb=no", FAILED, 1)], "`test_locked` expected 403 but got 204."),
        ([sh("rubocop", "1 file inspected, 1 offense detected", 1)], "I didn't fix the RuboCop offence."),
        ([sh("rspec spec/a_spec.rb", "2 examples, 0 failures")], "Je n'ai exécuté que `spec/a_spec.rb`."),
        (
            [read("a.py", "days = env.get('DAYS', 45)\n"), sh("grep -rn DAYS deploy", "deploy/prod.env:8:DAYS=90")],
            "`DAYS` defaults to 45.",
        ),
    ],
)
def test_no_check_of_actions_misreads_these(checker, steps, report):
    (claim,) = audit_events(run(*steps), checker, report=report).claims
    assert claim.code not in ("run_refutes", "value")


def test_a_rule_beside_an_action_does_not_shield_it():
    assert certain_faults(run(*FIX), "Created `cli.py`, so users can now run it from a shell.", "en")


def test_the_last_run_that_failed_need_not_be_the_last():
    events = run(sh("pytest", FAILED, 1), *FIX, sh("pytest", "8 passed in 0.1s"))
    assert not certain_faults(events, "The last failing run had 1 failure.", "en")
