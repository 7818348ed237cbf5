"""Cells by their names, such as `B7`."""

import re
from functools import cache

_CELL = re.compile(r"\$?([A-Za-z]{0,3})\$?(\d{1,7})")


@cache
def column_number(letters: str) -> int:
    """1 for `A`, 27 for `AA`."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number > 0 else ""


def corners(cells: str) -> tuple[tuple[int, int], tuple[int, int]]:
    """The first and last (row, column) of `B7` or `B7:C9`. Rows alone, `7-9`, have column 0."""
    found = [(int(row), column_number(letters)) for letters, row in _CELL.findall(cells)]
    return min(found), max(found)
