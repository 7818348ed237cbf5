"""The lines of a result file: a result, or an error in the place of one."""

from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from probant.cases import BadCase
from probant.messages import Language
from probant.results import Result


class ErrorRecord(Struct, kw_only=True):
    """Stands where a case could not be checked."""

    format: Literal[1] = 1
    id: str | int | None
    line: int
    code: str
    error: str

    @classmethod
    def of(cls, case: BadCase, name: str, lang: Language) -> "ErrorRecord":
        return cls(id=case.id, line=case.line, code=case.problem.code, error=case.message(name).say(lang))


Record = Result | ErrorRecord

_DECODERS = (msgspec.json.Decoder(Result), msgspec.json.Decoder(ErrorRecord))


def parse_record(line: bytes | str) -> Record | None:
    """None if the line is neither a result nor an error record."""
    for decoder in _DECODERS:
        with suppress(ValueError, msgspec.DecodeError, RecursionError):
            return decoder.decode(line)
    return None
