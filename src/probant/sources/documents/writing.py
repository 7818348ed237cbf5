"""A document's content as one text: plain for a source, with the place of each part; Markdown for a report."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from probant.sources.documents.content import MAX_CHARACTERS, PAGE_NUMBER, SPANNED, Block, CellBudget, Content, too_long
from probant.sources.documents.grids import Table, tables_in
from probant.sources.documents.inline import as_markdown, as_source


class Addresses(NamedTuple):
    """Where a table's cells stood."""

    columns: list[int]
    names: dict[int, str]
    """Each column's header; empty if there is no header."""
    numbers: list[int]
    """The row that each line of the text is."""


@dataclass(slots=True)
class Part:
    """A paragraph, heading or table of the text."""

    start: int
    end: int
    kind: str
    heading: str
    """The last heading up to here."""
    table: Addresses | None = None


@dataclass
class Written:
    """A source's text, and what is where."""

    text: str = ""
    parts: list[Part] = field(default_factory=list)
    turns: list[tuple[int, int]] = field(default_factory=list)
    """Each offset at which the page, slide or sheet changes, with its position."""


def source_text(content: Content) -> Written:
    """Paragraphs parted by a blank line, and rows as `| a | b |`."""
    written, pieces, size, heading = Written(), list[str](), 0, ""
    for block, text, table in _texts(content, as_source):
        joins = block.glue is not None and bool(pieces)
        lead = (block.glue or "") if joins else "\n\n" * bool(pieces) + "- " * (block.kind == "item")
        start, size = size + len(lead), size + len(lead) + len(text)
        if size > MAX_CHARACTERS:
            raise too_long()
        pieces += (lead, text)
        if not written.turns or written.turns[-1][1] != block.unit:
            written.turns.append((start, block.unit))
        heading = text if block.kind == "heading" else heading
        if joins:
            written.parts[-1].end = size
        else:
            kind = "text" if table and len(table.columns) == 1 else block.kind
            written.parts.append(Part(start, size, kind, heading, table and _addresses(table)))
    written.text = "".join(pieces)
    return written


def _addresses(table: Table) -> Addresses:
    return Addresses(table.columns, table.header[1] if table.header else {}, [number for number, _ in table.lines])


def report_text(content: Content) -> str:
    """Markdown, with the notes at the end."""
    pieces, notes, previous = list[str](), [], ""
    for block, text, table in _texts(content, as_markdown):
        if block.kind == "margin":
            continue
        if block.kind == "note":
            notes.append(f"\n\n[^{block.label}]: {text}" if block.label else f"\n\n{text}")
            continue
        if table and len(table.columns) > 1:
            rule = "|" + " --- |" * len(table.columns)
            text = text.replace("\n", f"\n{rule}\n", 1) if table.header else f"{rule.replace('-', '')}\n{rule}\n{text}"
        elif block.kind == "code":
            text = f"````\n{text}\n````"
        elif block.glue is None:
            text = re.sub(r"^(?=[#>]|~~~|```)", r"\\", text)
            text = {"heading": "## ", "item": f"{block.label}. " if block.label else "- "}.get(block.kind, "") + text
        pieces += (
            ["\n" if block.kind == previous == "item" else "\n\n", text] if block.glue is None else [block.glue, text]
        )
        previous = block.kind if block.glue is None else previous
    return "".join([*pieces, *notes]).lstrip() + "\n"


def _texts(content: Content, spell: Callable[[str], str]) -> Iterator[tuple[Block, str, Table | None]]:
    budget, size = CellBudget(), 0
    for block in content.blocks:
        # Cells share their strings, so a small file can hold any amount of text.
        size += len(block.text) + sum(len(value) for _, cells in block.rows for value in cells.values())
        if size > MAX_CHARACTERS:
            raise too_long()
        if block.kind == "margin" and PAGE_NUMBER.fullmatch(block.text.strip()):
            continue
        if block.kind != "table":
            if text := block.text.strip("\r\n").rstrip() if block.kind == "code" else spell(block.text):
                yield block, text, None
            continue
        rows = [
            (number, {c: said for c, v in cells.items() if (said := v if v == SPANNED else spell(v))})
            for number, cells in block.rows
        ]
        for table in tables_in([row for row in rows if any(v != SPANNED for v in row[1].values())], block.header_rows):
            budget.spend(len(table.columns) * len(table.rows) // 4)  # An empty cell costs little.
            yield block, _table_text(table), table


def _table_text(table: Table) -> str:
    if len(table.columns) == 1:
        return " ".join(value for _, cells in table.rows for value in cells.values())
    return "\n".join(
        "| " + " | ".join([cells.get(column, "").replace("|", "\\|") for column in table.columns]) + " |"
        for _, cells in table.lines
    )
