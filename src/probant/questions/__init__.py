"""A short answer, such as "Yes, 14 days", read in the light of the question that it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import msgspec

from probant.claims import Claim, Span
from probant.judgement import Judgement
from probant.messages import Message
from probant.pipeline import Checker, Pending
from probant.questions.replies import Stance, restate
from probant.reports import ListedClaim, Report, listed_claims, read_report
from probant.results import Result, Verdict
from probant.sources.library import Library
from probant.tiers import Tiers


@dataclass(frozen=True)
class Answer:
    """A report whose short answers have become statements."""

    report: Report
    library: Library
    stances: dict[Span, Stance | None] = field(default_factory=dict)
    """For each yes or no, what it asserts and what it denies; None where the question was not understood."""

    def start(self, checker: Checker, id: str | int | None = None) -> Pending:
        """Judge the claims in the background."""
        return checker.start(self.report, self.library, id=id, judge=self._judge)

    def check(self, checker: Checker, id: str | int | None = None) -> Result:
        """Judge the claims, and wait for them."""
        return self.start(checker, id).result()

    def _judge(self, tiers: Tiers, claim: Claim) -> Judgement:
        """A true detail can carry a wrong yes past a small model, so the yes must also hold by itself."""
        judgement = tiers.judge(claim)
        if judgement.verdict is not Verdict.SUPPORTED or claim.span not in self.stances:
            return judgement
        if stance := self.stances[claim.span]:
            asserted, denied = (msgspec.structs.replace(claim, statement=statement) for statement in stance)
            alone = judgement if asserted == claim else tiers.judge(asserted)
            if alone.verdict.flagged:
                return alone
            if (alone.support or 0) >= 0.5 and tiers.judge(denied).verdict is not Verdict.SUPPORTED:
                return judgement
        return replace(judgement, verdict=Verdict.UNCERTAIN, reason=Message("cases.yes_or_no"), probability=0.49)


def read_answer(
    report: str | Sequence[ListedClaim], library: Library, question: str | None = None, name: str = "report"
) -> Answer:
    """Read a report or a list of claims. Only a yes, a no, and the fragments that open it take from `question`."""
    read = read_report(report, library.ids, name) if isinstance(report, str) else listed_claims(report, library.ids)
    if not question or not question.strip(" ?.\n"):
        return Answer(read, library)
    claims, stances = restate(read, question, is_prose=isinstance(report, str))
    return Answer(Report(read.text, claims), library, stances)
