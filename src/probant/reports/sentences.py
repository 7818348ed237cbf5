"""One block to sentences, each with the citations that are its own."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from probant.claims import Citation, Span
from probant.reports.admissions import clauses, is_admission
from probant.reports.citations import Cited, find_citations, statement_at
from probant.reports.kinds import without_opener
from probant.reports.markup import BLANK, HIDDEN, trimmed
from probant.reports.names import Names
from probant.sentences import sentence_spans


@dataclass
class Sentence:
    """A sentence, a clause or a table row on its way to being a claim."""

    span: Span
    statement: str
    citations: list[Citation]
    not_found: bool = False


_CODE = re.compile(r"`[^`]{1,500}`")
_QUOTATION = re.compile(r'"[^"]{1,500}"|“[^“”]{1,500}”|«[^«»]{1,500}»')
_INNER_STOP = re.compile(r"[.!?](?=.*\w)", re.S)
_STOP = re.compile(r"[.!?][\s\0]?[\"”»)]?[\s\0]*$")
_NEXT_SENTENCE = re.compile(r"(?P<stop>\.(?= ))? {0,8}(?=[^\W_a-zà-ÿ])")
MOST_SHARED = 100
"""More citations than this are not repeated on other sentences, which keeps memory linear."""


def read_sentences(view: str, span: Span, names: Names) -> list[Sentence]:
    """The sentences of the block at `span`. A block that only cites gives one, with no statement."""
    offset, block = span[0], view[slice(*span)]
    cited = find_citations(block, names)
    masked = _masked(block, cited)
    spans = _boundaries(block, masked, cited) or [(0, len(block))]
    cites_in_front = bool(cited) and cited[0].span[1] <= spans[0][0]
    sentences: list[Sentence] = []
    for whole, own in zip(spans, _shared_out(cited, spans, cites_in_front), strict=True):
        parts = clauses(_blanked(block, whole, own))
        part_spans = [trimmed(masked, (whole[0] + start, whole[0] + end)) for (start, end), _ in parts]
        for part, part_cited, (_, admits) in zip(part_spans, _shared_out(own, part_spans), parts, strict=True):
            statement = without_opener(statement_at(block, part, part_cited))
            citations = [citation for item in (part_cited if admits else own) for citation in item.citations]
            if sentences and not re.search(r"\w", statement):
                sentences[-1].citations += citations  # As after "See s2."
            else:
                start, end = _with_markup(block, part)
                sentences.append(Sentence((offset + start, offset + end), statement, citations, admits))
    if cited and _closes_paragraph(block, cited, spans[-1]):
        for sentence in sentences[:-1]:
            sentence.citations = [] if sentence.not_found else sentences[-1].citations[:MOST_SHARED]
    return sentences


def read_whole(view: str, span: Span, names: Names) -> Sentence:
    """The text at `span` as one statement, however many sentences it holds."""
    block = view[slice(*span)]
    cited = find_citations(block, names)
    statement = statement_at(block, (0, len(block)), cited)
    citations = [citation for item in cited for citation in item.citations]
    admits = bool(statement) and all(is_admission(statement[slice(*part)]) for part in sentence_spans(statement))
    return Sentence(span, statement, citations, admits)


def _masked(block: str, cited: list[Cited]) -> str:
    """The block with nothing left in it that could mislead the cutting into sentences."""
    characters = list(_CODE.sub(lambda code: "X".ljust(len(code[0]), "x"), block))
    for (start, end), _, _, apart in cited:
        characters[start:end] = " " * (end - start) if apart else "X".ljust(end - start, "x")
    masked = re.sub(r"[\s\0]", " ", "".join(characters))
    return _QUOTATION.sub(lambda quotation: _INNER_STOP.sub(",", quotation[0]), masked)


def _blanked(block: str, span: Span, cited: list[Cited]) -> str:
    characters = list(block[slice(*span)])
    for item in cited:
        start, end = (min(max(edge - span[0], 0), len(characters)) for edge in item.span)
        if not item.words:
            characters[start:end] = " " * (end - start)
    return "".join(characters)


def _boundaries(block: str, masked: str, cited: list[Cited]) -> list[Span]:
    cuts = {0, len(block), *(start for start, _ in sentence_spans(masked)[1:])}
    # A citation beside a full stop, with no small letter after, ends a sentence even on "etc." or "U.S.".
    for item in cited:
        following = _NEXT_SENTENCE.match(masked, item.span[1])
        if item.apart and following and (following["stop"] or _follows_stop(block, item)):
            cuts.add(following.end())
    spans = (trimmed(masked, span) for span in pairwise(sorted(cuts)))
    return [(start, end) for start, end in spans if start < end]


def _follows_stop(block: str, item: Cited) -> bool:
    return bool(_STOP.search(block, max(0, item.span[0] - 12), item.span[0]))


def _shared_out(cited: list[Cited], spans: list[Span], in_front: bool = False) -> list[list[Cited]]:
    """What stands between two sentences is the first's, unless the author cites in front."""
    shares: list[list[Cited]] = [[] for _ in spans]
    starts = [start for start, _ in spans]
    for item in cited:
        index = bisect_right(starts, item.span[0]) - 1
        if index < 0 or (in_front and item.span[0] >= spans[index][1] and index + 1 < len(spans)):
            index += 1
        shares[index].append(item)
    return shares


def _closes_paragraph(block: str, cited: list[Cited], last: Span) -> bool:
    """Whether the paragraph's only citations stand after its last full stop, as "[s1]" or "See s1." may."""
    first = cited[0]
    is_last = first.span[0] >= last[1] or not block[first.span[1] :].strip(BLANK + ".")
    return is_last and not first.words and _follows_stop(block, first)


def _with_markup(block: str, span: Span) -> Span:
    """The span widened over the emphasis marks that touch it."""
    start, end = span
    while start > max(0, span[0] - 3) and block[start - 1] == HIDDEN:
        start -= 1
    while end < min(len(block), span[1] + 3) and block[end] == HIDDEN:
        end += 1
    return start, end
