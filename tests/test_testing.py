import pytest

from probant import ProbantError, check
from probant.testing import assert_supported

SOURCES = {"s1": "Saturday had 310 visits. The café closes at noon."}


def test_a_supported_report_gives_its_result():
    assert assert_supported("The café closes at noon [1].", contexts=[SOURCES["s1"]], reviewer="none").claims


def test_a_failure_shows_the_claim_and_its_evidence():
    with pytest.raises(AssertionError) as failure:
        assert_supported("The café closes at noon [s1]. Saturday had 410 visits [s1].", SOURCES, reviewer="none")
    text = str(failure.value)
    assert text.startswith("1 claim of 2 is not supported.\n")
    assert all(part in text for part in ("Saturday had 410 visits", "Saturday had 310 visits", "s1, line 1"))


@pytest.mark.parametrize("report", ["Hello!", "At noon, the café closes [s1]."])
def test_what_was_not_checked_fails(report):
    with pytest.raises(AssertionError):
        assert_supported(report, SOURCES, reviewer="none", allow_uncertain=True)


def test_giving_up_can_be_made_to_fail():
    result = check("I could not find this in the sources.", SOURCES, reviewer="none")
    assert assert_supported(result) is result
    with pytest.raises(AssertionError):
        assert_supported(result, allow_not_found=False)


def test_a_question_gives_sense_to_the_answer():
    assert assert_supported("No.", contexts="Dogs are not allowed.", question="Are dogs allowed?", reviewer="none")


def test_a_broken_test_is_not_a_wrong_answer():
    with pytest.raises(ProbantError):
        assert_supported("It rained.", SOURCES, contexts=["It rained."])
