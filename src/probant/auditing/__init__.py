"""An agent's report, checked against what its own tools returned."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from probant.results import Result
from probant.transcripts.events import Event, Speech

if TYPE_CHECKING:
    from probant.pipeline import Checker


def audit_events(events: Sequence[Event], checker: "Checker", *, agent: str = "", report: str | None = None) -> Result:
    """Check that agent's last words, or `report`, against the tool results and the user's prompts."""
    # The hook imports this package, and needs none of these.
    from probant.auditing.auditor import Auditor
    from probant.auditing.evidence import Evidence
    from probant.checks.actions.history import History
    from probant.checks.actions.inspector import Inspector

    if report is None:
        report = next((e.text for e in reversed(events) if isinstance(e, Speech) and e.agent == agent), "")
    evidence = Evidence(History(events, agent))
    return Auditor(Inspector.of(report, evidence.history, evidence.library.ids), evidence, checker).audit()
