"""A run's steps as sources, and which of them may speak for a claim."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

import msgspec

from probant.auditing.blocks import code_blocks, labelled, output_passages, prompt_passages
from probant.auditing.narration import narration, results, retold
from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import is_code
from probant.checks.actions.files import File, Line, base_name, is_named
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding, Place, Proof, Record
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import DEEDS, OUTCOMES, SUBJECTS
from probant.claims import Claim, Span
from probant.decoding import well_formed
from probant.messages import Language, Message
from probant.sources.formats import cut_into_passages
from probant.sources.library import Library
from probant.sources.passage import Passage
from probant.sources.retrieval import Excerpt
from probant.sources.source import Source
from probant.transcripts.events import Lookup
from probant.words import french_lead

_URL = re.compile(r"https?://\S+")
_UNPLACED = 10**12
_LONGEST_LINE = 10_000
_LONGEST_QUOTE = 300
_LEAST_LINE = 4
_OF_LINES = ("narration.added", "narration.removed")
_CHANGED, _CODE = 2.5, 0.15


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


class PromptSource(Source):
    """What the user wrote."""

    @cached_property
    def passages(self) -> Sequence[Passage]:
        return prompt_passages(self.text)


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
        weight = _CHANGED if is_changed else _CODE if is_code(self.file.path) else 0.0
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


class Evidence:
    """The sources of one run."""

    def __init__(self, history: History) -> None:
        self.history = history

    @cached_property
    def steps(self) -> dict[Record, StepSource]:
        return {record: _step_source(record) for record in self.history.records}

    @cached_property
    def prompts(self) -> list[Source]:
        return [PromptSource.from_text(f"prompt {n}", text) for n, text in enumerate(self.history.prompts, 1)]

    @cached_property
    def files(self) -> list[FileSource]:
        return [self.file_source(file, False) for file in self.history.files.values()]

    @cached_property
    def earlier(self) -> list[FileSource]:
        return [self.file_source(file, True) for file in self.history.files.values() if file.before]

    @cached_property
    def library(self) -> Library:
        return Library([*self.prompts, *self.files, *self.earlier, *self.steps.values()])

    def excerpt(self, proof: Proof | Place) -> Excerpt:
        """The very words that a program relied on."""
        source: StepSource | FileSource
        if isinstance(proof, Proof):
            source, span = _step_source(proof.record), proof.span
        else:
            source = self.file_source(proof.file, proof.past and bool(proof.file.before))
            start, end = source.line_span(proof.number, proof.number) or (0, 0)
            span = start, min(end, start + _LONGEST_QUOTE)
        return Excerpt(replace(source, chosen=(Passage(span, source.text[slice(*span)], "line"),)), 0)

    @cached_property
    def results(self) -> list[Source]:
        """All that the tools returned, each thing once."""
        return [*self._unauthored_files, *(s for r, s in self.steps.items() if r.printed and not r.shows_files)]

    def admissible(self, runs: Runs, claim: Claim, clauses: Sequence[Clause], finding: Finding | None) -> Library:
        """For a claim about the past, files as they were and every step; else what still holds.

        A reviewer reads what the runs and edits come to in plain sentences, in the statement's language.
        """
        past = any(clause.looks_back for clause in clauses) and not any(clause.has("now") for clause in clauses)
        sentences = self._sentences(runs, past, claim.statement, clauses, finding)
        outdated = set() if past else runs.outdated_records
        steps = [s for s in self.results if isinstance(s, StepSource) and s.record not in outdated]
        files = list(self._versions(claim, past, past and all(c.has("before", "earlier") for c in clauses)))
        files = [replace(source, is_likely=_is_likely(source, clauses)) for source in files]
        if edited := {edit.path for edit in self.history.lasting_edits if finding and edit.record in sentences}:
            files = [s for s in files if s.file.path in edited or _short_name(s.file.path) in claim.statement]
        # A narration comes first, so that a step's id still leads to its output.
        narrated = [replace(self.steps[record], chosen=tuple(passages)) for record, passages in sentences.items()]
        # The user's request has all the words of a claim that it was carried out.
        return Library([*narrated, *(self.prompts if finding is None else ()), *files, *steps])

    def _sentences(
        self, runs: Runs, past: bool, statement: str, clauses: Sequence[Clause], finding: Finding | None
    ) -> dict[Record, list[Passage]]:
        lang: Language = "fr" if french_lead(re.sub("`.*?`", "", statement)) > 0 else "en"
        told = [*retold(finding, self.history)] if finding else [*narration(runs, past, statement, clauses)]
        if not finding and any(clause.has(*SUBJECTS, *OUTCOMES, "ran") for clause in clauses):
            told[:0] = results(runs, past)
        sentences: dict[Record, list[Passage]] = defaultdict(list)
        for proof, message in told:
            prominence = _CHANGED if finding else _CHANGED / 2 if message.code in _OF_LINES else 0.0
            sentences[proof.record].append(Passage(proof.span, message.say(lang), prominence=prominence))
        return sentences

    def _versions(self, claim: Claim, past: bool, is_dated: bool) -> Iterator[FileSource]:
        """Each file as it is, and for the `past` what it has lost. A claim that `is_dated` sees none of its gains."""
        # What the agent wrote shows what a file says, for a claim about that file, and not that it is true.
        subject = f"{claim.statement} {claim.text.lstrip('`*[ ').partition(' ')[0]}"
        earlier = {source.file: source for source in self.earlier if past}
        for whole, unauthored in zip(self.files, self._unauthored_files, strict=True):
            now, then = whole if _short_name(whole.id) in subject else unauthored, earlier.get(whole.file)
            then = then and replace(then, is_hidden=now.is_hidden)
            if cited := [citation for citation in claim.citations if is_named(whole.id, citation.source)]:
                yield replace(then if then and is_dated else now, by_line=any(citation.lines for citation in cited))
            elif then:
                yield from (replace(then, unlike=now), replace(now, like=then) if is_dated else now)
            else:
                yield now

    @cached_property
    def _unauthored_files(self) -> list[FileSource]:
        """Without the notes and comments that the agent wrote."""
        own = self.history.is_own
        written = {edit.path for edit in self.history.edits if not edit.added or any(map(own, edit.added))}
        return [replace(source, is_hidden=own) if source.id in written else source for source in self.files]

    def file_source(self, file: File, past: bool) -> FileSource:
        """The file as it is, or as it was before its first edit."""
        lines = file.before if past else file.lines | dict(enumerate(file.unplaced, _UNPLACED))
        numbers = sorted(lines)
        text = well_formed("\n".join([lines[number].text for number in numbers] + [""]).replace("\r", " "))
        workspace = self.history.workspace
        return FileSource(
            f"{file.path}@before" if past else file.path,
            text,
            sha256=_digest(text),
            paths=(file.path, f"{workspace}/{file.path}") if workspace else (file.path,),
            file=file,
            numbers=numbers,
            lines=lines,
        )


def _is_likely(source: FileSource, clauses: Sequence[Clause]) -> bool:
    """Whether these clauses seem to tell of code, and at the time of this version."""
    if any(
        clause.has("tool", *DEEDS) or (clause.has(*SUBJECTS) and clause.has(*OUTCOMES, "ran")) for clause in clauses
    ):
        return False
    is_then = any(
        clause.has("before", "earlier") or (clause.past and not clause.has("me", "now")) for clause in clauses
    )
    return source.id == source.file.path or is_then


def _short_name(path: str) -> str:
    """README for README.md, which authors call so."""
    name = base_name(path)
    return stem if (stem := name.partition(".")[0]).isupper() else name


def _step_source(record: Record) -> StepSource:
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
