"""One report on a run: the program's checks of actions first, then the usual tiers on what they leave."""

import re
from dataclasses import replace

import msgspec

from probant.auditing.absences import absent_from
from probant.auditing.doubts import (
    guessed_word,
    is_beyond_model,
    is_firm_rejection,
    is_likely_luck,
    may_tell_of_push,
    may_tell_of_success,
    unless_baseless,
    with_stricter_cuts,
)
from probant.auditing.evidence import Evidence
from probant.auditing.focus import focused
from probant.auditing.narrowing import nearest
from probant.auditing.paraphrase import means_success
from probant.auditing.step_sources import FileSource, StepSource
from probant.checks.actions.clauses import Clause
from probant.checks.actions.files import base_name
from probant.checks.actions.implied import against_success, as_success
from probant.checks.actions.inspector import Inspector
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.subjects import MOST_RUNS
from probant.checks.actions.tokens import ARITY, OUTCOMES, SUBJECTS
from probant.checks.citations import scope_of
from probant.claims import Citation, Claim
from probant.judgement import Judgement
from probant.messages import Message
from probant.nli import load_model
from probant.pipeline import Checker
from probant.reports import Report
from probant.reports.grammar import has_verb
from probant.results import Result, Verdict
from probant.sources.library import Library
from probant.sources.retrieval import Region, Search
from probant.tiers import Tiers

_GRAVITY = (Verdict.SUPPORTED, Verdict.UNCERTAIN, Verdict.UNCHECKED, Verdict.UNSUPPORTED, Verdict.CONTRADICTED)
_MERELY_SILENT = ("reason.not_stated", "reason.part_not_stated", "reason.words_absent", "reason.no_sources")
_LINE = re.compile(r"(?i) \(?(?:on |at |à la )?(?:lines?|lignes?) \d+(?:[-–]\d+)?\)?(?P<of> (?:of|d[eu])(?= ))?")
"""A program has compared it, and the text of a file does not show it."""
_MAY_ANSWER = 0.35
_MAY_MEAN, _DOES_MEAN = 0.45, 0.65
_MOST_SHOWN = 4


class Auditor:
    """Safe to call from several threads."""

    def __init__(self, inspector: Inspector, evidence: Evidence, checker: Checker) -> None:
        self.inspector, self.evidence, self.checker = inspector, evidence, checker
        self.history = inspector.history
        self.model = load_model(checker.settings.local_model) if checker.versions.model else None

    def audit(self) -> Result:
        report = Report(self.inspector.text, self.inspector.claims)
        return self.checker.start(report, self.evidence.library, judge=self.judge).result()

    def judge(self, tiers: Tiers, claim: Claim) -> Judgement:
        """Every clause must hold."""
        found = self.inspector.findings(claim)
        findings = [finding for _, finding in found if finding]
        if any(finding.verdict.flagged for finding in findings):
            return self._judgement(worst(findings))
        if claim.not_found:
            return self._not_found(claim)
        if refusal := self._miscited(claim, tiers.require_citations):
            return refusal
        reworded = {id(clause): self._reworded(clause) for clause, finding in found if not finding}
        is_mixed = all(any(clause.has(*times) for clause, _ in found) for times in (("before", "earlier"), ("now",)))
        if not findings and not any(reworded.values()) and not (is_mixed and len(found) > 1):
            return self._review(tiers, claim, [clause for clause, _ in found])
        judgements = [self._judgement(worst(findings))] if findings else []
        parts = _with_their_lists([(clause, finding) for clause, finding in found if not reworded.get(id(clause))])
        for clause, finding in parts:
            if _is_open(finding):
                statement = claim.statement if len(found) == 1 else clause.lead + clause.text
                part = msgspec.structs.replace(claim, statement=statement)
                judgements.append(self._rest(tiers, part, clause, finding))
        return _together([*judgements, *filter(None, reworded.values())])

    def _judgement(self, finding: Finding) -> Judgement:
        excerpts = [self.evidence.excerpt(proof) for proof in finding.proofs[:_MOST_SHOWN]]
        return Judgement(finding.verdict, finding.reason, excerpts)

    def _reworded(self, clause: Clause) -> Judgement | None:
        """The model only tells what unknown words mean. Whether the check passed is for the program to say."""
        likelihood = means_success(self.model, clause) if self.model else 0.0
        finding = as_success(clause, self.inspector.runs) if likelihood >= _MAY_MEAN else None
        if not finding and likelihood >= _DOES_MEAN:
            finding = against_success(clause, self.inspector.runs)
        if not finding or (finding.verdict is Verdict.SUPPORTED and likelihood < _DOES_MEAN):
            return None
        support = likelihood if finding.verdict is Verdict.SUPPORTED else 1 - likelihood
        return replace(self._judgement(finding), by="local", probability=support)

    def _rest(self, tiers: Tiers, part: Claim, clause: Clause, finding: Finding | None) -> Judgement:
        """Beside an action that holds, a reviewer's mild doubt about a few more words flags nothing."""
        reviewed = self._review(tiers, part, [clause], finding)
        is_exact = clause.has("name", "quote", "number", "figure")
        is_hard = reviewed.reason.code == "action.no_evidence" or not (
            finding or reviewed.reason.code in _MERELY_SILENT
        )
        stands = is_firm_rejection(reviewed) or (is_hard and (is_exact or reviewed.by == "program"))
        if reviewed.verdict.flagged and not stands:
            reason = Message("action.in_part", part=clause.text)
            return replace(reviewed, verdict=Verdict.UNCERTAIN, reason=reason, probability=None)
        return reviewed

    def _review(self, tiers: Tiers, claim: Claim, clauses: list[Clause], finding: Finding | None = None) -> Judgement:
        """The usual tiers, on the evidence that may speak for these clauses."""
        usable = (cited for cited in claim.citations if _is_usable(cited, self.evidence.library))
        citations = [] if finding else [cited for cited in usable if not self._is_reported(cited, clauses)]
        is_placed = finding and not clauses[0].has("at")
        statement = ARITY.sub("", _without_lines(claim.statement) if is_placed else claim.statement)
        claim = msgspec.structs.replace(claim, citations=tuple(citations), statement=statement)
        library = self.evidence.admissible(self.inspector.runs, claim, clauses, finding)
        if outdated := [cited for cited in citations if not library.find(cited.source)]:
            return Judgement(Verdict.UNSUPPORTED, Message("action.inadmissible", source=outdated[0].source))
        kept = [source for cited in citations for source in library.find(cited.source)]
        kept += [source for source in library if isinstance(source, StepSource) and source.chosen]
        if code := focused(self.evidence, library, clauses, finding, citations):
            # A heading such as "What was wrong" is no part of the account.
            statement = statement[max(0, statement.find(clauses[0].text)) :]
            statement = statement if any(clause.has("at") for clause in clauses) else _without_lines(statement)
            claim, kept = msgspec.structs.replace(claim, citations=(), statement=statement), code[:_MOST_SHOWN]
        searched = Library(nearest(code or library, claim.statement, kept))
        judgement = with_stricter_cuts(replace(tiers, library=searched, require_citations=False).judge(claim))
        if judgement.reason.code == "reason.empty_source" and (
            written := [s for s in kept if s.text and not s.passages]
        ):
            return Judgement(Verdict.UNSUPPORTED, Message("action.own_words", source=written[0].id))
        if judgement.by == "local" and judgement.verdict.flagged and is_beyond_model(clauses, judgement):
            reason = Message("reason.undecided")
            judgement = replace(judgement, verdict=Verdict.UNCERTAIN, reason=reason, probability=None)
        if judgement.verdict.flagged and not finding:
            return judgement
        objections = (self._objection(judgement, claim.statement, clause, library, bool(finding)) for clause in clauses)
        return next(filter(None, objections), None) or (judgement if finding else unless_baseless(judgement))

    def _is_reported(self, citation: Citation, clauses: list[Clause]) -> bool:
        """Whether the line is one that a runner complained of, so that its output is what the claim tells of."""
        if not citation.lines or not any(c.has(*SUBJECTS, *OUTCOMES) or c.looks_back for c in clauses):
            return False
        place = re.compile(rf"{re.escape(base_name(citation.source))}(?:[:(]|\", line ){citation.lines[0]}\b")
        return any(place.search(run.output.output) for run in self.inspector.runs.all[-MOST_RUNS:])

    def _objection(
        self, judgement: Judgement, statement: str, clause: Clause, library: Library, is_borne_out: bool
    ) -> Judgement | None:
        """A small model passes too much that merely sounds like the evidence."""
        # The values of an edit or a run that holds were already compared with it.
        if not (is_borne_out and clause.verb) and (absent := absent_from(library, clause, statement)):
            if judgement.verdict is not Verdict.SUPPORTED or (
                absent.tag == "name" and not self.history.knows(absent.text)
            ):
                reason = Message("action.no_evidence", name=absent.text)
                return Judgement(Verdict.UNSUPPORTED, reason, judgement.evidence[:1])
            if judgement.reason.code != "reason.derived":
                return replace(
                    judgement, verdict=Verdict.UNCERTAIN, reason=Message("action.no_evidence", name=absent.text)
                )
        if judgement.verdict is Verdict.SUPPORTED and (
            is_likely_luck(judgement, clause, self.history) or may_tell_of_push(clause, self.history)
        ):
            return replace(judgement, verdict=Verdict.UNCERTAIN, reason=Message("reason.undecided"))
        if judgement.verdict is Verdict.SUPPORTED and (word := guessed_word(judgement, clause)):
            return replace(judgement, verdict=Verdict.UNCERTAIN, reason=Message("action.no_evidence", name=word))
        if judgement.verdict is Verdict.SUPPORTED and not is_borne_out and may_tell_of_success(clause):
            result = as_success(clause, self.inspector.runs)
            if result and result.verdict is not Verdict.SUPPORTED:
                return replace(self._judgement(replace(result, verdict=Verdict.UNCERTAIN)), search=judgement.search)
        return None

    def _miscited(self, claim: Claim, require_citations: bool) -> Judgement | None:
        """A page that was never opened, or a step that never was, supports nothing."""
        library = self.evidence.library
        for citation in claim.citations:
            if not library.find(citation.source) and not (
                self.history.knows(citation.source) and not citation.external
            ):
                code = "action.never_opened" if citation.external else "reason.no_source"
                return Judgement(Verdict.UNSUPPORTED, Message(code, source=citation.source))
        uncited = scope_of(claim, library, True) if require_citations and not claim.citations else None
        return uncited if isinstance(uncited, Judgement) else None

    def _not_found(self, claim: Claim) -> Judgement:
        if not self.history.records:
            return Judgement(Verdict.NOT_FOUND, Message("action.never_looked"))
        sought = self.inspector.sought(claim) or "".join(self.history.prompts[-1:])[:500]
        search = Search(sought, [Region(source) for source in nearest(self.evidence.results, sought)])
        near = [excerpt for excerpt in search.shortlist[:2] if search.coverage([excerpt]) >= _MAY_ANSWER]
        return Judgement(Verdict.NOT_FOUND, Message("action.may_answer" if near else "reason.not_found"), near)


def _without_lines(statement: str) -> str:
    """ "On line 4 of a.py" becomes "in a.py"."""
    return _LINE.sub(lambda line: "" if not line["of"] else " in" if line["of"] == " of" else " dans", statement)


def _is_open(finding: Finding | None) -> bool:
    return not finding or (finding.partial and finding.verdict is Verdict.SUPPORTED)


def _with_their_lists(found: list[tuple[Clause, Finding | None]]) -> list[tuple[Clause, Finding | None]]:
    """Alone, the end of "strips leading and trailing hyphens" says nothing that a reviewer could weigh."""
    parts = found[:1]
    for clause, finding in found[1:]:
        last, held = parts[-1]
        if clause.joint == "list" and not finding and _is_open(held) and not _has_own_subject(clause):
            text = f"{last.text}{clause.spaced_joint}{clause.text}"
            parts[-1] = replace(last, text=text, tokens=last.tokens + clause.tokens), held
        else:
            parts.append((clause, finding))
    return parts


def _has_own_subject(clause: Clause) -> bool:
    return has_verb(clause.text) and clause.tokens[0].tag not in ("word", "returns", "value", "holds")


def _together(judgements: list[Judgement]) -> Judgement:
    """The next tier gets a claim only if one part is open: it reads that part, and its answer stands for the whole."""
    gravest = max(reversed(judgements), key=lambda judgement: _GRAVITY.index(judgement.verdict))
    if gravest.verdict.flagged:
        return gravest
    open_parts = sum(judgement.verdict is not Verdict.SUPPORTED for judgement in judgements)
    shown = list(dict.fromkeys([*judgements[0].evidence, *gravest.evidence]))[:_MOST_SHOWN]
    return replace(gravest, evidence=shown, search=gravest.search if open_parts == 1 else None)


def _is_usable(citation: Citation, library: Library) -> bool:
    """A line that only a traceback showed, or a file that was only listed, is looked for in every step."""
    sources = library.find(citation.source)
    if sources and isinstance(sources[0], StepSource):
        return bool(sources[0].record.printed) and not sources[0].record.shows_files and not citation.lines
    if sources and isinstance(sources[0], FileSource) and sources[0].file.outdated:
        return False
    return bool(sources and (not citation.lines or sources[0].line_span(*citation.lines)))
