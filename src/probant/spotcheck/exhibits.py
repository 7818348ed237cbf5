"""A claim as a person is shown it: with its evidence in context, and with no hint of the machine's verdict."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from probant.claims import Citation
from probant.messages import Language, Message
from probant.render.plain import clipped, plain, plain_lines
from probant.render.reading import closest_evidence, place
from probant.results import CheckedClaim, Evidence, SourceRecord
from probant.spotcheck.review import Review

CONTEXT = 200
MOST_PASSAGES = 4
MOST_SOURCES = 20
LONGEST_QUOTE = 2000
# Finding the tables of a longer source would keep the reader waiting.
LONGEST_PARSED = 2_000_000

_TRUE_ELSEWHERE = "other_source"
_PARTIAL_FIRST_WORD = re.compile(r"\A\S*\s+")
_PARTIAL_LAST_WORD = re.compile(r"\s\S*\Z")


class Extract(Struct):
    """A stretch of one source, safe to show. Its parts are context and evidence in turn, context first."""

    title: str
    parts: list[str]
    columns: str = ""


class Exhibit(Struct):
    """`before` is the sentence that gives a pronoun its sense; `sources` names those that can be read whole."""

    number: int
    about: str
    before: str
    statement: str
    extracts: list[Extract]
    notices: list[str]
    sources: list[str]


class Exhibits:
    """Prepares claims for the terminal, the browser and the spreadsheet alike."""

    def __init__(self, review: Review, lang: Language) -> None:
        self.stored, self.texts, self.lang = review.stored, review.texts, lang

    def exhibit(self, number: int) -> Exhibit:
        claim, result = self.stored.claim(number), self.stored.result_of(number)
        records, evidence = self._records(number), self.evidence(number)
        about = [Message("review.claim_number", number=number)]
        if result.id is not None:
            about.append(Message("review.case", id=result.id))
        cites = ", ".join(written_citations(claim))
        about.append(Message("page.cites", sources=cites) if cites else Message("review.cites_nothing"))
        _, index = self.stored.locate(number)
        return Exhibit(
            number=number,
            about=plain(" · ".join(part.say(self.lang) for part in about)),
            before=_before(result.claims, index),
            statement=plain(claim.statement or claim.text),
            extracts=[
                extract
                for id in dict.fromkeys(item.source for item in evidence)
                for extract in self._extracts(claim, records.get(id), [item for item in evidence if item.source == id])
            ],
            notices=[plain(notice.say(self.lang)) for notice in self._notices(claim, records, evidence)],
            sources=[plain(record.id) for record in self._readable(number)],
        )

    def whole_source(self, number: int, index: int) -> Extract:
        """The source that is `sources[index]` in the claim's exhibit."""
        record = self._readable(number)[index]
        text = self._text(record)
        found = [item for item in self.evidence(number) if item.source == record.id and _fits(item, text)]
        return Extract(plain(record.id), _parts(text, 0, len(text), found))

    def evidence(self, number: int) -> list[Evidence]:
        """The result's. Where it has none from what the claim cites, the closest passages stand in."""
        claim = self.stored.claim(number)
        found = closest_evidence(claim, MOST_PASSAGES)
        if found and claim.code != _TRUE_ELSEWHERE:
            return found
        return [*self._searched(claim, self.stored.sources_of(number)[:MOST_SOURCES]), *found]

    def _searched(self, claim: CheckedClaim, records: list[SourceRecord]) -> Iterator[Evidence]:
        if ids := {source: record.id for record in records if (source := self.texts.source(record))}:
            from probant.sources.retrieval import Region, Search

            for excerpt in Search(claim.statement or claim.text, [Region(source) for source in ids]).shortlist[:2]:
                source, span = excerpt.source, excerpt.passage.span
                yield Evidence(ids[source], span, source.text[slice(*span)], source.locate(span).say(self.lang))

    def _records(self, number: int) -> dict[str, SourceRecord]:
        """The claim's sources, those that hold its evidence first."""
        known = {record.id: record for record in self.stored.result_of(number).sources}
        ids = [item.source for item in self.evidence(number)]
        ids += [record.id for record in self.stored.sources_of(number)[:MOST_SOURCES]]
        return {id: known[id] for id in ids if id in known}

    def _readable(self, number: int) -> list[SourceRecord]:
        return [record for record in self._records(number).values() if self.texts.source(record)]

    def _text(self, record: SourceRecord | None) -> str:
        return source.text if record and (source := self.texts.source(record)) else ""

    def _extracts(self, claim: CheckedClaim, record: SourceRecord | None, found: list[Evidence]) -> Iterator[Extract]:
        text = self._text(record)
        runs: list[list[Evidence]] = []
        for item in sorted(found, key=lambda item: item.span):
            if not _fits(item, text) or len(item.quote) > LONGEST_QUOTE:
                yield Extract(self._title(claim, [item]), ["", clipped(item.quote, LONGEST_QUOTE), ""])
            elif runs and item.span[0] - runs[-1][-1].span[1] <= 2 * CONTEXT:
                runs[-1].append(item)
            else:
                runs.append([item])
        for run in runs:
            start, end = max(0, run[0].span[0] - CONTEXT), max(item.span[1] for item in run) + CONTEXT
            parts = _parts(text, start, end, run)
            parts[0] = _PARTIAL_FIRST_WORD.sub("… ", parts[0]) if start else parts[0].lstrip()
            parts[-1] = _PARTIAL_LAST_WORD.sub(" …", parts[-1]) if end < len(text) else parts[-1].rstrip()
            yield Extract(self._title(claim, run), parts, self._columns(record, run[0]))

    def _columns(self, record: SourceRecord | None, evidence: Evidence) -> str:
        """A row means little without its table's headers, which may be far above it."""
        source = self.texts.source(record) if record else None
        passages = source.passages if source and len(source.text) <= LONGEST_PARSED else ()
        index = bisect_right(passages, evidence.span[0], key=lambda passage: passage.span[0]) - 1
        if index < 0 or passages[index].kind != "row":
            return ""
        headers = clipped(" | ".join(header for header, _ in passages[index].cells if header), 2 * CONTEXT)
        return headers and Message("review.columns", headers=headers).say(self.lang)

    def _title(self, claim: CheckedClaim, run: list[Evidence]) -> str:
        title = place(replace(run[0], location="; ".join(dict.fromkeys(item.location for item in run))))
        is_cited = claim.code != _TRUE_ELSEWHERE or run[0].source in claim.cites
        return title if is_cited else Message("review.not_cited", place=title).say(self.lang)

    def _notices(
        self, claim: CheckedClaim, records: dict[str, SourceRecord], found: list[Evidence]
    ) -> Iterator[Message]:
        for id in dict.fromkeys([*claim.cites, *(item.source for item in found)]):
            if (record := records.get(id)) is None:
                yield Message("review.ambiguous" if claim.code == "ambiguous_source" else "reason.no_source", source=id)
            elif record.problem:
                yield Message("reason.unreadable", source=id, problem=record.problem)
            elif not self.texts.source(record):
                yield Message("review.file_not_found" if record.origin else "review.text_not_kept", source=id)
        if not found and all(id in records and not records[id].problem for id in claim.cites):
            yield Message("review.no_passage")


def written_citations(claim: CheckedClaim) -> list[str]:
    """What a claim cites, with any lines or page, as a report would write it."""
    return [_written(citation) for citation in claim.citations] or claim.cites


def _written(citation: Citation) -> str:
    if citation.lines:
        return f"{citation.source}:{'-'.join(map(str, dict.fromkeys(citation.lines)))}"
    return f"{citation.source}, p. {citation.page}" if citation.page else citation.source


def _before(claims: list[CheckedClaim], index: int) -> str:
    return clipped(claims[index - 1].statement or claims[index - 1].text, CONTEXT) if index else ""


def _fits(evidence: Evidence, text: str) -> bool:
    """Another version of probant may have extracted another text from the same file."""
    return bool(text) and evidence.span[0] >= 0 and text[slice(*evidence.span)] == evidence.quote


def _parts(text: str, start: int, end: int, found: list[Evidence]) -> list[str]:
    cuts = [start]
    for first, last in sorted(item.span for item in found):
        cuts += [max(first, cuts[-1]), max(last, cuts[-1])]
    return [plain_lines(text[first:last]) for first, last in zip(cuts, [*cuts[1:], end], strict=True)]
