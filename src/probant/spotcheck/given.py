"""Sources that the user names again, since a result keeps only their hashes."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from probant.sources.library import Library
from probant.sources.source import Source


def named_sources(paths: Sequence[str]) -> Iterator[Source]:
    """Those of files and folders."""
    return iter(Library.load(paths))


def case_sources(stream: io.BufferedReader, name: str) -> Iterator[Source]:
    """Those of each usable case of a batch."""
    from probant.cases import BadCase, read_cases

    for case in read_cases(stream, name):
        if not isinstance(case, BadCase):
            yield from Library.load(case.sources)


def transcript_sources(path: Path) -> Iterator[Source]:
    """The prompts, files and tool results that an audit saw."""
    from probant.auditing.evidence import Evidence
    from probant.checks.actions.history import History
    from probant.transcripts import read_transcript

    return iter(Evidence(History(read_transcript(path), "")).library)
