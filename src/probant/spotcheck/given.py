"""The sources in a case file or a transcript, since a result keeps only their hashes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from probant.cases import read_rows
from probant.cases.case import Row, normalised
from probant.cases.contexts import sources_of
from probant.errors import ProbantError
from probant.sources.source import Source


def case_rows(path: Path) -> list[Row]:
    """Empty if it is no case file."""
    with suppress(OSError, ProbantError):
        return list(read_rows(path.open("rb"), str(path)))
    return []


def row_sources(rows: Iterable[Row]) -> Iterator[Source]:
    """Those of each usable case."""
    for _, read in rows:
        with suppress(ProbantError):
            yield from (Source.from_text(id, text) for id, text in sources_of(normalised(read())).items())


def transcript_sources(path: Path) -> Iterator[Source]:
    """The prompts, files and tool results that an audit saw."""
    from probant.auditing.evidence import Evidence
    from probant.checks.actions.history import History
    from probant.transcripts import read_transcript

    return iter(Evidence(History(read_transcript(path), "")).library)
