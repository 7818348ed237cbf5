import gzip
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from probant.batch import WINDOW, check_cases
from probant.cases import BadCase, Case, read_cases
from probant.pipeline import Checker
from probant.settings import Settings

SOURCES = {"s1": "Saturday had 310 visits. The café closes at noon."}
TRUE = {"id": "true", "sources": SOURCES, "report": "The café closes at noon [s1].", "notes": [float("nan")]}
FALSE = {"id": 7, "sources": SOURCES, "claims": [{"text": "Saturday had 410 visits.", "cites": ["s1"], "label": 3}]}
OPEN = {"sources": SOURCES, "report": "At noon, the café closes [s1]."}
BATCH = "batch cases.jsonl --reviewer none"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")


def jsonl(*cases):
    return "".join((case if isinstance(case, str) else json.dumps(case, ensure_ascii=False)) + "\n" for case in cases)


def write(*cases):
    Path("cases.jsonl").write_text(jsonl(*cases), encoding="utf-8")


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def read(data):
    return list(read_cases(io.BufferedReader(io.BytesIO(data)), "cases"))


def start(*arguments):
    command = [sys.executable, "-m", "probant", "batch", "-", "--reviewer", "none", *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0)


@pytest.mark.parametrize(
    ("cases", "code"),
    [([TRUE], 0), ([TRUE, OPEN], 3), ([OPEN, FALSE], 1), ([FALSE, "{"], 2), ([TRUE | {"report": "Hello!"}], 3)],
)
def test_the_gravest_exit_code_wins(probant, cases, code):
    write(*cases)
    assert probant(BATCH).code == code


def test_results_keep_their_order_and_ids(probant):
    count = 3 * WINDOW
    write(*((FALSE if number % 3 else TRUE) | {"id": number} for number in range(count)))
    _, out, err = probant(f"{BATCH} -o out.jsonl")
    results = records(Path("out.jsonl").read_text(encoding="utf-8"))
    assert [(result["id"], result["summary"]["supported"]) for result in results] == [
        (number, 0 if number % 3 else 1) for number in range(count)
    ]
    assert out == ""
    assert f"Cases: {count} ({WINDOW} passed, {2 * WINDOW} flagged" in err


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ('{"id": "x", ', "column"),
        ("[1, 2]", "object"),
        ("[" * 100_000, "nested"),
        ({"id": "x"}, '"report" or "claims"'),
        (TRUE | {"id": "x", "report": " "}, "empty"),
        (TRUE | {"id": "x", "report": 3}, '"report"'),
        (TRUE | {"id": "x", "sources": ["cases.jsonl"]}, '"sources"'),
        (TRUE | {"id": "x", "sources": "cases.jsonl"}, '"sources"'),
        (FALSE | {"id": "x", "claims": [{"cites": []}]}, '"claims"'),
        (TRUE | {"id": [1]}, '"id"'),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_line_gets_a_record_in_its_place(probant, bad, named):
    write(TRUE, "", bad, FALSE)
    code, out, err = probant(BATCH)
    first, error, last = records(out)
    assert (code, first["id"], error["line"], last["id"]) == (2, "true", 3, 7)
    assert error["id"] == ("x" if isinstance(bad, dict) and bad["id"] == "x" else None)
    assert error["error"].startswith("cases.jsonl, line 3: ")
    assert named in error["error"]
    assert error["error"] in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n \n"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    text = jsonl(TRUE, FALSE)
    saved = read(text.replace("\n", newline).rstrip().encode(encoding))
    assert [(case.report, case.sources) for case in saved] == [(c.report, c.sources) for c in read(text.encode())]


def test_unicode_separators_and_half_an_emoji_stay_in_their_case():
    (case,) = read('{"report": "a\u2028b\x85c \\ud83d \\ud83d\\ude00"}'.encode())
    assert case.report == "a\u2028b\x85c \ufffd \U0001f600"


def test_an_id_that_pandas_made_a_float_is_no_fault():
    cases = read(jsonl(*(TRUE | {"id": id} for id in (7.0, float("nan"), 1.5))).encode())
    assert [(type(case), repr(case.id)) for case in cases] == [(Case, "7"), (Case, "None"), (Case, "'1.5'")]


def test_an_oversized_line_is_skipped_whole(monkeypatch):
    monkeypatch.setattr("probant.cases.lines.LINE_LIMIT", 200)
    cases = read(jsonl(TRUE | {"report": "word " * 9000}, TRUE).encode())
    assert [(type(case), case.line) for case in cases] == [(BadCase, 1), (Case, 2)]


@pytest.mark.parametrize("content", [b"", b"\n\n", gzip.compress(b"{}", mtime=0)], ids=["empty", "blank", "gzip"])
def test_an_unusable_file_gets_one_line_and_no_output(probant, folder, content):
    Path("cases.jsonl").write_bytes(content)
    code, _, err = probant(f"{BATCH} -o out.jsonl")
    assert (code, err.count("\n")) == (2, 1)
    assert "cases.jsonl" in err
    assert not list(folder.glob("out*"))


def test_the_cases_are_never_overwritten(probant):
    write(TRUE)
    assert probant(f"{BATCH} -o cases.jsonl").code == 2
    assert Path("cases.jsonl").read_text(encoding="utf-8") == jsonl(TRUE)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "report", "claims", "sources", "text", "cites"]), inner)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(VALUES, min_size=2, max_size=4))
def test_any_json_gives_one_entry_a_line(values):
    cases = read("\n".join(map(json.dumps, values)).encode())
    assert [case.line for case in cases] == list(range(1, len(values) + 1))


def test_input_is_read_only_a_little_ahead():
    cases = (Case(line, line, TRUE["report"], SOURCES) for line in range(10**9))
    seen = []
    with Checker(Settings(reviewer="none")) as checker:
        first, _ = next(check_cases((seen.append(case) or case for case in cases), checker))
    assert first.id == 0
    assert len(seen) <= 2 * WINDOW + 1


@posix_only
def test_each_result_comes_before_the_next_case_and_ctrl_c_is_quiet():
    with start() as process:
        for case in (TRUE, FALSE):
            process.stdin.write(jsonl(case).encode())
            assert json.loads(process.stdout.readline())["id"] == case["id"]
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


@posix_only
def test_an_interrupted_batch_keeps_its_work():
    with start("-o", "out.jsonl") as process:
        process.stdin.write(jsonl(TRUE, "{").encode())
        assert b"line 2" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert [record["id"] for record in records(Path("out.jsonl").read_text(encoding="utf-8"))] == ["true", None]


@posix_only
@pytest.mark.parametrize("output_format", ["json", "text"])
def test_a_closed_pipe_is_quiet_and_no_pass(output_format):
    with start("--format", output_format) as process:
        process.stdout.close()
        process.stdin.write(jsonl(TRUE).encode())
        assert (process.wait(60), process.stderr.read()) == (141, b"")
