"""Whole reports against the claims expected of them. The cases are model-written and model-labelled."""

import json
from pathlib import Path

import pytest
from report_reading import read

CASES = [json.loads(line) for line in Path(__file__).with_name("reports.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(case, newline):
    report = case["report"].replace("\n", newline)
    claims = read(report, case["sources"])
    for expected in case["expect"]:
        start = report.index(expected["contains"])
        end = start + len(expected["contains"])
        touching = [claim for claim in claims if claim.span[0] < end and start < claim.span[1]]
        if expected["is"] == "no_claim":
            assert not touching
            continue
        (claim,) = touching
        assert expected["contains"] in claim.text
        assert claim.not_found == (expected["is"] == "not_found")
        if expected["cites"] is not None:
            assert {citation.source for citation in claim.citations} == set(expected["cites"])
