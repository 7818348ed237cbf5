"""A short answer, such as "Yes, 14 days", read in the light of the question that it answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import msgspec

from probant.claims import Claim, Span
from probant.judgement import Judgement
from probant.messages import Message
from probant.pipeline import Checker, Pending
from probant.questions.polar import Polar, polar
from probant.questions.wording import sentence, stated
from probant.reports import ListedClaim, Report, listed_claims, read_report
from probant.reports.grammar import any_of, has_verb
from probant.results import Result, Verdict
from probant.sources.library import Library
from probant.tiers import Tiers

_YES = any_of("yes yeah yep oui si absolutely certainly of~course bien~sûr tout~à~fait absolument")
_NO = any_of("no nope non not~at~all pas~du~tout absolutely~not")
_PARTICLE = re.compile(
    rf"\W*(?:(?:unfortunately|sadly|malheureusement|hélas),?\s)?(?:(?P<no>{_NO})|{_YES})"
    r"(?:\s*(?:[,;:!—–]|\.(?!\s?\d)|\s-\s|$)[\s.!]*|\s(?=\())(?P<rest>.*)",
    re.I | re.S,
)
_LONGEST_FRAGMENT = 6
_LONGEST_QUESTION = 400


@dataclass(frozen=True)
class Answer:
    """A report whose short answers have become statements."""

    report: Report
    library: Library
    stances: dict[Span, tuple[str, str] | None] = field(default_factory=dict)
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
    if not (asked := _last_question(question or "")):
        return Answer(read, library)
    options = polar(asked)
    claims = list(read.claims)
    stances: dict[Span, tuple[str, str] | None] = {}
    stance, is_opening = None, True
    for number, claim in enumerate(claims):
        particle = _PARTICLE.fullmatch(claim.statement) or _dropped_particle(claim, options)
        # Further on in a text, a yes may answer a question of the author's own.
        is_short = (is_opening or not isinstance(report, str)) if particle else is_opening and _is_fragment(claim)
        if claim.not_found or not is_short:
            is_opening = False
            continue
        detail = claim.statement
        if particle:
            detail = particle["rest"] if particle.string == claim.statement else claim.statement
            stance = options and ((options.no, options.yes) if particle["no"] else (options.yes, options.no))
            stances[claim.span] = stance and (sentence(stance[0]), sentence(stance[1]))
        statement = stated(stance[0], detail) if stance else f"{asked}? {claim.statement}"
        claims[number] = msgspec.structs.replace(claim, statement=statement)
    return Answer(Report(read.text, claims), library, stances)


def _last_question(prompt: str) -> str:
    """The question without what leads up to it, or its question mark."""
    asked, mark, after = prompt.rpartition("?")
    last = (asked if mark else after).strip()[-_LONGEST_QUESTION:]
    return " ".join(re.split(r"\?\s|\n|(?<=[a-zé]{3})[.!]\s(?=[A-ZÉÀ])", last)[-1].split()).rstrip(".")


def _dropped_particle(claim: Claim, options: Polar | None) -> re.Match[str] | None:
    """An opening "Of course," is left out of a statement as a courtesy, but to such a question it means yes."""
    return _PARTICLE.fullmatch(claim.text) if options else None


def _is_fragment(claim: Claim) -> bool:
    statement = claim.statement
    return len(statement.split()) <= _LONGEST_FRAGMENT and not has_verb(statement) and not statement.endswith(":")
