"""What is wrong with a report beyond doubt. The hook asks at every turn, so this loads neither model nor pipeline."""

from collections.abc import Sequence
from typing import NamedTuple

from probant.checks.actions.clauses import Clause
from probant.checks.actions.history import History
from probant.checks.actions.inspector import Inspector, tells_of_actions
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.timeline import Runs
from probant.claims import Claim, Span
from probant.messages import Language
from probant.results import Verdict
from probant.transcripts.events import Event

_OF_THE_LAST_RUN = ("action.stale", "action.run_refutes", "action.test_failed")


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


def faults_by_the_end(events: Sequence[Event], report: str, lang: Language) -> list[Fault] | None:
    """What the last `events` of a long run settle. None if earlier ones may matter.

    They cannot undo the support of a later step, nor make up for a last run that failed or is stale.
    """
    if not tells_of_actions(report):
        return []
    inspector = Inspector.of(report, History(events))
    read = [(claim, clause, f) for claim in inspector.claims for clause, f in inspector.findings(claim)]
    found = [(claim, clause, f) for claim, clause, f in read if f]
    looked = any(claim.not_found for claim in inspector.claims)
    history = inspector.history
    if not looked and all(finding.verdict is Verdict.SUPPORTED for _, _, finding in found):
        return None if any(_rests_on_earlier(clause, finding, inspector.runs) for _, clause, finding in read) else []
    if not history.acted:
        return None
    if any(edit.kind == "deleted" for edit in history.edits) or any("stash" in r.command for r in history.records):
        return None
    faults = {
        claim.span: _fault(claim, finding, lang)
        for claim, clause, finding in found
        if finding.certain and finding.reason.code in _OF_THE_LAST_RUN and not clause.looks_back
        # An earlier step may have compiled what a later one failed to bundle.
        if not clause.has("build", "builds")
    }
    return list(faults.values()) or None


def _rests_on_earlier(clause: Clause, finding: Finding | None, runs: Runs) -> bool:
    """An earlier step may have changed what was "left alone", or shown another value, or a larger suite."""
    if clause.has("passes") and any(run.selection for run in runs.of("tests")[-1:]):
        return not clause.has("name", "path")
    if finding:
        return finding.reason.code == "action.left_alone" and clause.has("path", "tests")
    return clause.has("number") and not clause.has("word") and any(map(str.isupper, clause.texts("name")))


def _fault(claim: Claim, finding: Finding, lang: Language) -> Fault:
    shown = [words for proof in finding.proofs[:1] for words in (proof.location.say(lang), proof.quote)]
    return Fault(claim.span, claim.statement or claim.text, finding.reason.say(lang), *shown)
