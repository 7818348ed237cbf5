"""A PDF, an office file or a web page as a source. Its text is extracted when first needed."""

import copy
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from probant.claims import Span
from probant.decoding import decode
from probant.errors import ProbantError
from probant.messages import Message
from probant.sources.documents import is_web_page, read_document
from probant.sources.documents.addresses import column_letters, corners
from probant.sources.documents.content import Content, Identity, Unreadable
from probant.sources.documents.passages import passages_of, telling_columns
from probant.sources.documents.skimming import LONG_CHARACTERS, Skimmer
from probant.sources.documents.writing import Part, Written, source_text
from probant.sources.passage import Passage
from probant.sources.source import OPENING_CHARACTERS, Source

_LONGEST_HEADING = 80


class _Extraction(NamedTuple):
    content: Content
    """Without its blocks."""
    written: Written
    problem: Message | None = None


class Document(Source):
    """`text` and `problem` extract it, once; `id`, `sha256` and `known_problem` do not."""

    _load: Callable[[], bytes]
    _lock: "threading.RLock"
    _extracted: list[_Extraction]
    _names: Source

    def __init__(self, names: Source, load: Callable[[], bytes]) -> None:
        """`names` gives all but the text. `load` gives the file's bytes, or raises ProbantError."""
        kept = {key: value for key, value in vars(names).items() if key not in ("text", "problem")}
        vars(self).update(kept, _names=names, _load=load, _lock=threading.RLock(), _extracted=[])

    def __repr__(self) -> str:
        return f"Document({self.id!r})"

    @property
    def text(self) -> str:
        return self._extraction.written.text

    @property
    def problem(self) -> Message | None:
        return self._extraction.problem

    @property
    def known_problem(self) -> Message | None:
        return self.problem if self._extracted else None

    @property
    def content(self) -> Content:
        """Its pages, slides or sheets, and those that could not be read."""
        return self._extraction.content

    @cached_property
    def passages(self) -> Sequence[Passage]:
        return passages_of(self.text, self._extraction.written.parts)

    @cached_property
    def identity(self) -> Identity:
        """Of a PDF, only the first pages are read for this."""
        is_spared = not self._extracted and self._name.lower().endswith(".pdf")
        content, written, _ = self._extract(opening_only=True) if is_spared else self._extraction
        identity = content.identity or Identity()
        headings = [written.text[part.start : part.end] for part in written.parts[:5] if part.kind == "heading"]
        first_page = next((offset for offset, unit in written.turns if unit and content.unit == "page"), 0)
        margins = [written.text[part.start : part.end] for part in written.parts[:200] if part.kind == "margin"]
        opening = "\n".join([written.text[: max(first_page, OPENING_CHARACTERS)], *margins[:4]])
        return Identity(
            [*identity.titles, *headings[:1]], identity.authors, identity.dates, identity.addresses, opening
        )

    @cached_property
    def markup(self) -> Source | None:
        """A web page as it is written, which is what a citation of its lines means."""
        try:
            data = self._load()
        except ProbantError:
            return None
        return replace(self._names, text=decode(data) or "") if is_web_page(self._name, data) else None

    def extract(self) -> None:
        """Read it now, unless that is done."""
        with self._lock:
            if not self._extracted:
                self._extracted.append(self._extract(opening_only=False))

    def focused(self, statement: str, cited: Iterable[Span] = ()) -> "Document":
        """If it is long, the same document with only the passages that may bear on `statement`, and those cited."""
        # A sum or a ranking needs all of a table, so sheets are always read whole.
        if len(self.text) < LONG_CHARACTERS or self.content.unit == "sheet":
            return self
        with self._lock:
            skimmer = self._skimmer
        view = copy.copy(self)
        vars(view)["passages"] = skimmer.passages(statement, cited)
        return view

    @cached_property
    def _skimmer(self) -> Skimmer:
        return Skimmer(self.text, self._extraction.written.parts)

    def has_sheet(self, name: str) -> bool:
        is_workbook = self._name.lower().endswith((".xlsx", ".xlsm", ".ods", ".xls"))
        return is_workbook and name.casefold() in map(str.casefold, self.content.labels)

    def unit_spans(self, units: range) -> list[Span]:
        """The stretches of text on these pages, slides or sheets."""
        turns = self._extraction.written.turns
        ends = [*(offset for offset, _ in turns[1:]), len(self.text)]
        return [(start, end) for (start, unit), end in zip(turns, ends, strict=False) if unit in units]

    def cell_spans(self, sheet: int | None, cells: str) -> list[Span]:
        """The rows that hold these cells, such as `B7:C9`, in one sheet or in all."""
        (top, left), (bottom, right) = corners(cells)
        return [
            span
            for part in self._extraction.written.parts
            if part.table and sheet in (None, self._unit_at(part.start))
            if not left or any(min(left, right) <= column <= max(left, right) for column in part.table.columns)
            for number, span in self._rows(part)
            if top <= number <= bottom
        ]

    def locate(self, span: Span) -> Message:
        """By page, slide, sheet and cells, or else heading."""
        return self._locate(span, lambda part: part.table.columns if part.table else [])

    def pinpoint(self, passage: Passage, statement: str) -> Message:
        return self._locate(passage.span, lambda part: telling_columns(part, passage, statement))

    def _locate(self, span: Span, columns: Callable[[Part], list[int]]) -> Message:
        parts, labels = self._extraction.written.parts, self.content.labels
        index = max(0, bisect_right(parts, span[0], key=lambda part: part.start) - 1)
        part, first, last = parts[index], self._unit_at(span[0]), self._unit_at(max(span[0], span[1] - 1))
        if self.content.unit == "slide":
            return Message("place.slide", slide=first + 1)
        if self.content.unit == "page":
            physical = str(first + 1) if first == last else f"{first + 1}-{last + 1}"
            printed = "-".join(dict.fromkeys(labels[unit] or str(unit + 1) for unit in (first, last)))
            code = "place.page" if printed == physical else "place.printed_page"
            return Message(code, page=printed, physical=physical, count=last - first + 1)
        if self.content.unit == "sheet" and part.table:
            row = part.table.numbers[bisect_right(self._starts_in(part), span[0]) - 1]
            wanted, sheet = columns(part), labels[first]
            cells = ":".join(dict.fromkeys(f"{column_letters(column)}{row}" for column in (min(wanted), max(wanted))))
            return Message("place.cells", sheet=sheet if sheet.isidentifier() else f"'{sheet}'", cells=cells)
        if heading := part.heading:
            return Message(
                "place.heading", heading=heading[:_LONGEST_HEADING] + "…" * (len(heading) > _LONGEST_HEADING)
            )
        return Message("place.paragraph", number=index + 1)

    def _unit_at(self, offset: int) -> int:
        turns = self._extraction.written.turns
        return turns[max(0, bisect_right(turns, offset, key=lambda turn: turn[0]) - 1)][1]

    def _starts_in(self, part: Part) -> list[int]:
        first = bisect_right(self._line_starts, part.start) - 1
        return self._line_starts[first : first + len(part.table.numbers if part.table else ())]

    def _rows(self, part: Part) -> Iterator[tuple[int, Span]]:
        starts = self._starts_in(part)
        spans = zip(starts, [*starts[1:], part.end], strict=True)
        return zip(part.table.numbers if part.table else (), spans, strict=False)

    @property
    def _name(self) -> str:
        return self.origin or self.id

    @property
    def _extraction(self) -> _Extraction:
        if not self._extracted:
            self.extract()
        return self._extracted[0]

    def _extract(self, opening_only: bool) -> _Extraction:
        try:
            content = read_document(self._name, self._load(), opening_only)
            written = source_text(content)
        except Unreadable as refusal:
            return _Extraction(Content(), Written(), refusal.about(self._name))
        except ProbantError as error:
            return _Extraction(Content(), Written(), error.message)
        content.blocks = []
        return _Extraction(content, written)
