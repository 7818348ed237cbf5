"""PowerPoint slides: their text, tables, charts and speaker's notes."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.package import Package
from pptx.shapes.group import GroupShape

from probant.sources.documents.archive import local
from probant.sources.documents.content import Block, CellBudget, Content
from probant.sources.documents.grids import place
from probant.sources.documents.inline import link, raised
from probant.sources.documents.number_formats import displayed

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)


def read_pptx(data: bytes) -> Content:
    """Slides in the order shown, each with its title first."""
    slides = Package.open(io.BytesIO(data)).presentation_part.presentation.slides
    content, budget = Content(unit="slide"), CellBudget()
    for position, slide in enumerate(slides):
        shapes = [*slide.shapes, *(slide.notes_slide.shapes if slide.has_notes_slide else ())]
        for block in sorted(_blocks(shapes, budget), key=lambda block: block.kind != "heading"):
            block.unit = position
            content.blocks.append(block)
        content.labels.append(str(position + 1))
    return content


def _blocks(shapes: Iterable[Any], budget: CellBudget) -> Iterator[Block]:
    for shape in shapes:
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if isinstance(shape, GroupShape):
            yield from _blocks(shape.shapes, budget)
        elif shape.has_text_frame and role in _TITLES:
            yield Block("heading", " ".join(_paragraphs(shape.text_frame)))
        elif shape.has_text_frame and role not in _FURNITURE:
            yield from (Block("text", text) for text in _paragraphs(shape.text_frame))
        elif getattr(shape, "has_table", False):
            yield _table(shape.table, budget)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _paragraphs(frame: Any) -> Iterator[str]:
    for paragraph in frame.paragraphs:
        runs = iter(paragraph.runs)
        tags = [local(child.tag) for child in paragraph._p]  # `runs` skips line breaks, which part words.
        yield "".join(_run(next(runs)) if tag == "r" else " " * (tag == "br") for tag in tags)


def _run(run: Any) -> str:
    style = run.font._element
    if style.get("strike", "noStrike") != "noStrike":
        return ""
    is_raised = style.get("baseline", "0")[:1] not in "0-"
    target = run.hyperlink.address if style.hlinkClick is not None and style.hlinkClick.rId else None
    return link(raised(run.text) if is_raised else run.text, target)


def _table(table: Any, budget: CellBudget) -> Block:
    grid: dict[int, dict[int, str]] = {}
    for number, row in enumerate(table.rows, 1):
        for column, cell in enumerate(row.cells, 1):
            if not cell.is_spanned:
                value = " ".join(_paragraphs(cell.text_frame))
                place(grid, value, (number, column), (cell.span_height, cell.span_width), budget)
    return Block("table", rows=sorted(grid.items()))


def _chart(chart: Any) -> Iterator[Block]:
    """The values that a chart draws, as a table with one column a series. Kinds that python-pptx lacks are skipped."""
    if chart.has_title and chart.chart_title.has_text_frame:
        yield Block("text", chart.chart_title.text_frame.text)
    try:
        plots = list(chart.plots)
    except ValueError:
        return
    for plot in plots:
        grid = {number: {1: str(category)} for number, category in enumerate(plot.categories, 2)}
        header = {}
        for column, series in enumerate(plot.series, 2):
            header[column] = series.name
            code = series._element.findtext("{*}val//{*}formatCode") or "General"
            for cells, value in zip(grid.values(), series.values, strict=False):
                cells[column] = "" if value is None else displayed(value, code)
        yield Block("table", rows=[(1, header), *grid.items()], header_rows=int(any(header.values())))
