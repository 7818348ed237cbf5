"""The functions that Python users call."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import msgspec

from probant.errors import ProbantError
from probant.messages import Message
from probant.pipeline import Checker
from probant.questions import read_answer
from probant.reports import ListedClaim
from probant.reports.files import read_report_file
from probant.results import Result
from probant.settings import CheckOptions, settings_from
from probant.sources.library import Library, Sources

if TYPE_CHECKING:
    from probant.fetching import Fetch


def check(
    report: str | os.PathLike[str] | Sequence[str | Mapping[str, object]],
    sources: Sources = (),
    *,
    question: str | None = None,
    references: Mapping[str, str] | None = None,
    fetch: "bool | Fetch" = False,
    **options: Unpack[CheckOptions],
) -> Result:
    """Check each claim of a report against the sources that it cites.

    `report` is its text, a `Path` to it, or a list of claims, each a sentence or `{"text", "cites"}`.
    `sources` is a mapping of id to text, or paths of files and folders. Unusable input raises `ProbantError`.
    `question` gives sense to a short answer, such as "Yes, 14 days".
    `references` says which source a reference names; `fetch` downloads the web pages that claims cite.
    """
    with Checker(settings_from(options)) as checker:
        path = Path(report) if isinstance(report, os.PathLike) else None
        read = read_report_file(path) if path else report if isinstance(report, str) else _listed(report)
        library, name = Library.load(sources, path, references), str(path or "report")
        if fetch:
            from probant.fetching import Fetch, with_cited_pages

            library = with_cited_pages(library, read, Fetch() if fetch is True else fetch, name)
        return read_answer(read, library, question, name).check(checker)


def _listed(claims: object) -> list[ListedClaim]:
    try:
        items = msgspec.convert(claims, list[str | ListedClaim])
    except msgspec.ValidationError as error:
        raise ProbantError(Message("check.bad_claims", problem=error)) from None
    return [ListedClaim(text=item) if isinstance(item, str) else item for item in items]
