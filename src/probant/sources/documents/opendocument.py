"""LibreOffice's own formats: spreadsheets, texts and presentations.

Their cells hold the text that is displayed, which spreadsheet libraries replace with the stored number.
"""

import re
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse, parse
from zipfile import ZipFile

from probant.sources.documents.archive import head, local
from probant.sources.documents.content import Block, CellBudget, Content
from probant.sources.documents.grids import place
from probant.sources.documents.inline import link, note, raised

_OFFICE, _TABLE, _TEXT, _STYLE, _PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style", "presentation")
)
_ROW, _SHEET = f"{_TABLE}table-row", f"{_TABLE}table"
_UNREAD = {"tracked-changes", "annotation", "title", "desc", "table-of-content", "page-number", "binary-data"}
# 03/04/24 means another day in another country.
_ALL_DIGITS_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")
_GROUPING = re.compile(r"(?<=\d)[,.\s](?=\d{3}(?!\d))")


def read_opendocument(archive: ZipFile) -> Content:
    """Tracked deletions are left out; insertions already stand in the text."""
    with archive.open("content.xml") as file:
        return _spreadsheet(file) if b"spreadsheet" in head(archive, "mimetype") else _pages(parse(file).getroot())


def _spreadsheet(file: IO[bytes]) -> Content:
    content, reader, events = Content(unit="sheet"), _Reader(()), iterparse(file)

    def rows() -> Iterator[Element]:
        """Those of the next sheet."""
        for _, element in events:
            if element.tag == _ROW:
                yield element
                element.clear()
            elif element.tag == _SHEET and (name := element.get(f"{_TABLE}name")):
                content.labels.append(name)
                return

    while (block := reader.table(rows())) and len(content.labels) > len(content.blocks):
        block.unit = len(content.blocks)
        content.blocks.append(block)
    return content


def _pages(root: Element) -> Content:
    reader = _Reader(root.iterfind("{*}automatic-styles/{*}style"))
    slides = root.findall("{*}body/{*}presentation/{*}page")
    content = Content(unit="slide" if slides else None, labels=[str(n) for n in range(1, len(slides) + 1)])
    for position, page in enumerate(slides or root.findall("{*}body")):
        for block in reader.blocks(page):
            block.unit = position
            if slides and block.kind == "item":  # On a slide, bullets are the body text.
                block.kind = "text"
            content.blocks.append(block)
    return content


class _Reader:
    def __init__(self, styles: Iterable[Element]) -> None:
        self.looks = {
            style.get(f"{_STYLE}name"): look for style in styles for look in style.iterfind("{*}text-properties")
        }
        self.asides: list[Block] = []
        self.budget = CellBudget()

    def blocks(self, parent: Element, in_list: bool = False) -> Iterator[Block]:
        for child in parent:
            tag = local(child.tag)
            if tag in ("p", "h"):
                is_title = tag == "h" or child.get(f"{_TEXT}style-name") == "Title"
                yield Block("heading" if is_title else "item" if in_list else "text", self._text(child))
            elif tag == "table":
                rows = [row for holder in child for row in (holder, *holder) if local(row.tag) == "table-row"]
                yield self.table(rows)
            elif child.get(f"{_PRESENTATION}class") == "title":
                yield Block("heading", self._text(child))
            elif tag not in _UNREAD:
                yield from self.blocks(child, in_list or tag == "list")
            asides, self.asides = self.asides, []
            yield from asides

    def table(self, rows: Iterable[Element]) -> Block:
        grid: dict[int, dict[int, str]] = {}
        number = 1
        for row in rows:
            height, column = int(row.get(f"{_TABLE}number-rows-repeated", 1)), 1
            for cell in row:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if len(cell) and local(cell.tag) == "table-cell" and (value := self._value(cell)):
                    down = int(cell.get(f"{_TABLE}number-rows-spanned", height))
                    across = min(int(cell.get(f"{_TABLE}number-columns-spanned", 1)), 256)
                    self.budget.require(width * down * across)
                    for repeat in range(width):
                        place(grid, value, (number, column + repeat), (max(1, down), max(1, across)), self.budget)
                column += width
            number += height
        return Block("table", rows=sorted(grid.items()))

    def _value(self, cell: Element) -> str:
        shown = " ".join([self._text(child) for child in cell if local(child.tag) not in _UNREAD])
        if date := cell.get(f"{_OFFICE}date-value"):
            return _ALL_DIGITS_DATE.sub(date[:10], shown) or date
        stored = cell.get(f"{_OFFICE}value", "")
        # 1,234 is a thousand or a fraction, by the author's language; the stored number tells which.
        if len(whole := stored.lstrip("-").partition(".")[0]) > 3 and "%" not in shown:
            shown = _GROUPING.sub("", shown, count=(len(whole) - 1) // 3)
        return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", ".", shown) if "." in stored else shown or stored

    def _text(self, parent: Element) -> str:
        pieces = [parent.text or ""]
        for child in parent:
            tag = local(child.tag)
            if tag == "note":
                label = child.findtext("{*}note-citation", "")
                body = " ".join(self._text(paragraph) for paragraph in child.iterfind("{*}note-body/*"))
                self.asides.append(Block("note", body, label=label))
                pieces.append(note(label))
            elif tag == "frame":
                boxed = list(self.blocks(child))
                self.asides += boxed
            elif tag == "a":
                pieces.append(link(self._text(child), child.get("{http://www.w3.org/1999/xlink}href")))
            elif tag not in _UNREAD:
                pieces.append(self._styled(child) + " " * (tag in ("s", "tab", "line-break", "p")))
            pieces.append(child.tail or "")
        return "".join(pieces)

    def _styled(self, span: Element) -> str:
        look = self.looks.get(span.get(f"{_TEXT}style-name"), Element("plain"))
        if look.get(f"{_STYLE}text-line-through-style", "none") != "none":
            return ""
        is_raised = look.get(f"{_STYLE}text-position", "0").startswith(("super", "3"))
        return raised(self._text(span)) if is_raised else self._text(span)
