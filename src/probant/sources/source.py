"""One text that claims are checked against."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Self

from probant.claims import Span
from probant.decoding import well_formed
from probant.messages import Message
from probant.sources.documents.content import Identity
from probant.sources.formats import cut_into_passages
from probant.sources.formats.pieces import LINE
from probant.sources.formats.tables import TABLE_SUFFIXES
from probant.sources.passage import Passage

OPENING_CHARACTERS = 1500
_ROW = re.compile(r'(?:(?<![^,;\t\r\n])"(?:[^"]++|"")*+"|[^"\r\n]++|")*+(?:\r\n?|\n|\Z)')


@dataclass(frozen=True, eq=False)
class Source:
    """A named text, or the reason why it could not be had."""

    id: str
    text: str = field(repr=False)
    origin: str | None = None
    """The path as the user gave it; None for given text."""
    sha256: str = ""
    """Of the file's bytes, or of given text in UTF-8; empty if the file could not be opened."""
    problem: Message | None = None
    """Why it cannot be read. The text is then empty."""
    paths: tuple[str, ...] = ()
    """The other paths that it answers to: absolute, and relative to the folder that was given."""
    is_work: bool = False
    """It was supplied whole, so a report may name it by its author, title or address. A tool's output is not."""

    @classmethod
    def from_text(cls, id: str, text: str) -> Self:
        """A source that is no file. A suffix in `id` hints at its format."""
        text = well_formed(text)
        return cls(id, text, sha256=hashlib.sha256(text.encode()).hexdigest(), is_work=True)

    @property
    def known_problem(self) -> Message | None:
        """The `problem`, as far as is known without reading more of the source."""
        return self.problem

    @cached_property
    def passages(self) -> Sequence[Passage]:
        """The units of evidence, in order of position."""
        return cut_into_passages(self.text, PurePath(self.origin or self.id).suffix.lower())

    @cached_property
    def identity(self) -> Identity:
        """What a reference may know it by."""
        opening = self.text[:OPENING_CHARACTERS]
        return Identity(titles=opening.lstrip("-# \r\n").splitlines()[:1], opening=opening)

    @property
    def line_count(self) -> int:
        """A final line break starts no further line."""
        return len(self._line_starts)

    def line_span(self, first: int, last: int) -> Span | None:
        """Lines `first` to `last`, counted from 1, without the last line break; None unless all of them exist."""
        if not 1 <= first <= last <= self.line_count:
            return None
        return self._line_starts[first - 1], next(LINE.finditer(self.text, self._line_starts[last - 1])).end(1)

    def locate(self, span: Span) -> Message:
        """Where a person finds `span`: "line 3", "lines 3-5", or in a table's file "row 3"."""
        start, end = span
        first = bisect_right(self._line_starts, start)
        last = bisect_right(self._line_starts, max(start, end - 1))
        if PurePath(self.origin or self.id).suffix.lower() in TABLE_SUFFIXES:
            row = bisect_right(self._row_starts, start)
            return Message("place.row" if row == first else "place.row_on_line", row=row, line=first)
        return Message("source.line", line=first) if first == last else Message("source.lines", first=first, last=last)

    def pinpoint(self, passage: Passage, statement: str) -> Message:
        """Where a person finds what `passage` says of `statement`: in a sheet, the cell rather than the row."""
        return self.locate(passage.span)

    @cached_property
    def _row_starts(self) -> list[int]:
        """As a spreadsheet numbers them: a quoted cell may hold line breaks."""
        return [row.start() for row in _ROW.finditer(self.text)] if '"' in self.text else self._line_starts

    @cached_property
    def _line_starts(self) -> list[int]:
        return [line.start() for line in LINE.finditer(self.text) if line[0]]
