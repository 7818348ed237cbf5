"""Telling the line breaks that end a statement from those that only wrap it."""

import re
from itertools import pairwise

from probant.claims import Span
from probant.reports.grammar import UNFINISHED
from probant.reports.markup import HIDDEN
from probant.reports.names import SOURCE_LABEL

BULLET = re.compile(r"[\s\0]{0,40}(?:[-*+•◦▪‣●○–—✓✔✅]\ufe0f?|(?P<number>\d{1,3})\s?[.)]|\(\d{1,2}\)|[a-h]\))\s+")

_OPENS_ENTRY = re.compile(rf"{SOURCE_LABEL}|\[\^?[\w.-]{{1,30}}\](?::|\s+[^\s.,;\[a-z]|\s+\S+\.\w)|[¹²³⁴-⁹]", re.I)

_ONLY_MARKERS = re.compile(r"(?:\[[^\[\]]{1,30}\]\s?)+[.,;]")
_FIELD = re.compile(r"[\w' -]{1,30}\s?:\s")
_WRAP_WIDTHS = range(40, 133)


def statement_lines(view: str, span: Span) -> list[Span]:
    """Cut a paragraph at each line break that was typed on purpose."""
    lines = [(m.span(), m[0].replace(HIDDEN, "").strip()) for m in re.compile(r"[^\r\n]+").finditer(view, *span)]
    lines = [line for line in lines if line[1]]
    texts = [text for _, text in lines]
    width = max(map(len, texts), default=0)
    is_wrapped = width in _WRAP_WIDTHS and (
        any(_runs_on(*pair) for pair in pairwise(texts))
        or (texts[-1].endswith(".") and any(text[-1].isalnum() for text in texts[:-1]))
    )
    spans = [span for span, _ in lines[:1]]
    for (_, before), ((start, end), line) in pairwise(lines):
        was_full = is_wrapped and len(before) + len(line.split()[0]) >= width * 0.9
        if _opens_statement(before, line) or not (was_full or _runs_on(before, line)):
            spans.append((start, end))
        else:
            spans[-1] = (spans[-1][0], end)
    return spans


def _opens_statement(before: str, line: str) -> bool:
    if UNFINISHED.search(before[-8:]):
        return False
    if BULLET.match(line) or _OPENS_ENTRY.match(line) or (_FIELD.match(before) and _FIELD.match(line)):
        return True
    return before.endswith("]") and not line[0].islower() and not _ONLY_MARKERS.match(line)


def _runs_on(before: str, line: str) -> bool:
    if UNFINISHED.search(before[-8:]) or _ONLY_MARKERS.match(line):
        return True
    return line[0].islower() and before[-1] not in ".!?:" and not (before.endswith("]") and line.endswith("]"))
