"""Citations as agents write them, and what only looks like one."""

import pytest
from report_reading import IDS, read

from probant.claims import Citation

S1, S2, S3, NOTES = (Citation(name) for name in IDS[:4])
POOL = Citation("https://example.org/pool")


def app(first, last):
    return Citation("src/app.py", lines=(first, last))


def outside(name):
    return Citation(name, external=True)


@pytest.mark.parametrize(
    ("report", "citations"),
    [
        ("It is open [s1].", [S1]),
        ("It is open. [s1]", [S1]),
        ("[s1] It is open.", [S1]),
        ("It is open[1][2].", [S1, S2]),
        ("It is open [1-3].", [S1, S2, S3]),
        ("It is open [1]–[3].", [S1, S2, S3]),
        ("It is open.^[s1]", [S1]),
        ("It is open [handbook.pdf, Opening hours].", [Citation("handbook.pdf")]),
        ("It is open [handbook.pdf > Hours].", [Citation("handbook.pdf")]),
        ("It is open (handbook.pdf, section « Horaires »).", [Citation("handbook.pdf")]),
        ("It is open (missing.docx, Hours).", [Citation("missing.docx")]),
        ("It is open [handbook.pdf, Notes].", [Citation("handbook.pdf"), Citation("notes.txt")]),
        ("It is open, see `src/app.py` (lines 3–5).", [app(3, 5)]),
        ("It is open, see src/app.py line 3.", [app(3, 3)]),
        ("It is open, see handbook.pdf page 3.", [Citation("handbook.pdf", page="3")]),
        ("It is open [../../etc/hosts].", [Citation("../../etc/hosts")]),
        ("It is open.fileciteturn0file1", [outside("turn0file1")]),
        ('It is open.[^a]\n<span style="display:none">[^b]</span>\n\n[^a]: s1\n\n[^b]: s2', [S1]),
        ("It is open [s1–s3].", [S1, S2, S3]),
        ("It is open ([1], [2]).", [S1, S2]),
        ("It is open [1], [2], and [3].", [S1, S2, S3]),
        ("It is open \\[1\\].", [S1]),
        ("It is open [Source 2].", [S2]),
        ("[cite_start]It is open [cite: 1, 2].", [S1, S2]),
        ("It is open¹.", [S1]),
        ("It is open.<sup>1,2</sup>", [S1, S2]),
        ("It is open【1†source】.", [S1]),
        ("It is open【4:0†source】.", []),
        ("It is open【F:src/app.py†L2-L4】.", [app(2, 4)]),
        ("It is open \ue200cite\ue202turn0search1\ue201.", [outside("turn0search1")]),
        ("It is open (see s1 and s2).", [S1, S2]),
        ("It is open (notes.txt).", [NOTES]),
        ("It is open (`src/app.py`, lines 3-5).", [app(3, 5)]),
        ("It is open (app.py#L12).", [app(12, 12)]),
        ("It is open [app.py:3,10-12].", [app(3, 3), app(10, 12)]),
        ("It is open ([app.py:3](src/app.py)).", [app(3, 3)]),
        ("It is open. See line 12 of src/app.py for details.", [app(12, 12)]),
        ("It is open [handbook, p. 4; s2].", [Citation("handbook.pdf", page="4"), S2]),
        ("It is open ([example.org](https://example.org/pool?utm_source=chatgpt.com)).", [POOL]),
        ("It is open [nih.gov](https://nih.gov/a).", [outside("https://nih.gov/a")]),
        ("It is open. https://example.org/pool", [POOL]),
        ("It is open (Smith & Jones, 2019; Lee, 2020).", [outside("Smith & Jones, 2019"), outside("Lee, 2020")]),
        ("It is open (Source: Annual Report).", [outside("Annual Report")]),
        ("It is open [s9].", [Citation("s9")]),
        ("It is open [ghost].", [Citation("ghost")]),
        ("It is open [../../etc/secret.txt].", [Citation("../../etc/secret.txt")]),
        ("It is open [1-999999999].", [Citation("1-999999999")]),
        ("According to s2, it is open.", [S2]),
        ("It is open, according to the handbook.", [Citation("handbook.pdf")]),
        ("It is open, s2 reports.", [S2]),
        ("As notes.txt says, it is open.", [NOTES]),
        ("s2 says that it is open.", [S2]),
        ("As shown in [1, 2], it is open.", [S1, S2]),
        ("It is open [1].\nSources: [1] notes.txt, [2] handbook.pdf", [NOTES]),
        ("It is open [1].\n\n[1]: notes.txt", [NOTES]),
        ("It is open [1].\n\n1. notes.txt", [NOTES]),
        ("It is open [1].\n\n**Sources**\n- notes.txt", [NOTES]),
        ("It is open [7].\n\n## Sources\n\n| # | File |\n|-|-|\n| 7 | notes.txt |", [NOTES]),
        (
            "It is open [7].\n\nCitations:\n[7] Why pools are open https://bbc.example/x",
            [outside("https://bbc.example/x")],
        ),
        ("It is open [7].\n\nReferences\n\n7. The Big Book of Pools", [outside("The Big Book of Pools")]),
        ("It is open [1].\n\nReferences\n\n1. https://unseen.example/x", [S1]),
        ("It is open [1].\n\nReferences\n\n1. ghost.txt", [Citation("ghost.txt")]),
        ("It is open.7\n\nWorks cited\n\n7. Pools, accessed May 3, 2025, https://example.org/pool", [POOL]),
        ("It is open (Patel, 2020).\n\nReferences\n\nPatel, R. (2020). Pools. notes.txt", [NOTES]),
    ],
)
def test_citation_leaves_the_statement(report, citations):
    ids = IDS[3:] if "- notes.txt" in report else IDS
    (claim,) = read(report, ids)
    assert (claim.statement, list(claim.citations)) == ("It is open.", citations)


@pytest.mark.parametrize(
    "report",
    [
        "It reads `args[1]`, args[1] and sys.argv[2].",
        "It uses rows[2] and dict[str, int] twice.",
        "He wrote that it were [sic] shut in [2024].",
        "The room is 85 m² and holds 10⁶ grains of ¹⁴C.",
        "It listens on localhost:8080 or http://localhost:8080 from 10:30.",
        "The value lies in [0, 1] or in [1, 5].",
        "It uses Node.js and (1) is fast.",
        "I fixed the bug in `src/app.py`.",
        "Users can see notes.txt.",
        "The docs are at https://unseen.example/docs now.",
        "It renamed __init__.py, List<String> and 2*3*4.",
    ],
)
def test_no_citation(report):
    (claim,) = read(report)
    assert (claim.statement, claim.citations) == (report, ())


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("It is big. It is old. [s1]", [[S1], [S1]]),
        ("It is big. It is old [s1].", [[], [S1]]),
        ("It is big. [s1] It is old. It is red. [s2]", [[S1], [], [S2]]),
        ("It is big.\nIt is old. [s1]", [[], [S1]]),
        ("[s1] It is big. [s2] It is old.", [[S1], [S2]]),
        ("Il ferme à 17 h. [s1] 30 places restent.", [[S1], []]),
        ("It is in the U.S.[1] Bees like it [2].", [[S1], [S2]]),
        ("It opens in May [s1]. Entry is free [s2].", [[S1], [S2]]),
        ("It is big.\n\n- It is old\n- It is red\n\nSource: s1", [[], [S1], [S1]]),
        ("- It is old\n- It is red\n  Source: s1", [[], [S1]]),
        ("The pool has [s1]:\n- a slide\n- a sauna [s2]", [[S1], [S2]]),
    ],
)
def test_reach_of_a_citation(report, expected):
    assert [list(claim.citations) for claim in read(report)] == expected


def test_ambiguous_name_stays_as_written():
    (claim,) = read("It is open [notes.txt].", ["a/notes.txt", "b/notes.txt"])
    assert claim.citations == (Citation("notes.txt"),)


def test_text_stops_before_a_trailing_marker():
    (claim,) = read("Saturday had 410 visits. [s3]")
    assert (claim.text, claim.span) == ("Saturday had 410 visits.", (0, 24))
