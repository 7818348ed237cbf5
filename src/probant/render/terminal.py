"""A result in the terminal: failures first, each beside its evidence, then the rest, then totals."""

import re
from bisect import bisect
from collections.abc import Iterator

from rich.console import Console
from rich.segment import Segment
from rich.style import Style

from probant.messages import Language, Message
from probant.render.differences import differences
from probant.render.layout import BOLD, DIM, Line, beside, hanging, marked_paragraph, paragraph, print_lines
from probant.render.plain import clipped, plain
from probant.render.reading import by_gravity, closest_evidence, place, read_first
from probant.render.totals import Totals
from probant.results import CheckedClaim, Result, Verdict

SIDE_BY_SIDE_FROM = 100
# What is cut ends in an ellipsis; the JSON holds everything.
LONGEST_TEXT = 600
LONGEST_BRIEF_QUOTE = 140
MOST_QUOTES = 3
MOST_UNREADABLE = 5

COLOURS = {
    Verdict.CONTRADICTED: "red",
    Verdict.UNSUPPORTED: "red",
    Verdict.UNCERTAIN: "yellow",
    Verdict.UNCHECKED: "yellow",
    Verdict.NOT_FOUND: "blue",
    Verdict.SUPPORTED: "green",
}


def show_result(result: Result, console: Console, lang: Language) -> None:
    """Print `result` at the console's width. Claims are numbered from 1, in the report's order."""
    coloured = console.color_system is not None and not console.no_color
    print_lines(console, _View(result, console.width, lang, carets=not coloured).lines())


class _View:
    def __init__(self, result: Result, width: int, lang: Language, *, carets: bool) -> None:
        self.result, self.width, self.lang, self.carets = result, width, lang, carets
        self.line_starts = [0, *(match.end() for match in re.finditer("\r\n?|\n", result.report))]
        self.margin = len(f"{len(result.claims)}. ")

    def lines(self) -> Iterator[Line]:
        heading = None
        for number, claim in by_gravity(self.result.claims):
            if claim.verdict not in (Verdict.SUPPORTED, Verdict.NOT_FOUND):
                yield from hanging(f"{number}.", self._in_full(claim), self.margin, BOLD)
                yield []
                continue
            if claim.verdict is not heading:
                yield from [[], [self._verdict(claim)]] if heading else [[self._verdict(claim)]]
                heading = claim.verdict
            yield from hanging(f"{number}.", self._in_brief(claim), self.margin, BOLD)
        if heading:
            yield []
        yield from self._unreadable()
        totals = Totals(self.result.claims)
        yield from paragraph(totals.headline(self.lang).say(self.lang), self.width, BOLD)
        for message in totals.by_tier(self.lang):
            yield from hanging("", paragraph(message.say(self.lang), self.width - 2), 2)
        if advice := read_first(self.result.claims):
            yield from paragraph(advice.say(self.lang), self.width)

    def _in_full(self, claim: CheckedClaim) -> list[Line]:
        width = self.width - self.margin
        origin = self._say("view.origin", line=bisect(self.line_starts, claim.span[0]), by=Message(f"view.{claim.by}"))
        title = [self._verdict(claim), Segment(f"  {origin}", DIM)]
        reason = paragraph(clipped(claim.reason, LONGEST_TEXT), width)
        return [title, *reason, *self._comparison(claim, width)]

    def _comparison(self, claim: CheckedClaim, width: int) -> list[Line]:
        labels = self._say("view.claim"), self._say("view.source")
        indent = max(map(len, labels)) + 2
        side_by_side = self.width >= SIDE_BY_SIDE_FROM and bool(claim.evidence)
        column = (width - 3) // 2 if side_by_side else width

        text = clipped(claim.statement or claim.text, LONGEST_TEXT)
        shown = closest_evidence(claim, MOST_QUOTES)
        quotes = [clipped(evidence.quote, LONGEST_TEXT) for evidence in shown]
        marks, quote_marks = differences(text, quotes)
        cites = clipped(f" [{', '.join(claim.cites)}]", LONGEST_BRIEF_QUOTE) if claim.cites else ""
        left = marked_paragraph(f"{text} {cites}".strip(), marks, column - indent, carets=self.carets)
        right = []
        for evidence, quote, spans in zip(shown, quotes, quote_marks, strict=True):
            right += marked_paragraph(quote, spans, column - indent, carets=self.carets)
            right += paragraph(f"({place(evidence)})", column - indent, DIM)
        if hidden := len(claim.evidence) - len(shown):
            right += paragraph(self._say("view.more_passages", count=hidden), column - indent, DIM)

        left, right = hanging(labels[0], left, indent), hanging(labels[1], right, indent)
        return list(beside(left, right, column)) if side_by_side else left + right

    def _in_brief(self, claim: CheckedClaim) -> list[Line]:
        width = self.width - self.margin
        lines = paragraph(clipped(claim.statement or claim.text, LONGEST_TEXT), width)
        details = [clipped(claim.reason, LONGEST_TEXT)]
        for evidence in closest_evidence(claim, 1):
            quote = clipped(evidence.quote, LONGEST_BRIEF_QUOTE)
            details.append(self._say("view.quoted", place=place(evidence), quote=quote))
        if len(claim.evidence) > 1:
            details[-1] += " " + self._say("view.more_passages", count=len(claim.evidence) - 1)
        if sum(map(len, details)) < width - 2:
            details = [" ".join(details)]
        return lines + hanging("", [line for detail in details for line in paragraph(detail, width - 2, DIM)], 2)

    def _unreadable(self) -> Iterator[Line]:
        unreadable = [source for source in self.result.sources if source.problem]
        if not unreadable:
            return
        yield from paragraph(self._say("view.unreadable", count=len(unreadable)), self.width, Style(color="yellow"))
        entries = [self._say("view.problem", source=s.id, problem=s.problem) for s in unreadable[:MOST_UNREADABLE]]
        if len(unreadable) > MOST_UNREADABLE:
            entries.append(self._say("view.more_files", count=len(unreadable) - MOST_UNREADABLE))
        for entry in entries:
            yield from hanging("-", paragraph(entry, self.width - 2), 2)
        yield []

    def _verdict(self, claim: CheckedClaim) -> Segment:
        return Segment(self._say(f"view.{claim.verdict}"), Style(bold=True, color=COLOURS[claim.verdict]))

    def _say(self, code: str, **values: object) -> str:
        return plain(Message(code, **values).say(self.lang))
