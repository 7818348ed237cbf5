"""Citations with the words that bring them in: "(see s1 and s2)", "according to s2", "s2 says that"."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from probant.claims import Citation, Span
from probant.reports.grammar import UNFINISHED, any_of
from probant.reports.markers import ATTRIBUTING, Marker, find_markers
from probant.reports.markup import shown
from probant.reports.names import Names


class Cited(NamedTuple):
    """A stretch of a block that cites."""

    span: Span
    citations: list[Citation]
    words: str = ""
    """What the statement keeps of it."""
    apart: bool = False
    """It stands outside the grammar of its sentence, and so may follow the full stop."""


_GAP = r"[\s\0]{0,8}"
_TOLD = any_of("stated noted shown described reported mentioned documented indicated seen explained confirmed defined")
_CUES = any_of(rf"""
    {ATTRIBUTING} (?:as~)?per see(?:~also)? cf\.? voir(?:~aussi)? based~on as~{_TOLD}~(?:in|by|at)
    comme~(?:indiqué|précisé|mentionné|décrit)~(?:dans|par) comme~(?:l['’]indique|le~(?:montre|précise))
""")
_ARTICLE = r"(?:(?:the|l[ea]s?)\s|l['’])?(?:(?:file|fichier|sources?|documents?)\s)?"
_CUE = re.compile(rf"(?:[,;—–]{_GAP})?\b{_CUES}{_GAP}:?{_GAP}{_ARTICLE}{_GAP}$", re.I)
_OPENING = re.compile(rf"\({_GAP}(?:(?:{_CUES}|from|in|on|dans|via|e\.g\.,?){_GAP}:?{_GAP})?{_ARTICLE}$", re.I)
_CLOSING = re.compile(rf"{_GAP}\)")
_AFTER_CUE = re.compile(
    rf"{_GAP}(?:(?:for|pour)\s(?:the\s|more\s|plus\sde\s|les?\s)?(?:d[ée]tails?|informations?)\b)?(?:{_GAP},)?"
)
_SAYS = any_of("""
    says? states? notes? reports? shows? indicates? confirms? mentions? explains? adds? finds? found argues? argued
    suggests? suggested concludes? concluded showed said stated noted reported indiquent? indique précisen?t?
    mentionnen?t? montren?t? confirmen?t? affirmen?t? signalen?t? dit disent estimates? estimated puts writes? wrote
    observes? observed estimen?t? écrit observen?t? notent soulignen?t? rapporten?t?
    constaten?t? conclut concluent
""")
_REPORTS = re.compile(rf"{_GAP}(?:also\s)?(?P<verb>{_SAYS})\b(?P<that>\s(?:that\s|que\s|qu['’])|\s?:)?", re.I)
_BETWEEN = re.compile(rf"{_GAP}(?:[,;/&]|,?\s?and\b|et\b)?{_GAP}")
_AFTER_STOP = re.compile(r"(?:[.!?][\"”»)]?|\s[—–-])[\s\0]*$")
_STARTS = re.compile(rf"(?:^|[.!?:;,])[\s\0]*(?P<article>{_ARTICLE})$", re.I)
_AT = re.compile(r"(?:^|[.!?]\s)(?P<at>On|In|At|Dans|En|À\sla|Sur\sla)\s$")
_ENDS = re.compile(rf"{_GAP}(?:\Z|\.{_GAP}\Z|[\r\n])")
_PAUSES = re.compile(rf"{_GAP}(?:[.,;]|\Z)")
_SITE = r"[\w.-]+\.(?:com|org|net|edu|gov|io|fr|uk|eu|ca|ch|be)(?:\s?\+\d)?"
_WINDOW = 80


def find_citations(view: str, names: Names) -> list[Cited]:
    """What cites in one block of the view, in order and without overlap."""
    found: list[Cited] = []
    for run in _runs(view, find_markers(view, names)):
        found += _in_context(view, run, found[-1].span[1] if found else 0)
    return found


def statement_at(view: str, span: Span, cited: Iterable[Cited]) -> str:
    """The words at `span`, less those of the citations in it, with the punctuation mended."""
    position, end = span
    pieces = []
    for (start, stop), _, words, _ in cited:
        if start < end and stop > position:
            pieces += [view[position:start], words or "\x01"]
            position = stop
    text = shown("".join([*pieces, view[position:end]]))
    text = re.sub(r"(^|[.!?] )\x01[\x01 ,:]*([^\W\d]+(?=[ '’]))?", lambda m: m[1] + _capitalised(m[2] or ""), text)
    text = re.sub(r" ?\x01(?: ?\x01)*(?: (?=[.,)]))?(\w?)", lambda m: f" {m[1]}" if m[1] else "", text)
    return text.strip(" ,;")


def _capitalised(word: str) -> str:
    return word.capitalize() if word.islower() else word


def _runs(view: str, markers: Iterable[Marker]) -> Iterator[list[Marker]]:
    """Markers of one kind that follow one another, as in `[1][2]` or `s1 and s3`."""
    run: list[Marker] = []
    for marker in markers:
        if run and not (
            _BETWEEN.fullmatch(view, run[-1].span[1], marker.span[0])
            and (marker.role == "mark") == (run[-1].role == "mark")
        ):
            yield run
            run = []
        run.append(marker)
    if run:
        yield run


def _in_context(view: str, run: list[Marker], floor: int) -> list[Cited]:
    start, end = run[0].span[0], run[-1].span[1]
    citations = [citation for marker in run for citation in marker.citations]
    left = max(floor, start - _WINDOW)
    before = view[left:start]
    is_mark = run[0].role == "mark"
    if citations and (opening := _OPENING.search(before)) and (closing := _CLOSING.match(view, end)):
        return [Cited((left + opening.start(), closing.end()), citations, apart=True)]
    cue, tail = _CUE.search(before), _AFTER_CUE.match(view, end)
    if citations and cue and tail and not _is_plain_verb(cue, before):
        return [Cited((left + cue.start(), tail.end()), citations)]
    if any(c.page or c.cells for c in citations) and view[end : end + 1] == "," and (setting := _AT.search(before)):
        return [Cited((left + setting.start("at"), end + 1), citations)]
    opens = _STARTS.search(before)
    reports = _REPORTS.match(view, end)
    if (
        citations
        and reports
        and (aside := re.search(r"(?:,\s|\b[Aa]s\s)$", before))
        and _PAUSES.match(view, reports.end())
    ):
        return [Cited((left + aside.start(), reports.end() + view.startswith(",", reports.end())), citations)]
    if citations and opens and reports and (reports["that"] or reports["verb"].lower() in ("says", "say")):
        return [Cited((left + opens.start("article"), reports.end()), citations)]
    stands_alone = (_AFTER_STOP.search(before) or not shown(before)) and _ENDS.match(view, end)
    precedes_sentence = _AFTER_STOP.search(before) and re.compile(rf"{_GAP}[A-ZÀ-Ý][a-z]").match(view, end)
    is_site = re.fullmatch(_SITE, run[0].words) and not UNFINISHED.search(before.rstrip()) and _PAUSES.match(view, end)
    if run[0].role == "pointer" and view[start] == "[" and citations and (precedes_sentence or is_site):
        return [Cited((start, end), citations, apart=True)]
    if is_mark or (citations and stands_alone and (start > 0 or run[0].role == "pointer")):
        return [Cited((start, end), citations, apart=True)]
    is_subject = opens and (reports or re.match(r"\s?:\s", view[end : end + 3]))
    is_setting = re.search(r"(?:^|[.!?]\s)(?:In|Dans)\s$", before) and view[end : end + 1] == ","
    return [
        Cited(marker.span, marker.citations, marker.words)
        for marker in run
        if marker.role == "pointer" or is_subject or is_setting or re.fullmatch(r"s\d+", marker.words)
    ]


def _is_plain_verb(cue: re.Match[str], before: str) -> bool:
    """In "users can see a.txt" and "it is based on a.txt", the file is what the sentence is about."""
    return bool(re.match(r"see|voir|based", cue[0], re.I)) and before[: cue.start()].rstrip()[-1:].isalpha()
