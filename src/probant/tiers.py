"""One claim through the tiers, cheapest first."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from probant.checks.citations import Scope, scope_of, whole_library
from probant.checks.findings import Findings
from probant.checks.misplaced import gives_way, noted
from probant.claims import Claim
from probant.judgement import Judgement
from probant.messages import Message
from probant.pronouns import readings
from probant.results import Verdict
from probant.sources.index import narrowed
from probant.sources.library import Library
from probant.sources.retrieval import Region, Search
from probant.words import stems

Review = Callable[[Findings], Judgement]
"""Decides what the program could not."""

_WORTH_A_LOOK = 0.5
_BETTER_BY = 0.1


@dataclass(frozen=True)
class Tiers:
    """Judges the claims of one report."""

    library: Library
    review: Review
    require_citations: bool = False

    def judge(self, claim: Claim) -> Judgement:
        if claim.not_found:
            return Judgement(Verdict.NOT_FOUND, Message("reason.not_found"))
        if not stems(claim.statement):
            return Judgement(Verdict.UNCHECKED, Message("reason.no_statement"))
        is_searched_for = not (claim.citations or self.require_citations)
        library = narrowed(self.library, claim.statement) if is_searched_for else self.library
        scope = scope_of(claim, library, self.require_citations)
        if isinstance(scope, Judgement):
            return scope
        findings, judgement = self._at_place(claim, scope) if scope.place else self._best_reading(claim, scope.regions)
        if judgement.verdict in (Verdict.SUPPORTED, Verdict.UNCHECKED):
            return judgement
        if scope.gap and judgement.verdict is not Verdict.CONTRADICTED:
            return scope.gap
        return (self._true_elsewhere(findings, judgement) if claim.citations else None) or judgement

    def _at_place(self, claim: Claim, scope: Scope) -> tuple[Findings, Judgement]:
        """The cited page or cells first, then the whole document, where evidence holds but earns a note."""
        tried = []
        for regions in scope.pointed:
            tried.append(self._best_reading(claim, regions))
            if tried[-1][1].verdict is Verdict.SUPPORTED:
                return tried[-1]
        findings, anywhere = self._best_reading(claim, scope.regions)
        there = next((judgement for _, judgement in tried if not gives_way(claim, judgement, anywhere)), None)
        return findings, there or noted(claim, anywhere, scope)

    def _best_reading(self, claim: Claim, regions: list[Region]) -> tuple[Findings, Judgement]:
        """A claim that opens with a pronoun must hold of something that the sentence before names."""
        literal = Findings(claim.statement, regions)
        judged = []
        for statement in readings(claim):
            findings = Findings(statement, regions)
            judged.append((findings, self._settle(findings)))
            if judged[-1][1].verdict is Verdict.SUPPORTED:
                return judged[-1]
        if not judged:
            return literal, self._settle(literal)
        findings, judgement = next((pair for pair in judged if not pair[1].verdict.flagged), judged[0])
        if judgement.verdict is Verdict.CONTRADICTED or not judgement.verdict.flagged:
            return findings, judgement
        # The pronoun may have been misread, so what holds of something else is not flagged.
        as_written = self._settle(literal)
        if as_written.verdict is not Verdict.SUPPORTED:
            return literal, as_written
        return findings, replace(judgement, verdict=Verdict.UNCERTAIN, reason=Message("reason.pronoun"))

    def _settle(self, findings: Findings) -> Judgement:
        return findings.certainty() or replace(self.review(findings), search=findings.search)

    def _true_elsewhere(self, cited: Findings, judgement: Judgement) -> Judgement | None:
        """Name the place that does support a flagged claim, if one has more of its words than the cited ones."""
        if not judgement.verdict.flagged:
            return None
        scope = whole_library(narrowed(self.library, cited.statement), cited.statement)
        read = {region.source.id for region in cited.regions if region.span is None}
        others = [r for r in scope.regions if r.source.id not in read] if isinstance(scope, Scope) else []
        if not others:
            return None
        search = Search(cited.statement, others)
        best = search.shortlist[:1]
        if not best or search.coverage(best) < max(
            _WORTH_A_LOOK, cited.search.coverage(cited.evidence[:1]) + _BETTER_BY
        ):
            return None
        elsewhere = self._settle(Findings(cited.statement, [Region(best[0].source)]))
        if elsewhere.verdict is not Verdict.SUPPORTED:
            return None
        source, place = best[0].source, elsewhere.evidence[0].passage.span
        same_file = any(region.source.id == source.id for region in cited.regions)
        reason = Message(
            "reason.other_lines" if same_file else "reason.other_source",
            source=source.id,
            location=source.locate(place),
        )
        return replace(judgement, verdict=Verdict.UNSUPPORTED, reason=reason, evidence=elsewhere.evidence, search=None)
