"""Markdown, delimited and space-aligned tables: one passage a row, each value beside its header."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from probant.sentences import sentence_spans, trimmed
from probant.sources.formats.cells import Layout, Row, layouts
from probant.sources.formats.lines import DIFF_STAT, is_machine_line
from probant.sources.formats.pieces import RULE, Field, as_name, batches, is_long, short_spans, with_stop
from probant.sources.passage import Passage

TABLE_SUFFIXES = frozenset((".csv", ".tsv"))

_FIGURE = re.compile(r"[-+−~<>(]?[$€£]? ?\d[\d\s.,:/-]*+\S{0,3}")
_PERIOD = re.compile(r"(?:\d\d?/){0,2}(?:19|20)\d\d(?:[-/–]\d{1,4}){0,2}")
# Seven words in a row, a sentence's end, "3,5 millions", or the end of something said.
_PROSE = re.compile(r""" (?:[^\s,;]++ ){6}|[a-z]{4}[.!?]["'”]?$|[ $£€]\d{1,3},\d|^\d+,\d+ |,["'”’] """)
_LONGEST_GUESSED_HEADER = 50
_ROWS_SAMPLED = 6
_MOST_EMPTY_ROWS = 20


def read_table(
    text: str, start: int, line: str, groups: Iterator[int], expected: bool
) -> tuple[list[Passage], int] | None:
    """The passages of the table that starts with `line`, at `start`, and where it ends; None if there is none.

    Unless a table is `expected`, it takes more to tell one from prose with commas.
    """
    if "|" in line and DIFF_STAT.fullmatch(line) and not expected:
        return None
    for layout in layouts(line):
        if layout.separator in ",;" and not expected and _PROSE.search(line):
            continue
        first = layout.split(text, start)
        if len(first.cells) < 2:
            continue
        if _is_ruled(text, first, layout):
            return _read(text, first, layout, next(groups), has_header=True)
        has_mark = line.startswith(("#", "- ", "* ")) or (line.startswith("|") and layout.separator != "|")
        if not expected and (has_mark or is_machine_line(line)):
            continue
        rows = list(islice(_rows(text, first, layout), _ROWS_SAMPLED))
        if not rows or _is_title(first, rows):
            continue
        if _could_be_header(first) and (expected or _is_likely_header(line, first, rows, layout)):
            return _read(text, first, layout, next(groups), has_header=True)
        if expected or _is_likely_row(line, first, rows, layout):
            return _read(text, first, layout, next(groups), has_header=False)
    return None


def read_barred_table(text: str, has_header: bool) -> list[Passage]:
    """The passages of a text that is known to be one table, with a row a line as `| a | b |`."""
    layout = next(layouts("|"))
    return _read(text, layout.split(text, 0), layout, 0, has_header)[0]


def _is_ruled(text: str, header: Row, layout: Layout) -> bool:
    """Whether a rule under the header says that this is a table."""
    if layout.separator not in "| ":
        return False
    below = layout.split(text, header.following)
    rule = text[slice(*below.span)]
    if not RULE.fullmatch(rule):
        return False
    # An unbroken rule underlines a title just as well.
    first = layout.split(text, below.following)
    return len(first.cells) == len(header.cells) or (layout.separator == "|" and "|" in rule)


def _is_title(first: Row, rows: list[Row]) -> bool:
    """Whether `first` is only something that a spreadsheet holds above its header."""
    width = len(first.cells)
    if first.values[0].endswith(":") or all(len(row.cells) != width for row in rows):
        return True
    filled = sum(map(bool, first.values[1:]))
    fuller = next((row for row in rows if sum(map(bool, row.values[1:])) > filled), None)
    if not filled or not fuller:
        return not filled
    return _could_be_header(fuller) and (2 * filled < width or not _could_be_header(rows[-1]))


def _is_likely_header(line: str, header: Row, rows: list[Row], layout: Layout) -> bool:
    names = header.values
    if any(len(name) > _LONGEST_GUESSED_HEADER or name.endswith(":") for name in names):
        return False
    if len(rows[0].cells) != len(names) or not all(names[1:-1]) or sum(map(bool, names)) < 2:
        return False
    has_figures = [not _could_be_header(row) for row in rows]
    if layout.separator in ",;|" and f"{layout.separator} " in line and not line.startswith("|"):
        return sum(has_figures) > 1 and all(len(row.cells) == len(names) for row in rows)
    if layout.separator == " " and (any(name.endswith(".") for name in names) or not _lines_up(header, rows[0])):
        return False
    if not names[0] or (layout.separator == "|" and not line.startswith("|")):
        return any(has_figures)
    return any(has_figures) or len(names) > 2 or line.isupper() or (layout.separator in ",;" and len(rows) > 1)


def _is_likely_row(line: str, first: Row, rows: list[Row], layout: Layout) -> bool:
    """Whether these are comma-separated values, in which `Rent,120,125` would otherwise read as one figure."""
    has_words = any(value[:1].isalpha() for value in first.values)
    same_shape = all(len(row.cells) == len(first.cells) > 2 for row in rows)
    return layout.separator == "," and ", " not in line and has_words and same_shape


def _could_be_header(row: Row) -> bool:
    return could_head(row.values)


def could_head(values: list[str]) -> bool:
    """Years and dates may head columns, other figures do not."""
    first, *others = values or [""]
    return not _FIGURE.fullmatch(first) and not any(_FIGURE.fullmatch(v) and not _PERIOD.fullmatch(v) for v in others)


def _lines_up(header: Row, row: Row) -> bool:
    shift = row.span[0] - header.span[0]
    return all(
        start == end or left == right or (start - shift < right and left < end - shift)
        for (left, right), (start, end) in zip(header.cells, row.cells, strict=True)
    )


def _rows(text: str, header: Row, layout: Layout) -> Iterator[Row]:
    """The rows under `header` that hold a value, until something else starts."""
    previous, position, empty_rows, after_label = header, header.following, 0, False
    while position < len(text) and empty_rows <= _MOST_EMPTY_ROWS:
        row = layout.split(text, position)
        position = row.following
        line = text[slice(*row.span)]
        if RULE.fullmatch(line):
            continue
        if not any(row.values):
            if layout.separator in "| " and not line.strip():
                return
            empty_rows += 1
            continue
        if len(row.cells) != len(header.cells) and not _is_ragged_row(row, line, layout, after_gap=empty_rows > 0):
            return
        starts_wider_table = len(row.cells) > len(header.cells) and _could_be_header(row)
        if starts_wider_table and layout.separator != "|" and len(layout.split(text, position).cells) == len(row.cells):
            return
        is_label = not any(row.values[1:])
        if layout.separator != "|" and (empty_rows or after_label) and not _could_be_header(previous):
            candidate = layout.split(text, position) if is_label else row
            if all(candidate.values[1:]) and _could_be_header(candidate):
                return
        yield row
        previous, empty_rows, after_label = previous if is_label else row, 0, is_label


def _is_ragged_row(row: Row, line: str, layout: Layout, after_gap: bool) -> bool:
    if layout.separator == "|":
        return len(row.cells) > 1 or line.lstrip().startswith("|")
    return len(row.cells) > 1 and not after_gap and not (line.endswith(".") and f"{layout.separator} " in line)


def _read(text: str, first: Row, layout: Layout, group: int, has_header: bool) -> tuple[list[Passage], int]:
    names = [as_name(name) for name in first.values] if has_header else []
    passages = [
        Passage(span, ", ".join(filter(None, layout.split(text[slice(*span)], 0).values)), "heading", group=group)
        for span in (short_spans(text, *first.span) if has_header else ())
    ]
    end = first.following
    for row in chain([] if has_header else [first], _rows(text, first, layout)):
        # With a cell too many, as from an unquoted comma, any value may be under the wrong header.
        headers = [""] * len(row.cells) if any(row.values[len(names) :]) else names
        fields = [Field(*cell) for cell in zip(headers, row.values, row.cells, strict=False)]
        passages += _row_passages(text, row, fields, layout, group)
        end = row.following
    return passages, end


def _row_passages(text: str, row: Row, fields: list[Field], layout: Layout, group: int) -> Iterator[Passage]:
    label, *others = fields
    others = [field for field in others if field.value]
    said = _sentence(label, others)
    if not is_long(said) or (not others and label.value == as_name(label.value)):
        yield Passage(trimmed(text, *row.span), said, "row", _cells(label, others), group)
        return
    short_label = label._replace(value=as_name(label.value))
    if short_label != label:
        others.insert(0, label)
    pieces = chain.from_iterable(_pieces(text, field, layout) for field in others)
    for number, batch in enumerate(batches(pieces, _sentence(short_label, []))):
        span = trimmed(text, batch[0].span[0] if number else row.span[0], batch[-1].span[1])
        yield Passage(span, _sentence(short_label, batch), "row", _cells(short_label, batch), group)


def _pieces(text: str, field: Field, layout: Layout) -> Iterator[Field]:
    if not is_long(field.value):
        yield field
        return
    offset, end = trimmed(text, *field.span)
    cell = text[offset:end]
    if cell[0] == cell[-1] == '"':
        cell = f" {cell[1:-1]}"
    for sentence in sentence_spans(cell):
        for start, end in short_spans(cell, *sentence):
            yield Field(field.name, layout.read(cell[start:end]).replace('""', '"'), (offset + start, offset + end))


def _sentence(label: Field, fields: list[Field]) -> str:
    subject = f"{label.name} {label.value}".strip() if label.value else ""
    values = ", ".join([f"{name} is {value}" if name else value for name, value, _ in fields])
    return with_stop(f"{subject}: {values}" if subject and values else subject or values)


def _cells(label: Field, fields: list[Field]) -> tuple[tuple[str, str], ...]:
    return (label[:2], *[field[:2] for field in fields])
