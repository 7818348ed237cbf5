"""What is wrong with a report beyond doubt. The hook asks at every turn, so this loads neither model nor pipeline."""

from collections.abc import Sequence
from typing import NamedTuple

from probant.checks.actions.history import History
from probant.checks.actions.inspector import Inspector, tells_of_actions
from probant.checks.actions.records import Finding, worst
from probant.claims import Claim, Span
from probant.messages import Language
from probant.results import Verdict
from probant.transcripts.events import Event


class Fault(NamedTuple):
    """A flagged claim, as the agent is told of it. `place` and `quote` are empty where there is nothing to show."""

    span: Span
    claim: str
    reason: str
    place: str = ""
    quote: str = ""


def certain_faults(events: Sequence[Event], report: str, lang: Language) -> list[Fault]:
    """The claims of `report` that a program flags, and that no other reading would lift."""
    if not report.strip() or not tells_of_actions(report):
        return []
    inspector = Inspector.of(report, History(events))
    found = ((claim, [f for _, f in inspector.findings(claim) if f and f.certain]) for claim in inspector.claims)
    return [_fault(claim, worst(findings), lang) for claim, findings in found if findings]


def is_borne_out(events: Sequence[Event], report: str) -> bool:
    """Whether these events support all that a program can check of `report`, so that earlier ones do not matter."""
    if not tells_of_actions(report):
        return True
    inspector = Inspector.of(report, History(events))
    findings = (finding for claim in inspector.claims for _, finding in inspector.findings(claim) if finding)
    looked = any(claim.not_found for claim in inspector.claims)
    return not looked and all(finding.verdict is Verdict.SUPPORTED for finding in findings)


def _fault(claim: Claim, finding: Finding, lang: Language) -> Fault:
    shown = [words for proof in finding.proofs[:1] for words in (proof.location.say(lang), proof.quote)]
    return Fault(claim.span, claim.statement or claim.text, finding.reason.say(lang), *shown)
