"""The pages, slides and cells that a claim cites."""

import re

from probant.claims import Citation, Span
from probant.messages import Message
from probant.sources.document import Document


def cited_place(citation: Citation, document: Document) -> tuple[Message, list[list[Span]]] | None:
    """The place in words, and each way to read it: printed numbers, then physical ones. None if it names no place."""
    unit, labels = document.content.unit, [label.casefold() for label in document.content.labels]
    if citation.page and unit in ("page", "slide"):
        ends = re.split(r"\s?[-–]\s?", citation.page.casefold())
        first, last = ends[0], ends[-1]
        last = first[: -len(last)] + last if first.isdecimal() else last  # "pp. 112-14"
        # Numbers may start again, in an annex for instance.
        starts = [index for index, label in enumerate(labels) if label == first][:10]
        printed = [range(i, (labels.index(last, i) if last in labels[i:] else i) + 1) for i in starts]
        physical = [range(int(first) - 1, int(last))] if (first + last).isdecimal() else []
        readings = [[span for units in pages for span in document.unit_spans(units)] for pages in (printed, physical)]
        return Message(f"place.{unit}", page=citation.page, slide=citation.page, count=len(ends)), readings
    cells = citation.cells or ("-".join(map(str, citation.lines)) if citation.lines else "")
    if unit != "sheet" or not (cells or citation.sheet):
        return None
    name = (citation.sheet or "").casefold()
    sheet = labels.index(name) if name in labels else -1 if name else None
    if not cells:
        return Message("place.sheet", sheet=citation.sheet), [document.unit_spans(range(sheet or 0, (sheet or 0) + 1))]
    said = Message("place.cells", sheet=citation.sheet or document.id, cells=cells)
    return said, [document.cell_spans(sheet, cells)]
