import csv
import io
from pathlib import Path

import pytest
from made_results import HOSTILE, claim, result


def answers(found):
    return {item["claim"]: item["label"] for item in found["labels"]}


def rows_of(path, separator=","):
    return list(csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8-sig")), delimiter=separator))


def save(path, rows, separator=",", encoding="utf-8"):
    with Path(path).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_draw_goes_to_a_spreadsheet_and_back(checked, run, review, separator, encoding):
    run("review r.json --every 3 -o draw.csv")
    assert Path("draw.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = rows_of("draw.csv")
    assert "Saturday had 310 visits." in rows[0]["evidence"]
    rows[0] |= {"label": "Unsupported ", "note": "Voilà; c’est 310,\nvu"}
    save("draw.csv", rows, separator, encoding)
    assert "not saved yet" in run("review r.json -o draw.csv", 2).err
    (found,) = review("--labels draw.csv")["labels"]
    assert (found["claim"], found["label"], found["note"]) == (1, "unsupported", "Voilà; c’est 310,\nvu")
    run("review r.json -o draw.csv --lang fr")
    assert rows_of("draw.csv", ";")[0]["label"] == "unsupported"


def test_a_sheet_with_one_slip_is_not_written_over(checked, run):
    typed = "claim,label\n1,unsupported\n4,suported\n"
    Path("draw.csv").write_text(typed)
    assert "not saved yet" in run("review r.json --every 3 -o draw.csv", 2).err
    assert Path("draw.csv").read_text() == typed


@pytest.mark.parametrize(
    "content",
    [
        "claim,label\n1,unsupported\n2,supported",
        "sep=;\r\nLabel ; Claim\r\nNot supported ; 1\r\nSUPPORTED ; 2\r\n",
        "Spot check, May;;\n;;\n;Affirmation;Étiquette\n;1,0;non étayée\n;;\n;2,0;Étayée\n;Total : 2;\n",
        'claim,label\r"1","FALSE"\r2.0,TRUE\r3,\r3\r',
        "claim\tlabel\n#1\tno\nclaim\tlabel\n'2\tyes\n2\tyes\n",
    ],
)
def test_labels_as_people_save_them(checked, review, content):
    Path("labels.csv").write_bytes(content.encode())
    assert answers(review("--labels labels.csv")) == {1: "unsupported", 2: "supported"}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"claim,label\n1,supported\n2,maybe", "Row 3 of labels.csv: “maybe” is not a label"),
        (b"claim,label\n1,supported\n7,supported", "use 1 to 6"),
        (b"claim,label\n1,supported\n0,supported", "use 1 to 6"),
        (b"claim,label\n1.5,supported", "use 1 to 6"),
        (b"claim,label\n1,supported\n1,unsupported", "another label"),
        (b"claim,label,label\n1,supported,unsupported", "two columns"),
        (b"claim,label,ref\n1,supported,r000000000000", "export the draw again"),
        (b'claim,label,note\n1,supported,"open\n2,unsupported,\n', "quotation mark"),
        (b"1,supported", "names the columns"),
        (b"", "names the columns"),
        (b"PK\3\4", "Save As"),
    ],
)
def test_a_faulty_sheet_saves_nothing(checked, run, label, content, words):
    Path("labels.csv").write_bytes(content)
    assert words in run("review r.json --labels labels.csv", 2).err
    assert label({})["labels"] == []


@pytest.mark.parametrize("text", ["=cmd()", "+1", "-1", "@SUM(A1)", "\t=cmd()", "a;=cmd()", 'a,"=cmd()', HOSTILE])
@pytest.mark.parametrize("lang", ["en", "fr"])
def test_no_cell_is_a_formula_whatever_the_separator(run, text, lang):
    Path("r.json").write_text(result(claim(text, "uncertain", text, source=text)).to_json(), encoding="utf-8")
    sheet = run(f"review r.json --format csv --lang {lang}").out
    cells = [cell for separator in ",;" for row in csv.reader(io.StringIO(sheet), delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))] == []
    assert "\x1b" not in sheet


def test_a_note_comes_back_as_it_was(checked, run, review):
    Path("labels.csv").write_text('claim,label,note\n1,no,"=310\nnot 410"')
    before = review("--every 3 --labels labels.csv")["labels"]
    run("review r.json -o draw.csv")
    assert rows_of("draw.csv")[0]["note"] == "'=310 not 410"
    assert review("--labels draw.csv")["labels"] == before
