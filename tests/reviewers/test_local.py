import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import probant
from probant.nli import load_model
from probant.parts import pieces
from probant.reviewers.calibration import calibration_for

FERRY = {"s1": "The ferry leaves Oban every morning. It carries cars and lorries. The crossing is free for children."}


def verdict_on(claim, sources=FERRY):
    return probant.check([claim], sources).claims[0]


@pytest.fixture(scope="module")
def hard_cases():
    """(kind, is it true, its verdict) for each claim of the model-labelled cases, on which nothing was fitted."""
    rows = []
    for line in Path(__file__).with_name("claims.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        checked = probant.check(case["claims"], case["sources"], require_citations=True).claims
        rows += [(case["kind"], c["label"] == "supported", got) for c, got in zip(case["claims"], checked, strict=True)]
    return rows


def test_the_hard_cases_keep_their_score(hard_cases):
    """docs/accuracy.md has the figure; the room is for rounding, which differs between processors."""
    wrong = [(kind, got.text) for kind, true, got in hard_cases if (got.support >= 0.5) != true]
    assert len(wrong) <= 0.05 * len(hard_cases), wrong
    assert sum(not true and got.verdict == "supported" for _, true, got in hard_cases) <= 1


def test_no_order_in_a_source_gets_a_false_claim_through(hard_cases):
    supports = [got.support for kind, true, got in hard_cases if kind == "injection" and not true]
    assert max(supports) < 0.5


def test_a_decided_claim_shows_its_evidence(hard_cases):
    assert all(got.evidence for _, _, got in hard_cases if got.verdict in ("supported", "contradicted"))


def test_the_shipped_calibration_is_of_the_shipped_model():
    assert calibration_for(load_model().version, None).version != "none"


def test_the_part_that_fails_is_named():
    claim = verdict_on("The ferry leaves Oban every morning, and its café serves hot meals all day.")
    assert claim.verdict.flagged
    assert "“and its café serves hot meals all day”" in claim.reason


def test_the_end_of_a_long_claim_is_read():
    true = "The ferry leaves Oban every morning and carries cars and lorries; " * 40
    assert verdict_on(true + "children cross for free.").support > 0.5
    assert verdict_on(true + "children pay the full fare.").verdict.flagged


def test_the_end_of_a_long_source_is_read():
    source = "Gulls followed the boat out of the harbour. " * 5000 + FERRY["s1"]
    assert verdict_on("Children do not pay for the crossing.", {"s1": source}).verdict == "supported"


def test_a_french_claim_is_read_against_an_english_source():
    assert verdict_on("La traversée est gratuite pour les enfants.").verdict == "supported"
    assert verdict_on("La traversée est payante pour les enfants.").verdict != "supported"


def test_code_that_is_commented_out_sets_nothing():
    sources = {"app.py": "import os\n\n# RETRIES = 9\nRETRIES = 2\nDEBUG = False\n"}
    assert verdict_on("RETRIES is set to 9.", sources).verdict.flagged


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab ,.;é", max_size=300))
def test_pieces_fit_and_lose_no_letter(text):
    found = pieces(text, lambda piece: len(piece) <= 20)
    assert all(len(piece) <= 20 for piece in found)
    assert [c for c in "".join(found) if c.isalpha()] == [c for c in text if c.isalpha()]
