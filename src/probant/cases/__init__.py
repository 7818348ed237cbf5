"""Case files: JSON Lines, CSV or Parquet, each entry holding a report, or a list of claims, with its sources."""

import io
import json
from collections.abc import Iterator
from pathlib import PurePath

from probant.cases import json_rows, parquet_rows, table_rows
from probant.cases.case import BadCase, Case, Row, case_from
from probant.errors import ProbantError
from probant.messages import Message

__all__ = ["BadCase", "Case", "case_from", "read_cases", "read_rows"]


def read_cases(stream: io.BufferedReader, name: str, *, labelled: bool = False) -> Iterator[Case | BadCase]:
    """One entry for each line or row that is not blank, read as it is needed. `stream` is closed at the end.

    A case that has both `report` and `claims` is read as its report, unless `labelled`.
    Raises ProbantError if the file as a whole is empty or is not a case file.
    """
    for line, read in read_rows(stream, name):
        try:
            record = read()
        except ProbantError as error:
            yield BadCase(line, None, error.message)
        else:
            yield case_from(record, line, labelled=labelled)


def read_rows(stream: io.BufferedReader, name: str) -> Iterator[Row]:
    """The entries of `read_cases`, not yet parsed, at a fraction of its cost."""
    with stream:
        head = stream.peek(4)
        rows = parquet_rows.read(stream, name) if head.startswith(b"PAR1") else _text_rows(stream, head, name)
        if (first := next(rows, None)) is None:
            raise ProbantError(Message("cases.empty", name=name))
        yield first
        yield from rows


def _text_rows(stream: io.BufferedReader, head: bytes, name: str) -> Iterator[Row]:
    encoding = json.detect_encoding(head)
    if encoding == "utf-8" and b"\0" in head and not head.startswith(b"{"):
        raise ProbantError(Message("cases.not_text", name=name))
    opening = head.decode(encoding, "replace").lstrip()
    is_table = not opening.startswith(("{", "[")) and (
        PurePath(name).suffix.lower() in (".csv", ".tsv") or table_rows.has_header(opening)
    )
    # Bytes that are not UTF-8 are carried through as they are, for `decode` to read line by line.
    with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
        try:
            yield from table_rows.read(text, name) if is_table else json_rows.read(text, opening)
        except UnicodeError as error:
            raise ProbantError(Message("cases.not_text", name=name)) from error
