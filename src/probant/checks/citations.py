"""Whether what a claim cites exists, and so where its evidence may be looked for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from probant.checks.places import cited_place
from probant.claims import Citation, Claim
from probant.judgement import Judgement
from probant.messages import Message
from probant.results import Verdict
from probant.sources.document import Document
from probant.sources.library import Library
from probant.sources.retrieval import Region, leans_back
from probant.sources.source import Source


class Scope(NamedTuple):
    """Where a claim's evidence may stand."""

    regions: list[Region]
    gap: Judgement | None = None
    """Something else that it cites could not be read, so silence in `regions` proves nothing."""
    pointed: Sequence[list[Region]] = ()
    """Where it cites a page or cells, `regions` narrowed to them: by printed numbers, then by physical ones."""
    place: Message | None = None
    """That page or those cells, in words."""


def scope_of(claim: Claim, library: Library, require_citations: bool) -> Scope | Judgement:
    """The cited regions, all sources for a claim that cites none, or the verdict if there is nothing to read."""
    # A pronoun takes its sense from the sentence before.
    about = f"{claim.context} {claim.statement}" if leans_back(claim.statement) else claim.statement
    if not claim.citations:
        return _flag(Message("reason.no_citation")) if require_citations else whole_library(library, about)
    found = [_resolve(citation, library, about) for citation in claim.citations]
    scopes = [item for item in found if isinstance(item, Scope)]
    failures = [item for item in found if isinstance(item, Judgement)]
    if flagged := [failure for failure in failures if failure.verdict.flagged]:
        return flagged[0]
    if not scopes:
        return failures[0]
    gap = next(filter(None, [*failures, *(scope.gap for scope in scopes)]), None)
    place = next(filter(None, (scope.place for scope in scopes)), None)
    pointed = [_together((scope.pointed or [scope.regions])[reading] for scope in scopes) for reading in (0, -1)]
    distinct = [regions for regions in pointed[: 1 + (pointed[0] != pointed[1])] if regions and place]
    return Scope(_together(scope.regions for scope in scopes), gap, distinct, place)


def _together(lists: Iterable[list[Region]]) -> list[Region]:
    """Each once, although two citations of a long document give two views of it."""
    return list({(region.source.id, region.span): region for regions in lists for region in regions}.values())


def whole_library(library: Library, about: str) -> Scope | Judgement:
    """Every source that holds some text, or the verdict if there is none."""
    readable = [source for source in library if source.text and not source.text.isspace()]
    if regions := [Region(source.focused(about) if isinstance(source, Document) else source) for source in readable]:
        # A picture in a folder hides no evidence, but a scanned PDF may.
        return Scope(regions, next(filter(None, (_unread(s) for s in library if isinstance(s, Document))), None))
    if unreadable := next((source for source in library if source.problem), None):
        return _skip(Message("reason.unreadable", source=unreadable.id, problem=unreadable.problem))
    return _flag(Message("reason.no_sources"))


def unmatched(claims: Iterable[Claim]) -> list[str]:
    """Each publication or URL that is cited and was matched to no source, once."""
    return list(dict.fromkeys(citation.source for claim in claims for citation in claim.citations if citation.external))


def _resolve(citation: Citation, library: Library, about: str) -> Scope | Judgement:
    name = citation.source
    match library.find(name):
        case []:
            if citation.external:
                return _skip(Message("reason.not_supplied", source=name))
            return _flag(Message("reason.no_source", source=name))
        case [source]:
            return _within(citation, source, about)
        case several:
            fits = ", ".join(source.origin or source.id for source in several[:3])
            return _skip(Message("reason.ambiguous_source", source=name, sources=fits))


def _within(citation: Citation, source: Source, about: str) -> Scope | Judgement:
    name = citation.source
    if source.problem and source.problem.code == "fetch.missing":
        return _flag(source.problem)
    if source.problem:
        return _skip(Message("reason.unreadable", source=name, problem=source.problem))
    if isinstance(source, Document):
        if not (citation.lines and source.markup):
            return _within_document(citation, source, about)
        source = source.markup
    if not source.passages:
        return _flag(Message("reason.empty_source", source=name))
    if citation.lines is None:
        return Scope([Region(source)])
    if span := source.line_span(*citation.lines):
        return Scope([Region(source, span)])
    line = max(citation.lines) if min(citation.lines) else 0
    return _flag(Message("reason.no_line", source=name, line=line, count=source.line_count))


def _within_document(citation: Citation, document: Document, about: str) -> Scope | Judgement:
    gap = _unread(document)
    if not document.text:
        return gap or _skip(
            Message("reason.unreadable", source=document.id, problem=Message("document.no_text", path=document.id))
        )
    place, readings = cited_place(citation, document) or (None, [])
    document = document.focused(about, [span for spans in readings for span in spans])
    pointed = [[Region(document, span) for span in spans] for spans in readings if spans]
    return Scope([Region(document)], gap, pointed or ([[]] if place else []), place)


def _unread(document: Document) -> Judgement | None:
    """The verdict for what may stand in the part of a document that could not be read."""
    problem, content = document.problem, document.content
    if content.scanned:
        problem = Message(
            "document.scanned_pages", path=document.id, pages=content.scanned_pages, count=len(content.scanned)
        )
    elif content.paywalled and document.id.lower().startswith(("http://", "https://", "www.")):
        problem = Message("fetch.paywall", url=document.id)
    return _skip(Message("reason.unreadable", source=document.id, problem=problem)) if problem else None


def _flag(reason: Message) -> Judgement:
    return Judgement(Verdict.UNSUPPORTED, reason)


def _skip(reason: Message) -> Judgement:
    return Judgement(Verdict.UNCHECKED, reason)
