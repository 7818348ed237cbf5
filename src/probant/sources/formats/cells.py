"""The ways in which a table's line is split into cells."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from probant.claims import Span
from probant.sources.formats.pieces import LINE, readable, without_markup

_BAR_CELL = re.compile(r"((?:[^|│┃\\]++|\\.?)*+)(?:[|│┃]|$)")
_ALIGNED_CELL = re.compile(r"\S++(?: \S++)*+")
_DELIMITED_CELL = {
    delimiter: re.compile(rf'( *+"(?:[^"]++|"")*+" *+|[^{delimiter}\r\n]*+)({delimiter}|\r\n?|\n|\Z)')
    for delimiter in "\t;,"
}


class Row(NamedTuple):
    """The cells of one line, or of several if a quoted cell holds line breaks."""

    cells: list[Span]
    values: list[str]
    span: Span
    following: int
    """Where the next line starts."""


class Layout(NamedTuple):
    """How one table parts its cells."""

    separator: str
    split: Callable[[str, int], Row]
    """The row that starts at a position of the text."""
    read: Callable[[str], str]
    """A cell's value from its characters."""


def layouts(line: str) -> Iterator[Layout]:
    """The layouts that `line` could be the header of, the least likely to be chance first."""
    if "|" in line or "│" in line or "┃" in line:
        yield Layout("|", _split_at_bars, _read_markdown)
    for delimiter in _DELIMITED_CELL:
        if delimiter in line:
            yield Layout(delimiter, partial(_split_delimited, delimiter), _read_quoted)
    if "  " in line.strip():
        columns = [cell.span() for cell in _ALIGNED_CELL.finditer(line)]
        yield Layout(" ", partial(_split_aligned, columns), readable)
        if columns[0][0] > 2:  # A data frame's first column has no header.
            yield Layout(" ", partial(_split_aligned, [(0, columns[0][0] - 2), *columns]), readable)


def _line_at(text: str, start: int) -> tuple[str, int]:
    line = LINE.match(text, start)
    assert line
    return line[1], line.end()


def _read_markdown(cell: str) -> str:
    return without_markup(cell.replace("\\|", "|"))


def _read_quoted(cell: str) -> str:
    cell = readable(cell)
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _split_at_bars(text: str, start: int) -> Row:
    line, following = _line_at(text, start)
    end = start + len(line.rstrip())
    cells = [cell.span(1) for cell in _BAR_CELL.finditer(text, start, end) if cell[0]]
    if line.lstrip().startswith(("|", "│", "┃")):
        del cells[0]
    return Row(cells, [_read_markdown(text[first:last]) for first, last in cells], (start, end), following)


def _split_delimited(delimiter: str, text: str, start: int) -> Row:
    """Cells as the csv module reads them, which gives no positions."""
    cells, values = [], []
    for cell in _DELIMITED_CELL[delimiter].finditer(text, start):
        cells.append(cell.span(1))
        values.append(_read_quoted(cell[1]))
        if cell[2] != delimiter:
            break
    return Row(cells, values, (start, cell.end(1)), cell.end())


def _split_aligned(columns: list[Span], text: str, start: int) -> Row:
    """Cells parted by two spaces or more; where some are missing, each goes under the header that it overlaps."""
    line, following = _line_at(text, start)
    found = [cell.span() for cell in _ALIGNED_CELL.finditer(line)]
    if 1 < len(found) < len(columns):
        placed, waiting = [], found[::-1]
        for left, right in columns:
            fits = waiting and waiting[-1][0] < right and left < waiting[-1][1]
            placed.append(waiting.pop() if fits else (0, 0))
        # Cells that line up with nothing are one stretch of text.
        found = [(found[0][0], found[-1][1])] if waiting else placed
    cells = [(start + left, start + right) for left, right in found]
    return Row(cells, [readable(line[left:right]) for left, right in found], (start, start + len(line)), following)
