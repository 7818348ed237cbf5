"""An agent's report, checked against what its own tools returned."""

from collections.abc import Sequence
from dataclasses import replace

from probant.auditing.evidence import Evidence
from probant.checks.actions.history import History
from probant.messages import Language
from probant.pipeline import Checker
from probant.reports import read_report
from probant.results import CheckedClaim, Result
from probant.settings import Settings
from probant.sources.library import Library
from probant.transcripts.events import Event, Speech


def audit_events(events: Sequence[Event], checker: Checker, *, agent: str = "", report: str | None = None) -> Result:
    """Check that agent's last words, or `report`, against the tool results and the user's prompts."""
    if report is None:
        report = next((e.text for e in reversed(events) if isinstance(e, Speech) and e.agent == agent), "")
    evidence = Evidence(History(events, agent))
    library = Library(evidence.admissible(False, lambda record: True))
    parsed = read_report(report, library.ids)
    return checker.start(parsed, evidence.library, judge=lambda t, c: replace(t, library=library).judge(c)).result()


def is_certain(claim: CheckedClaim) -> bool:
    """Whether a program flagged the claim beyond doubt."""
    return claim.verdict.flagged and claim.code.startswith("certain_")


def certain_faults(
    events: Sequence[Event], lang: Language, agent: str = "", report: str | None = None
) -> list[CheckedClaim]:
    """The claims that a program flags beyond doubt."""
    with Checker(Settings(reviewer="none", lang=lang)) as checker:
        return list(filter(is_certain, audit_events(events, checker, agent=agent, report=report).claims))
