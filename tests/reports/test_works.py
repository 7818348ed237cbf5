"""Citations of pages, cells and publications, and reports that are documents."""

import json
from pathlib import Path

import pytest

import probant
from probant.cli import main
from probant.reports import read_report
from probant.sources.files import source_from_bytes
from probant.sources.library import Library

SAVED = Path(__file__).parents[1] / "sources" / "files"
TEXTS = {
    "emploi.txt": "Emploi et chômage\nINSEE, juin 2024\nhttps://doi.org/10.1234/abc.55\n\nLe taux atteint 7,3 %.",
    "insee-2021.txt": "Le taux atteint 8 %.",
    "who_2023.txt": "Cases fell.",
    "notes.txt": "Notes\n\nAs OECD (2022) says at https://oecd.example/a, rates fell.",
    "saved.html": '<link rel="canonical" href="https://www.news.example/pools/"><p>It opened.',
}


@pytest.fixture(scope="module")
def library():
    files = Library.load([SAVED / name for name in ("survey.pdf", "survey.xlsx", "survey.pptx")])
    return files.extended(source_from_bytes(name, text.encode()) for name, text in TEXTS.items())


def cited(text, library):
    (claim,) = read_report(text.replace("//\n", "\n\nReferences\n\n"), library.ids).claims
    return [" ".join(filter(None, (c.source, c.page, c.sheet, c.cells, "?" * c.external))) for c in claim.citations]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("(survey.pdf, p. 12)", "survey.pdf 12"),
        ("(page 12 of survey.pdf)", "survey.pdf 12"),
        ("[survey.pdf, p. iv]", "survey.pdf iv"),
        ("(survey.pptx, diapositive 2)", "survey.pptx 2"),
        ("(Sites!B4)", "survey.xlsx Sites B4"),
        ("[Sites!$B$4:$C$5]", "survey.xlsx Sites B4:C5"),
        ("('Key facts'!B2)", "survey.xlsx Key facts B2"),
        ("[survey.xlsx, Sites!B4]", "survey.xlsx Sites B4"),
        ("[survey.xlsx!B4]", "survey.xlsx B4"),
        ("[survey.xlsx, feuille « Key facts », cellule B2]", "survey.xlsx Key facts B2"),
        ("[survey.xlsx, sheet Sites, row 4]", "survey.xlsx Sites 4"),
        ("(INSEE, 2024, p. 3)", "emploi.txt 3"),
        ("(INSEE 2021)", "insee-2021.txt"),
        ("(World Health Organization, 2023)", "who_2023.txt"),
        ("(INSEE, 2019)", "INSEE, 2019 ?"),
        ("(OECD, 2022)", "OECD, 2022 ?"),
        ("(https://oecd.example/a)", "https://oecd.example/a ?"),
        ("(doi:10.1234/ABC.55)", "emploi.txt"),
        ("(doi:10.1234/abc.5)", "doi:10.1234/abc.5 ?"),
        ("(« Emploi et chômage »)", "emploi.txt"),
        ("[Swimming pools in Marlow, p. 11]", "survey.pdf 11"),
        ("(Unknown Book, p. 11)", "Unknown Book 11 ?"),
        ("(http://news.example/pools?utm_source=x)", "saved.html"),
        ("(https://trust.example/files/survey.pdf#page=2)", "survey.pdf 2"),
    ],
)
def test_citations(library, written, expected):
    assert cited(f"The rate is low {written}.", library) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Selon l'INSEE (2024), le taux est bas.", ["emploi.txt"]),
        ("INSEE (2024) puts the rate at 7%.", ["emploi.txt"]),
        ("Smith et al. (2020) found that it is low.", ["Smith et al. (2020) ?"]),
        ("D'après le rapport « Emploi et chômage », le taux est bas.", ["emploi.txt"]),
        ("It is low [1].//\n1. INSEE (2024). Enquête. Paris.", ["emploi.txt"]),
        ('It is low [1].//\n[1] Dupont, J. "Emploi et chômage". Paris, 2023, p. 4.', ["emploi.txt 4"]),
        ("It is low (Dupont, 2023).//\n- Dupont, J. (2023). Emploi et chômage. Paris.", ["emploi.txt"]),
        ("On page 12 of survey.pdf, the rate is low.", ["survey.pdf 12"]),
        ("Titanic (1997) won eleven Oscars.", []),
        ("Sales rose (June 2024).", []),
    ],
)
def test_citations_in_words_and_lists(library, text, expected):
    assert cited(text, library) == expected


@pytest.mark.parametrize(
    ("report", "verdict", "is_noted"),
    [
        ("Saturday had 310 visits ['Key facts'!B2].", "supported", False),
        ("Saturday had 310 visits [Sites!B4].", "supported", True),
        ("Riverside had 1250 visits [Sites!B5].", "contradicted", False),
        ("Visits were 860 [Sites!B4].", "contradicted", False),
        ("Saturday had 310 visits [Nowhere!B4].", "unsupported", False),
    ],
)
def test_cells(report, verdict, is_noted):
    (claim,) = probant.check(report, SAVED / "survey.xlsx", reviewer="none", lang="en").claims
    assert (claim.verdict, "Note:" in claim.reason) == (verdict, is_noted)


@pytest.mark.parametrize("suffix", ["docx", "pdf", "html"])
def test_a_report_may_be_a_document(suffix):
    sources = [SAVED / "survey.pdf", SAVED / "survey.docx"]
    mapped = {"Marlow Leisure Trust (2024)": "survey.pdf"}
    result = probant.check(SAVED / f"report.{suffix}", sources, reviewer="none", references=mapped)
    assert [(claim.verdict, claim.cites) for claim in result.claims] == [
        ("supported", ["survey.pdf"]),
        ("contradicted", ["survey.docx"]),
        ("supported", ["survey.pdf"]),
        ("unchecked", ["survey.pdf"]),
    ]
    assert all(result.report[slice(*claim.span)] == claim.text for claim in result.claims)


def test_a_locked_report_is_an_error():
    with pytest.raises(probant.ProbantError, match=r"locked\.pdf"):
        probant.check(SAVED / "locked.pdf", {"s1": "Text."}, reviewer="none")


def test_an_unmatched_reference_is_listed_once_and_can_be_mapped(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("r.md").write_text("Saturday had 310 visits (Okafor, 2020). Sunday had 120 visits (Okafor, 2020).")
    Path("a.txt").write_text("Saturday had 310 visits. Sunday had 120 visits.")
    Path("map.txt").write_text("# References\nOkafor 2020 = a.txt\n")
    line = ["check", "r.md", "a.txt", "--reviewer", "none", "--format", "json"]
    assert main(line) == 3
    out, err = capsys.readouterr()
    assert (json.loads(out)["unmatched"], err.count("Okafor")) == (["Okafor, 2020"], 1)
    assert main([*line, "--map", "Okafor (2020)=a.txt"]) == main([*line, "--map", "map.txt"]) == 0
    assert main([*line, "--map", "Okafor (2020)=b.txt"]) == main([*line, "--map", "Okafor"]) == 2
