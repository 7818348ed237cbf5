"""The lines of a case file, bounded in length and whatever their encoding."""

import io
from collections.abc import Iterator
from typing import TextIO

from probant.decoding import decode, well_formed
from probant.errors import ProbantError
from probant.messages import Message

LINE_LIMIT = 50_000_000
"""Characters in one case."""


def bounded_lines(text: TextIO) -> Iterator[str]:
    """Every line. One that is over the limit is cut just past it."""
    while line := text.readline(LINE_LIMIT + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(io.DEFAULT_BUFFER_SIZE)
        yield line


def decoded(line: str) -> str:
    """A line in which bytes that are not UTF-8 were escaped, as the text that they stand for."""
    if len(line.removesuffix("\n")) > LINE_LIMIT:
        raise ProbantError(Message("cases.too_long", millions=LINE_LIMIT // 1_000_000))
    if (replaced := well_formed(line)) == line:
        return line.removeprefix("\ufeff")
    return decode(line.encode(errors="surrogateescape")) or replaced
