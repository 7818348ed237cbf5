"""Case files as RAGAS, DeepEval, pandas and spreadsheets save them."""

import csv
import io
import json
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probant.cases import BadCase, case_from, read_cases, read_rows
from probant.errors import ProbantError

CONTEXTS = ['L’été, le café ferme à midi; c\'est "tôt".', "Saturday had 310 visits.\nSunday, 12."]
QUESTION, ANSWER = "Ferme-t-il à midi ?", "Oui, à midi [1]."
EXPECTED = (ANSWER, {"1": CONTEXTS[0], "2": CONTEXTS[1]}, QUESTION)
COLUMNS = {
    "ragas": ["user_input", "response", "retrieved_contexts"],
    "old ragas": ["question", "answer", "contexts"],
    "deepeval": ["input", "actual_output", "retrieval_context"],
}


def read(data, name="cases"):
    cases = list(read_cases(io.BufferedReader(io.BytesIO(data)), name))
    assert len(list(read_rows(io.BufferedReader(io.BytesIO(data)), name))) == len(cases)
    return cases


def contents(data, name="cases"):
    return [c.problem.code if isinstance(c, BadCase) else (c.report, c.sources, c.question) for c in read(data, name)]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def parquet(records):
    pyarrow, writer = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    file = io.BytesIO()
    writer.write_table(pyarrow.Table.from_pylist(records), file)
    return file.getvalue()


@pytest.mark.parametrize("columns", COLUMNS.values(), ids=COLUMNS)
@pytest.mark.parametrize(
    "save",
    [
        lambda record: f"{json.dumps(record)}\n".encode() * 2,
        lambda record: json.dumps([record] * 2, indent=4).encode(),
        lambda record: table([record, record.values(), record.values()]).encode(),
        lambda record: parquet([record] * 2),
    ],
    ids=["jsonl", "json", "csv", "parquet"],
)
def test_each_tools_columns_in_each_format(columns, save):
    record = dict(zip(columns, (QUESTION, ANSWER, CONTEXTS), strict=True)) | {
        "reference": "Non.",
        "context": ["Ideal."],
    }
    assert contents(save(record)) == [EXPECTED] * 2


@pytest.mark.parametrize("flatten", [json.dumps, str, lambda texts: str(np.array(texts, dtype=object)), "|".join])
def test_a_list_in_one_cell(flatten):
    assert contents(table([COLUMNS["deepeval"], [QUESTION, ANSWER, flatten(CONTEXTS)]]).encode()) == [EXPECTED]


@pytest.mark.parametrize(
    "text", ["| a | b |\n|---|---|\n| 1 | 2 |", "[1] A note.", '["Dune"](d.md) won.', '{"open": true}', "[1, 2]"]
)
def test_a_context_that_only_looks_like_a_list_stays_whole(text):
    assert case_from({"actual_output": "x", "retrieval_context": text}).sources == {"1": text}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_as_a_spreadsheet_saves_it(encoding, delimiter):
    header = ["User Input", " RESPONSE", "Retrieved contexts", ""]
    rows = [["Évaluation, mars"], [], header, [QUESTION, ANSWER, CONTEXTS, ""], [""] * 4, header]
    data = table(rows, delimiter=delimiter).encode(encoding)
    assert (contents(data), read(data)[0].line) == ([EXPECTED], 4)


def test_a_bad_row_does_not_stop_the_rest():
    rows = ["answer,contexts", "a, b, c", '"a" b,c', ",c", "a,\"['cut', 'sho\"", "a,c", 'a,"cut sho']
    assert contents("\n".join(rows).encode()) == [
        *("cases.extra_cells", "cases.bad_quotes", "cases.no_report", "cases.cut_list"),
        ("a", {"1": "c"}, None),
        "cases.bad_quotes",
    ]


@pytest.mark.parametrize(
    ("record", "sources"),
    [
        ({"retrieved_contexts": ["a", "b"], "retrieved_context_ids": ["x", 7]}, {"x": "a", "7": "b"}),
        ({"contexts": [{"id": "x", "text": "a"}, {"page_content": "b"}]}, {"x": "a", "2": "b"}),
        ({"retrieval_context": ["deepeval_source=f.md,deepeval_context=a"] * 2}, {"f.md": "a\n\na"}),
        ({"retrieval_context": [], "context": ["What should have been found."]}, {}),
        ({"contexts": ["a"], "sources": ["notes.md"]}, {"1": "a"}),
        ({"contexts": ["a"], "sources": {"s1": "b"}}, {"s1": "b"}),
        ({"sources": ["It rained.", "It snowed."]}, {"1": "It rained.", "2": "It snowed."}),
    ],
)
def test_which_texts_are_the_sources_and_their_ids(record, sources):
    assert case_from({"answer": "x"} | record).sources == sources


def test_claims_come_before_a_reference_answer():
    assert [claim.text for claim in case_from({"claims": ["a"], "answer": "b", "sources": {}}).report] == ["a"]


def test_an_answer_with_misnamed_contexts_is_not_checked_against_nothing():
    assert case_from({"answer": "a", "passages": ["b"]}).problem.code == "cases.no_sources"


def test_parquet_structs_keep_each_rows_own_sources():
    records = [{"report": "x", "sources": {"s1": "a"}}, {"report": "x", "sources": {"s2": "b"}}]
    assert [case.sources for case in read(parquet(records))] == [{"s1": "a"}, {"s2": "b"}]


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (lambda: b"a,b\n1,2\n", "lacks the columns"),
        (lambda: b"answer,contexts,Answer\n1,2,3\n", "two columns"),
        (lambda: b"answer,contexts\n", "no case"),
        (lambda: parquet([{"a": 1}]), "lacks the columns"),
        (lambda: parquet([{"answer": "a", "contexts": ["b"]}])[:-20], "damaged"),
    ],
)
def test_an_unusable_file_is_named(data, named):
    with pytest.raises(ProbantError, match=rf"cases\.csv.*{named}"):
        read(data(), "cases.csv")


def test_parquet_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ProbantError, match=r"probant\[parquet\]"):
        read(b"PAR1")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(), max_size=4), st.sampled_from([json.dumps, str]))
def test_any_contexts_survive_a_cell(texts, flatten):
    (case,) = read(table([["answer", "contexts"], ["a", flatten(texts)]]).encode())
    assert list(case.sources.values()) == texts
