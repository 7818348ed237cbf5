"""From a report's text to its claims and their citations."""

from probant.errors import ProbantError
from probant.messages import Message
from probant.reports.listed import ListedClaim, json_claims, listed_claims
from probant.reports.names import Finder
from probant.reports.prose import prose_claims
from probant.reports.report import Report

__all__ = ["MAX_CHARACTERS", "Finder", "ListedClaim", "Report", "listed_claims", "read_report"]

MAX_CHARACTERS = 5_000_000


def read_report(text: str, find: Finder, name: str = "report") -> Report:
    """Read Markdown, plain text or a JSON list of claims. No path or URL that the report cites is opened.

    An empty, binary or oversized report, or malformed JSON, raises a `ProbantError` that calls it `name`.
    """
    if len(text) > MAX_CHARACTERS:
        raise ProbantError(Message("report.too_long", name=name, millions=MAX_CHARACTERS // 1_000_000))
    if "\0" in text:
        raise ProbantError(Message("report.binary", name=name))
    if not text.lstrip("\ufeff").strip():
        raise ProbantError(Message("report.empty", name=name))
    if (items := json_claims(text, name)) is not None:
        return listed_claims(items, find)
    return Report(text, prose_claims(text, find))
