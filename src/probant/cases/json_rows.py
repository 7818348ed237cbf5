"""Cases in JSON Lines, or in one JSON list as DeepEval saves them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TextIO

from probant.cases.case import Record, Row
from probant.cases.lines import LINE_LIMIT, bounded_lines, decoded
from probant.decoding import well_formed
from probant.errors import ProbantError
from probant.messages import Message

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_OPENS_DOCUMENT = re.compile(r"\[\s*\{|\{[ \t]*[\r\n]")


def read(text: TextIO, opening: str) -> Iterator[Row]:
    """The lines that are not blank. The items of a list are numbered as if each had a line."""
    if _OPENS_DOCUMENT.match(opening) and text.seekable():
        if items := _document(text.read(LINE_LIMIT + 1)):
            yield from ((number, partial(_object, item)) for number, item in enumerate(items, 1))
            return
        text.seek(0)
    for number, line in enumerate(bounded_lines(text), 1):
        if line.strip() or len(line) > LINE_LIMIT:
            yield number, partial(parse_object, line)


def parse_object(line: str) -> Record:
    """The JSON object on a line, else a ProbantError."""
    return _object(_parse(line))


def _document(content: str) -> list[object] | None:
    with suppress(ProbantError):
        value = _parse(content)
        return value if isinstance(value, list) else [value]
    return None


def _parse(line: str) -> object:
    text = decoded(line).removesuffix("\n")
    try:
        value = json.loads(text)
        if _SURROGATE_ESCAPE.search(text):
            # Text cut in the middle of an emoji leaves half a pair, which no UTF-8 output can hold.
            value = json.loads(well_formed(json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise ProbantError(Message("cases.malformed", column=error.colno)) from error
    except (ValueError, RecursionError) as error:
        raise ProbantError(Message("cases.too_deep")) from error
    return value


def _object(value: object) -> Record:
    if not isinstance(value, dict):
        raise ProbantError(Message("cases.not_object"))
    return value
