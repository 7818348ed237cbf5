"""A promptfoo assertion: the output must be supported by the test's `context`."""

from probant.testing import assert_supported


def get_assert(output, context):
    variables = context["vars"]
    try:
        assert_supported(output, contexts=variables["context"], question=variables.get("question"))
    except AssertionError as failure:
        return {"pass": False, "score": 0, "reason": str(failure)}
    return {"pass": True, "score": 1, "reason": "Every claim is supported."}
