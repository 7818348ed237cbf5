"""Cases in CSV or TSV, one a row, under a header that may have a title above it."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple, TextIO

from probant.cases.case import KEYS, REPORT_KEYS, SOURCE_KEYS, Record, Row, key_for
from probant.cases.contexts import literal
from probant.cases.lines import LINE_LIMIT, bounded_lines, decoded
from probant.errors import ProbantError
from probant.messages import Message

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50


class _Header(NamedTuple):
    line: int
    separator: str
    keys: list[str]


def has_header(opening: str) -> bool:
    """Whether a file's first characters hold the header of a table of cases."""
    return _header(opening.splitlines()) is not None


def read(text: TextIO, name: str) -> Iterator[Row]:
    """The rows that are not empty, each with the number of its first line."""
    csv.field_size_limit(max(LINE_LIMIT, csv.field_size_limit()))
    lines = map(decoded, bounded_lines(text))
    header = _header(lines)
    if header is None:
        raise ProbantError(no_columns(name))
    if twice := next((key for key in KEYS if header.keys.count(key) > 1), None):
        raise ProbantError(Message("cases.column_twice", name=name, column=twice))
    # Without `strict`, a file cut in the middle of a cell would be checked as if it were whole.
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        line = header.line + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error:
            yield line, partial(_refuse, Message("cases.bad_quotes"))
        except ProbantError as error:
            yield line, partial(_refuse, error.message)
        else:
            if cells is None:
                return
            if any(map(str.strip, cells)) and not _repeats(cells, header.keys):
                yield line, partial(_record, header.keys, cells)


def no_columns(name: str) -> Message:
    """For a table that lacks the reports or the sources."""
    return Message("cases.no_columns", name=name, reports=", ".join(REPORT_KEYS), sources=", ".join(SOURCE_KEYS))


def names_a_case(keys: Iterable[str]) -> bool:
    """Whether these columns hold both reports and sources."""
    present = set(keys)
    return not (present.isdisjoint(REPORT_KEYS) or present.isdisjoint(SOURCE_KEYS))


def _header(lines: Iterable[str]) -> _Header | None:
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for separator in "" if line.startswith("{") else _SEPARATORS:
            with suppress(csv.Error):
                keys = list(map(key_for, next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])))
                if names_a_case(keys):
                    return _Header(number, separator, keys)
    return None


def _repeats(cells: list[str], keys: list[str]) -> bool:
    """Files put end to end each bring their header."""
    return len(cells) == len(keys) and all(key_for(cell[:200]) == key for cell, key in zip(cells, keys, strict=True))


def _record(keys: list[str], cells: list[str]) -> Record:
    if any(map(str.strip, cells[len(keys) :])):
        raise ProbantError(Message("cases.extra_cells", cells=len(cells), columns=len(keys)))
    record: Record = dict.fromkeys(keys)
    record |= {key: cell.strip() or None for key, cell in zip(keys, cells, strict=False)}
    if record.get("claims"):
        record["claims"] = literal(record["claims"]) or record["claims"]
    if cell := record.get("sources"):
        value = literal(cell)
        record["sources"] = [cell] if value is None else value
    return record


def _refuse(problem: Message) -> Record:
    raise ProbantError(problem)
