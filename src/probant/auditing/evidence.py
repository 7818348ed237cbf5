"""Which of a run's sources may speak for a claim."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from probant.auditing.blocks import LONGEST_REQUEST
from probant.auditing.narration import narration, results, retold
from probant.auditing.step_sources import CHANGED, FileSource, PromptSource, StepSource, file_source, step_source
from probant.checks.actions.clauses import Clause
from probant.checks.actions.files import File, base_name, is_named
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding, Place, Proof, Record
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import DEEDS, OUTCOMES, SUBJECTS
from probant.claims import Claim
from probant.messages import Language
from probant.sources.library import Library
from probant.sources.passage import Passage
from probant.sources.retrieval import Excerpt
from probant.sources.source import Source
from probant.words import french_lead

_LONGEST_QUOTE = 300
_OF_THE_USER = re.compile(
    r"(?i)\b(?:you|vous|tu|the (?:user|task|request|ticket|goal)|l.utilisateur|la (?:tâche|demande))\b"
)
_HAS_CHANGED = re.compile(r"(?i)\b(?:now|no longer|maintenant|désormais|à présent)\b")
_OF_LINES = ("narration.added", "narration.removed")


class Evidence:
    """The sources of one run."""

    def __init__(self, history: History) -> None:
        self.history = history

    @cached_property
    def steps(self) -> dict[Record, StepSource]:
        return {record: step_source(record) for record in self.history.records}

    @cached_property
    def prompts(self) -> list[PromptSource]:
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
            source, span = step_source(proof.record), proof.span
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
        return Library([*narrated, *([] if finding else self._prompts_for(claim.statement)), *files, *steps])

    def _prompts_for(self, statement: str) -> list[PromptSource]:
        """What the user complained of is not how things are now."""
        if _OF_THE_USER.search(statement):
            return self.prompts
        is_now = _HAS_CHANGED.search(statement)
        return [prompt for prompt in self._without_requests if not is_now or len(prompt.text) > LONGEST_REQUEST]

    @cached_property
    def _without_requests(self) -> list[PromptSource]:
        return [replace(prompt, with_requests=False) for prompt in self.prompts]

    def _sentences(
        self, runs: Runs, past: bool, statement: str, clauses: Sequence[Clause], finding: Finding | None
    ) -> dict[Record, list[Passage]]:
        lang: Language = "fr" if french_lead(re.sub("`.*?`", "", statement)) > 0 else "en"
        told = [*retold(finding, self.history)] if finding else [*narration(runs, past, statement, clauses)]
        if not finding and any(clause.has(*SUBJECTS, *OUTCOMES, "ran") for clause in clauses):
            told[:0] = results(runs, past)
        sentences: dict[Record, list[Passage]] = defaultdict(list)
        for proof, message in told:
            prominence = CHANGED if finding else CHANGED / 2 if message.code in _OF_LINES else 0.0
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
        return file_source(file, past, self.history.workspace)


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
