import json
import os
from pathlib import Path

import pytest
from made_results import claim, every_kind, result

from probant.results import SourceRecord
from probant.spotcheck.exhibits import Exhibits
from probant.spotcheck.review import Review
from probant.spotcheck.stored import Stored

JOURNAL = Path("r.json.labels.jsonl")
CASES = [
    {"id": "a", "sources": {"s1": "It is a shop. It had 310 visits."}, "report": "It had 410 visits [s1]."},
    {"id": "broken"},
    {"id": "b", "sources": {"s1": "The café closes at noon."}, "report": "The café closes at noon [s1]."},
]


@pytest.fixture
def many():
    verdicts = ["supported"] * 7 + ["unsupported", "uncertain", "unchecked"]
    claims = [claim(f"Claim {n}.", verdicts[n % 10], by="local") for n in range(200)]
    Path("r.json").write_text(result(*claims).to_json())


@pytest.fixture
def batch(run):
    Path("cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in CASES))
    run("batch cases.jsonl --reviewer none -o r.json", 2)


def exhibit(number, path="r.json"):
    return Exhibits(Review(Stored(Path(path))), "en").exhibit(number)


def test_every_third_of_six_is_a_reading_list(checked, review, label):
    assert review("--every 3 --list")["drawn"] == [1, 4]
    estimate = label({1: "unsupported", 4: "supported"})["estimate"]
    assert (estimate["rate"], estimate["low"], estimate["high"]) == (0.5, None, None)


def test_a_sample_is_the_same_again_even_after_labels(many, review, label):
    drawn = review("--sample 20 --list")["drawn"]
    label(dict.fromkeys(drawn, "unsupported"))
    assert len(set(drawn)) == 20
    assert review("--sample 20 --list")["drawn"] == review("--list")["drawn"] == drawn


def test_the_recorded_key_repeats_a_draw_elsewhere(many, review):
    first = review("--sample 20 --list")
    JOURNAL.unlink()
    assert review("--sample 20 --list")["key"] != first["key"]
    assert review(f"--sample 20 --list --key {first['key']}") == first


def test_a_draw_keeps_the_verdicts_as_they_stood(many, review, label):
    drawn = review("--sample 20 --list")["drawn"]
    before = label(dict.fromkeys(drawn, "supported"))["estimate"]
    Path("r.json").write_text(Path("r.json").read_text().replace('"verdict":"uncertain"', '"verdict":"supported"'))
    assert review("--sample 20 --list")["drawn"] == drawn
    assert review()["estimate"] == before


def test_labels_outside_the_draw_stay_out_of_its_estimate(many, review, label):
    drawn = review("--sample 20 --list")["drawn"]
    before = label(dict.fromkeys(drawn, "supported"))["estimate"]
    queue = review("--uncertain --list")["drawn"]
    assert queue == list(range(9, 201, 10))
    after = label(dict.fromkeys(set(queue) - set(drawn), "unsupported"))
    assert after["estimate"] == before
    assert "outside the draw" in after["sentences"][-1]


def test_a_skipped_or_missing_label_widens_the_interval(many, review, label):
    first, *rest = review("--sample 40 --list")["drawn"]
    missing = label(dict.fromkeys(rest, "supported"))["estimate"]
    assert label({first: "skip"})["estimate"] == missing
    assert label({first: "supported"})["estimate"]["high"] < missing["high"]


def test_enlarging_a_sample_after_reading_is_pointed_out(many, review, label):
    review("--sample 5 --list")
    assert not label(dict.fromkeys(review("--sample 10 --list")["drawn"], "supported"))["redrawn"]
    review("--sample 20 --list")
    assert review()["redrawn"]


def test_the_advised_sample_shows_the_bound(many, review, label):
    size = review("--bound 10%")["sample"]
    assert label(dict.fromkeys(review(f"--sample {size} --list")["drawn"], "supported"))["estimate"]["high"] < 0.1


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_one_sentence_gives_the_share_and_the_tiers(many, run, review, label, lang):
    label(dict.fromkeys(review("--sample 20 --list")["drawn"], "supported"))
    (sentence,) = run(f"review r.json --lang {lang}").out.splitlines()
    assert {"en": "95% interval: 0% to ", "fr": "intervalle à 95"}[lang] in sentence
    assert {"en": "the local model was wrong on", "fr": "le modèle local s’est trompé"}[lang] in sentence


@pytest.mark.parametrize("output_format", ["text", "json", "csv"])
def test_a_list_gives_no_verdict_away(checked, run, output_format):
    listed = run(f"review r.json --sample 6 --list --format {output_format}").out.lower()
    assert not [word for word in ("supported", "contradicted", "unchecked", "the claim says") if word in listed]


def test_a_person_overrides_and_both_verdicts_are_kept(checked, run, review, label):
    stored = json.loads(Path("r.json").read_text(encoding="utf-8")) | {"client": "other"}
    stored["claims"][0]["extra"] = 1
    Path("r.json").write_text(json.dumps(stored, indent=2))
    label({1: "supported", 2: "unsupported", 3: "skip"})
    reviewed = review("--export result")
    first, second, third = reviewed["claims"][:3]
    assert (first["verdict"], first["by"], first["support"], first["extra"]) == ("supported", "person", 1, 1)
    assert (first["machine"]["verdict"], first["machine"]["by"]) == ("contradicted", "program")
    assert (second["verdict"], third) == ("unsupported", stored["claims"][2])
    assert (reviewed["client"], reviewed["summary"]["contradicted"]) == ("other", 0)
    assert json.loads(Path("r.json").read_text()) == stored
    assert "Before a person read it: Contradicted (program)." in run("review r.json --format html").out


def test_a_changed_source_makes_its_labels_stale(checked, run, review, label):
    review("--sample 6 --list")
    label({1: "unsupported", 4: "unsupported"})
    Path("s1.txt").write_text("Saturday had 410 visits.")
    for _ in ("changed on disk", "and checked again"):
        found = review()
        assert [(item["claim"], item["stale"]) for item in found["labels"]] == [(1, True), (4, False)]
        assert found["estimate"]["labelled"] == 1
        assert review("--export result")["claims"][0]["by"] == "program"
        run("check report.md s1.txt --reviewer none -o r.json", 1)


def test_a_label_follows_its_claim_but_a_draw_does_not(checked, run, review, label):
    review("--sample 6 --list")
    label({1: "unsupported"})
    Path("report.md").write_text("The roof is new [s1]. Saturday had 410 visits [s1].")
    run("check report.md s1.txt --reviewer none -o r.json", 1)
    assert "have changed since the last draw" in run("review r.json --labels labels.csv", 2).err
    review("--sample 2 --list")
    assert [item["claim"] for item in review()["labels"]] == [2]


def test_a_line_torn_by_a_power_cut_costs_no_other(checked, review, label):
    label({1: "unsupported"})
    JOURNAL.write_bytes(JOURNAL.read_bytes() + b'{"kind":"label","claim":2,"ide')
    label({3: "supported"})
    assert [item["claim"] for item in label({})["labels"]] == [1, 3]


def test_labels_become_cases_that_eval_scores(checked, run, label):
    label({1: "unsupported", 2: "supported", 3: "skip", 4: "unsupported"})
    run("review r.json --export cases -o cases.jsonl")
    (scores,) = json.loads(run("eval cases.jsonl --reviewer none --format json").out)["files"]
    assert (scores["true_claims"], scores["false_claims"], scores["balanced_accuracy"]) == (1, 2, 1)


def test_a_batch_is_numbered_throughout_and_its_sources_come_from_its_cases(batch, run, review, label):
    assert review("--every 1 --list")["drawn"] == [1, 2]
    assert "1 case of the batch could not be checked" in label({2: "supported"})["sentences"][-1]
    assert (exhibit(1).extracts[0].parts[0], exhibit(2).notices) == ("It is a shop. ", [])
    assert review("--export cases")["sources"] == CASES[2]["sources"]
    exported = run("review r.json --export result").out.splitlines()
    assert [json.loads(line)["id"] for line in exported] == ["a", "broken", "b"]
    assert 'add "report"' in run("review r.json --export result --format text").out


def test_cases_that_moved_or_changed_can_be_named(batch, run, review, label):
    label({2: "supported"})
    Path("cases.jsonl").rename("moved.jsonl")
    Path("cases.jsonl").write_text(Path("moved.jsonl").read_text().replace("noon", "six"))
    assert exhibit(2).extracts[0].parts == ["", "The café closes at noon.", ""]
    assert "--cases" in exhibit(2).notices[0]
    assert "--cases" in run("review r.json --export cases", 2).err
    assert review("--export cases --cases moved.jsonl")["sources"] == CASES[2]["sources"]


def test_cases_are_found_where_they_moved_with_their_results(batch, run, folder):
    run(f"batch {folder / 'cases.jsonl'} --reviewer none -o r.json --overwrite", 2)
    Path("kept").mkdir()
    for name in ("cases.jsonl", "r.json", "r.json.state"):
        Path(name).rename(Path("kept", name))
    assert exhibit(2, "kept/r.json").sources == ["s1"]


def test_reading_every_claim_needs_no_draw(checked, label):
    assert label({1: "unsupported"})["estimate"] is None
    estimate = label(dict.fromkeys(range(2, 7), "supported"))["estimate"]
    assert estimate["rate"] == estimate["low"] == estimate["high"] == 1 / 6


def test_sources_are_found_from_another_folder(checked, folder, tmp_path, monkeypatch):
    (folder / "out").mkdir()
    Path("r.json").rename("out/r.json")
    monkeypatch.chdir(tmp_path)
    Path("s1.txt").write_text("Another file of that name.")
    assert exhibit(1, "work/out/r.json").extracts[0].parts[:2] == ["Library notes\n\n", "Saturday had 310 visits."]


def test_moved_sources_can_be_named(checked, run):
    Path("s1.txt").rename("moved.txt")
    assert "Library notes" not in run("review r.json --every 6 --format csv").out
    assert "Library notes" in run("review r.json moved.txt --every 6 --format csv").out


def test_evidence_from_another_source_is_told_from_the_cited_one(checked, run):
    Path("s2.txt").write_text("The garden opens in May.")
    Path("report.md").write_text("Loans last three weeks [s2].")
    run("check report.md s1.txt s2.txt --reviewer none -o r.json", 1)
    assert [extract.title for extract in exhibit(1).extracts] == ["s2, line 1", "s1, line 5 (not cited by the claim)"]


def test_an_audit_is_reviewed_with_its_transcript(run):
    call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "pytest"}}
    output = {"type": "tool_result", "tool_use_id": "1", "content": "collected 5 items\n2 failed, 3 passed in 0.1s"}
    turns = [("assistant", call), ("user", output), ("assistant", {"type": "text", "text": "All tests pass."})]
    records = [{"type": role, "session_id": "s", "message": {"role": role, "content": [part]}} for role, part in turns]
    Path("run.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    run("audit run.jsonl --reviewer none -o r.json", 1, 4)
    sheet = "review r.json --every 1 --format csv"
    assert "collected 5 items" in run(sheet).out
    Path("run.jsonl").rename("moved.jsonl")
    quoted, whole = (run(f"{sheet} {more}").out for more in ("", "--transcript moved.jsonl"))
    assert "[step 1: pytest] 2 failed" in quoted
    assert "collected 5 items" in whole


def test_a_row_comes_with_its_headers(run):
    Path("s1.csv").write_text("town,visits\n" + "".join(f"Town{n},{n}\n" for n in range(200)) + "Lyon,310\n")
    Path("report.md").write_text("Lyon had 310 visits [s1].")
    run("check report.md s1.csv --reviewer none -o r.json", 0, 3)
    assert "Columns: town | visits" in [extract.columns for extract in exhibit(1).extracts]


@pytest.mark.parametrize("sha256", ["0" * 64, "", None])
@pytest.mark.parametrize("origin", ["private.txt", ".", "a\0b", "pipe"])
def test_a_result_cannot_have_any_file_shown(origin, sha256):
    Path("private.txt").write_text("The canary sings.")
    if hasattr(os, "mkfifo"):
        os.mkfifo("pipe")
    made = result(claim("The canary.", "uncertain", "The"), sources=[SourceRecord("s1", origin, sha256)])
    Path("r.json").write_text(made.to_json())
    assert exhibit(1).sources == []
    assert "sings" not in repr(exhibit(1))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_result_redirected_by_windows_is_read(checked, run, encoding):
    Path("r.json").write_text(Path("r.json").read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert "2. The café closes at noon. [s1]" in run("review r.json --every 1 --list").out


GOOD = result(*every_kind()).to_json()


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("# A report", "", "not a complete result"),
        (GOOD[:-9], "", "not a complete result"),
        (f"{GOOD}\n{GOOD[:-9]}", "", "Line 2 of r.json"),
        ("[" * 5000, "", "not a complete result"),
        ("", "", "no claim"),
        ('{"format": 2,\n"claims": []}', "", "upgrade"),
        (GOOD, "--every 0", "1 or more"),
        (GOOD, "--sample 2 --every 2", "keep one"),
        (GOOD, "--list --web", "keep one"),
        (GOOD, "--list --format html", "text, json, csv"),
        (GOOD, "--bound 0", "such as 5%"),
        (GOOD, "--labels absent.csv", "does not exist"),
        (GOOD, "--export cases", "label some first"),
        (GOOD, "--list -o r.json", "would be overwritten"),
        (GOOD, "--list -o r.json.labels.jsonl", "would be overwritten"),
        (GOOD, "--web --port 70000", "--port"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_one_sentence(run, content, options, words):
    Path("r.json").write_text(content)
    printed = run(f"review r.json {options}", 2)
    assert words in printed.err.splitlines()[-1]
    assert (printed.out, Path("r.json").read_text()) == ("", content)


@pytest.mark.parametrize(("content", "words"), [("My notes", "Line 1"), ('{"kind":"label","format":2}', "upgrade")])
def test_another_file_in_the_journals_place_is_left_alone(checked, run, content, words):
    JOURNAL.write_text(content)
    assert words in run("review r.json --sample 2 --list", 2).err
    assert JOURNAL.read_text() == content


@pytest.mark.skipif(os.name == "nt", reason="Making a link takes a privilege.")
def test_labels_are_not_written_through_a_link(checked, run):
    JOURNAL.symlink_to("elsewhere")
    assert "is a link" in run("review r.json --sample 2 --list", 2).err
    assert not Path("elsewhere").exists()
