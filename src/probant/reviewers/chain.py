"""The reviewers that the settings name, in the order in which a claim meets them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cached_property, partial
from pathlib import Path

from probant.checks.findings import Findings
from probant.errors import ProbantError
from probant.judgement import Judgement
from probant.messages import Message
from probant.nli import load_model
from probant.results import Usage, Verdict, Versions
from probant.reviewers.calibration import calibration_for, read_calibration
from probant.reviewers.local import LocalReviewer
from probant.settings import Settings
from probant.version import __version__

Reviewed = tuple[list[Judgement], Usage]

_REPORTS_AT_ONCE = 8


class Reviewers:
    """A bad spec or calibration is refused at once; the local model is loaded when first needed."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._calibration = read_calibration(Path(settings.calibration)) if settings.calibration else None
        self._llm = None
        if settings.reviewer in ("local", "none"):
            return
        if ":" not in settings.reviewer:
            raise ProbantError(Message("check.unknown_reviewer", reviewer=settings.reviewer))
        from multiprocessing.pool import ThreadPool

        from probant.llm import open_chat
        from probant.reviewers.llm import LlmReviewer

        record = Path(settings.record) if settings.record else None
        chat = open_chat(settings.reviewer, base_url=settings.base_url, timeout=settings.timeout, record=record)
        self._llm = LlmReviewer(chat, settings.timeout)
        # Python does not wait for these threads as it exits, so Ctrl-C need not sit out a time-out.
        self._waiting = ThreadPool(_REPORTS_AT_ONCE)

    def close(self) -> None:
        if self._llm:
            self._waiting.terminate()

    @property
    def first(self) -> Callable[[Findings], Judgement]:
        """Takes each statement that the program did not settle."""
        if self._local:
            return self._local.review
        return _left_to_the_llm if self._llm else Findings.without_reviewer

    def follow_up(self, judgements: Sequence[Future[Judgement]]) -> Callable[[], Reviewed]:
        """Once a report's claims are all judged, send the uncertain ones to the LLM together. Gives a way to wait."""
        finish = partial(self._finish, judgements)
        return self._waiting.apply_async(finish).get if self._llm else finish

    @cached_property
    def versions(self) -> Versions:
        local, llm = self._local, self._llm
        return Versions(
            probant=__version__,
            model=local.model.version if local else None,
            calibration=local.calibration.version if local else None,
            llm=llm.chat.name if llm else None,
            recorded=bool(llm and llm.chat.recorded),
        )

    @cached_property
    def _local(self) -> LocalReviewer | None:
        if self._settings.reviewer == "none" or (self._llm and self._settings.llm_claims == "all"):
            return None
        model = load_model(self._settings.local_model)
        return LocalReviewer(model, calibration_for(model.version, self._calibration))

    def _finish(self, futures: Sequence[Future[Judgement]]) -> Reviewed:
        judgements = [future.result() for future in futures]
        if not self._llm:
            return judgements, Usage()
        searches = {n: j.search for n, j in enumerate(judgements) if j.search and j.verdict is Verdict.UNCERTAIN}
        answers, usage = self._llm.review(list(searches.values()))
        for number, answer in zip(searches, answers, strict=True):
            judgements[number] = answer
        return judgements, usage


def _left_to_the_llm(findings: Findings) -> Judgement:
    return Judgement(Verdict.UNCERTAIN, Message("reason.no_reviewer"))
