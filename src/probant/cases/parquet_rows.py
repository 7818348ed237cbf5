"""Cases in Parquet, read a few rows at a time."""

import io
from collections.abc import Iterator
from functools import partial

from probant.cases.case import KEYS, Record, Row, key_for
from probant.cases.contexts import literal
from probant.cases.table_rows import names_a_case, no_columns
from probant.errors import ProbantError
from probant.messages import Message

_ROWS_AT_ONCE = 64
_BUFFER_BYTES = 1 << 20


def read(stream: io.BufferedReader, name: str) -> Iterator[Row]:
    """Every row, numbered from 1. Columns that make no part of a case are not read."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise ProbantError(Message("cases.needs_parquet", name=name)) from error
    if not stream.seekable():
        raise ProbantError(Message("cases.piped_parquet", name=name))
    try:
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        columns = [column for column in file.schema_arrow.names if key_for(column) in KEYS]
        if not names_a_case(map(key_for, columns)):
            raise ProbantError(no_columns(name))
        batches = file.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="strict"))
        for number, row in enumerate(rows, 1):
            yield number, partial(_record, row)
    except (pyarrow.ArrowException, OSError, ValueError, KeyError) as error:
        raise ProbantError(Message("cases.bad_parquet", name=name)) from error


def _record(row: Record) -> Record:
    record = {key_for(column): value for column, value in row.items()}
    for key in ("sources", "claims"):
        if isinstance(record.get(key), str):
            record[key] = literal(record[key]) or record[key]
    if isinstance(record.get("sources"), dict):
        # A column of structs gives every row the ids of all the others, as nulls.
        record["sources"] = {id: text for id, text in record["sources"].items() if text is not None}
    return record
