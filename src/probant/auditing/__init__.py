"""An agent's report, checked against what its own tools returned. Each call imports only what it needs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from probant.messages import Language
from probant.results import CheckedClaim, Result
from probant.transcripts.events import Event, Speech

if TYPE_CHECKING:
    from probant.pipeline import Checker

_CERTAIN = frozenset([
    "answer_found", "deed_failed", "edit_failed", "filtered", "never_changed", "never_done", "never_ran",
    "other_count", "other_place", "past_the_end", "run_refutes", "size", "stale", "test_failed", "unstarted",
])  # fmt: skip
"""The reasons that can be certain. Where one is not, the claim's reason is `likely`."""


def audit_events(events: Sequence[Event], checker: "Checker", *, agent: str = "", report: str | None = None) -> Result:
    """Check that agent's last words, or `report`, against the tool results and the user's prompts."""
    from probant.auditing.auditor import Auditor
    from probant.auditing.evidence import Evidence
    from probant.checks.actions.history import History
    from probant.checks.actions.inspector import Inspector

    evidence = Evidence(History(events, agent))
    inspector = Inspector.of(_report(events, agent, report), evidence.history, evidence.library.ids)
    return Auditor(inspector, evidence, checker).audit(inspector.claims, evidence.library)


def is_certain(claim: CheckedClaim) -> bool:
    """Whether a program flagged the claim beyond doubt."""
    return claim.verdict.flagged and claim.by == "program" and claim.code in _CERTAIN


def certain_faults(
    events: Sequence[Event], lang: Language, agent: str = "", report: str | None = None
) -> list[CheckedClaim]:
    """The claims that a program flags beyond doubt. No model is loaded, and an honest reply costs little."""
    from probant.checks.actions.history import History
    from probant.checks.actions.inspector import Inspector, tells_of_actions

    text = _report(events, agent, report)
    if not text.strip() or not tells_of_actions(text):
        return []
    inspector = Inspector.of(text, History(events, agent))
    if not (faults := inspector.faults()):
        return []

    from probant.auditing.auditor import Auditor
    from probant.auditing.evidence import Evidence
    from probant.pipeline import Checker
    from probant.settings import Settings
    from probant.sources.library import Library

    with Checker(Settings(reviewer="none", lang=lang)) as checker:
        return Auditor(inspector, Evidence(inspector.history), checker).audit(faults, Library()).claims


def _report(events: Sequence[Event], agent: str, report: str | None) -> str:
    last_words = (event.text for event in reversed(events) if isinstance(event, Speech) and event.agent == agent)
    return next(last_words, "") if report is None else report
