"""What a run showed, as sources: outputs, prompts and the lines of files."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

import msgspec

from probant.auditing.blocks import code_blocks, labelled, output_passages, prompt_passages
from probant.checks.actions.code import is_code
from probant.checks.actions.files import File, Line, base_name
from probant.checks.actions.records import Record
from probant.checks.actions.runs import TEST_FILE
from probant.claims import Span
from probant.decoding import well_formed
from probant.messages import Message
from probant.sources.formats import cut_into_passages
from probant.sources.passage import Passage
from probant.sources.source import Source
from probant.transcripts.events import Lookup

_URL = re.compile(r"https?://\S+")
_UNPLACED = 10**12
_LONGEST_LINE = 10_000
_LEAST_LINE = 4
CHANGED, _CODE = 2.5, 0.15
"""The prominence of code that changed, and of other code."""


@dataclass(frozen=True, eq=False, kw_only=True)
class StepSource(Source):
    """What a tool returned."""

    record: Record
    chosen: tuple[Passage, ...] | None = None
    """The only passages, where a program has picked them."""

    @cached_property
    def passages(self) -> Sequence[Passage]:
        """Of the output alone: a diff would pass the agent's words off as results."""
        return output_passages(self.record) if self.chosen is None else self.chosen

    def locate(self, span: Span) -> Message:
        return self.record.location


@dataclass(frozen=True, eq=False, kw_only=True)
class PromptSource(Source):
    """What the user wrote."""

    with_requests: bool = True

    @cached_property
    def passages(self) -> Sequence[Passage]:
        return prompt_passages(self.text, self.with_requests)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileSource(Source):
    """The lines of a file that were seen, which keep their true numbers."""

    file: File
    numbers: list[int] = field(repr=False)
    lines: dict[int, Line] = field(repr=False)
    chosen: tuple[Passage, ...] | None = None
    is_hidden: Callable[[str], bool] | None = None
    """Tells the lines that are left out."""
    by_line: bool = False
    unlike: "FileSource | None" = None
    """Another version, whose passages are left out."""
    like: "FileSource | None" = None
    """Another version, whose passages alone are kept."""
    is_likely: bool = True
    """Whether the claim seems to be about this version."""

    @cached_property
    def passages(self) -> Sequence[Passage]:
        """A line of code does not say which file it is in."""
        if self.chosen is not None:
            return self.chosen
        other = self.like or self.unlike
        theirs = {passage.text for passage in other.unlabelled} if other else set()
        kept = (self._ranked(passage) for passage in self.unlabelled if (passage.text in theirs) == bool(self.like))
        name = self.file.path if self.by_line else base_name(self.file.path)
        return labelled(kept, name if self.id == self.file.path else Message("narration.was", path=name).say("en"))

    @cached_property
    def unlabelled(self) -> list[Passage]:
        """Code comes in blocks. Settings come a line at a time, since the next may be a secret."""
        passages = cut_into_passages(self.text, PurePath(self.file.path).suffix.lower())
        if hides := self.is_hidden:
            around = (self.text[slice(*_lines_around(self.text, passage.span))].splitlines() for passage in passages)
            passages = [passage for passage, lines in zip(passages, around, strict=True) if not any(map(hides, lines))]
        is_gathered = is_code(self.file.path) and not self.by_line and all(p.kind == "line" for p in passages)
        return list(code_blocks(passages, self.text)) if is_gathered else passages

    def _ranked(self, passage: Passage) -> Passage:
        """A report mostly tells of the code that changed, and often in none of its words."""
        if passage.prominence or passage.kind != "line":
            return passage
        is_changed = not self._changed.isdisjoint(map(str.strip, self.text[slice(*passage.span)].splitlines()))
        weight = CHANGED if is_changed else _CODE if is_code(self.file.path) else 0.0
        is_main = self.is_likely and not TEST_FILE.search(self.file.path)
        return msgspec.structs.replace(passage, prominence=weight if is_main else weight / 3)

    @cached_property
    def _changed(self) -> set[str]:
        """The lines that it gained or lost, and those that stand before them."""
        versions = [[line.text.strip() for line in lines.values()] for lines in (self.file.before, self.file.lines)]
        differing = set(versions[0]).symmetric_difference(versions[1]) if self.file.last_edit else set()
        leading = {line for lines in versions for line, after in pairwise(lines) if after in differing}
        return {line for line in differing | leading if len(line) > _LEAST_LINE}

    def line_span(self, first: int, last: int) -> Span | None:
        start, end = bisect_left(self.numbers, first), bisect_right(self.numbers, last)
        return super().line_span(start + 1, end) if end - start == last - first + 1 else None

    def locate(self, span: Span) -> Message:
        start, end = (bisect_right(self._line_starts, at) - 1 for at in (span[0], max(span[0], span[1] - 1)))
        first, last, step = self.numbers[start], self.numbers[end], self.lines[self.numbers[start]].record.location
        if last >= _UNPLACED:
            return step
        lines = Message("source.line", line=first) if first == last else Message("source.lines", first=first, last=last)
        return Message("audit.lines_at_step", lines=lines, step=step)


def file_source(file: File, past: bool, workspace: str) -> FileSource:
    """The file as it is, or as it was before its first edit."""
    lines = file.before if past else file.lines | dict(enumerate(file.unplaced, _UNPLACED))
    numbers = sorted(lines)
    text = well_formed("\n".join([lines[number].text for number in numbers] + [""]).replace("\r", " "))
    return FileSource(
        f"{file.path}@before" if past else file.path,
        text,
        sha256=_digest(text),
        paths=(file.path, f"{workspace}/{file.path}") if workspace else (file.path,),
        file=file,
        numbers=numbers,
        lines=lines,
    )


def step_source(record: Record) -> StepSource:
    """A page that was opened answers to its URL."""
    action = record.step.action
    asked = [action.query] if isinstance(action, Lookup) else []
    asked += [word for call in record.calls if call.program in ("curl", "wget") for word in call.words]
    urls = () if record.failed else tuple(word for word in asked if _URL.fullmatch(word))
    text = well_formed(record.text)
    return StepSource(f"step {record.number}", text, sha256=_digest(text), paths=urls, record=record)


def _lines_around(text: str, span: Span) -> Span:
    floor, ceiling = max(0, span[0] - _LONGEST_LINE), span[1] + _LONGEST_LINE
    end = text.find("\n", span[1] - 1, ceiling)
    return text.rfind("\n", floor, span[0]) + 1 or floor, end if end >= 0 else ceiling


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
