"""Excel workbooks, with values as they are displayed."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl

from probant.sources.documents.addresses import corners
from probant.sources.documents.content import Block, CellBudget, Content, Row
from probant.sources.documents.grids import place
from probant.sources.documents.number_formats import displayed

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_LAST_ROW = 1_048_576
# Formats 5 to 8 and 42 and 44 take the currency of the reader's country; openpyxl gives them dollars.
_LOCAL_CURRENCY = {5: "0", 6: "0", 7: "0.00", 8: "0.00", 42: "0", 44: "0.00"}

# It warns of each feature that it would lose on saving.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_xlsx(data: bytes) -> Content:
    """Every sheet, hidden ones too. A formula reads as the value that was saved with it."""
    sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets
    budget = CellBudget()
    blocks = [Block("table", unit=position, rows=_rows(sheet, budget)) for position, sheet in enumerate(sheets)]
    return Content(blocks, "sheet", [sheet.title for sheet in sheets])


def _rows(sheet: Any, budget: CellBudget) -> list[Row]:
    sheet.reset_dimensions()  # Many programs declare a wrong size, which would cut the sheet short.
    grid: dict[int, dict[int, str]] = {}
    for number, row in zip(range(1, _LAST_ROW + 1), sheet.iter_rows(), strict=False):
        if cells := {cell.column: _shown(cell) for cell in row if cell.value is not None}:
            grid[number] = cells
        budget.spend(len(cells) + len(row) // 16)
    last = max(grid, default=0)
    for merged in _merged_ranges(sheet):
        (top, left), (bottom, right) = corners(merged)
        if value := grid.get(top, {}).get(left):
            # People merge whole rows and columns.
            place(grid, value, (top, left), (min(bottom, last) - top + 1, min(right - left + 1, 256)), budget)
    return sorted(grid.items())


def _shown(cell: Any) -> str:
    if isinstance(cell.value, str):
        return cell.value.replace("_x000D_", " ")
    return displayed(cell.value, _LOCAL_CURRENCY.get(cell.style_array.numFmtId) or cell.number_format)


def _merged_ranges(sheet: Any) -> Iterator[str]:
    """A sheet that is read row by row does not tell them."""
    with sheet._get_source() as file:
        tail = b""
        while chunk := file.read(1 << 20):
            yield from (found.decode() for found in _MERGE.findall(tail + chunk))
            tail = chunk[-50:]
