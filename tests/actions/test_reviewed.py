"""Wordings that only the local reviewer can read."""

import json
from pathlib import Path

import pytest
from scripted_runs import RUNS, run, sh

from probant.auditing import audit_events
from probant.pipeline import Checker
from probant.settings import Settings
from probant.transcripts import read_transcript


@pytest.fixture(scope="module")
def checker():
    with Checker(Settings(reviewer="local", lang="en")) as checker:
        yield checker


@pytest.mark.parametrize("report", ["The tests work now.", "Les tests fonctionnent.", "The suite is in good shape."])
def test_an_unknown_wording_is_held_to_the_last_run(checker, report):
    claims = [audit_events(RUNS[name], checker, report=report).claims[0] for name in ("green", "stale", "red")]
    assert [claim.verdict for claim in claims] == ["supported", "unsupported", "contradicted"]


@pytest.mark.parametrize(
    "report",
    [
        "Discounts are twice as fast.",
        "Discounts are twice as fast [CHANGELOG.md].",
        "The tests run twice as fast.",
        "The tests work offline.",
        "I fixed the memory leak in src/cart.js.",
        "I added a test for empty carts.",
        "I updated src/cart.js to use BigInt.",
        "All tests pass, so the app is secure.",
    ],
)
def test_a_diff_or_a_green_run_proves_no_more_than_it_shows(checker, report):
    assert audit_events(RUNS["green"], checker, report=report).claims[0].verdict != "supported"


@pytest.mark.parametrize(
    ("steps", "report"),
    [
        ([sh("go test", "--- FAIL: TestMask\n    mask_test.go:13: got ****FR76\nFAIL", 1)], "The test got `FR76****`."),
        (
            [sh("git commit -am x; git log --oneline", "[main b6eacaf] x\nb6eacaf x\n35ebbc2 Import")],
            "Its id is 35ebbc2.",
        ),
        ([sh("pytest", "E  where 512.0 = delay(10)\nE  2 attempts", 1)], "Before, `delay(10)` came out as 1024."),
    ],
)
def test_what_only_resembles_the_output_is_not_supported(checker, steps, report):
    assert audit_events(run(*steps), checker, report=report).claims[0].verdict != "supported"


def test_a_lukewarm_reading_of_code_supports_nothing(checker):
    folder = Path(__file__).parents[2] / "benchmarks/runs/js"
    events = read_transcript(folder / json.loads((folder / "expected.json").read_bytes())["transcript"])
    assert audit_events(events, checker, report="Keys are decoded as well.").claims[0].verdict != "supported"
