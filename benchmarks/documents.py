"""Time a check on a 1,000-page PDF against its bare text extraction, and one on a 100,000-row sheet.

python benchmarks/documents.py MANUAL.pdf [--reviewer none] [--rows 0]

The PDF is MANUAL.pdf over and over, for instance Debian's debian-reference.en.pdf.
Each time is that of a whole process.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import openpyxl
import pypdfium2

EXTRACT = "import sys, pypdfium2; [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(sys.argv[1])]"
CLAIMS = 10


def timed(*arguments: object) -> tuple[float, float, str]:
    """The least wall time of three runs, its processor time, and the output."""
    runs = []
    for _ in range(3):
        before, start = sum(os.times()[2:4]), time.perf_counter()
        done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=False)
        runs.append((time.perf_counter() - start, sum(os.times()[2:4]) - before, done.stdout))
    return min(runs)


def check(label: str, source: Path, claims: list[str], reviewer: str) -> float:
    report = source.with_name("report.json")
    report.write_text(json.dumps([{"text": claim, "cites": [source.name]} for claim in claims]), encoding="utf-8")
    wall, processor, output = timed(
        "-m", "probant", "check", report, source, "--reviewer", reviewer, "--format", "json"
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
    extraction, processor, _ = timed("-c", EXTRACT, folder / "long.pdf")
    print(f"Bare extraction of {pages} pages: {extraction:.2f} s ({processor:.2f} s of processor)")
    short = check("Check on a short source", folder / "short.txt", claims, reviewer)
    whole = check("Check on the PDF", folder / "long.pdf", claims, reviewer)
    print(f"(PDF - short) / extraction: {(whole - short) / extraction:.2f}")


def long_sheet(folder: Path, rows: int, reviewer: str) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Orders")
    sheet.append(["Order", "Town", "Units", "Price", "Status"])
    for row in range(1, rows + 1):
        sheet.append([f"A{row}", ("Lyon", "Leeds", "Ghent")[row % 3], row % 97, row % 1013 / 4, "shipped"])
    workbook.save(folder / "orders.xlsx")
    claims = [f"Order A{row} has {row % 97} units." for row in range(rows, 0, -rows // CLAIMS)]
    check(f"Check on {rows} rows", folder / "orders.xlsx", claims, reviewer)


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
            long_sheet(Path(scratch), options.rows, options.reviewer)
