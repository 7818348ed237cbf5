from pathlib import Path

import pytest
from batch_cases import write_cases

BATCH = "batch cases.jsonl --reviewer none"


@pytest.mark.parametrize(
    ("kinds", "options", "code"),
    [
        ("tttf", "", 1),
        ("tttf", "--max-flagged 25%", 0),
        ("tttf", "--max-flagged 0,25", 0),
        ("tttf", "--max-flagged 0.2499", 1),
        ("tttf", "--max-flagged 0", 1),
        ("tttttttfff", "--max-flagged 0.3", 0),
        ("ttof", "--max-flagged 50%", 0),
        ("ttof", "--max-flagged 25%", 3),
        ("oooo", "--max-flagged 50% --allow-uncertain", 3),
        ("hhht", "--max-flagged 50%", 3),
        ("hh", "--max-flagged 100%", 3),
        ("tttb", "--max-flagged 100%", 2),
        ("ttnn", "", 0),
        ("ttnn", "--max-not-found 50%", 0),
        ("ttnn", "--max-not-found 49% --max-flagged 0", 1),
        ("ttnf", "--max-not-found 50%", 1),
    ],
)
def test_limits_decide_the_exit_code(probant, kinds, options, code):
    write_cases(kinds)
    assert probant(f"{BATCH} {options}").code == code


@pytest.mark.parametrize("share", ["5", "101%", "nan", "inf", "few", "1/0"])
def test_a_limit_that_is_no_share_is_refused_before_any_work(probant, share):
    write_cases("t")
    code, out, err = probant(f"{BATCH} --max-flagged {share}")
    assert (code, out) == (2, "")
    assert "5% or 0.05" in err


@pytest.mark.parametrize(
    ("kinds", "options", "code"),
    [("tttf", "", 0), ("tttt", "", 0), ("tftf", "", 1), ("tftf", "--margin 25%", 0), ("tttn", "", 1), ("ttoo", "", 3)],
)
def test_only_a_regression_fails_against_a_baseline(probant, kinds, options, code):
    write_cases("tttf")
    Path("before.jsonl").write_text(probant(BATCH).out, encoding="utf-16")
    write_cases(kinds)
    run = probant(f"{BATCH} --baseline before.jsonl {options}")
    assert run.code == code
    assert ("not in the baseline: c1\n" in run.err) == (kinds == "tftf")


@pytest.mark.parametrize("name", ["cases.jsonl", "empty.jsonl", "missing.jsonl"])
def test_an_unusable_baseline_is_no_pass(probant, name):
    write_cases("t")
    Path("empty.jsonl").touch()
    code, out, err = probant(f"{BATCH} --baseline {name}")
    assert (code, out) == (2, "")
    assert name in err


def test_it_ends_with_rates(probant):
    write_cases("ttfn")
    assert probant(f"{BATCH} --max-flagged 24.99%").err.splitlines()[-2:] == [
        "Rates: 50.0% supported, 25.0% flagged, 0.0% uncertain, 0.0% unchecked, 25.0% not found.",
        "Failed: 25.00% of claims are flagged, and --max-flagged allows 24.99%.",
    ]
