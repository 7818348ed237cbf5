import json
from pathlib import Path

import pytest
from batch_cases import start_batch, write_cases
from filelock import FileLock

from probant.batch.workers import PROCESSES_FROM

BATCH = "batch cases.jsonl --reviewer none -o out.jsonl"
OUT = Path("out.jsonl")


def test_a_killed_batch_continues_with_each_result_once_and_in_order(probant):
    count = 2 * PROCESSES_FROM
    write_cases("tfbo" * (count // 4))
    with start_batch() as process:
        process.kill()
        # Worker processes hold this pipe too, so it ends only if they followed their parent.
        process.stderr.read()
    before = OUT.read_bytes()
    assert 0 < before.count(b"\n") < count
    code, _, err = probant(BATCH)
    assert OUT.read_bytes().startswith(before[: before.rindex(b"\n")])
    assert [json.loads(line)["id"] for line in OUT.read_bytes().splitlines()] == [f"c{n}" for n in range(count)]
    assert code == 2
    assert "Continuing" in err
    assert f"Cases: {count} (250 passed, 250 flagged, 250 left open, 250 unusable)" in err


@pytest.mark.parametrize(
    ("share", "tail"), [(0, b""), (0.01, b""), (0.5, b""), (0.5, b"\0" * 99), (0.9999, b""), (1, b"{")]
)
def test_a_file_cut_anywhere_is_completed(probant, folder, share, tail):
    write_cases("ftttt")
    first = probant(BATCH)
    whole = OUT.read_bytes()
    OUT.write_bytes(whole[: int(share * len(whole))] + tail)
    again = probant(BATCH)
    assert (OUT.read_bytes(), again.code) == (whole, 1)
    assert again.err.endswith(first.err)
    assert sorted(path.name for path in folder.iterdir()) == ["cases.jsonl", "out.jsonl", "out.jsonl.state"]


def test_a_finished_batch_is_not_done_again_but_is_gated_again(probant):
    write_cases("tf")
    probant(BATCH)
    written = OUT.stat().st_mtime_ns
    code, _, err = probant(f"{BATCH} --max-flagged 50%")
    assert (code, OUT.stat().st_mtime_ns) == (0, written)
    assert "already complete" in err


def swap_lines():
    OUT.write_bytes(b"".join(reversed(OUT.read_bytes().splitlines(keepends=True))))


@pytest.mark.parametrize(
    ("change", "options", "named"),
    [
        (lambda: write_cases("tt"), "", "input has changed"),
        (lambda: write_cases("tft"), "", "input has changed"),
        (lambda: None, "--require-citations", "require_citations: false → true"),
        (lambda: Path("out.jsonl.state").unlink(), "", "exists"),
        (lambda: Path("out.jsonl.state").write_text('{"format": 2}'), "", "exists"),
        (swap_lines, "", "line 1"),
    ],
)
def test_after_a_change_nothing_is_replaced_without_overwrite(probant, change, options, named):
    write_cases("tf")
    probant(BATCH)
    change()
    before = OUT.read_bytes()
    code, _, err = probant(f"{BATCH} {options}")
    assert (code, OUT.read_bytes(), err.count("\n")) == (2, before, 1)
    assert named in err
    assert "--overwrite" in err
    assert probant(f"{BATCH} {options} --overwrite").code != 2
    assert OUT.read_bytes().count(b"\n") == Path("cases.jsonl").read_bytes().count(b"\n")


@pytest.mark.parametrize("output_format", ["text", "html"])
def test_another_format_replaces_results_only_with_overwrite(probant, output_format):
    write_cases("t")
    probant(BATCH)
    before = OUT.read_bytes()
    assert (probant(f"{BATCH} --format {output_format}").code, OUT.read_bytes()) == (2, before)
    assert [probant(f"{BATCH} --format {output_format} {more}").code for more in ("--overwrite", "")] == [0, 0]


def test_overwrite_spares_the_inputs_and_waits_for_a_first_result(probant):
    write_cases("t")
    probant(BATCH)
    before = OUT.read_bytes()
    assert probant(f"{BATCH} --overwrite --baseline out.jsonl").code == 2
    write_cases("")
    assert probant(f"{BATCH} --overwrite").code == 2
    assert OUT.read_bytes() == before


def test_two_batches_do_not_share_a_file(probant):
    write_cases("t")
    with FileLock("out.jsonl.lock"):
        code, _, err = probant(BATCH)
    assert (code, OUT.exists()) == (2, False)
    assert "Another batch" in err


def test_a_missing_folder_is_named(probant):
    write_cases("t")
    code, _, err = probant("batch cases.jsonl --reviewer none -o nowhere/out.jsonl")
    assert (code, Path("nowhere").exists()) == (2, False)
    assert "cannot be written" in err


@pytest.mark.parametrize("name", ["out.html", "out.md", "out.xml"])
def test_a_document_holds_every_case(probant, name):
    write_cases("tfb")
    assert probant(f"batch cases.jsonl --reviewer none -o {name}").code == 2
    text = Path(name).read_text(encoding="utf-8")
    assert all(part in text for part in ("c1", "410", "is empty"))
