import pytest
from pdf_writing import PICTURE, pdf

import probant
from probant.sources.index import FEW_FILES


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBANT_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "archive"
    folder.mkdir()
    for number in range(2 * FEW_FILES):
        (folder / f"s{number}.txt").write_text(f"Depot {number} shipped {number * 7 + 1000} crates. Trade was calm.")
    (folder / "s5.txt").write_text("Trade was calm. The lighthouse keeper retired to Malta.")
    return folder


def first_claim(report, folder):
    return probant.check(report, folder, reviewer="none").claims[0]


def test_a_claim_finds_its_file_and_a_miscited_one_gets_it_named(archive):
    assert first_claim("The lighthouse keeper retired to Malta.", archive).evidence[0].source == "s5"
    assert (
        first_claim("Depot 90 shipped 1,999 crates.", archive).reason == "The claim says 1,999; the source says 1630."
    )
    assert "but s5 does" in first_claim("The lighthouse keeper retired to Malta [s9].", archive).reason
    assert first_claim("Zebras gallop.", archive).verdict == "unsupported"


def test_the_index_is_kept_while_files_are_unchanged_and_follows_a_change(archive, tmp_path):
    first_claim("Trade was calm.", archive)
    (index,) = (tmp_path / "cache/indexes").iterdir()
    written = index.stat().st_mtime_ns
    first_claim("Trade was calm.", archive)
    assert index.stat().st_mtime_ns == written
    (archive / "s5.txt").write_text("Nothing happened.")
    assert first_claim("The lighthouse keeper retired to Malta.", archive).verdict == "unsupported"
    (archive / "s77.txt").write_text("The lighthouse keeper retired to Malta.")
    assert first_claim("The lighthouse keeper retired to Malta.", archive).evidence[0].source == "s77"


def test_a_scanned_file_among_many_may_hold_what_cites_nothing(archive):
    (archive / "scan.pdf").write_bytes(pdf(PICTURE))
    for _ in ("building the index", "reusing it"):
        claim = first_claim("Zebras gallop past the depot.", archive)
        assert (claim.verdict, "scan.pdf" in claim.reason) == ("unchecked", True)


def test_a_damaged_index_changes_no_verdict(archive, tmp_path):
    first_claim("Trade was calm.", archive)
    next((tmp_path / "cache/indexes").iterdir()).write_bytes(b"not a database" * 100)
    assert first_claim("The lighthouse keeper retired to Malta.", archive).verdict == "supported"
