"""A draw as CSV for a spreadsheet, and its labels read back as a spreadsheet saves them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from probant.decoding import decode, read_bytes
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.render.plain import clipped, plain
from probant.spotcheck.exhibits import Exhibits, written_citations
from probant.spotcheck.journal import Answer
from probant.spotcheck.review import Review
from probant.spotcheck.stored import Stored
from probant.words import fold

SHEET_BYTES = 200_000_000
# Excel's cells hold 32,767 characters.
LONGEST_CELL = 30_000
LAST_HEADER_ROW = 100

_COLUMNS = ("claim", "label", "note", "text", "cites", "evidence", "ref")
_FRENCH_COLUMNS = {"affirmation": "claim", "etiquette": "label", "remarque": "note", "commentaire": "note"}
_SPELLINGS: dict[Answer, str] = {
    "supported": "supported|yes|y|true|etaye|etayee|oui|o|vrai",
    "unsupported": "unsupported|not supported|contradicted|no|n|false|non etaye|non etayee|contredite|non|faux",
    "skipped": "skipped|skip|passer|passee|?|n/a",
}
_ANSWERS = {word: answer for answer, words in _SPELLINGS.items() for word in words.split("|")}
# Also after a separator, where a spreadsheet set to another one would start a cell.
_FORMULA = re.compile(r"""(^|[,;])(?=[ "]*[=+\-@＝＋－＠])""")
_GUARD = re.compile(r"""(^|[,;])'(?=[ "]*[=+\-@＝＋－＠])""")
# 4, #4, 4.0, 4,00, 1,234 or 1 234.
_NUMBER = re.compile(r"['#]?(\d{1,3}(?:[ ,.'’]\d{3}){1,2}|\d{1,9})(?:[.,]0{0,2})?")
_END = "\3"
_WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]


def write_sheet(review: Review, numbers: list[int], lang: Language) -> str:
    """One row for each claim, with no verdict. French spreadsheets expect semicolons."""
    exhibits, text = Exhibits(review, lang), io.StringIO()
    writer = csv.writer(text, delimiter=";" if lang == "fr" else ",", lineterminator="\n")
    writer.writerow(_COLUMNS)
    for number in numbers:
        exhibit = exhibits.exhibit(number)
        evidence = " ".join(f"[{e.title}] {e.columns} {''.join(e.parts)}" for e in exhibit.extracts)
        cites = ", ".join(written_citations(review.stored.claim(number)))
        texts = review.note(number), exhibit.statement, cites, evidence or " ".join(exhibit.notices)
        cells = (_FORMULA.sub(r"\1'", clipped(cell, LONGEST_CELL)) for cell in texts)
        writer.writerow([number, review.answer(number) or "", *cells, _reference(review.stored, number)])
    return text.getvalue()


def new_labels(review: Review, path: Path) -> dict[int, tuple[Answer | None, str]]:
    """The sheet's answers and notes that are not saved yet. An empty cell changes nothing; one bad row raises."""
    answers: dict[int, Answer] = {}
    notes: dict[int, str] = {}
    for row in _rows(path):
        try:
            _read_row(row.cells, review.stored, answers, notes)
        except ProbantError as error:
            raise ProbantError(Message("sheet.at_row", path=path, row=row.line, problem=error.message)) from None
    # A note was exported on one line, so it comes back with other spaces.
    notes = {number: note for number, note in notes.items() if plain(note) != plain(review.note(number))}
    given = {n: (answers.get(n) or review.answer(n), notes.get(n) or review.note(n)) for n in answers | notes}
    return {n: label for n, label in given.items() if label != (review.answer(n), review.note(n))}


def _read_row(cells: dict[str, str], stored: Stored, answers: dict[int, Answer], notes: dict[int, str]) -> None:
    written, label, note = (cells.get(name, "") for name in ("claim", "label", "note"))
    digits = _NUMBER.fullmatch(_key(written))
    # A row that is empty, a remark under the table, or the header again.
    if not (label or (note and digits)) or _column(label) == "label":
        return
    number = int(re.sub(r"\D", "", digits[1])) if digits else 0
    if not 1 <= number <= len(stored.claims):
        raise ProbantError(Message("sheet.bad_claim", value=clipped(written, 40), count=len(stored.claims)))
    if (reference := cells.get("ref", "").lower()) and reference != _reference(stored, number):
        raise ProbantError(Message("sheet.other_result", number=number))
    if note:
        notes[number] = _GUARD.sub(r"\1", note)
    if label:
        if (answer := _ANSWERS.get(re.sub("[-_]", " ", _key(label)).strip("'."))) is None:
            raise ProbantError(Message("sheet.bad_label", value=clipped(label, 40)))
        if answers.setdefault(number, answer) != answer:
            raise ProbantError(Message("sheet.two_labels", number=number))


def _reference(stored: Stored, number: int) -> str:
    """Ties a row to its claim and sources. The letter keeps a spreadsheet from reading it as a number."""
    return f"r{stored.identity(number)[:6]}{stored.basis(number)[:6]}"


def _rows(path: Path) -> Iterator[_Row]:
    data = read_bytes(path, SHEET_BYTES)
    if data.startswith(_WORKBOOK) or (text := decode(data)) is None:
        raise ProbantError(Message("sheet.not_csv", path=path))
    for separator in ",;\t|":
        # The last line comes out as a row of its own, unless a quotation mark left open has swallowed it.
        reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
        rows = enumerate(reader, 1)
        if not (header := _header(rows)):
            continue
        if header.count("claim") > 1 or header.count("label") > 1:
            raise ProbantError(Message("sheet.two_columns", path=path))
        with suppress(csv.Error):
            for line, row in rows:
                if row == [_END]:
                    return
                yield _Row(line, dict(zip(header, map(str.strip, row), strict=False)))
        raise ProbantError(Message("sheet.malformed", path=path))
    raise ProbantError(Message("sheet.no_header", path=path))


def _header(rows: Iterator[tuple[int, list[str]]]) -> list[str]:
    """The names in the first row that has both columns. A title may stand above it."""
    with suppress(csv.Error):
        for line, row in rows:
            names = [_column(cell) for cell in row]
            if "claim" in names and "label" in names:
                return names
            if line >= LAST_HEADER_ROW:
                break
    return []


def _column(cell: str) -> str:
    return _FRENCH_COLUMNS.get(_key(cell), _key(cell))


def _key(cell: str) -> str:
    return plain(fold(cell)).strip("\ufeff\u200b")
