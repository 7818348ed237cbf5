"""Lines of styled text. rich's own tables and wrapping take milliseconds a claim, too long for thousands."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from probant.claims import Span

Line = list[Segment]

BOLD = Style(bold=True)
DIM = Style(dim=True)
MARKED = Style(bold=True, underline=True, color="magenta")
NARROWEST = 12


def paragraph(text: str, width: int, style: Style | None = None) -> list[Line]:
    """`text`, which must be plain, wrapped to `width`."""
    return [[Segment(row, style)] for row in _wrap(text, width)]


def marked_paragraph(text: str, marks: Sequence[Span], width: int, *, carets: bool) -> list[Line]:
    """Like `paragraph`, with `marks` highlighted or, with `carets`, pointed at from the line below."""
    lines: list[Line] = []
    end = 0
    for row in _wrap(text, width):
        start = text.index(row, end)
        end = start + len(row)
        line, position = [], start
        for low, high in ((max(a, start), min(b, end)) for a, b in marks if a < end and b > start):
            line += [Segment(text[position:low]), Segment(text[low:high], MARKED)]
            position = high
        lines.append([*line, Segment(text[position:end])])
        if carets and line:
            lines.append([Segment("".join(("^" if part.style else " ") * part.cell_length for part in line))])
    return lines


def hanging(label: str, lines: Sequence[Line], indent: int, style: Style | None = DIM) -> list[Line]:
    """`lines` moved right by `indent`, with `label` in the margin of the first."""
    first, rest = Segment(label.ljust(indent), style), Segment(" " * indent)
    return [[rest if index else first, *line] for index, line in enumerate(lines)]


def beside(left: Sequence[Line], right: Sequence[Line], width: int) -> Iterator[Line]:
    """Two columns, the first `width` wide."""
    blank: Line = []
    for first, second in zip_longest(left, right, fillvalue=blank):
        padding = " " * (width - Segment.get_line_length(first))
        yield [*first, Segment(padding), Segment(" | " if second else " |", DIM), *second]


def print_lines(console: Console, lines: Iterable[Line]) -> None:
    """Write `lines` as they are, a few hundred at a time."""
    remaining, newline = iter(lines), Segment.line()
    while chunk := list(islice(remaining, 500)):
        console.print(Segments(part for line in chunk for part in (*line, newline)), crop=False)


def _wrap(text: str, width: int) -> list[str]:
    width = max(width, NARROWEST)
    if cell_len(text) <= width:
        return [text]
    # textwrap counts characters, and some scripts take two cells for each.
    rows = textwrap.wrap(text, width, break_on_hyphens=False)
    return [part for row in rows for part in (chop_cells(row, width) if cell_len(row) > width else [row])]
