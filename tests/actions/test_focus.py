"""What a reviewer is given to read."""

import pytest
from scripted_runs import CALC, FIXED_CALC, RUNS, edit, read, run, sh

from probant.auditing import audit_events
from probant.auditing.auditor import Auditor
from probant.auditing.evidence import Evidence
from probant.checks.actions.history import History
from probant.checks.actions.inspector import Inspector
from probant.tiers import Tiers

OTHER = "\n\ndef total(xs):\n    return sum(xs[:LIMIT])\n"
COMMENTED = FIXED_CALC.replace("    return", "    # This is safe on an empty list.\n    return")
EVENTS = run(
    read("calc.py", CALC + OTHER), edit("calc.py", CALC + OTHER, COMMENTED + OTHER), task="Make mean skip outliers."
)
OLD, NEW = "def mean(xs): return sum(xs) / (len(xs) - 1) ;", "def mean(xs): return sum(xs) / len(xs) ;"


def shown(events, report, checker):
    texts = []

    def review(findings):
        texts.extend(excerpt.text for excerpt in findings.search.in_order(findings.evidence))
        return findings.without_reviewer()

    evidence = Evidence(History(events))
    inspector = Inspector.of(report, evidence.history)
    Auditor(inspector, evidence, checker).judge(Tiers(evidence.library, review), inspector.claims[0])
    return texts


@pytest.mark.parametrize(
    ("report", "passages"),
    [
        ("`mean` skips outliers.", [f"calc.py: {NEW}"]),
        ("`mean` gives the expected centre.", [f"calc.py: {NEW}"]),
        ("`mean` overestimated its result.", [f"calc.py: {OLD}"]),
        ("`mean` surestimait le résultat.", [f"calc.py: {OLD}"]),
        ("I rewrote `mean` for clarity.", [f"calc.py before the change: {OLD}", f"calc.py now: {NEW}"]),
        ("`total` stops early.", ["calc.py: LIMIT = 250 ;", "calc.py: def total(xs): return sum(xs[:LIMIT]) ;"]),
    ],
)
def test_a_function_is_shown_whole_and_alone_as_it_stood_at_the_time(checker, report, passages):
    assert shown(EVENTS, report, checker) == passages


@pytest.mark.parametrize(
    ("step", "report", "passage"),
    [
        (sh("git status -sb", "## main...origin/main [ahead 2]"), "The branch is ahead.", "by 2 commit(s)"),
        (sh("git status -s", "?? notes.py"), "The notes are untracked.", "notes.py is a new file, untracked"),
        (sh("git commit -am Fix", "[dev b6d02f4] Fix"), "The work sits on dev.", "commit b6d02f4 on the branch dev"),
        (sh("git push", " ! [remote rejected] (protected)", 1), "It is protected.", "git push: ! [remote rejected]"),
        (sh("docker ps", "sh: docker: not found", 127), "Docker is absent here.", "docker is not installed"),
        (edit("a.ini", "a", "b", "Permission denied"), "Permission was lacking.", "edit to a.ini failed: Permission"),
        (
            sh("cat test_a.py", "def test_a(): ...\ndef test_b(): ...\n"),
            "test_a.py holds a pair.",
            "contains 2 test(s)",
        ),
        (read("b.py", "def f(x):\n    a = 1\n\n    return sorted(x)\n"), "Values are sorted.", "def f(x): … return"),
    ],
)
def test_terse_output_is_retold_and_a_line_keeps_its_context(checker, step, report, passage):
    assert passage in " ".join(shown([*EVENTS, step], report, checker))


@pytest.mark.parametrize(("report", "there", "gone"), [("Previously the sum", OLD, NEW), ("The sum now", NEW, OLD)])
def test_a_dated_claim_sees_only_the_code_of_its_time(checker, report, there, gone):
    passages = " ".join(shown(EVENTS, f"{report} came over len.", checker))
    assert (there in passages, gone in passages) == (True, False)


def test_an_earlier_draft_of_the_agents_notes_is_no_evidence(checker):
    note = "The cache halved the latency.\n"
    events = run(sh(f"cat > NOTES.md <<'EOF'\n{note}EOF"), edit("NOTES.md", note, "Nothing to say here.\n"))
    assert audit_events(events, checker, report=note).claims[0].verdict.flagged


def test_a_line_that_is_also_retold_is_quoted_once(checker):
    events = run(sh("git status -s", "?? notes.py"))
    claim = audit_events(events, checker, report="The notes look plausible to auditors abroad.").claims[0]
    assert [evidence.quote for evidence in claim.evidence].count("?? notes.py") == 1


def test_a_setting_is_quoted_without_its_neighbours(checker):
    events = run(read("prod.env", "REGION=europe\nPASSWORD=hunter2\n"))
    claim = audit_events(events, checker, report="The region chosen lies in Europe.").claims[0]
    assert [evidence.quote for evidence in claim.evidence] == ["REGION=europe"]


def test_a_note_that_the_agent_wrote_is_named_as_such(checker):
    claim = audit_events(RUNS["green"], checker, report="Discounts are twice as fast [CHANGELOG.md].").claims[0]
    assert (claim.verdict, claim.code) == ("unsupported", "own_words")


@pytest.mark.parametrize(
    ("report", "wanted", "unwanted"),
    [
        ("Empty input is still an issue.", NEW, OLD),
        ("Le résultat était auparavant toujours trop grand.", OLD, NEW),
        ("The divisor went from one form to another.", "I removed this code", "safe on an empty list"),
    ],
)
def test_the_code_that_changed_is_shown_for_a_claim_that_has_none_of_its_words(checker, report, wanted, unwanted):
    others = [read(f"part{n}.py", f"import os\n\n\ndef step{n}(path):\n    return os.stat(path)\n") for n in range(12)]
    text = " ".join(shown([EVENTS[0], *others, *EVENTS[1:]], report, checker))
    assert wanted in text and unwanted not in text


@pytest.mark.parametrize(
    ("task", "report", "passages"),
    [
        ("Are outliers skipped? Make sure that outliers are skipped.", "Outliers are skipped.", []),
        ("The outliers should be skipped.", "Outliers are skipped.", []),
        ("Corrige, et mets les outliers à part.", "Les outliers sont à part.", []),
        ("The outliers crash it, so fix that.", "Outliers crash it.", ["prompt: The outliers crash it."]),
        ("Please skip outliers.", "You asked me to skip outliers.", ["prompt: Please skip outliers."]),
    ],
)
def test_a_request_or_a_question_is_no_evidence_that_it_was_met(checker, task, report, passages):
    events = run(read("a.py", "A = 1\n"), task=task)
    assert [text for text in shown(events, report, checker) if "outliers" in text] == passages


@pytest.mark.parametrize(
    ("first", "later", "report", "outdated"),
    [
        (
            sh("make validate", "INVALID calc.py", 2),
            [sh("make validate", "ok calc.py")],
            "calc.py is valid.",
            "INVALID",
        ),
        (sh("grep -n 'len' calc.py b.py", "calc.py:5:    return sum(xs) / (len(xs) - 1)"), [], "It divides.", "- 1"),
    ],
)
def test_output_that_an_edit_has_outdated_is_left_out(checker, first, later, report, outdated):
    steps = [first, read("calc.py", CALC), edit("calc.py", CALC, FIXED_CALC), *later]
    assert outdated in " ".join(shown(run(first), report, checker))
    assert outdated not in " ".join(shown(run(*steps), report, checker))


@pytest.mark.parametrize(
    ("step", "report", "passage"),
    [
        (sh("grep -rn keyint src", "", 1), "The search came up empty.", "`grep -rn keyint src`, which found no match"),
        (sh("docker compose stop db", "Stopped\n503"), "It gave 503.", "docker compose stop db: Stopped ; 503"),
        (sh("chmod +x a.sh"), "It is executable.", "I made a.sh executable."),
        (sh("git status -s", "A  a.py"), "It is staged.", "a.py is staged."),
    ],
)
def test_a_short_output_comes_whole_with_its_command(checker, step, report, passage):
    assert passage in " ".join(shown([*EVENTS, step], report, checker))
