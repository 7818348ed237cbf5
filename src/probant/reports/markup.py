"""A view of the report with its markup hidden, in which every character keeps its offset."""

import html
import re
from collections.abc import Iterable

from probant.claims import Span
from probant.markdown import Event
from probant.reports.grammar import any_of

HIDDEN = "\0"
"""Stands for a character of markup. A report that holds one is refused as binary."""
BLANK = HIDDEN + " \t\r\n\xa0\u202f\u2009"

_BLOCK_TAGS = "p div li ul ol tr table thead tbody h[1-6] blockquote details summary section article dl dt dd hr"
_INLINE_TAGS = "b i u em strong span small mark code kbd sub br img td th font center html head body title main"
BLOCK_TAG = re.compile(rf"</?{any_of(_BLOCK_TAGS)}(?:\s[^<>]{{0,500}})?/?>", re.I)
# Only known tags are markup: `List<String>` is the author's text.
_TAG = re.compile(rf"</?{any_of(_BLOCK_TAGS + ' ' + _INLINE_TAGS)}(?:\s[^<>]{{0,500}})?/?>|<!DOCTYPE html>", re.I)
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre)\b.*?(?:</\1>|\Z)", re.I | re.S)
# Perplexity's exports end so: the pages that it read without citing them, and a signature.
_EXPORT_TRAILER = re.compile(
    r'<span style="display: ?none">(?:\[\^\w{1,12}\])++</span>|^Answer from Perplexity: \S+', re.M
)
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.M)
_INVISIBLE = re.compile(r"[\ufeff\u200b\u2060\xad]|\x1b\[[\d;]{0,20}m")  # The last is a terminal's colour code.
_CODE_OR_ENTITY = re.compile(r"`[^`]{1,500}`|(&#?\w{1,10};)")


def without_markup(text: str, events: Iterable[Event]) -> str:
    """Hide emphasis, escapes, images, HTML tags and quote marks. Links and backticks stay."""
    view = list(text)

    def fill(start: int, end: int, filler: str = HIDDEN) -> None:
        view[start:end] = filler * (end - start)

    for kind, tag, _, (start, end) in events:
        if kind == "Start" and tag in ("Emphasis", "Strong") and not _is_literal(text, start, end):
            width = 1 if tag == "Emphasis" else 2
            fill(start, start + width)
            fill(end - width, end)
        elif kind == "Start" and tag == "Image" and not text[start - 1 : start].isalnum():
            fill(start, end)
        elif kind == "Text" and text[start - 1 : start] == "\\" and not text[start].isalnum():
            fill(start - 1, start)
        elif kind == "HardBreak" and text[start] == "\\":
            fill(start, start + 1)
        elif kind == "InlineHtml" or (kind, tag) == ("Start", "HtmlBlock"):
            for match in (*_UNSHOWN.finditer(text, start, end), *_TAG.finditer(text, start, end)):
                fill(*match.span())
                if match[0].lower().startswith(("<br", "<td", "<th")):
                    view[match.start()] = " "
    for match in (*_QUOTE_MARKS.finditer(text), *_INVISIBLE.finditer(text), *_EXPORT_TRAILER.finditer(text)):
        if not text[match.end() : match.end() + 1].isdigit() or ">" not in match[0][-1]:  # ">50%" is a figure.
            fill(*match.span())
    return "".join(view)


def _is_literal(text: str, start: int, end: int) -> bool:
    """Stars and underscores that Markdown takes for emphasis, as in `2*3*4` and `__init__.py`."""
    if text[start] == "*":
        return text[start - 1 : start].isalnum() and text[end : end + 1].isalnum()
    return bool(re.fullmatch(r"__[a-z]+__", text[start : min(end, start + 40)]))


def trimmed(view: str, span: Span, blank: str = BLANK) -> Span:
    """The span without the blanks at its ends."""
    start, end = span
    start = end - len(view[start:end].lstrip(blank))
    return start, start + len(view[start:end].rstrip(blank))


def shown(view: str) -> str:
    """A piece of the view as a reader sees it, on one line."""
    line = " ".join(view.replace(HIDDEN, "").split())
    return _CODE_OR_ENTITY.sub(lambda match: html.unescape(match[0]) if match[1] else match[0], line)
