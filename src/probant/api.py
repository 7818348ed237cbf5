"""The functions that Python users call."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from probant.decoding import read_text
from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language
from probant.pipeline import Checker
from probant.reports import ListedClaim
from probant.results import Result
from probant.settings import LlmClaims, Settings
from probant.sources.library import Library, Sources

REPORT_BYTES = 20_000_000


def check(
    report: str | os.PathLike[str] | Sequence[str | Mapping[str, object]],
    sources: Sources = (),
    *,
    reviewer: str = "local",
    base_url: str | None = None,
    require_citations: bool = False,
    local_model: str | None = None,
    calibration: str | None = None,
    llm_claims: LlmClaims = "uncertain",
    timeout: float | None = None,
    lang: Language | None = None,
) -> Result:
    """Check each claim of a report against the sources that it cites.

    `report` is its text, a `Path` to it, or a list of claims, each a sentence or `{"text", "cites"}`.
    `sources` is a mapping of id to text, or paths of files and folders. Unusable input raises `ProbantError`.
    """
    settings = Settings(
        reviewer=reviewer,
        base_url=base_url,
        require_citations=require_citations,
        local_model=local_model,
        calibration=calibration,
        llm_claims=llm_claims,
        timeout=timeout,
        lang=lang or locale_language(),
    )
    with Checker(settings) as checker:
        if isinstance(report, os.PathLike):
            path = Path(report)
            return checker.check(read_text(path, REPORT_BYTES), Library.load(sources, exclude=path), name=str(path))
        return checker.check(report if isinstance(report, str) else _listed(report), Library.load(sources))


def _listed(claims: object) -> list[ListedClaim]:
    try:
        items = msgspec.convert(claims, list[str | ListedClaim])
    except msgspec.ValidationError as error:
        raise ProbantError(Message("check.bad_claims", problem=error)) from None
    return [ListedClaim(text=item) if isinstance(item, str) else item for item in items]
