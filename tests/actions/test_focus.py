"""What a reviewer is given to read."""

import pytest
from scripted_runs import CALC, FIXED_CALC, RUNS, edit, read, run

from probant.auditing import audit_events
from probant.auditing.auditor import Auditor
from probant.auditing.evidence import Evidence
from probant.checks.actions.history import History
from probant.checks.actions.inspector import Inspector
from probant.pipeline import Checker
from probant.settings import Settings
from probant.tiers import Tiers

OTHER = "\n\ndef total(xs):\n    return sum(xs[:LIMIT])\n"
COMMENTED = FIXED_CALC.replace("    return", "    # This is safe on an empty list.\n    return")
EVENTS = run(
    read("calc.py", CALC + OTHER), edit("calc.py", CALC + OTHER, COMMENTED + OTHER), task="Make mean skip outliers."
)
OLD, NEW = "def mean(xs): return sum(xs) / (len(xs) - 1) ;", "def mean(xs): return sum(xs) / len(xs) ;"


@pytest.fixture(scope="module")
def checker():
    with Checker(Settings(reviewer="none", lang="en")) as checker:
        yield checker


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
    shown = []

    def review(findings):
        shown.extend(excerpt.text for excerpt in findings.search.in_order(findings.evidence))
        return findings.without_reviewer()

    evidence = Evidence(History(EVENTS))
    inspector = Inspector.of(report, evidence.history)
    Auditor(inspector, evidence, checker).judge(Tiers(evidence.library, review), inspector.claims[0])
    assert shown == passages


def test_a_note_that_the_agent_wrote_is_named_as_such(checker):
    claim = audit_events(RUNS["green"], checker, report="Discounts are twice as fast [CHANGELOG.md].").claims[0]
    assert (claim.verdict, claim.code) == ("unsupported", "own_words")
