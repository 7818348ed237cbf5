"""Files that LibreOffice saved, and files that the Office libraries write."""

import datetime
import io
import random
import shutil
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

import probant
from probant.sources.documents.number_formats import displayed
from probant.sources.files import source_from_bytes
from probant.sources.library import Library

FORMATS = ["pdf", "docx", "odt", "html", "pptx", "odp", "xlsx", "ods"]
TABLE = """Site,Visits,Share,Opened
Northgate,1250,53%,2019-05-04
Riverside,860,36%,2021-09-13
Hilltop,265,11%,2023-02-27
"""
FACTS = f"Saturday had 310 visits.\nThe trust employs 14 lifeguards.\n\nVisits by site\n{TABLE}"
VERDICTS = {
    "Saturday had 310 visits.": "supported",
    "Saturday had 410 visits.": "contradicted",
    "The trust employs 14 lifeguards.": "supported",
    "The trust employs 12 lifeguards.": "contradicted",
    "Northgate has a share of 53%.": "unchecked",
    "Northgate has a share of 36%.": "contradicted",
    "Riverside had 265 visits.": "contradicted",
    "Penguins nested beneath the diving board.": "unsupported",
}


def said(name, data):
    source = source_from_bytes(name, data)
    assert source.problem is None
    return [passage.text for passage in source.passages]


def as_bytes(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(*rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return as_bytes(book)


@pytest.mark.parametrize("suffix", [*FORMATS, "csv", "tsv", "txt"])
def test_the_same_facts_get_the_same_verdicts(saved, tmp_path, suffix):
    path = saved / f"survey.{suffix}"
    if suffix not in FORMATS:
        (path := tmp_path / path.name).write_text(FACTS.replace(",", "\t" if suffix == "tsv" else ","))
    result = probant.check([{"text": text, "cites": [path.name]} for text in VERDICTS], path, reviewer="none")
    assert {claim.text: claim.verdict for claim in result.claims} == VERDICTS
    (source,) = Library.load(path)
    assert all(source.text[slice(*e.span)] == e.quote for claim in result.claims for e in claim.evidence)
    assert "Site Northgate: Visits is 1250, Share is 53%, Opened is 2019-05-04." in [p.text for p in source.passages]


@pytest.mark.parametrize("suffix", ["pdf", "docx", "odt", "html"])
def test_columns_hyphens_notes_and_merged_headers(saved, suffix):
    passages = said(f"a.{suffix}", (saved / f"survey.{suffix}").read_bytes())
    assert {
        "The count leaves out school groups.",
        "The council approved the refurbishment of the changing rooms after a long-running consultation with local "
        "swimming clubs.",
        "Ticket Single swim: 2023 Adult is £4.50, 2023 Child is £2.20, 2024 Adult is £4.80, 2024 Child is £2.40.",
    } <= set(passages)
    assert not any("Page" in text for text in passages)


@pytest.mark.parametrize(
    ("suffix", "location"),
    [
        ("pdf", "page 11 (1 in the file)"),
        ("docx", "under “Swimming pools in Marlow”"),
        ("html", "under “Swimming pools in Marlow”"),
        ("pptx", "slide 2"),
        ("xlsx", "Sites!C4"),
        ("ods", "Sites!C4"),
    ],
)
def test_locations(saved, suffix, location):
    result = probant.check("Northgate has a share of 36%.", saved / f"survey.{suffix}", reviewer="none", lang="en")
    assert result.claims[0].evidence[0].location == location


def test_a_row_of_a_csv_file_is_numbered_as_in_a_spreadsheet():
    source = source_from_bytes("a.csv", b'Item,Note,Cost\nPipe 5",ok,3\nRent,"two\nlines",120\nHeat,none,80\n')
    assert [source.locate(p.span).say("en") for p in source.passages[1:]] == ["row 2", "row 3", "row 4 (line 5)"]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.526, "0%", "53%"),
        (0.525, "0.0\\ %", "52.5 %"),
        (2.675, "0.00", "2.68"),
        (1234.5, '#,##0.00\\ "€"', "1234.50 €"),
        (-1234.5, "[$£-809]#,##0;[Red]\\([$£-809]#,##0\\)", "-£1235"),
        (12.0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$12.00"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (12, '0" days"', "12 days"),
        (1000, "00000", "01000"),
        (0.1 + 0.2, "General", "0.3"),
        (True, "General", "TRUE"),
        (datetime.datetime(2024, 3, 4), "mm-dd-yy", "2024-03-04"),
        (datetime.datetime(2024, 3, 1), "mmm-yy", "March 2024"),
        (datetime.datetime(2024, 3, 4, 9, 30), "dd/mm/yyyy hh:mm", "2024-03-04 09:30"),
        (datetime.timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_values_read_as_displayed(value, code, shown):
    assert displayed(value, code) == shown


@pytest.mark.parametrize(
    ("rows", "merged", "expected"),
    [
        ([["Budget"], ["Owner:", "Ann"], [], ["Item", "Plan", "Cost"], ["Rent", 1, 2]], [],
         "Item Rent: Plan is 1, Cost is 2."),
        ([["Item", "Cost"], ["Rent", 2], [], ["Heat", 3]], [], "Item Heat: Cost is 3."),
        ([["Item", "Cost"], ["Rent", 2], [], ["Name", "Age"], ["Ann", 31]], [], "Name Ann: Age is 31."),
        ([["Item", "Cost", None, "Name", "Age"], ["Rent", 2, None, "Ann", 31]], [], "Name Ann: Age is 31."),
        ([[None, 2023, 2024], ["Rent", 5, 6]], [], "Rent: 2023 is 5, 2024 is 6."),
        ([["Area", "Town", "Sales"], ["North", "Leeds", 4], [None, "York", 5]], ["A2:A3"],
         "Area North: Town is York, Sales is 5."),
        ([[None, "Men", None, "Women"], ["Job", "Paid", "Unpaid", "Paid", "Unpaid"], ["Cook", 1, 2, 3, 4]], [],
         "Job Cook: Men Paid is 1, Men Unpaid is 2, Women Paid is 3, Women Unpaid is 4."),
        ([["Site", "Lanes", "Depth"], [None, "-", "m"], ["Lido", 6, 2]], [], "Site Lido: Lanes is 6, Depth (m) is 2."),
        ([["Name", "Lido"], ["Town", "Marlow"], ["Lanes", 6]], [], "Lanes: 6."),
    ],
)  # fmt: skip
def test_values_keep_their_headers(rows, merged, expected):
    assert expected in said("a.xlsx", workbook(*rows, merged=merged))


def test_a_lone_cell_in_the_far_corner_costs_nothing():
    book = openpyxl.Workbook()
    book.active["XFD100000"] = "The end is near."
    source = source_from_bytes("a.xlsx", as_bytes(book))
    assert source.locate(source.passages[0].span).say("en") == "Sheet!XFD100000"


def test_word_leaves_out_what_is_hidden_or_struck_and_keeps_a_note_mark_off_a_figure():
    document = docx.Document()
    paragraph = document.add_paragraph("The pool had ")
    paragraph.add_run("never ").font.hidden = True
    paragraph.add_run("200 ").font.strike = True
    paragraph.add_run("310")
    paragraph.add_run("2").font.superscript = True
    paragraph.add_run(" visits on 40 m")
    paragraph.add_run("2").font.superscript = True
    assert said("a.docx", as_bytes(document)) == ["The pool had 310 visits on 40 m²"]


def test_slides_give_their_charts_and_notes():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Market\vshare"
    chart = CategoryChartData(number_format="0%")
    chart.categories = ["North", "South"]
    chart.add_series("Share", [0.53, 0.47])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 100, 100, chart)
    slide.notes_slide.notes_text_frame.text = "Figures are for May."
    assert said("a.pptx", as_bytes(deck)) == [
        "Market share",
        "Share",
        "North: Share is 53%.",
        "South: Share is 47%.",
        "Figures are for May.",
    ]


def test_a_web_page_reads_as_it_is_shown():
    page = """<title>T</title><nav>Home</nav><script>var visits = 999</script><p>It had <del>12</del><b>3</b>10
    visits.<sup><a href="#n">[1]</a></sup><p hidden>No.<p style="display: none">No.</p><!-- No. -->
    <table><tr><td><table><tr><th>Day<th>Visits<tr><td>Sat<td>3&#49;0</table></table>"""
    assert said("a.html", page.encode()) == ["It had 310 visits.", "Day, Visits", "Day Sat: Visits is 310."]


def test_the_lines_of_a_web_page_are_those_of_its_markup(tmp_path):
    (tmp_path / "index.html").write_text('<html>\n<meta charset="utf-8">\n<p>Hi</p>\n')
    result = probant.check("The meta charset is utf-8 (index.html:2).", tmp_path, reviewer="none")
    assert result.claims[0].evidence[0].quote == '<meta charset="utf-8">'


def archive(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


def ods(rows):
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("table", "text"))
    content = f'<a {spaces}><table:table table:name="S">{rows}</table:table></a>'
    return archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


REPEATED = (
    '<table:table-row table:number-rows-repeated="{}"><table:table-cell table:number-columns-repeated="9000">'
    "<text:p>{}</text:p></table:table-cell></table:table-row>"
)


@pytest.mark.parametrize(
    ("name", "make", "code"),
    [
        ("a.docx", lambda: b"", "damaged"),
        ("a.pdf", lambda: b"%PDF-1.7\nnothing", "damaged"),
        ("a.pdf", lambda: b"<html>Access denied</html>", "mislabelled"),
        ("a.xlsx", lambda: b"a,b\n1,2\n", "mislabelled"),
        ("a.xlsx", lambda: archive({"photo.jpg": "x"}), "damaged"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "old_format"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "locked"),
        ("a.docx", lambda: archive({"word/document.xml": b" " * 30_000_000}), "expands"),
        ("a.docx", lambda: archive({"word/document.xml": b"<a/>" * 4_500_000}), "expands"),
        ("a.xlsx", lambda: archive({"xl/worksheets/sheet1.xml": b"<row>" + b"<c/>" * 2_000_000}), "expands"),
        ("a.odt", lambda: archive({"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "expands"),
        ("a.ods", lambda: ods(REPEATED.format(1_000_000, "x")), "too_many_cells"),
        ("a.ods", lambda: ods(REPEATED.format(1, "x" * 10_000)), "too_long"),
        ("a.html", lambda: b"<div>" * 100_000, "expands"),
    ],
)
def test_a_bad_file_is_refused_by_name(name, make, code):
    problem = source_from_bytes(name, make()).problem
    assert problem.code == f"document.{code}"
    assert name in problem.say("en")
    assert name in problem.say("fr")


@pytest.mark.parametrize("suffix", ["pdf", "docx", "pptx", "xlsx", "ods"])
def test_a_cut_file_is_refused_and_a_mangled_one_never_raises(saved, suffix):
    data = (saved / f"survey.{suffix}").read_bytes()
    assert source_from_bytes(f"a.{suffix}", data[: len(data) // 2]).problem.code == "document.damaged"
    chance = random.Random(7)
    for _ in range(15):
        mangled = bytearray(data)
        mangled[chance.randrange(len(data))] ^= 0xFF
        source = source_from_bytes(f"a.{suffix}", bytes(mangled))
        assert source.problem or all(source.locate(passage.span) for passage in source.passages)


def test_content_counts_for_more_than_the_suffix(saved):
    assert "Saturday had 310 visits." in said("a.pdf", (saved / "survey.docx").read_bytes())
    assert "Saturday had 310 visits." in said("download", (saved / "survey.pdf").read_bytes())


def test_a_folder_of_documents_is_extracted_only_where_needed(saved, tmp_path):
    for number in range(8):
        shutil.copy(saved / "survey.odt", tmp_path / f"{number}.odt")
    library = Library.load(tmp_path)
    Path(tmp_path, "5.odt").write_bytes(b"Something else")
    assert "310" in library.find("1.odt")[0].text
    assert [source.known_problem for source in library] == [None] * 8
    assert library.find("5.odt")[0].problem.code == "document.changed"


def test_diff_stat_is_no_table():
    stat = b" src/app.py | 12 ++++++----\n README.md  |  3 +++\n logo.png   | Bin 0 -> 120 bytes\n 3 files changed\n"
    assert said("out", stat)[:2] == ["src/app.py | 12 ++++++----", "README.md | 3 +++"]
    assert said("out", b"name | errors\nweb  | 0\ndb   | 3\n")[1] == "name web: errors is 0."
