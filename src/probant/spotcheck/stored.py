"""A result file, from one check or from a batch, with its claims numbered from 1."""

import gc
import hashlib
import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

import msgspec

from probant.decoding import decode, read_bytes
from probant.errors import ProbantError
from probant.messages import Message
from probant.results import CheckedClaim, Result, SourceRecord

RESULT_BYTES = 2_000_000_000

T = TypeVar("T")

_RESULT = msgspec.json.Decoder(Result)
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class Stored:
    """The results of a file. A batch's claims are numbered through all its lines."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.records: list[bytes] = []
        """Each result as it was written, with any keys that this version does not know."""
        self.results: list[Result] = []
        self.errors: dict[int, dict[str, object]] = {}
        """A batch's records that hold an error in place of a result, by their place among all, from 0."""
        with _collector_paused():
            self._read(_utf8(read_bytes(path, RESULT_BYTES), path))
        self.claims = [claim for result in self.results for claim in result.claims]
        self._ends = list(accumulate(len(result.claims) for result in self.results))
        if not self.claims:
            raise ProbantError(Message("review.no_claims", path=path))

    def claim(self, number: int) -> CheckedClaim:
        return self.claims[number - 1]

    def locate(self, number: int) -> tuple[int, int]:
        """The index of a claim's result, and of the claim in it."""
        index = bisect_left(self._ends, number)
        return index, number - 1 - (self._ends[index - 1] if index else 0)

    def result_of(self, number: int) -> Result:
        return self.results[self.locate(number)[0]]

    def sources_of(self, number: int) -> list[SourceRecord]:
        """The sources that a claim cites and that exist; all of its report's if it cites none."""
        cites, sources = self.claim(number).cites, self.result_of(number).sources
        return [source for source in sources if source.id in cites] if cites else sources

    def identity(self, number: int) -> str:
        """The same for a claim whatever its verdict and its place in the report."""
        claim = self.claim(number)
        return _digest([self.result_of(number).id, claim.statement or claim.text, claim.cites, claim.citations])

    def basis(self, number: int) -> str:
        """The same as long as a claim's sources have the same content."""
        return _digest(sorted(source.sha256 or "" for source in self.sources_of(number)))

    def find(self, identity: str, number: int) -> int | None:
        """The number of the claim that once had `number`; None if it is gone, or cannot be told from a twin."""
        if 1 <= number <= len(self.claims) and self.identity(number) == identity:
            return number
        return self._numbers.get(identity)

    @cached_property
    def places(self) -> list[int]:
        """Each result's place among a batch's records, which is its case's in the case file."""
        return [place for place in range(len(self.results) + len(self.errors)) if place not in self.errors]

    def with_errors(self, results: Iterable[T]) -> list[T | dict[str, object]]:
        """What was made of each result, with the error records back in their places."""
        records: dict[int, T | dict[str, object]] = {**dict(zip(self.places, results, strict=True)), **self.errors}
        return [records[place] for place in sorted(records)]

    @cached_property
    def fingerprint(self) -> str:
        """The same as long as the same claims have the same numbers."""
        return _digest([claim.text for claim in self.claims])

    @cached_property
    def _numbers(self) -> dict[str, int | None]:
        numbers: dict[str, int | None] = {}
        for number in range(1, len(self.claims) + 1):
            identity = self.identity(number)
            numbers[identity] = None if identity in numbers else number
        return numbers

    def _read(self, data: bytes) -> None:
        with suppress(*_UNREADABLE):
            self.results, self.records = [_RESULT.decode(data)], [data]
            return
        for number, line in enumerate(io.BytesIO(data), 1):
            try:
                self.results.append(_RESULT.decode(line))
                self.records.append(line)
            except _UNREADABLE as error:
                if line.strip():
                    self._pass_over(line, number, data, error)

    def _pass_over(self, line: bytes, number: int, data: bytes, error: Exception) -> None:
        """Keep a batch's error record, and refuse anything else."""
        record = _parsed(line) or (_parsed(data) if number == 1 else {})
        if isinstance(version := record.get("format"), int) and version > 1:
            raise ProbantError(Message("review.newer", path=self.path, version=version))
        if "error" in record and "claims" not in record:
            self.errors[len(self.results) + len(self.errors)] = record
        elif self.results or self.errors:
            raise ProbantError(Message("review.bad_line", path=self.path, line=number, detail=error))
        else:
            raise ProbantError(Message("review.not_result", path=self.path))


def _utf8(data: bytes, path: Path) -> bytes:
    """PowerShell's `>` writes UTF-16. Probant's own UTF-8, however large, skips the guessing."""
    with suppress(UnicodeError):
        if data.startswith(b"{") and b"\0" not in data[:4] and (data.isascii() or data.decode()):
            return data
    if (text := decode(data)) is None:
        raise ProbantError(Message("review.not_result", path=path))
    return text.encode()


def _parsed(data: bytes) -> dict[str, object]:
    with suppress(*_UNREADABLE):
        return msgspec.json.decode(data, type=dict[str, object])
    return {}


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Looking for cycles among so many new objects would take longer than parsing them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
