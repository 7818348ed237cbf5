"""The file beside a result that holds its draws and labels: JSON Lines, only ever added to."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from probant.decoding import read_bytes
from probant.errors import ProbantError
from probant.messages import Message
from probant.spotcheck.draws import Draw

JOURNAL_BYTES = 500_000_000

Answer = Literal["supported", "unsupported", "skipped"]

_OPENING = b'{"kind":"'


class Label(Struct, frozen=True, tag="label", tag_field="kind"):
    """What a person made of a claim. It replaces any earlier label; with no `answer`, it takes that one back."""

    claim: int
    identity: str
    basis: str
    answer: Answer | None
    note: str
    at: str
    format: int = 1


class _Versioned(Struct):
    format: int


class Journal:
    """Each entry is on disk before `append` returns, so a kill loses none."""

    def __init__(self, result: Path) -> None:
        self.path = result.with_name(f"{result.name}.labels.jsonl")
        self.entries: list[Draw | Label] = []
        # In a folder from someone else, a link could turn each label into a write to any file.
        if self.path.is_symlink() or (self.path.exists() and not self.path.is_file()):
            raise ProbantError(Message("review.journal_special", path=self.path))
        if self.path.exists():
            self._read()

    def append(self, entries: Sequence[Draw | Label]) -> None:
        if not entries:
            return
        try:
            with self.path.open("a+b") as file:
                file.seek(max(0, file.tell() - 1))
                after_torn_line = file.read(1) not in (b"", b"\n")
                file.seek(0, os.SEEK_END)
                file.write(b"\n" * after_torn_line + msgspec.json.Encoder().encode_lines(entries))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise ProbantError(Message("review.cannot_save", path=self.path, detail=error.strerror)) from error
        self.entries += entries

    def _read(self) -> None:
        decoder = msgspec.json.Decoder(Draw | Label)
        data = read_bytes(self.path, JOURNAL_BYTES).removeprefix(b"\xef\xbb\xbf")
        for number, line in enumerate(data.splitlines(), 1):
            with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                if (version := msgspec.json.decode(line, type=_Versioned).format) > 1:
                    raise ProbantError(Message("review.newer", path=self.path, version=version))
            try:
                self.entries.append(decoder.decode(line))
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                # A power cut leaves the start of a line, whose label was never confirmed.
                is_torn = _OPENING.startswith(line.strip(b"\0 ")[: len(_OPENING)])
                if isinstance(error, msgspec.ValidationError) or not is_torn:
                    raise ProbantError(Message("review.bad_journal", path=self.path, line=number)) from error
