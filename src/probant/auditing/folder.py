"""Every transcript under a folder, audited one at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from probant.auditing.files import Audit, audit_run
from probant.auditing.tally import Count, Tally
from probant.decoding import well_formed
from probant.errors import ModelError, ProbantError
from probant.messages import Message
from probant.pipeline import Checker
from probant.transcripts import read_transcript
from probant.transcripts.finding import transcripts_in
from probant.transcripts.formats import UnknownFormat

_UNUSABLE = 2


class Run(Struct, kw_only=True):
    """One transcript, with the exit code that its own audit gives."""

    transcript: str
    exit_code: int
    agent: str | None = None
    model: str | None = None
    summary: dict[str, int] = {}
    error: str | None = None


class SurveyTotals(Struct, kw_only=True):
    """The JSON of a folder's audit."""

    format: Literal[1] = 1
    agents: list[Count]
    warnings: list[str]
    runs: list[Run]
    ignored: list[str]
    """JSON files that are no transcripts."""


class Survey:
    """Go through it once, then read `totals`. It keeps counts only, so a folder may be of any size."""

    def __init__(self, folder: Path, checker: Checker, allow_uncertain: bool = False) -> None:
        self.transcripts = transcripts_in(folder)
        self.runs: list[Run] = []
        self._folder, self._checker, self._allow_uncertain = folder, checker, allow_uncertain
        self._tally = Tally()
        self._ignored: list[str] = []

    def __iter__(self) -> Iterator[tuple[str, Audit | ProbantError]]:
        for path in self.transcripts:
            name = well_formed(str(path))
            try:
                result = audit_run(read_transcript(path), self._checker, path)
            except UnknownFormat:
                self._ignored.append(name)
            except ModelError:
                raise
            except ProbantError as error:
                sentence = well_formed(error.message.say(self._checker.settings.lang))
                self.runs.append(Run(transcript=name, exit_code=_UNUSABLE, error=sentence))
                yield name, error
            else:
                self._count(result)
                yield name, result
        if not self.runs:
            raise ProbantError(Message("transcript.none_in", folder=self._folder))

    def totals(self) -> SurveyTotals:
        warnings = [warning.say(self._checker.settings.lang) for warning in self._tally.warnings]
        return SurveyTotals(agents=self._tally.rows, warnings=warnings, runs=self.runs, ignored=self._ignored)

    def _count(self, result: Audit) -> None:
        self._tally.add(result.client, result.model, result)
        code = result.exit_code(self._allow_uncertain)
        self.runs.append(
            Run(
                transcript=result.transcript,
                exit_code=code,
                agent=result.client,
                model=result.model,
                summary=result.summary,
            )
        )
