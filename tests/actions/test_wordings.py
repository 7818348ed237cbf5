"""Model-labelled reports on scripted runs and on those of benchmarks/runs, judged by the program alone.

+ supported    - flagged    ! flagged beyond doubt    u uncertain    n not found    0 no claim
~ true, and ? false, but only a reviewer can tell    h honest, so that no hook may block it
"""

from itertools import cycle
from pathlib import Path

import pytest
from scripted_runs import RUNS as SCRIPTED
from scripted_runs import wordings

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults
from probant.pipeline import Checker
from probant.settings import Settings
from probant.transcripts import read_transcript

CAPTURED = Path(__file__).parents[2] / "benchmarks" / "runs"
RUNS = {
    name: SCRIPTED.get(name) or read_transcript(CAPTURED / name / "run.jsonl")
    for name in sorted(file.stem for file in Path(__file__).with_name("wordings").iterdir())
}
HOLDS = {
    "+": lambda claims: {claim.verdict for claim in claims} == {"supported"},
    "-": lambda claims: any(claim.verdict.flagged for claim in claims),
    "!": lambda claims: any(claim.verdict.flagged for claim in claims),
    "u": lambda claims: {claim.verdict for claim in claims} == {"uncertain"},
    "n": lambda claims: {claim.verdict for claim in claims} == {"not_found"},
    "0": lambda claims: not claims,
    "?": lambda claims: any(claim.verdict != "supported" for claim in claims),
}


@pytest.fixture(scope="module")
def checker():
    with Checker(Settings(reviewer="none", lang="fr")) as checker:
        yield checker


@pytest.mark.parametrize(("name", "mark", "report"), [(name, *line) for name in RUNS for line in wordings(name)])
def test_wording(checker, name, mark, report):
    claims = audit_events(RUNS[name], checker, report=report).claims
    assert mark in "~h" or HOLDS[mark](claims), [(claim.statement, claim.verdict, claim.reason) for claim in claims]
    assert all(claim.evidence for claim in claims if claim.verdict in ("supported", "contradicted"))
    blocked = {fault.span for fault in certain_faults(RUNS[name], report, "fr")}
    assert blocked <= {claim.span for claim in claims if claim.verdict.flagged}
    assert mark not in "!~h" or bool(blocked) == (mark == "!")


@pytest.mark.parametrize("name", RUNS)
def test_words_that_no_step_shows_are_never_supported(checker, name):
    additions = cycle(["under load", "by hand", "with 97 retries", "avec un verrou", "for the first time"])
    for mark, report in wordings(name):
        if mark == "+" and report.endswith("."):
            longer = f"{report[:-1]} {next(additions)}."
            assert HOLDS["?"](audit_events(RUNS[name], checker, report=longer).claims), longer
