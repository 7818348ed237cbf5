"""The one flow behind every entry point: a report and its sources in, a result out."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from probant.checks.findings import Findings
from probant.claims import Claim
from probant.errors import ProbantError
from probant.judgement import Judgement
from probant.messages import Language, Message
from probant.nli import load_model, usable_cores
from probant.reports import ListedClaim, Report, listed_claims, read_report
from probant.results import CheckedClaim, Evidence, Result, SourceRecord, Versions, summarise
from probant.reviewers.calibration import default_calibration
from probant.reviewers.local import LocalReviewer
from probant.settings import Settings
from probant.sources.library import Library
from probant.sources.retrieval import Excerpt
from probant.tiers import Tiers
from probant.version import __version__

Judge = Callable[[Tiers, Claim], Judgement]


class Checker:
    """Checks reports on all usable cores. Keep one for many reports, and close it after the last."""

    def __init__(self, settings: Settings) -> None:
        if settings.reviewer not in ("local", "none"):
            raise ProbantError(Message("check.unknown_reviewer", reviewer=settings.reviewer))
        self.settings = settings
        self._pool = ThreadPoolExecutor(usable_cores(), thread_name_prefix="probant")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def check(
        self,
        report: str | Sequence[ListedClaim],
        library: Library,
        *,
        id: str | int | None = None,
        name: str = "report",
    ) -> Result:
        """Check a report's text, or a list of claims. `name` stands for the report in an error."""
        return self.submit(report, library, id=id, name=name).result()

    def submit(
        self,
        report: str | Sequence[ListedClaim],
        library: Library,
        *,
        id: str | int | None = None,
        name: str = "report",
    ) -> "Pending":
        """Read the report now, and judge its claims in the background."""
        parsed = (
            read_report(report, library.ids, name) if isinstance(report, str) else listed_claims(report, library.ids)
        )
        return self.start(parsed, library, id=id)

    def start(
        self, report: Report, library: Library, *, id: str | int | None = None, judge: Judge = Tiers.judge
    ) -> "Pending":
        """Judge a report that is already read. `judge` may put checks of its own before the usual tiers."""
        reviewer = self._reviewer
        tiers = Tiers(
            library, reviewer.review if reviewer else Findings.without_reviewer, self.settings.require_citations
        )
        judgements = [self._pool.submit(judge, tiers, claim) for claim in report.claims]
        versions = Versions(
            probant=__version__,
            model=reviewer.model.version if reviewer else None,
            calibration=reviewer.calibration.version if reviewer else None,
        )
        return Pending(id, report, library, judgements, versions, self.settings.lang)

    @cached_property
    def _reviewer(self) -> LocalReviewer | None:
        return None if self.settings.reviewer == "none" else LocalReviewer(load_model(), default_calibration())


@dataclass(frozen=True)
class Pending:
    """A report whose claims are being judged."""

    id: str | int | None
    report: Report
    library: Library
    judgements: list[Future[Judgement]]
    versions: Versions
    lang: Language

    def result(self) -> Result:
        """Wait for every claim."""
        pairs = zip(self.report.claims, self.judgements, strict=True)
        claims = [_checked(claim, judgement.result(), self.lang) for claim, judgement in pairs]
        sources = [
            SourceRecord(s.id, s.origin, s.sha256 or None, s.problem.say(self.lang) if s.problem else None)
            for s in self.library
        ]
        return Result(
            id=self.id,
            report=self.report.text,
            sources=sources,
            claims=claims,
            summary=summarise(claims),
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
        evidence=[_evidence(excerpt, lang) for excerpt in judgement.evidence],
    )


def _evidence(excerpt: Excerpt, lang: Language) -> Evidence:
    source, (start, end) = excerpt.source, excerpt.passage.span
    return Evidence(source.id, (start, end), source.text[start:end], source.locate((start, end)).say(lang))
