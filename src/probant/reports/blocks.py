"""A report's layout: paragraphs, headings, list items and table rows."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from probant.claims import Span
from probant.markdown import Event, markdown_events
from probant.reports.lines import BULLET, statement_lines
from probant.reports.markup import BLANK, BLOCK_TAG, HIDDEN, trimmed, without_markup


@dataclass(eq=False)
class Block:
    """A run of text that no sentence crosses."""

    kind: Literal["text", "heading", "item", "row"]
    span: Span
    group: int
    """Shared by the blocks of one paragraph, list or table."""
    parent: "Block | None" = None
    """The list item that this block stands under."""
    number: str = ""
    """An item's number as written."""
    cells: list[Span] = field(default_factory=list)
    headers: list[Span] = field(default_factory=list)


_GLYPH_BULLET = re.compile(r"^([ \t]*)[•◦▪‣●○](?=[ \t])", re.M)
_DEFINITION = re.compile(r"^([ \t>]*)\[(?=[^\[\]\n]{1,100}\]:)", re.M)
_FRONT_MATTER = re.compile(r"---\r?\n(?:[a-z_]+:.*\n(?:[ -] .*\n)*){1,30}---|\s*+<think>(?s:.*?)</think>")
"""What comes before the report: its properties, or a reasoning model's thoughts."""
_HTML_CELL = re.compile(r"<t([dh])(?:\s[^<>]{0,500})?>", re.I)
_FENCE = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)[ \t]*+([\w+-]*+)[^`\n]*+$", re.M)
_LOOKS_LIKE_CODE = re.compile(r"[{}=]|\w\(|^\s*(?:[$#]|>>>|import |return\b)", re.M)
_CITED_SENTENCE = re.compile(r"\w \[s?[1-9]\d?\]\.(?!\S)|[a-z]\. \[s?[1-9]\d?\]")
_INLINE_TAGS = {"", "Emphasis", "Strong", "Link", "Image"}


def read_layout(text: str) -> tuple[str, list[Block]]:
    """The text with its markup hidden, and its blocks in order. Blocks of code are left out."""
    events = list(markdown_events(_as_markdown(text)))
    view = without_markup(text, events)
    layout = _Layout(text, view)
    for event in events:
        layout.take(event)
    return view, layout.blocks


def _as_markdown(text: str) -> str:
    """Amend, at the same length, whatever the parser would swallow or miss."""
    text = re.sub("[\ud800-\udfff]", "?", text).replace("\ufeff", "\n", text.startswith("\ufeff"))
    if front := _FRONT_MATTER.match(text, text.startswith("\n")):
        text = "\n" * front.end() + text[front.end() :]
    text = _GLYPH_BULLET.sub(r"\1-", _DEFINITION.sub(r"\1(", text))
    opened, prose_fences = None, []
    for fence in _FENCE.finditer(text):
        if opened is None:
            opened = fence
        elif fence[1].startswith(opened[1]) and not fence[2]:
            if _holds_prose(text, opened, fence):
                prose_fences += [opened, fence]
            opened = None
    # A fence that is never closed would hide the rest of the report.
    blanked = {fence.start() for fence in (*prose_fences, opened) if fence}
    return _FENCE.sub(lambda fence: " " * len(fence[0]) if fence.start() in blanked else fence[0], text)


def _holds_prose(text: str, opening: re.Match[str], closing: re.Match[str]) -> bool:
    """Chat models wrap whole answers in a fence, or some cited sentences. Quoted output holds other lines too."""
    language, inside = opening[2].lower(), text[opening.end() : closing.start()]
    if language in ("markdown", "md") and "." not in text[: min(opening.start(), 200)]:
        return True
    is_plain = language in ("", "text", "txt", "plaintext", "markdown", "md")
    is_sentences = all(line.endswith((".", "]", ":")) for line in map(str.strip, inside.splitlines()) if line)
    return is_plain and is_sentences and bool(_CITED_SENTENCE.search(inside)) and not _LOOKS_LIKE_CODE.search(inside)


class _Layout:
    """Gathers the parser's events into blocks."""

    def __init__(self, text: str, view: str) -> None:
        self.text, self.view = text, view
        self.blocks: list[Block] = []
        self.group = 0
        self.items: list[Block | None] = []  # The first block of each open item, once it has one.
        self.number = ""
        self.run: Span | None = None
        self.cells: list[Span] = []
        self.headers: list[Span] = []
        self.skipped = ""  # The element whose content is not prose.

    def take(self, event: Event) -> None:
        if self.skipped:
            if (event.kind, event.tag) == ("End", self.skipped):
                self.skipped = ""
        elif event.tag in _INLINE_TAGS and event.kind != "Rule":
            if event.kind != "TaskListMarker":
                self.run = ((self.run or event.span)[0], event.span[1])
        else:
            if self.run:
                self._add_run(self.run, event.tag if event.kind == "End" else "")
                self.run = None
            if event.kind == "Start":
                self._start(event)
            else:
                self._end(event)

    def _start(self, event: Event) -> None:
        start, end = event.span
        if not self.items and event.tag not in ("Item", "TableRow", "TableCell"):
            self.group += 1
        if event.tag == "Item":
            bullet = BULLET.match(self.text, start)
            self.number = (bullet and bullet["number"]) or ""
            self.items.append(None)
        elif event.tag == "TableCell":
            self.cells.append(trimmed(self.view, event.span))
            self.skipped = event.tag
        elif event.tag == "CodeBlock":
            self.skipped = event.tag
            # People indent prose and lists, too.
            if event.value == "Indented" and not _LOOKS_LIKE_CODE.search(self.text[start:end]):
                self._add_run(event.span)
        elif event.tag == "HtmlBlock":
            self.skipped = event.tag
            for tag in BLOCK_TAG.finditer(self.text, start, end):
                if tag[0].lower() == "</tr>":
                    self._add_html_row(start, tag.start())
                else:
                    self._add_run((start, tag.start()), "Heading" if re.match(r"</(?:h\d|summary)", tag[0]) else "")
                if tag[0].lower().startswith("<table"):
                    self.group, self.headers = self.group + 1, []
                start = tag.end()
            self._add_run((start, end))

    def _end(self, event: Event) -> None:
        if event.tag == "Item":
            self.items.pop()
        elif event.tag == "TableHead":
            self.headers, self.cells = self.cells, []
        elif event.tag == "TableRow":
            span = trimmed(self.text, event.span)
            self.blocks.append(Block("row", span, self.group, cells=self.cells, headers=self.headers))
            self.cells = []

    def _add_html_row(self, start: int, end: int) -> None:
        tags = list(_HTML_CELL.finditer(self.text, start, end))
        cells = [trimmed(self.view, span) for span in pairwise([*(tag.end() for tag in tags), end])]
        if tags and all(tag[1] in "hH" for tag in tags):
            self.headers = cells
        elif len(cells) == len(self.headers) > 0:
            self.blocks.append(Block("row", (cells[0][0], cells[-1][1]), self.group, cells=cells, headers=self.headers))
        else:
            self._add_run(trimmed(self.view, (start, end)))

    def _add_run(self, run: Span, closed_by: str = "") -> None:
        lead_in = None
        for start, end in statement_lines(self.view, run):
            is_indented = start == run[0] or self.text[start] in " \t"
            block = Block("heading" if closed_by == "Heading" else "text", (start, end), self.group)
            if self.items and self.items[-1] is None:
                block.kind, block.number = "item", self.number
                block.parent = self.items[-2] if len(self.items) > 1 else None
                self.items[-1] = block
            elif self.items and is_indented:
                block.parent = self.items[-1]
            if block.kind != "item" and (bullet := BULLET.match(self.view, start, end)):
                start, block.number = bullet.end(), bullet["number"] or ""
                block.kind = "item" if block.kind == "text" else block.kind
            block.span = trimmed(self.view, (start, end), BLANK.replace(HIDDEN, ""))
            if block.kind == "text" and not self.items:
                ends_in_colon = self.view[slice(*block.span)].rstrip(BLANK).endswith(":")
                block.parent, lead_in = (None, block) if ends_in_colon else (lead_in, lead_in)
            self.blocks.append(block)
