import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from pdf_writing import PICTURE, at, lines, pdf

import probant
from probant.sources.files import source_from_bytes

LEFT = [
    "The council approved the plan after a",
    "long debate. Work on the roof starts in",
    "March and will last for nine weeks.",
]
RIGHT = [
    "Tickets will cost more next year, since",
    "the grant has ended. Children under five",
    "will still swim without paying.",
]


def said(*pages, **options):
    return [passage.text for passage in source_from_bytes("a.pdf", pdf(*pages, **options)).passages]


@pytest.fixture
def check(tmp_path):
    def run(report, *pages, **options):
        (tmp_path / "a.pdf").write_bytes(pdf(*pages, **options))
        return probant.check(report, tmp_path, reviewer="none", lang="en").claims[0]

    return run


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_in_either_order_of_drawing(across):
    rows = (
        at(60, 150 + 12 * n, left) + at(310, 150 + 12 * n, right)
        for n, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True))
    )
    assert said(b"".join(rows) if across else lines(*LEFT) + lines(*RIGHT, x=310)) == [
        "The council approved the plan after a long debate.",
        "Work on the roof starts in March and will last for nine weeks.",
        "Tickets will cost more next year, since the grant has ended.",
        "Children under five will still swim without paying.",
    ]


@pytest.mark.parametrize(
    "lefts",
    [
        pytest.param([(60, 111, 140)] * 3, id="cells under half a letter apart"),
        pytest.param([(60, 140, 220), (60, 180, 260), (60, 186, 260)], id="headers set left, figures right"),
    ],
)
def test_a_table_keeps_its_headers(lefts):
    rows = [("Town", "Visits", "Share"), ("Saint Malo", "1,200", "53%"), ("Lyon", "310", "14%")]
    cells = (at(x, 150 + 14 * n, cell) for n, row in enumerate(rows) for x, cell in zip(lefts[n], row, strict=True))
    assert said(b"".join(cells))[1:] == [
        "Town Saint Malo: Visits is 1,200, Share is 53%.",
        "Town Lyon: Visits is 310, Share is 14%.",
    ]


def test_lines_of_prose_with_figures_are_no_table():
    page = lines("Over the whole summer", "the pool had 310 visits", "and the gym 120 more", "than was planned.")
    assert said(page) == ["Over the whole summer the pool had 310 visits and the gym 120 more than was planned."]


def test_a_hyphen_goes_unless_it_belongs_to_the_word():
    page = lines(
        "The lido is family-run and its refur-", "bishment kept it family-", "run for twenty-", "five more years."
    )
    assert said(page) == ["The lido is family-run and its refurbishment kept it family-run for twenty-five more years."]


def test_a_sentence_crosses_a_footnote_a_footer_and_a_header():
    def page(number, body):
        return at(60, 40, "Marlow Trust") + body + at(290, 810, str(number))

    first = (
        lines("The pool had 310")
        + at(138.5, 146, "1", 6)
        + lines("Over the whole of the summer, the trust took on", y=720)
    )
    note = at(60, 757, "1", 5) + at(64, 760, "School groups are left out.", 8)
    assert said(page(7, first + note), page(8, lines("14 more lifeguards."))) == [
        "The pool had 310",
        "Over the whole of the summer, the trust took on 14 more lifeguards.",
        "School groups are left out.",
        "Marlow Trust",
    ]


def test_facts_at_the_top_of_each_page_are_no_running_header():
    facts = [f"Room {number} is painted blue." for number in range(1, 5)]
    assert said(*(at(60, 50, fact) for fact in facts)) == facts


def test_a_table_keeps_its_header_on_the_next_page_and_over_an_empty_cell():
    def table(*rows):
        return b"".join(at(60 + 90 * c, 200 + 14 * r, v) for r, row in enumerate(rows) for c, v in enumerate(row) if v)

    first = table(["Site", "Adults", "Children"], ["North", "12", "7"], ["South", "", "9"])
    assert {"Site South: Children is 9.", "Site West: Adults is 5, Children is 6."} <= set(
        said(first, table(["East", "3", "4"], ["West", "5", "6"]))
    )


@pytest.mark.parametrize("turn", [b"0 1 -1 0 842 0 cm ", b"0 -1 1 0 -300 842 cm ", b"-1 0 0 -1 595 842 cm "])
def test_text_that_is_turned(turn):
    rotation = {b"0 1": 90, b"0 -": 270, b"-1 ": 180}[turn[:3]]
    data = pdf(turn + lines(*LEFT, y=400)).replace(b"/MediaBox [0 0 595 842]", b"/Rotate %d" % rotation + b" " * 12)
    assert source_from_bytes("a.pdf", data).text == " ".join(LEFT)


PAGES = [lines("Saturday had 310 visits."), lines("The café closes at noon."), lines("Sunday had 120 visits.")]
FROM_TWO = b"/PageLabels << /Nums [0 << /S /r >> 1 << /S /D >>] >>"


@pytest.mark.parametrize(
    ("report", "verdict", "location", "is_noted"),
    [
        ("The café closes at noon [a.pdf, p. 1].", "supported", "page 1 (2 in the file)", False),
        ("The café closes at noon [a.pdf, p. 2].", "supported", "page 1 (2 in the file)", False),
        ("Saturday had 310 visits [a.pdf, p. i].", "supported", "page i (1 in the file)", False),
        ("Sunday had 120 visits [a.pdf, pp. 1-2].", "supported", "page 2 (3 in the file)", False),
        ("Saturday had 310 visits [a.pdf, p. 2].", "supported", "page i (1 in the file)", True),
        ("Saturday had 310 visits [a.pdf, p. 99].", "supported", "page i (1 in the file)", True),
        ("Saturday had 410 visits [a.pdf, p. 2].", "contradicted", "page i (1 in the file)", False),
    ],
)
def test_pages_printed_then_physical_then_any(check, report, verdict, location, is_noted):
    claim = check(report, *PAGES, catalogue=FROM_TWO)
    assert (claim.verdict, claim.evidence[0].location, "Note:" in claim.reason) == (verdict, location, is_noted)
    assert claim.code in ("repeated", "other_value")


@pytest.mark.parametrize("cited", [" [a.pdf]", " [a.pdf, p. 2]", ""])
@pytest.mark.parametrize("pages", [[PICTURE], [b""], [PAGES[0], PICTURE]])
def test_what_a_scan_may_say_is_unchecked(check, tmp_path, cited, pages):
    (tmp_path / "other.txt").write_text("The café closes at noon.", encoding="utf-8")
    claim = check(f"Penguins nested beneath the diving board{cited}.", *pages)
    assert claim.verdict == "unchecked"
    assert "scanned" in claim.reason


def test_the_readable_pages_of_a_partial_scan_still_count(check):
    assert check("Saturday had 310 visits [a.pdf].", PAGES[0], PICTURE).verdict == "supported"
    assert check("Saturday had 410 visits [a.pdf].", PAGES[0], PICTURE).verdict == "contradicted"


def test_a_locked_file_is_named_as_such(saved):
    (claim,) = probant.check(
        "Saturday had 9 visits [locked.pdf].", saved / "locked.pdf", reviewer="none", lang="en"
    ).claims
    assert claim.verdict == "unchecked"
    assert "locked.pdf is locked" in claim.reason


def test_files_are_read_side_by_side():
    with ThreadPoolExecutor(6) as pool:
        texts = list(pool.map(lambda n: said(lines(f"File {n} is here.")), range(12)))
    assert texts == [[f"File {n} is here."] for n in range(12)]


def test_a_long_file_is_searched_to_its_last_page(tmp_path):
    chance = random.Random(3)
    visits = {number: chance.randrange(1000, 9000) for number in range(1, 7501)}
    facts = [f"Branch {number} recorded {count:,} visits during the spring." for number, count in visits.items()]
    (tmp_path / "a.pdf").write_bytes(pdf(*(lines(*facts[n : n + 50]) for n in range(0, 7500, 50))))
    claims = [
        f"{facts[-1]} [a.pdf]",
        f"{facts[4000]} [a.pdf, p. 3]",
        facts[77],
        "Branch 5000 recorded 99 visits during the spring [a.pdf].",
    ]
    result = probant.check(claims, tmp_path, reviewer="none", lang="en")
    assert [(claim.verdict, claim.evidence[0].location) for claim in result.claims] == [
        ("supported", "page 150"),
        ("supported", "page 81"),
        ("supported", "page 2"),
        ("contradicted", "page 100"),
    ]
