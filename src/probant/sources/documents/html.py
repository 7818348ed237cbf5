"""Web pages, as a browser shows them."""

import re
from collections.abc import Iterator
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from probant.sources.documents.content import Block, CellBudget, Content, Identity, Unreadable
from probant.sources.documents.grids import place
from probant.sources.documents.inline import as_source, link, raised

_UNSHOWN = "head, script, style, template, noscript, svg, iframe, select, button, nav, del, s, strike, [hidden]"
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hr li main ol p section summary table tbody td tfoot th thead tr ul".split()
)
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)|Page saved with SingleFile\s+url: (\S+)")
_PAYWALL = re.compile(
    r'isAccessibleForFree"\s*:\s*"?false|content_tier"\s+content="locked|(?:class|id)="[^"]{0,100}paywall'
    r"|(?:subscribe|sign in|log in|register)[^.<]{0,40} to (?:continue|keep|read|unlock)|for (?:our )?subscribers only"
    r"|réservée?s? (?:aux|à nos) abonnés|(?:abonnez|connectez)-vous pour (?:lire|continuer|accéder)"
    r"|enable javascript and cookies|verify(?:ing)? (?:that )?you are (?:a )?human|checking your browser",
    re.I,
)
_MOST_TAGS = 2_000_000
_DEEPEST = 5000
_MOST_LEVELS = 150
_Kind = Literal["text", "heading", "item", "note", "margin"]


def read_html(markup: str) -> Content:
    """Scripts, menus and hidden or struck text are left out."""
    # The parser's time grows with the square of the depth.
    unclosed = (
        len(re.findall(rf"<{tag}\b", markup, re.I)) - len(re.findall(rf"</{tag}\b", markup, re.I))
        for tag in ("div", "ul", "blockquote", "section", "b")
    )
    if markup.count("<") > _MOST_TAGS or sum(unclosed) > _DEEPEST:
        raise Unreadable("expands")
    page = LexborHTMLParser(markup)
    identity = _identity(page, markup)
    asks_to_pay = bool(_PAYWALL.search(markup)) or page.css_first("input[type=password]") is not None
    hidden = [node for node in page.css("[style]") if _HIDING_STYLE.search(node.attributes["style"] or "")]
    reader = _Reader({node.mem_id for node in (*page.css(_UNSHOWN), *hidden)})
    if page.body:
        reader.read(page.body, "text", 0)
    return Content(reader.finish("text"), identity=identity, paywalled=asks_to_pay)


def _identity(page: LexborHTMLParser, markup: str) -> Identity:
    metas = [
        ((meta.attributes.get("name") or meta.attributes.get("property") or "").lower(), meta.attributes["content"])
        for meta in page.css("meta[content]")
    ]

    def values(*names: str) -> list[str]:
        return [value for name, value in metas if name in names and value]

    addresses = [node.attributes["href"] or "" for node in page.css("link[rel=canonical][href]")]
    addresses += values("og:url", "citation_doi", "dc.identifier", "citation_pdf_url")
    addresses += ["".join(found) for found in _SAVED_FROM.findall(markup[:2000])]
    return Identity(
        [node.text() for node in page.css("head > title")] + values("og:title", "citation_title", "dc.title"),
        values("author", "citation_author", "dc.creator", "og:site_name", "dc.publisher"),
        values("date", "citation_publication_date", "citation_date", "dc.date", "article:published_time"),
        addresses,
    )


class _Reader:
    def __init__(self, unshown: set[int]) -> None:
        self.unshown = unshown
        self.blocks: list[Block] = []
        self.line: list[str] = []
        self.label = ""
        self.budget = CellBudget()

    def finish(self, kind: _Kind) -> list[Block]:
        """End the paragraph that is open."""
        if (text := "".join(self.line).replace("↩\ufe0e", "").replace("↩", "")).strip():
            first, *others = re.split(r"\f(?!\s*[a-zà-ÿ])", text) if kind == "text" else [text]
            self.blocks += [Block(kind, first, label=self.label), *(Block(kind, other) for other in others)]
            self.label = ""
        self.line = []
        return self.blocks

    def read(self, parent: LexborNode, kind: _Kind, depth: int) -> None:
        if depth > _MOST_LEVELS:
            self.line.append(parent.text(separator=" "))
            return
        number = _number(parent, "start")
        for node in parent.iter(include_text=True):
            tag = node.tag or ""
            if tag == "-text":
                self.line.append(node.text_content or "")
            elif node.mem_id in self.unshown or tag == "-comment":
                continue
            elif tag == "br":
                self.line.append("\f")
            elif tag == "pre":
                self.finish(kind).append(Block("code", node.text()))
            elif tag == "table" and node.css_first("td table, td h1, td h2, td pre") in (None, node):
                self.finish(kind)
                self._table(node, depth + 1)
            elif tag in _BLOCKS:
                self.finish(kind)
                if tag == "li":
                    self.label, number = str(number) if parent.tag == "ol" else "", number + 1
                inner = _kind_of(node, kind)
                self.read(node, inner, depth + 1)
                self.finish(inner)
            else:
                self._inline(node, kind, depth + 1)

    def _inline(self, node: LexborNode, kind: _Kind, depth: int) -> None:
        line, start = self.line, len(self.line)
        self.read(node, kind, depth)
        if line is self.line and node.tag in ("a", "sup"):
            text = "".join(line[start:])
            if text.isdecimal() and "note" in (node.attributes.get("href") or "") and not "".join(line[:start]).strip():
                line[start:] = [raised(text), " "]  # The mark that opens a footnote.
                return
            line[start:] = [raised(text) if node.tag == "sup" else link(text, node.attributes.get("href"))]

    def _table(self, table: LexborNode, depth: int) -> None:
        """One that holds tables or titles only lays the page out, and is read as text."""
        for caption in table.css("caption"):
            self.blocks.append(Block("text", self._flat(caption, depth)))
        grid: dict[int, dict[int, str]] = {}
        rows = [row for row in table.css("tr") if row.mem_id not in self.unshown]
        header_rows = 0
        for number, row in enumerate(rows, 1):
            cells = list(self._cells(row))
            is_head = (row.parent and row.parent.tag == "thead") or all(cell.tag == "th" for cell in cells)
            header_rows += bool(is_head and header_rows == number - 1)
            column = 1
            for cell in cells:
                while column in grid.get(number, ()):
                    column += 1
                size = min(_number(cell, "rowspan"), len(rows) - number + 1), min(_number(cell, "colspan"), 256)
                place(grid, self._flat(cell, depth), (number, column), size, self.budget)
        self.blocks.append(Block("table", rows=sorted(grid.items()), header_rows=header_rows))

    def _cells(self, row: LexborNode) -> Iterator[LexborNode]:
        return (cell for cell in row.iter() if cell.tag in ("td", "th") and cell.mem_id not in self.unshown)

    def _flat(self, node: LexborNode, depth: int) -> str:
        outer, self.blocks = self.blocks, []
        self.read(node, "item", depth)
        text = " ".join(block.text for block in self.finish("item"))
        self.blocks = outer
        return text if as_source(text) else ""


def _kind_of(node: LexborNode, outer: _Kind) -> _Kind:
    tag, attributes = node.tag or "", node.attributes
    if re.fullmatch(r"h\d", tag):
        return "heading"
    if tag == "li":
        return (
            "note" if re.match(r"(?:user-content-)?(?:fn|footnote|cite_note)", attributes.get("id") or "") else "item"
        )
    is_outermost = node.parent is not None and node.parent.tag == "body"
    return "margin" if is_outermost and (tag == "footer" or attributes.get("title") in ("header", "footer")) else outer


def _number(node: LexborNode, name: str) -> int:
    value = (node.attributes.get(name) or "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 9 else 1
