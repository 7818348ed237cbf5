import csv
import io
import json
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probant.sources.source import Source

seeded = settings(derandomize=True, deadline=None, max_examples=200)


def passages(text, name="s1"):
    return Source.from_text(name, text).passages


def said(text, name="s1", kind=None):
    return [passage.text for passage in passages(text, name) if kind in (None, passage.kind)]


@pytest.mark.parametrize("width", [50, 60, 72, 100])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_lines_are_joined(width, line_end):
    sentences = [
        "The committee, chaired by Anne Martin, heard Paul Durand of the Regional Water Authority on 1,200 leaks.",
        "It voted 7 to 2 for repairs in North Street.",
    ]
    assert said(line_end.join(textwrap.wrap(" ".join(sentences), width))) == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ["Home", "About us", "Opening hours are from Monday to Friday", "Contact our team", "We open at nine."],
        ["Le projet a coûté 3,5 millions", "La ville a payé 1,2 million", "La région a payé 2,3 millions"],
        ["Paris, France", "Rome, Italy", "Oslo, Norway"],
        ["cat a|sort|uniq", "cat b|head|wc"],
        ["[1, 2] Smith wrote both."],
    ],
)
def test_separate_lines_stay_as_they_are(lines):
    assert said("\n".join(lines), kind="sentence") == lines


def test_markdown():
    text = (
        "Town\n====\n\n## Pool\nIt is **not** [open](http://e.org).\n\nChanges:\n\n- hall shuts\n  in May\n- gym opens"
    )
    assert said(text, kind="heading") == ["Town", "Pool"]
    assert said(text, kind="sentence") == ["It is not open.", "Changes:", "hall shuts in May", "gym opens"]
    assert len({passage.group for passage in passages(text)[-3:]}) == 1


@pytest.mark.parametrize(
    "table",
    [
        "Plan,Price,Seats\nTeam,$29,20\nSolo,$5,1",
        "Plan;Price;Seats\r\n;;\r\nTeam;$29;20\r\n\r\nSolo;$5;1\r\n",
        'Plan\tPrice\tSeats\n"Team"\t$29\t20\nSolo\t$5\t1',
        "Plan, Price, Seats\nTeam, $29, 20\nSolo, $5, 1",
        "| Plan | Price | Seats |\n|---|--:|---|\n| **Team** | $29 | 20 |\n| Solo | $5 | 1 |",
        " Plan | Price | Seats\n------+-------+------\n Team | $29   | 20\n Solo | $5    | 1",
        "Plan   Price   Seats\nTeam     $29      20\nSolo      $5       1",
    ],
)
@pytest.mark.parametrize("name", ["s1", "plans.csv"])
def test_tables(table, name):
    title, header, team, solo, after = passages(f"Prices a month\n{table}\n\nAsk us for more.", name)
    assert (title.kind, header.kind, team.kind, after.kind) == ("sentence", "heading", "row", "sentence")
    assert (team.text, solo.text) == ("Plan Team: Price is $29, Seats is 20.", "Plan Solo: Price is $5, Seats is 1.")
    assert team.cells == (("Plan", "Team"), ("Price", "$29"), ("Seats", "20"))
    assert title.group == team.group != after.group


@pytest.mark.parametrize(
    "above",
    ["Budget,,\n,,", "Exported:,2024-01-05\nAuthor:,Ann", "Site,Lyon,\nAuthor,Ann,", "Details,Values,", "sep=,"],
)
def test_what_stands_above_a_header_is_not_taken_for_it(above):
    rows = said(f"{above}\nitem,2023,2024\nRent,120,125\nFood,30,31", "a.csv", "row")
    assert rows == ["item Rent: 2023 is 120, 2024 is 125.", "item Food: 2023 is 30, 2024 is 31."]


@pytest.mark.parametrize(
    ("table", "last_row"),
    [
        ("Rent,120,125\nFood,300,310", "Food: 300, 310."),
        ("item,cost,year\nTea,3,2020\nRent,1,200,2021", "Rent: 1, 200, 2021."),
        ("a,b\nx,1\n\nc,d\ny,2", "c y: d is 2."),
        ("NAME   STATE   AGE\nweb    up      3d\ndb             4d", "NAME db: AGE is 4d."),
        ("       price  qty\napple    1.5    3", "apple: price is 1.5, qty is 3."),
        ("Poste;Coût\nEau;1 200,50", "Poste Eau: Coût is 1 200,50."),
        ("| a | b |\n|-|-|\n| x \\| y | 1 |", "a x | y: b is 1."),
    ],
)
def test_a_value_is_never_under_the_wrong_header(table, last_row):
    assert said(table, kind="row")[-1] == last_row


def test_a_cut_row_repeats_its_label():
    text = "Model," + ",".join(f"m{n}" for n in range(50)) + "\nBig," + ",".join(f"{n}.5" for n in range(50))
    rows = [passage for passage in passages(text) if passage.kind == "row"]
    assert len(rows) > 1
    assert all(row.text.startswith("Model Big: ") and text[slice(*row.span)].endswith(row.cells[-1][1]) for row in rows)
    assert [cell for row in rows for cell in row.cells[1:]] == [(f"m{n}", f"{n}.5") for n in range(50)]


@pytest.mark.parametrize("indent", [None, 2])
def test_json(indent):
    review = "Le café est très bon. " * 8
    text = json.dumps(
        {"shopName": "Zoé", "tags": [1, 200], "opening_hours": {"Monday": None}, "review": review}, indent=indent
    )
    assert said(text) == [
        "shop name: Zoé. tags: 1, 200.",
        "opening hours, Monday: null.",
        *["review: Le café est très bon."] * 8,
    ]
    assert text[slice(*passages(text)[-1].span)] == r"Le caf\u00e9 est tr\u00e8s bon."


def test_json_records_keep_their_name_and_survive_a_cut():
    text = '$ curl host\n{"id": 1, "disk": {"free": 2}}\n{"id": 2, "up": true, "no'
    assert said(text, kind="fields") == ["id: 1.", "id: 1. disk, free: 2.", "id: 2. up: true."]


def test_deep_json_is_read_as_text():
    assert "bottom" in " ".join(said('{"a":' * 3000 + '"bottom"' + "}" * 3000))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# TTL = 600\nTTL = 60", ["# TTL = 600", "TTL = 60"]),
        ("@@ -1 +1 @@\n- old\n+ new", ["@@ -1 +1 @@", "- old", "+ new"]),
        ("\x1b[31mFAILED\x1b[0m a. B\n\x1b[0m", ["FAILED a. B"]),
        ("$ pytest\ncollected 3 items\n3 passed", ["$ pytest", "collected 3 items", "3 passed"]),
        ("web:\n  port: 1\n\ndb:\n  # port: 3\n  port: 2", ["web:", "web, port: 1", "db:", "# port: 3", "db, port: 2"]),
        ("[db]\nport = 5", ["[db]", "db, port = 5"]),
        ("Run this.\n```sh\n# not a heading\n```\nDone.", ["# not a heading"]),
    ],
)
def test_lines(text, lines):
    assert said(text, kind="line") == lines


@pytest.mark.parametrize("unit", ["word ", "one, two and ", "a=b(c,d);", "x"])
@pytest.mark.parametrize("frame", ["{}", '{{"k": "{}"}}', 'a,b\n1,"{}"', 'a,b\n"{}",1', "$ ls\n{}"])
def test_passages_are_short(unit, frame):
    texts = said(frame.format(unit * 2000))
    assert max(len(text.split()) for text in texts) <= 100
    assert max(map(len, texts)) <= 800


FRAGMENTS = [
    *',;|\t"{}[]:#>*\\.- ',
    "\n",
    "\n",
    "\r\n",
    "  ",
    "---",
    "é",
    "Word",
    "12",
    '"k":',
    "\x1b[0m",
    "a,b\n",
    "w " * 40,
]


@settings(seeded, max_examples=600)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join), st.sampled_from(["s", "s.csv", "s.py", "s.md"]))
def test_passages_are_ordered_and_leave_no_word_out(text, name):
    position, left_out = 0, ""
    for passage in passages(text, name):
        start, end = passage.span
        assert position <= start < end <= len(text)
        assert passage.text
        assert not re.search(r"[\n\r\x1b\0]", passage.text)
        left_out += text[position:start]
        position = end
    groups = [passage.group for passage in passages(text, name)]
    assert groups == sorted(groups)
    assert not re.search(r"Word|12|é", left_out + text[position:])


@seeded
@given(st.lists(st.lists(st.text('ab,;"\n', min_size=1).map("x{}x".format), min_size=3, max_size=3), min_size=1))
def test_cells_are_those_of_the_csv_module(rows):
    file = io.StringIO()
    csv.writer(file).writerows([["a", "b", "c"], *rows])
    read = [[value for _, value in row.cells] for row in passages(file.getvalue(), "a.csv")[1:]]
    assert read == [[" ".join(value.split()) for value in row] for row in rows]
