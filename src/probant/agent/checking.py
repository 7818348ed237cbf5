"""A run's reports go through the same check as any transcript's."""

import threading
from contextlib import ExitStack
from typing import TYPE_CHECKING

from probant.agent.results import total_usage
from probant.errors import ProbantError
from probant.results import Result, Usage, Versions, summarise
from probant.settings import Settings
from probant.transcripts.own import Transcript
from probant.version import __version__

if TYPE_CHECKING:
    from probant.pipeline import Checker


class LateChecker:
    """Loads the checker when a report first needs it, so that the first request does not wait."""

    def __init__(self, settings: Settings, transcript: Transcript, resources: ExitStack) -> None:
        self.usage = Usage()
        self._settings, self._transcript, self._resources = settings, transcript, resources
        self._checker: Checker | None = None
        self._lock = threading.Lock()
        # What the user named may be wrong, and they should not learn it only after the work is done.
        if settings.reviewer not in ("local", "none") or settings.calibration:
            self._open()

    def check(self, agent: str, report: str) -> Result:
        """One report at a time, since each takes every core."""
        from probant.auditing import audit_events

        with self._lock:
            try:
                result = audit_events(list(self._transcript.events), self._open(), agent=agent, report=report)
            except ProbantError as error:
                # An empty reply, or one that is all data, is the model's doing and no fault of the user's.
                if not error.message.code.startswith("report."):
                    raise
                return without_claims(report)
            self.usage = total_usage([self.usage, result.usage])
        return result

    def _open(self) -> "Checker":
        from probant.pipeline import Checker

        self._checker = self._checker or self._resources.enter_context(Checker(self._settings))
        return self._checker


def without_claims(report: str = "") -> Result:
    return Result(report=report, sources=[], claims=[], summary=summarise([]), versions=Versions(probant=__version__))
