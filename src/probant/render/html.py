"""One self-contained page: the report with its claims marked, their evidence, filters and a chart."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from probant.claims import Span
from probant.messages import Language, Message
from probant.render.differences import differences
from probant.render.plain import plain, plain_lines
from probant.render.reading import GRAVEST_FIRST, by_gravity, overruled, place, read_first
from probant.render.totals import Totals
from probant.results import CheckedClaim, Result, Verdict

# So that no verdict is told by its colour alone.
SIGNS = dict(zip(GRAVEST_FIRST, "✕!?…∅✓", strict=True))
# Comparing words takes quadratic time.
LONGEST_COMPARED = 2000

_AFTER_FIGURE = re.compile(r"(?<=\d) ")
_HEADING = re.compile(r"^#{1,6} (.*)$", re.MULTILINE)


def asset(name: str) -> str:
    """A style sheet or script that comes with probant."""
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


class Html:
    """The page reads without its script, which adds the filters. It can load nothing and run nothing else."""

    def __init__(self, lang: Language) -> None:
        self.lang = lang

    def head(self, totals: Totals, unusable: int, notes: Sequence[str]) -> Iterator[str]:
        style = asset("theme.css") + asset("report.css")
        headline = _AFTER_FIGURE.sub("&nbsp;", _text(totals.headline(self.lang).say(self.lang)))
        policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(asset('report.js'))}"
        yield f"""<!doctype html>
<html lang="{self.lang}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{self._say("page.title")} · probant</title><style>{style}</style></head>
<body><header class="top"><div><p class="brand">probant · {self._say("page.title")}</p><h1>{headline}</h1>
"""
        yield "".join(f'<p class="quiet">{_text(note)}</p>' for note in notes) + "</div>\n"
        if totals.counts:
            yield from self._chart(totals)
        yield "</header>\n"
        if totals.counts:
            yield from self._filters(totals)
        yield "<main>\n"

    def result(self, result: Result, title: str, first: int) -> Iterator[str]:
        level = "h3" if title else "h2"
        yield '<section class="result">' + (f'<h2 class="case">{_text(title)}</h2>' if title else "")
        yield f'<div class="report"><{level} class="label">{self._say("page.report")}</{level}>'
        yield '<div class="panel text" tabindex="0">'
        yield from self._marked_report(result, first)
        yield "</div>"
        if advice := read_first(result.claims, first) if result.claims else Message("view.no_claim"):
            yield f'<p class="quiet">{_text(advice.say(self.lang))}</p>'
        if unreadable := [source for source in result.sources if source.problem]:
            yield f'<details class="quiet"><summary>{self._say("view.unreadable", count=len(unreadable))}</summary><ul>'
            yield from (f"<li>{self._say('view.problem', source=s.id, problem=s.problem)}</li>" for s in unreadable)
            yield "</ul></details>"
        yield f'</div>\n<div><{level} class="label">{self._say("page.claims")}</{level}>\n'
        for number, claim in by_gravity(result.claims, first):
            yield "".join(self._card(number, claim))
        yield "</div></section>\n"

    def error(self, title: str, problem: str) -> Iterator[str]:
        yield f'<section><h2 class="case">{_text(title)}</h2><p class="panel problem">{_text(problem)}</p></section>\n'

    def tail(self) -> Iterator[str]:
        yield f'</main><footer class="quiet">{self._say("page.footer")}</footer>\n'
        yield f"<script>{asset('report.js')}</script></body></html>\n"

    def _chart(self, totals: Totals) -> Iterator[str]:
        """A table, so that it reads aloud; its bars are SVG, since the policy forbids a width in a style attribute."""
        rows = {tier: {v: totals.counts[tier, v] for v in GRAVEST_FIRST} for tier in totals.tiers()}
        longest = max(sum(counts.values()) for counts in rows.values())
        yield f'<table class="chart"><caption class="label">{self._say("page.chart")}</caption>'
        for tier, counts in rows.items():
            bars, legend, start = "", "", 0.0
            for verdict in filter(counts.get, counts):
                width = 100 * counts[verdict] / longest
                bars += f'<rect class="{verdict}" x="{start:.2f}%" width="{width:.2f}%" height="100%" rx="3"/>'
                legend += f"<span>{_sign(verdict)} {counts[verdict]} {self._say(f'page.{verdict}').lower()}</span> "
                start += width
            yield f'<tr><th scope="row">{self._say(f"view.{tier}")}</th>'
            yield f'<td><svg aria-hidden="true">{bars}</svg>{legend}</td></tr>'
        yield "</table>\n"

    def _filters(self, totals: Totals) -> Iterator[str]:
        yield f'<form id="filters" role="search" aria-label="{self._say("page.show")}" hidden>'
        for verdict in filter(totals.count, GRAVEST_FIRST):
            yield f'<label class="chip {verdict}"><input type="checkbox" name="verdict" value="{verdict}" checked>'
            yield f"{self._say(f'page.{verdict}')} <b>{totals.count(verdict)}</b></label>"
        yield f'<select name="tier" aria-label="{self._say("page.show")}">'
        yield f'<option value="">{self._say("page.any_tier")}</option>'
        yield from (f'<option value="{tier}">{self._say(f"view.{tier}")}</option>' for tier in totals.tiers())
        search = self._say("page.search")
        yield f'</select><input type="search" name="words" aria-label="{search}" placeholder="{search}">'
        yield f'<span class="unseen" role="status">{self._say("page.shown")} <output name="shown"></output></span>'
        yield "</form>\n"

    def _marked_report(self, result: Result, first: int) -> Iterator[str]:
        position = 0
        for number, claim in sorted(enumerate(result.claims, first), key=lambda item: item[1].span):
            start, end = max(claim.span[0], position), max(claim.span[1], position)
            yield _between_claims(result.report[position:start])
            yield f'<a class="{claim.verdict}" href="#claim-{number}">'
            yield f'<span class="tag"><span aria-hidden="true">{SIGNS[claim.verdict]}</span> {number}'
            yield f'<span class="unseen"> {self._say(f"page.{claim.verdict}")} </span></span>'
            yield f"{escape(plain_lines(result.report[start:end]))}</a>"
            position = end
        yield _between_claims(result.report[position:].rstrip())

    def _card(self, number: int, claim: CheckedClaim) -> Iterator[str]:
        text, quotes = plain(claim.statement or claim.text), [plain(evidence.quote) for evidence in claim.evidence]
        passed = claim.verdict in (Verdict.SUPPORTED, Verdict.NOT_FOUND)
        compared = not passed and max(map(len, [text, *quotes])) <= LONGEST_COMPARED
        marks, quote_marks = differences(text, quotes) if compared else ([], [[] for _ in quotes])
        about = [self._say(f"view.{claim.by}")]
        if claim.cites:
            about.append(self._say("page.cites", sources=", ".join(claim.cites)))
        yield f'<details id="claim-{number}" class="claim panel {claim.verdict}" data-verdict="{claim.verdict}"'
        yield f' data-tier="{claim.by}"{" open" * claim.verdict.flagged}><summary><span class="about">'
        yield f"{_sign(claim.verdict)} <b>{number}. {self._say(f'page.{claim.verdict}')}</b> "
        yield f'<span class="quiet">{" · ".join(about)}</span></span> <span>{_marked(text, marks)}</span></summary>'
        for evidence, quote, spans in zip(claim.evidence, quotes, quote_marks, strict=True):
            yield f"<blockquote>{_marked(quote, spans)} <cite>{escape(place(evidence))}</cite></blockquote>"
        yield f'<p class="quiet">{_text(claim.reason)}</p>'
        if earlier := overruled(claim):
            yield f'<p class="quiet">{_text(earlier.say(self.lang))}</p>'
        yield "</details>\n"

    def _say(self, code: str, **values: object) -> str:
        return _text(Message(code, **values).say(self.lang))


def _sign(verdict: Verdict) -> str:
    return f'<span class="sign {verdict}" aria-hidden="true">{SIGNS[verdict]}</span>'


def _text(text: str) -> str:
    return escape(plain(text))


def _between_claims(text: str) -> str:
    return _HEADING.sub(r"<strong>\1</strong>", escape(plain_lines(text)))


def _marked(text: str, marks: Sequence[Span]) -> str:
    parts, position = [], 0
    for start, end in marks:
        parts.append(f"{escape(text[position:start])}<mark>{escape(text[start:end])}</mark>")
        position = end
    return "".join(parts) + escape(text[position:])


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
