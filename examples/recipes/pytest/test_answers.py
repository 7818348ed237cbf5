"""Run with `pytest examples/recipes/pytest`."""

import pytest

from probant.testing import assert_supported

POLICY = ["Items may be returned within 14 days.", "Gift cards cannot be refunded."]


def ask(question):
    """Call your own application here: it gives an answer, and the texts that it retrieved."""
    answers = {"Can I return an item?": "Yes, 14 days [1].", "Can gift cards be refunded?": "No [2]."}
    return answers[question], POLICY


@pytest.mark.parametrize("question", ["Can I return an item?", "Can gift cards be refunded?"])
def test_the_answer_is_supported(question):
    answer, contexts = ask(question)
    assert_supported(answer, contexts=contexts, question=question)
