"""Tables set so tight that only a blank running down through all their lines tells a cell's edge from a space."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from probant.claims import Span
from probant.sources.documents.pdf_protocol import Piece

Extent = tuple[float, float]
"""Left and right."""

FIGURE = re.compile(r"(?<!\S)(?!(?:19|20)\d\d(?!\S))[-+−(]?[$€£]?\d[\d.,]*+[%€)]?(?!\S)")
"""A word that is a number, but no year, which may head a column."""
# In font sizes. A space is about 0.28 wide.
_NARROWEST_GUTTER = 0.33
_TALLEST_ROW = 2.6


class Line(NamedTuple):
    """A line's place in the page's text, and its pieces."""

    span: Span
    pieces: list[Piece]


def part_tight_tables(lines: list[Line], word_extents: Callable[[Span], list[Extent]]) -> None:
    """Cut lines into cells where a line of words heads at least two that hold figures."""
    start = 0
    for are_rows, run in groupby(lines, _could_be_row):
        rows = list(run)
        if are_rows and start and len(rows) > 1:
            table = [lines[start - 1], rows[0]]
            for row in rows[1:]:
                if not _is_under(table[-1], row):
                    break
                table.append(row)
            is_mid_table = start > 1 and len(lines[start - 2].pieces) > 1 and _is_under(lines[start - 2], table[0])
            if len(table) > 2 and _is_under(*table[:2]) and not is_mid_table and _may_be_fused(table):
                _part(table, [word_extents(line.span) for line in table])
        start += len(rows)


def _could_be_row(line: Line) -> bool:
    last = line.pieces[-1].text
    return not last.endswith(".") and ". ." not in last and any(FIGURE.search(piece.text) for piece in line.pieces)


def _is_under(above: Line, line: Line) -> bool:
    return 0 < line.pieces[0].y - above.pieces[0].y < _TALLEST_ROW * line.pieces[0].size


def _may_be_fused(table: list[Line]) -> bool:
    return not table[0].pieces[-1].text.endswith((".", ":")) and any(
        " " in piece.text for line in table for piece in line.pieces
    )


def _part(table: list[Line], extents: list[list[Extent]]) -> None:
    """Only if each line then has a cell in each column, and some column is of figures."""
    gutter = _NARROWEST_GUTTER * table[-1].pieces[0].size
    edges: list[float] = []
    for left, right in sorted(extent for line in extents for extent in line):
        if edges and left - edges[-1] < gutter:
            edges[-1] = max(edges[-1], right)
        else:
            edges.append(right)
    if len(edges) < max(2, *(len(line.pieces) for line in table)):
        return
    rows = [_cells(line, own, edges) for line, own in zip(table, extents, strict=True)]
    if all(len(row) == len(edges) for row in rows) and any(
        all(FIGURE.match(cell.text) for cell in column[1:]) for column in zip(*rows, strict=True)
    ):
        for line, row in zip(table, rows, strict=True):
            line.pieces[:] = row


def _cells(line: Line, extents: list[Extent], edges: list[float]) -> list[Piece]:
    words = zip(" ".join(piece.text for piece in line.pieces).split(), extents, strict=False)
    first, cells = line.pieces[0], []
    for _, run in groupby(words, lambda word: bisect_left(edges, word[1][1])):
        texts, places = zip(*run, strict=True)
        cells.append(Piece(" ".join(texts), places[0][0], places[-1][1], first.y, first.size, is_cell=True))
    return cells
