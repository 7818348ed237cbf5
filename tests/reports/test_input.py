"""JSON lists of claims, unusable reports, and what holds for any text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from report_reading import finder, read

from probant.claims import Citation
from probant.errors import ProbantError
from probant.reports import MAX_CHARACTERS, ListedClaim, listed_claims, read_report


@pytest.mark.parametrize(
    "text",
    [
        '["It is open [s1]."]',
        '[{"text": "It is open.", "cites": ["s1"], "label": 1}]',
        '[{"text": "It is open [s2].", "cites": "[s1]"}]',
        '[{"text": "It is **open** [1].", "cites": null}]',
        '\ufeff{"claims": [{"text": "It is open.", "cites": 1}]}',
        '```json\n[{"text": "It is open.", "cites": [1]}]\n```',
        "[1] It is open.",
        "\x1b[32mIt is open [s1].\x1b[0m",
    ],
)
def test_one_cited_claim(text):
    (claim,) = read(text)
    assert (claim.statement, claim.citations) == ("It is open.", (Citation("s1"),))


def test_listed_claims_are_never_dropped_or_split():
    texts = ["Hello!", "", "It is big. It is old.", "I found no log, but all tests pass.", "I could not find it."]
    report = listed_claims([ListedClaim(text) for text in texts], finder())
    assert [report.text[slice(*claim.span)] for claim in report.claims] == texts
    assert [claim.not_found for claim in report.claims] == [False, False, False, False, True]


def test_listed_lines_and_context():
    (claim,) = listed_claims([ListedClaim("It is 5.", "app.py:12-20", "The limit is set.")], finder()).claims
    assert (claim.citations, claim.context) == ((Citation("src/app.py", lines=(12, 20)),), "The limit is set.")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" \n", "empty"),
        ("\ufeff", "empty"),
        ("PK\0\0", "binary"),
        pytest.param("a" * (MAX_CHARACTERS + 1), "too_long", id="long"),
        ('[{"text": "a"},', "bad_json"),
        ('["a", "b', "bad_json"),
        ("[{'text': 'a'}]", "bad_json"),
        ('[{"claim": "a"}]', "bad_json"),
        ('// exported\n["a"]', "bad_json"),
        ('{"answer": "a"}', "bad_json"),
        pytest.param('[{"text": "a", "x": ' + "[" * 100_000, "bad_json", id="deep"),
    ],
)
def test_unusable_report(text, code):
    with pytest.raises(ProbantError) as caught:
        read_report(text, finder(), name="answer.md")
    assert caught.value.message.code == f"report.{code}"
    assert all(caught.value.message.say(lang).startswith("answer.md ") for lang in ("en", "fr"))


PIECES = [
    *'[]()`*_|>#"«»¹\\.,:;?\t\r\n é😀\ud800\ufeff\xa0\x0b\x85',
    *("\n\n", "\n- ", "\n1. ", "\n  ", "\n|-|-|\n", "\n```\n", "<p>", "</p>", "<sup>", "<!--", "[s1]", "[^a]:", "[1]"),
    *("](", "Source: ", "## Sources\n", "It is 5", "not found", ", but ", "see ", "app.py:3", "https://a.b", "【1†x】"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(texts)
def test_any_text_gives_clean_claims_in_order(text):
    claims = read("It is 4.\n\n" + text)
    assert claims[0].statement == "It is 4."
    assert [claim.span[0] for claim in claims] == sorted(claim.span[0] for claim in claims)
    assert all(claim.statement and not {"\0", "\1"} & set(claim.statement) for claim in claims)


@settings(derandomize=True, deadline=None)
@given(st.lists(texts, max_size=3))
def test_any_list_gives_one_claim_an_item(items):
    report = listed_claims([ListedClaim(text, text) for text in items], finder())
    assert [report.text[slice(*claim.span)] for claim in report.claims] == items
