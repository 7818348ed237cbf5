"""Whether what a claim cites exists, and so where its evidence may be looked for."""

from collections.abc import Iterable
from typing import NamedTuple

from probant.claims import Citation, Claim
from probant.judgement import Judgement
from probant.messages import Message
from probant.results import Verdict
from probant.sources.library import Library
from probant.sources.retrieval import Region


class Scope(NamedTuple):
    """Where a claim's evidence may stand."""

    regions: list[Region]
    gap: Judgement | None = None
    """Something else that it cites could not be read, so silence in `regions` proves nothing."""


def scope_of(claim: Claim, library: Library, require_citations: bool) -> Scope | Judgement:
    """The cited regions, all sources for a claim that cites none, or the verdict if there is nothing to read."""
    if not claim.citations:
        return _flag(Message("reason.no_citation")) if require_citations else whole_library(library)
    found = [_resolve(citation, library) for citation in claim.citations]
    regions = list(dict.fromkeys(item for item in found if isinstance(item, Region)))
    failures = [item for item in found if isinstance(item, Judgement)]
    if flagged := [failure for failure in failures if failure.verdict.flagged]:
        return flagged[0]
    return Scope(regions, next(iter(failures), None)) if regions else failures[0]


def whole_library(library: Library) -> Scope | Judgement:
    """Every source that holds some text, or the verdict if there is none."""
    if regions := [Region(source) for source in library if source.text and not source.text.isspace()]:
        return Scope(regions)
    if unreadable := next((source for source in library if source.problem), None):
        return _skip(Message("reason.unreadable", source=unreadable.id, problem=unreadable.problem))
    return _flag(Message("reason.no_sources"))


def unmatched(claims: Iterable[Claim]) -> list[str]:
    """Each publication or URL that is cited and was matched to no source, once."""
    return list(dict.fromkeys(citation.source for claim in claims for citation in claim.citations if citation.external))


def _resolve(citation: Citation, library: Library) -> Region | Judgement:
    name = citation.source
    match library.find(name):
        case []:
            if citation.external:
                return _skip(Message("reason.not_supplied", source=name))
            return _flag(Message("reason.no_source", source=name))
        case [source]:
            if source.problem:
                return _skip(Message("reason.unreadable", source=name, problem=source.problem))
            if not source.passages:
                return _flag(Message("reason.empty_source", source=name))
            if citation.lines is None:
                return Region(source)
            if span := source.line_span(*citation.lines):
                return Region(source, span)
            line = max(citation.lines) if min(citation.lines) else 0
            return _flag(Message("reason.no_line", source=name, line=line, count=source.line_count))
        case several:
            fits = ", ".join(source.origin or source.id for source in several[:3])
            return _skip(Message("reason.ambiguous_source", source=name, sources=fits))


def _flag(reason: Message) -> Judgement:
    return Judgement(Verdict.UNSUPPORTED, reason)


def _skip(reason: Message) -> Judgement:
    return Judgement(Verdict.UNCHECKED, reason)
