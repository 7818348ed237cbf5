"""The one flow behind every entry point: a report and its sources in, a result out."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Self

from probant.checks.citations import unmatched
from probant.claims import Claim
from probant.judgement import Judgement
from probant.messages import Language
from probant.nli import usable_cores
from probant.pronouns import with_antecedents
from probant.reports import Report
from probant.results import CheckedClaim, Evidence, Result, SourceRecord, Versions, summarise
from probant.reviewers.chain import Reviewed, Reviewers
from probant.settings import Settings
from probant.sources.library import Library
from probant.sources.retrieval import Excerpt
from probant.tiers import Tiers

Judge = Callable[[Tiers, Claim], Judgement]


class Checker:
    """Checks reports on all usable cores. Keep one for many reports, and close it after the last."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._reviewers = Reviewers(settings)
        self._pool = ThreadPoolExecutor(usable_cores(), thread_name_prefix="probant")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._reviewers.close()

    def start(
        self, report: Report, library: Library, *, id: str | int | None = None, judge: Judge = Tiers.judge
    ) -> "Pending":
        """Judge the claims in the background. `judge` may put checks of its own before the usual tiers."""
        tiers = Tiers(library, self._reviewers.first, self.settings.require_citations)
        judgements = [self._pool.submit(judge, tiers, claim) for claim in with_antecedents(report.claims)]
        reviewed = self._reviewers.follow_up(judgements)
        return Pending(id, report, library, judgements, reviewed, self.versions, self.settings.lang)

    @property
    def versions(self) -> Versions:
        """What results are made by. Loads the local model, so it also warms a checker."""
        return self._reviewers.versions


@dataclass(frozen=True)
class Pending:
    """A report whose claims are being judged."""

    id: str | int | None
    report: Report
    library: Library
    judgements: Sequence[Future[Judgement]]
    """Those of the tiers on this machine."""
    wait: Callable[[], Reviewed]
    versions: Versions
    lang: Language

    def judged(self, seconds: float) -> int:
        """How many claims are through the tiers on this machine, once all are or `seconds` have passed."""
        return len(wait(self.judgements, seconds).done)

    def cancel(self) -> None:
        """Drop the claims that are not begun. There is then no result."""
        for judgement in self.judgements:
            judgement.cancel()

    def result(self) -> Result:
        """Wait for every claim."""
        judgements, usage = self.wait()
        claims = [_checked(*pair, self.lang) for pair in zip(self.report.claims, judgements, strict=True)]
        sources = [
            SourceRecord(s.id, s.origin, s.sha256 or None, s.known_problem.say(self.lang) if s.known_problem else None)
            for s in self.library
        ]
        return Result(
            id=self.id,
            report=self.report.text,
            sources=sources,
            claims=claims,
            summary=summarise(claims),
            unmatched=unmatched(self.report.claims),
            usage=usage,
            versions=self.versions,
        )


def _checked(claim: Claim, judgement: Judgement, lang: Language) -> CheckedClaim:
    return CheckedClaim(
        text=claim.text,
        span=claim.span,
        statement=claim.statement,
        cites=list(dict.fromkeys(citation.source for citation in claim.citations)),
        citations=list(claim.citations),
        verdict=judgement.verdict,
        support=judgement.support,
        by=judgement.by,
        code=judgement.reason.code.partition(".")[2],
        reason=judgement.reason.say(lang),
        evidence=list(dict.fromkeys(_evidence(excerpt, claim, lang) for excerpt in judgement.evidence)),
    )


def _evidence(excerpt: Excerpt, claim: Claim, lang: Language) -> Evidence:
    source, (start, end) = excerpt.source, excerpt.passage.span
    location = source.pinpoint(excerpt.passage, claim.statement)
    return Evidence(source.id, (start, end), source.text[start:end], location.say(lang))
