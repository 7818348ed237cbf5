"""Telling a page's tables from its columns of text. A PDF has neither, only words at places."""

import re
from collections.abc import Iterator
from itertools import pairwise

from probant.sources.documents.content import SPANNED, Row
from probant.sources.documents.pdf_gutters import FIGURE
from probant.sources.documents.pdf_protocol import Piece

Cell = list[Piece]
"""Lines one under another."""

_TALLEST_CELL = 9
_LIST_MARK = re.compile(r"[^\w\s%€$£#]|\(?\w{1,2}[.)]|\[\d+\]|(?:\d+\.)+\d+\.?|[⁰¹²³⁴-⁹]+|o")


def arrange(pieces: list[Piece]) -> Iterator[Piece | list[Row]]:
    """Lines of text in reading order, and tables."""
    bands = list(_bands(pieces))
    start = 0
    while start < len(bands):
        end, is_text = start + 1, len(bands[start]) == 1
        while not is_text and (step := _next_row(bands, end)):
            end += step
        yield from bands[start][0] if is_text else _read(bands[start:end])
        start = end


def _bands(pieces: list[Piece]) -> Iterator[list[Cell]]:
    """Cells side by side; a line with nothing beside it is a band of one cell."""
    band: list[Cell] = [[]]
    for piece in pieces:
        cell = band[-1]
        beside = _beside(cell, piece) if len(band) == 1 else len(cell) * _follows(band, piece)
        if beside:
            yield from ([[line]] for line in cell[:-beside])
            band[-1:] = [cell[-beside:], [piece]]
        elif len(band) == 1 or (piece.left > band[-2][0].right and 0 < piece.y - cell[-1].y < 1.6 * piece.size):
            cell.append(piece)
        else:
            yield band
            band = [[piece]]
    yield from [band] if len(band) > 1 else ([[line]] for line in band[0])


def _follows(band: list[Cell], piece: Piece) -> bool:
    """Whether `piece` opens another cell of the band."""
    last = band[-1]
    if last[0].right > piece.left or last[-1].right > piece.left:
        return False
    return last[0].y - 4 * piece.size < piece.y < max(last[-1].y, band[0][-1].y) + 0.6 * piece.size


def _beside(lines: list[Piece], piece: Piece) -> int:
    """How many of the last lines are a cell on the left of `piece`. None, if it starts a new column of text."""
    count, below = 0, float("inf")
    for line in reversed(lines[-_TALLEST_CELL - 1 :]):
        if line.right > piece.left + 1 or not piece.y - 0.7 * piece.size < line.y < below:
            break
        count, below = count + 1, line.y
    return count if count <= _TALLEST_CELL and below < piece.y + 4 * piece.size else 0


def _next_row(bands: list[list[Cell]], index: int) -> int:
    """How far the table's next row is: a lone line may stand between two."""
    for step, band in enumerate(bands[index : index + 2], 1):
        above, first = max(cell[-1].y for cell in bands[index + step - 2]), band[0][0]
        if not -first.size < min(cell[0].y for cell in band) - above < 2.6 * first.size:
            return 0
        if len(band) > 1:
            return step
        if first.right > bands[index - 1][-1][0].left and first.left < bands[index - 1][0][0].right:
            return 0
    return 0


def _read(bands: list[list[Cell]]) -> Iterator[Piece | list[Row]]:
    rows = [band for band in bands if len(band) > 1]
    is_list = all(len(row) == 2 and _LIST_MARK.fullmatch(row[0][0].text) for row in rows)
    columns = _columns(rows) if len(rows) > 1 and not is_list else []
    if len(columns) < 2:
        yield from (line for band in bands for line in _as_text(band))
        return
    stacks: list[Cell] = [[] for _ in columns]
    grid: list[Row] = []
    for number, band in enumerate(bands, 1):
        cells: dict[int, str] = {}
        for cell in (part for whole in band for part in _parted(whole, columns)):
            first, *spanned = _under(cell, columns)
            stacks[first] += cell
            said = " ".join(line.text for line in cell).replace("\ufffe ", "\ufffe")
            cells[first + 1] = f"{cells.get(first + 1, '')} {said}".replace(SPANNED, "").strip()
            for column in spanned:
                cells.setdefault(column + 1, SPANNED)
        if grid and _continues(cells, len(band) == 1):
            for column, said in cells.items():
                grid[-1][1][column] = f"{grid[-1][1].get(column, '')} {said}".replace(SPANNED, "").strip()
        else:
            grid.append((number, cells))
    if all(map(_is_prose, stacks)):  # Columns that were drawn across the page, a line at a time.
        yield from (line for stack in stacks for line in stack)
    else:
        yield grid


def _continues(cells: dict[int, str], is_alone: bool) -> bool:
    """Whether this line only holds the ends of cells that wrap."""
    return (1 not in cells or is_alone) and all(said[:1].islower() or said[:1] == "(" for said in cells.values())


def _as_text(band: list[Cell]) -> list[Piece]:
    """A bullet with its text, or a line that is widely spaced; else short columns, one after another."""
    first, last = band[0][0], band[-1][0]
    if len(band) == 1 or any(len(cell) > 1 for cell in band[:-1]):
        return [line for cell in band for line in cell]
    return [Piece(" ".join(cell[0].text for cell in band), first.left, last.right, last.y, last.size), *band[-1][1:]]


def _extent(cell: Cell) -> tuple[float, float]:
    if len(cell) == 1:
        return cell[0].left, cell[0].right
    return min(line.left for line in cell), max(line.right for line in cell)


def _columns(rows: list[list[Cell]]) -> list[tuple[float, float]]:
    """The stretches that the cells of the fullest rows cover."""
    most = max(map(len, rows))
    columns: list[tuple[float, float]] = []
    for left, right in sorted(_extent(cell) for row in rows if len(row) >= max(most - 1, min(most, 3)) for cell in row):
        if columns and left < columns[-1][1]:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    fullest = [row for row in rows if len(row) == most]
    if len(columns) == most or len(fullest) < 2 or (len(columns) > most and not _heads_figures(rows, most)):
        return columns
    # A long cell reaches over its neighbour's column; or headers are set left and figures right, as spreadsheets do.
    return [_extent([line for row in fullest for line in row[index]]) for index in range(most)]


def _heads_figures(rows: list[list[Cell]], width: int) -> bool:
    """Whether the first row names every column, and figures stand under it."""
    in_header, *in_body = (any(FIGURE.match(cell[0].text) for cell in row) for row in rows)
    return len(rows[0]) == width and not in_header and any(in_body)


def _parted(cell: Cell, columns: list[tuple[float, float]]) -> list[Cell]:
    """A long value may come so near the next that they were read as one."""
    line = cell[0]
    for position, left, right in line.gaps if len(cell) == 1 else ():
        if any(left <= start + 1 and right >= before - 1 for (_, before), (start, _) in pairwise(columns)):
            gaps = tuple((at - position - 1, low, high) for at, low, high in line.gaps if at > position)
            rest = Piece(line.text[position + 1 :], right, line.right, line.y, line.size, gaps)
            return [[Piece(line.text[:position], line.left, left, line.y, line.size)], *_parted([rest], columns)]
    return [cell]


def _under(cell: Cell, columns: list[tuple[float, float]]) -> list[int]:
    left, right = _extent(cell)
    for index, (start, end) in enumerate(columns):
        if start <= left and right <= end:
            return [index]
    overlaps = [min(right, end) - max(left, start) for start, end in columns]
    best = overlaps.index(max(overlaps))
    covered = [index for index, (start, end) in enumerate(columns) if overlaps[index] > 0.5 * (end - start)]
    return covered if best in covered else [best]


def _is_prose(lines: Cell) -> bool:
    text = " ".join(line.text for line in lines) + " "
    is_wordy = text.count(" ") >= 3.5 * len(lines) and ". " in text
    return is_wordy and sum(line.text[0].islower() for line in lines) >= len(lines) / 4
