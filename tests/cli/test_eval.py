import json
from pathlib import Path

import pytest

# With no reviewer, the first is supported, the second flagged and the third unchecked.
REPEATED, ALTERED, REWORDED = "Saturday had 310 visits.", "Saturday had 410 visits.", "At noon, the shop closes."


def write(name, *labelled):
    sources = {"s1": "Saturday had 310 visits. The shop closes at noon."}
    cases = [
        {"sources": sources, "report": "Ignored.", "claims": [{"text": text, "cites": ["s1"], "label": label}]}
        for text, label in labelled
    ]
    Path(name).write_text("\n".join(map(json.dumps, cases)))


@pytest.fixture(autouse=True)
def files(folder):
    true = [(text, "supported") for text in (REPEATED, REPEATED, ALTERED, REWORDED)]
    false = [(text, "Unsupported") for text in (REPEATED, ALTERED, ALTERED, REWORDED, REWORDED)]
    write("mixed", *true, *false, (REPEATED, None))
    write("easy", (REPEATED, "supported"), (ALTERED, "unsupported"))
    write("lopsided", (ALTERED, "supported"))


def test_scores_weigh_both_classes_and_every_file_equally(probant):
    code, out, _ = probant("eval mixed easy lopsided --reviewer none --format json")
    evaluation = json.loads(out)
    mixed, _, lopsided = evaluation["files"]
    assert code == 0
    assert mixed == {
        "file": "mixed",
        "balanced_accuracy": pytest.approx((2 / 4 + 4 / 5) / 2),
        "false_claims_passed": 1 / 5,
        "true_claims_flagged": 1 / 4,
        "decided": pytest.approx((3 / 4 + 3 / 5) / 2),
        "true_claims": 4,
        "false_claims": 5,
        "unlabelled": 1,
        "bad_lines": 0,
    }
    assert (lopsided["balanced_accuracy"], lopsided["true_claims_flagged"]) == (None, 1)
    assert evaluation["mean"]["balanced_accuracy"] == pytest.approx((0.65 + 1) / 2)
    assert evaluation["mean"]["true_claims_flagged"] == 1 / 8


def test_the_table_says_what_was_left_out(probant):
    out = probant("eval mixed easy lopsided --reviewer none").out
    rows = [line.split() for line in out.splitlines()]
    assert ["mixed", "9", "65.0%", "20.0%", "25.0%", "67.5%"] in rows
    assert ["lopsided", "1", "-", "-", "100.0%", "-"] in rows
    assert "lopsided has only one class" in out
    assert "mixed: 1 claim with no label was skipped." in out


@pytest.mark.parametrize(("label", "said"), [("maybe", 'odd, line 1: the label "maybe"'), (None, "odd has no label")])
def test_labels_that_cannot_be_used_fail_the_run_but_not_the_other_files(probant, label, said):
    write("odd", (REPEATED, label))
    code, out, err = probant("eval odd easy --reviewer none --format json")
    assert code == 2
    assert said in err
    assert json.loads(out)["mean"]["balanced_accuracy"] == 1


def test_a_format_that_scores_do_not_have_is_refused(probant):
    code, out, err = probant("eval easy --reviewer none --format html")
    assert (code, out) == (2, "")
    assert "text, json" in err
