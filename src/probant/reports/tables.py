"""A table row as a statement: each value under its header."""

import re

from probant.claims import Citation
from probant.reports.blocks import Block
from probant.reports.markers import find_markers
from probant.reports.markup import shown
from probant.reports.names import Names
from probant.reports.sentences import Sentence, read_whole

_SOURCE_HEADER = re.compile(r"(?:sources?|r[ée]f(?:[ée]rence)?s?\.?|citations?)(?:\s?\(s\))?", re.I)
_RANK_HEADER = re.compile(r"#|n[o°]\.?", re.I)
_EMPTY = re.compile(r"[\s—–-]*")


def read_row(view: str, row: Block, headers: list[Sentence], names: Names) -> list[Sentence]:
    """One statement for the row, or one for each cell where cells cite different sources or admit to no answer."""
    cells: list[Sentence] = []
    for_row: list[Citation] = []
    for header, span in zip(headers, row.cells, strict=False):
        if _SOURCE_HEADER.fullmatch(header.statement) and (named := _named(view[slice(*span)], names)):
            for_row += named
            continue
        cell = read_whole(view, span, names)
        if _EMPTY.fullmatch(cell.statement) or _RANK_HEADER.fullmatch(header.statement):
            for_row += cell.citations
            continue
        cell.citations = cell.citations or list(header.citations)
        cell.statement = f"{header.statement}: {cell.statement}" if header.statement else cell.statement
        cells.append(cell)
    if not cells:
        return []
    subject, *values = cells
    answers = [cell for cell in values if not cell.not_found]
    if values and not answers:
        return [Sentence(row.span, _joined(cells), for_row, not_found=True)]
    if len({tuple(cell.citations) for cell in answers if cell.citations}) > 1:
        apart, together = values, []
    else:
        citations = [citation for cell in (subject, *answers) for citation in cell.citations] + for_row
        apart = [cell for cell in values if cell.not_found]
        together = [Sentence(row.span, _joined([subject, *answers]), citations)]
    return together + [
        Sentence(cell.span, _joined([subject, cell]), cell.citations or subject.citations + for_row, cell.not_found)
        for cell in apart
    ]


def _joined(cells: list[Sentence]) -> str:
    return ", ".join(cell.statement.removesuffix(".") for cell in cells)


def _named(cell: str, names: Names) -> list[Citation]:
    """The citations in a cell under "Source", a column that may also hold values, such as "wind" or "coal"."""
    if marked := [citation for marker in find_markers(cell, names) for citation in marker.citations]:
        return marked
    citations = names.cite_all(shown(cell)) if len(cell) < 500 else []
    return [c for c in citations if c.external or names.knows(c.source) or re.fullmatch(r"\d{1,2}", c.source)]
