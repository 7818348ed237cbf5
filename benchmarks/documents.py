"""Time a check on a 1,000-page PDF against its bare text extraction, and one on a 100,000-row sheet.

python benchmarks/documents.py MANUAL.pdf [--reviewer none] [--rows 0]

The PDF is MANUAL.pdf over and over, for instance Debian's debian-reference.en.pdf.
Each time is that of a whole process.
"""

import argparse
import json
import tempfile
from pathlib import Path

import floors
import openpyxl
import pypdfium2
from processes import fastest, measure, probant

CLAIMS = 10


def check(label: str, source: Path, claims: list[str], reviewer: str) -> float:
    report = source.with_name("report.json")
    report.write_text(json.dumps([{"text": claim, "cites": [source.name]} for claim in claims]), encoding="utf-8")
    wall, processor, _, output = fastest(
        lambda: probant("check", report, source, "--reviewer", reviewer, "--format", "json")
    )
    summary = {verdict: count for verdict, count in json.loads(output)["summary"].items() if count}
    print(f"{label}: {wall:.2f} s ({processor:.2f} s of processor), {summary}")
    return wall


def long_pdf(folder: Path, manual: Path, pages: int, reviewer: str) -> None:
    from probant.sources.library import Library

    original, long = pypdfium2.PdfDocument(manual), pypdfium2.PdfDocument.new()
    while len(long) < pages:
        long.import_pages(original, list(range(min(len(original), pages - len(long)))))
    long.save(folder / "long.pdf")
    (source,) = Library.load(manual)
    sentences = [p.text for p in source.passages if p.kind == "sentence" and 80 < len(p.text) < 160]
    claims = sentences[:: len(sentences) // CLAIMS][:CLAIMS]
    (folder / "short.txt").write_text("\n\n".join(claims), encoding="utf-8")
    claims = [f"In short, {claim}" for claim in claims]  # Not word for word, so that the reviewer reads them.
    extraction, processor, *_ = fastest(lambda: measure(floors.parser(folder / "long.pdf")))
    print(f"Bare extraction of {pages} pages: {extraction:.2f} s ({processor:.2f} s of processor)")
    short = check("Check on a short source", folder / "short.txt", claims, reviewer)
    whole = check("Check on the PDF", folder / "long.pdf", claims, reviewer)
    print(f"(PDF - short) / extraction: {(whole - short) / extraction:.2f}")


def write_sheet(path: Path, rows: int) -> list[str]:
    """Gives true claims about it."""
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Orders")
    sheet.append(["Order", "Town", "Units", "Price", "Status"])
    for row in range(1, rows + 1):
        sheet.append([f"A{row}", ("Lyon", "Leeds", "Ghent")[row % 3], row % 97, row % 1013 / 4, "shipped"])
    workbook.save(path)
    return [f"Order A{row} has {row % 97} units." for row in range(rows, 0, -rows // CLAIMS)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manual", type=Path)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--reviewer", default="local")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.pages:
            long_pdf(Path(scratch), options.manual, options.pages, options.reviewer)
        if options.rows:
            sheet = Path(scratch, "orders.xlsx")
            check(f"Check on {options.rows} rows", sheet, write_sheet(sheet, options.rows), options.reviewer)
