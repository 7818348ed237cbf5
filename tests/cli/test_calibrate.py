import json
from pathlib import Path

PLACES = ["museum", "library", "pool", "school", "bakery", "clinic", "market", "theatre", "station", "chapel", "zoo"]


def write_cases(places):
    """Labels by someone for whom a likely guess is no support."""
    with Path("cases.jsonl").open("w", encoding="utf-8") as file:
        for place in places:
            claims = [
                {"text": f"The {place} is shut on Mondays.", "cites": ["s1"], "label": "supported"},
                {"text": f"The {place} opens on Tuesdays.", "cites": ["s1"], "label": "unsupported"},
            ]
            print(json.dumps({"sources": {"s1": f"On Mondays, the {place} is closed."}, "claims": claims}), file=file)


def test_a_fitted_calibration_is_used_and_named_in_results(probant, visits):
    write_cases(PLACES)
    run = probant("calibrate cases.jsonl -o mine.json")
    assert run.code == 0
    assert "11 true and 11 false" in run.err
    result = json.loads(probant("check open.md s1.txt --calibration mine.json --format json").out)
    assert result["versions"]["calibration"] == json.loads(Path("mine.json").read_bytes())["version"]
    assert result["claims"][0]["verdict"] == "supported"


def test_too_few_cases_write_nothing(probant):
    write_cases(PLACES[:2])
    run = probant("calibrate cases.jsonl -o mine.json")
    assert (run.code, Path("mine.json").exists()) == (2, False)
    assert "at least 10 of each" in run.err


def test_a_calibration_of_another_model_or_no_calibration_is_refused(probant, visits):
    fields = {"version": "1", "model": "other", "bias": 0, "weights": {}, "flag_below": 0.2, "pass_from": 0.8}
    Path("other.json").write_text(json.dumps(fields))
    Path("lax.json").write_text(json.dumps(fields | {"pass_from": 0}))
    assert "fitted on other" in probant("check open.md s1.txt --calibration other.json").err
    assert "lax.json is not a calibration" in probant("check open.md s1.txt --calibration lax.json").err
