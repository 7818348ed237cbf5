"""From a grid of cells to the tables in it, each with its titles and one name for each column."""

from collections.abc import Iterator
from typing import NamedTuple

from probant.sources.documents.content import SPANNED, CellBudget, Row
from probant.sources.formats.tables import could_head

_MOST_HEADER_ROWS = 3


class Table(NamedTuple):
    """Rows under one header. A title, or a note between tables, is one cell with no header."""

    columns: list[int]
    header: Row | None
    rows: list[Row]

    @property
    def lines(self) -> list[Row]:
        return [self.header, *self.rows] if self.header else self.rows


def place(
    rows: dict[int, dict[int, str]], value: str, at: tuple[int, int], size: tuple[int, int], budget: CellBudget
) -> None:
    """Put a cell of `size` rows and columns at a row and column. Each row that it covers has its value."""
    budget.spend(size[0] * size[1])
    for number in range(at[0], at[0] + size[0]):
        cells = rows.setdefault(number, {})
        cells[at[1]] = value
        for column in range(at[1] + 1, at[1] + size[1]):
            cells[column] = SPANNED if value else ""


def tables_in(rows: list[Row], header_rows: int) -> Iterator[Table]:
    """A sheet may hold several tables, side by side or one under another. `rows` has no empty row or cell."""
    for part in _side_by_side(rows):
        start = 0
        while start < len(part):
            if _is_single(part[start]) and not _heads_values(part[start : start + 2]):
                number, cells = part[start]
                yield Table([min(cells)], None, [(number, {min(cells): cells[min(cells)]})])
                start += 1
                continue
            end = _end_of_table(part, start)
            yield _table(part[start:end], max(0, header_rows - start))
            start = end


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """An empty column parts two tables if each has rows of its own to label; else it only spaces one out."""
    used = sorted({column for row in rows if not _is_single(row) for column in row[1]})
    cuts = [
        column
        for index, column in enumerate(used[2:-1], 2)
        if column > used[index - 1] + 1 and _is_label_column(rows, column)
    ]
    if not 0 < len(cuts) < 10:
        yield rows
        return
    for left, right in zip([0, *cuts], [*cuts, 10**9], strict=True):
        part = [(number, {c: v for c, v in cells.items() if left <= c < right}) for number, cells in rows]
        yield [row for row in part if row[1]]


def _is_label_column(rows: list[Row], column: int) -> bool:
    sample = [cells for _, cells in rows[:30] if column in cells]
    return all(could_head([cells[column]]) for cells in sample) and any(
        not could_head(["", cells.get(column + 1, "")]) for cells in sample
    )


def _is_single(row: Row) -> bool:
    """One value, unless it is merged over only some columns on the right, as the top of a header is."""
    cells = row[1]
    if len(cells) == 1:
        return True
    return SPANNED in cells.values() and min(cells) == 1 and sum(value != SPANNED for value in cells.values()) == 1


def _heads_values(rows: list[Row]) -> bool:
    """Whether a lone cell stands right over the second of two columns."""
    (number, cells), (following, under) = rows[0], rows[-1]
    return following == number + 1 and len(under) == 2 and list(cells) == [max(under)]


def _heads(row: Row) -> bool:
    values = [row[1][column] for column in sorted(row[1])]
    return could_head(values) or could_head(["", *values])


def _end_of_table(rows: list[Row], start: int) -> int:
    """A table ends where, after a gap or a title, a row could head another; notes under it are left out."""
    last = start
    for index in range(start + 1, len(rows)):
        if _is_single(rows[index]):
            continue
        if rows[index][0] > rows[last][0] + 1 and _heads(rows[index]):
            is_wider = len(rows[index][1]) > max(len(rows[start][1]), len(rows[last][1]))
            if not _heads(rows[last]) or (is_wider and last < start + 10):
                break
        last = index
    return last + 1


def _table(rows: list[Row], declared: int) -> Table:
    columns = sorted({column for _, cells in rows for column in cells})
    depth = min(declared, _MOST_HEADER_ROWS, len(rows) - 1) or _header_depth(rows, columns)
    units = _units(rows[depth : depth + 2], columns) if depth else {}
    body = [
        (number, {c: v for c, v in cells.items() if v != SPANNED} if SPANNED in cells.values() else cells)
        for number, cells in rows[depth + bool(units) :]
    ]
    if not depth:
        return Table(columns, None, body)
    levels = [_spread(cells, columns, is_upper=level < depth - 1) for level, (_, cells) in enumerate(rows[:depth])]
    names = {column: " ".join(dict.fromkeys(filter(None, (level[column] for level in levels)))) for column in columns}
    names |= {column: f"{names[column]} ({unit})" for column, unit in units.items() if unit != "-"}
    return Table(columns, (rows[depth - 1][0], names), body)


def _units(rows: list[Row], columns: list[int]) -> dict[int, str]:
    """The first of two rows, if it only gives the units of the figures under it."""
    if len(rows) < 2 or columns[0] in rows[0][1] or _heads(rows[1]):
        return {}
    cells = rows[0][1]
    is_units = all(len(value) < 12 and value != SPANNED and not value[0].isdigit() for value in cells.values())
    return {column: value.strip("()[]") for column, value in cells.items()} if is_units and _heads(rows[0]) else {}


def _header_depth(rows: list[Row], columns: list[int]) -> int:
    if len(rows) < 2 or not _heads(rows[0]) or rows[0][1][min(rows[0][1])].endswith(":"):
        return 0
    # Two columns of mixed words and figures are names with their values, which nothing heads.
    are_words = [could_head(["", cells.get(columns[1], "0")]) for _, cells in rows[1:]] if len(columns) == 2 else []
    if len(are_words) > sum(are_words) >= len(are_words) / 3:
        return 0
    depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(rows) - 1) and _heads(rows[depth]) and not _is_single(rows[depth]):
        above = rows[depth - 1][1]
        if all(above.get(column, SPANNED) != SPANNED for column in columns[1:]):
            break
        depth += 1
    return depth if SPANNED in rows[0][1].values() or not _heads(rows[depth]) else 1


def _spread(cells: dict[int, str], columns: list[int], is_upper: bool) -> dict[int, str]:
    """A header names the columns that it is merged over, or in an upper row those left empty after it."""
    names, last = {}, ""
    for column in columns:
        value = cells.get(column, SPANNED if is_upper else "")
        names[column] = last if value == SPANNED else value
        last = "" if column == columns[0] else names[column]
    return names
