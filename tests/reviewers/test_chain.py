"""The LLM reviewer in its place, behind the program and the local model."""

import json
import re

import msgspec
import pytest
from chat_server import ChatServer, Fail

import probant
from probant.nli import load_model
from probant.reviewers.calibration import calibration_for

SOURCES = {"s1": "Saturday had 310 visits. The café closes at noon. Dogs are not allowed inside the building."}
REPORT = "Saturday had 410 visits [s1]. Dogs are not allowed inside [s1]. I could not find the prices."


def approve_all(request):
    claims = re.findall(r"^\[(C\d+)\]", request.prompts[0], re.MULTILINE)
    return "\n".join(json.dumps({"claim": claim, "evidence": ["E3"], "verdict": "supported"}) for claim in claims)


def check(script, **options):
    with ChatServer(script) as server:
        return probant.check(REPORT, SOURCES, reviewer="openai:m", base_url=server.base_url, **options), server.requests


@pytest.fixture
def never_sure(tmp_path):
    """A calibration that leaves every claim uncertain."""
    calibration = msgspec.structs.replace(calibration_for(load_model().version, None), flag_below=0, pass_from=1)
    (tmp_path / "calibration.json").write_bytes(msgspec.json.encode(calibration))
    return str(tmp_path / "calibration.json")


def test_nothing_is_sent_when_nothing_is_uncertain():
    result, requests = check(approve_all)
    assert ([claim.by for claim in result.claims], requests) == (["program", "local", "program"], [])


def test_the_llm_gets_the_uncertain_claims_and_cannot_overrule_the_program(never_sure):
    result, (request,) = check(approve_all, calibration=never_sure)
    assert [(c.verdict, c.by) for c in result.claims[:2]] == [("contradicted", "program"), ("supported", "llm")]
    assert "410" not in request.text
    assert (result.usage.calls, result.usage.input_tokens, result.versions.llm) == (1, 100, "openai:m")


def test_on_request_it_gets_all_that_the_program_left():
    result, _ = check(approve_all, llm_claims="all")
    assert (result.claims[1].by, result.versions.model) == ("llm", None)


def test_a_failed_call_is_not_replaced_by_the_local_verdict(never_sure):
    result, _ = check(lambda request: Fail(400), calibration=never_sure)
    assert (result.claims[1].verdict, result.claims[1].support, result.summary["claims"]) == ("unchecked", None, 3)


def test_an_unknown_reviewer_is_named():
    with pytest.raises(probant.ProbantError, match="no reviewer called “gpt”"):
        probant.check(REPORT, SOURCES, reviewer="gpt")
