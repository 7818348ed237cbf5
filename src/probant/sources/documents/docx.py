"""Word documents, as they read with tracked changes accepted.

python-docx opens the file. Its own `.text` leaves out insertions, notes and text boxes, so its elements are walked.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from docx.opc.part import Part
from docx.oxml.parser import parse_xml
from docx.package import Package

from probant.sources.documents.archive import attribute, local
from probant.sources.documents.content import Block, CellBudget, Content
from probant.sources.documents.grids import place
from probant.sources.documents.inline import link, note, raised

# A drawing comes twice, the second time as a fallback for old versions.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "instrText", "delText", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"(?:heading|titre) ?\d|title|titre", re.I)
_LINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')


def read_docx(data: bytes) -> Content:
    """The body with each note after its paragraph, then page headers and footers."""
    main = Package.open(io.BytesIO(data)).main_document_part
    reader = _Reader(main)
    blocks = list(reader.blocks(_root(main)))
    margins = [block.text for part in _related(main, "header", "footer") for block in reader.blocks(_root(part))]
    return Content(blocks + [Block("margin", text) for text in dict.fromkeys(margins)])


def _related(part: Part, *kinds: str) -> list[Part]:
    links = (link for link in part.rels.values() if not link.is_external)
    return [link.target_part for link in links if link.reltype.rpartition("/")[2] in kinds]


def _root(part: Part) -> Element:
    root: Element = part.element if hasattr(part, "element") else parse_xml(part.blob)
    return root


def _is_on(properties: Element | None, name: str) -> bool:
    flag = None if properties is None else properties.find(f"{{*}}{name}")
    return flag is not None and attribute(flag, "val") not in ("0", "false", "off")


class _Reader:
    def __init__(self, main: Part) -> None:
        self.links = main.rels
        self.styles = {attribute(s, "styleId"): s for part in _related(main, "styles") for s in _root(part)}
        self.numbered = {level for part in _related(main, "numbering") for level in _numbered_lists(_root(part))}
        self.notes = {
            (f"{local(element.tag)}Reference", attribute(element, "id")): (element, part.rels)
            for part in _related(main, "footnotes", "endnotes")
            for element in _root(part)
        }
        self.counts = Counter[object]()
        self.asides: list[Block] = []
        self.budget = CellBudget()

    def blocks(self, parent: Element) -> Iterator[Block]:
        carried = ""
        for child in parent:
            tag = local(child.tag)
            if tag == "p":
                text = carried + self._text(child)
                # A paragraph whose end was deleted runs into the next.
                carried = text if child.find("{*}pPr/{*}rPr/{*}del") is not None else ""
                if not carried:
                    yield from self._paragraph(child, text)
            elif tag == "tbl":
                yield self._table(child)
            elif tag not in _UNREAD:
                yield from self.blocks(child)
            if local(parent.tag) == "body":
                yield from self.asides
                self.asides = []
        yield Block("text", carried)

    def _paragraph(self, paragraph: Element, text: str) -> Iterator[Block]:
        """Its own properties come first, then those of its style and of the styles that this is based on."""
        owners = [paragraph]
        style = self.styles.get(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))
        while style is not None and len(owners) < 10:
            owners.append(style)
            style = self.styles.get(attribute(style.find("{*}basedOn"), "val"))

        def setting(path: str) -> str:
            return next(filter(None, (attribute(owner.find(path), "val") for owner in owners)), "")

        name = setting("{*}name")
        if _HEADING_STYLE.fullmatch(name) or setting("{*}pPr/{*}outlineLvl") not in ("", "9"):
            yield Block("heading", text)
        elif name.lower().startswith("toc "):
            yield Block("margin", text)
        elif (list_id := setting("{*}pPr/{*}numPr/{*}numId")) not in ("", "0"):
            level = (list_id, setting("{*}pPr/{*}numPr/{*}ilvl") or "0")
            self.counts[level] += 1
            yield Block("item", text, label=str(self.counts[level]) if level in self.numbered else "")
        else:
            yield from (Block("text", piece) for piece in re.split(r"\n(?!\s*[a-zà-ÿ])", text))

    def _text(self, parent: Element) -> str:
        pieces: list[tuple[bool, str]] = []
        target, shown_from = "", 0
        for child in parent:
            tag = local(child.tag)
            is_raised = False
            if tag == "t":
                text = child.text or ""
            elif tag == "r":
                properties = child.find("{*}rPr")
                if _is_on(properties, "vanish") or _is_on(properties, "strike") or _is_on(properties, "dstrike"):
                    continue
                is_raised = attribute(child.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
                text = self._text(child)
                # A link may also be a field, whose code, label and end are runs of their own.
                if code := _LINK_FIELD.search(child.findtext("{*}instrText", "")):
                    target, shown_from = code[1], len(pieces)
                elif target and attribute(child.find("{*}fldChar"), "fldCharType") == "end":
                    pieces[shown_from:] = [(False, link("".join(piece for _, piece in pieces[shown_from:]), target))]
                    target = ""
            elif tag == "hyperlink":
                relation = self.links.get(attribute(child, "id"))
                text = link(self._text(child), relation.target_ref if relation else None)
            elif tag in ("footnoteReference", "endnoteReference"):
                text = self._note(tag, child)
            elif tag == "txbxContent":
                self.asides += list(self.blocks(child))
                continue
            else:
                text = "" if tag in _UNREAD else _CHARACTERS.get(tag) or self._text(child)
            pieces.append((is_raised, text))
        runs = ((is_raised, "".join(text for _, text in run)) for is_raised, run in groupby(pieces, lambda p: p[0]))
        return "".join(raised(text) if is_raised else text for is_raised, text in runs)

    def _note(self, tag: str, call: Element) -> str:
        found = self.notes.pop((tag, attribute(call, "id")), None)
        if found is None:
            return ""
        self.counts["notes"] += 1
        label, links = str(self.counts["notes"]), self.links
        element, self.links = found
        self.asides.append(Block("note", self._flat(element), label=label))
        self.links = links
        return note(label)

    def _flat(self, parent: Element) -> str:
        blocks = list(self.blocks(parent))
        self.asides += [block for block in blocks if block.kind == "table"]
        return " ".join(block.text for block in blocks).strip()

    def _table(self, table: Element) -> Block:
        grid: dict[int, dict[int, str]] = {}
        rows = [row for row in _within(table, "tr") if row.find("{*}trPr/{*}del") is None]
        for number, row in enumerate(rows, 1):
            column = 1 + int(attribute(row.find("{*}trPr/{*}gridBefore"), "val", "0"))
            for cell in _within(row, "tc"):
                width = max(1, int(attribute(cell.find("{*}tcPr/{*}gridSpan"), "val", "1")))
                merge = cell.find("{*}tcPr/{*}vMerge")
                continues = merge is not None and attribute(merge, "val") != "restart"
                value = grid.get(number - 1, {}).get(column, "") if continues else self._flat(cell)
                place(grid, value, (number, column), (1, width), self.budget)
                column += width
        headers = sum(_is_on(row.find("{*}trPr"), "tblHeader") for row in rows[:3])
        return Block("table", rows=sorted(grid.items()), header_rows=headers)


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """The children with this tag, also where a content control wraps them."""
    for child in parent:
        if local(child.tag) == tag:
            yield child
        elif local(child.tag) in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _within(child, tag)


def _numbered_lists(numbering: Element) -> set[tuple[str, str]]:
    """Each list and level whose items have numbers, by which a report may cite its references."""
    levels = {
        attribute(definition, "abstractNumId"): [
            attribute(level, "ilvl")
            for level in definition.findall("{*}lvl")[:9]
            if attribute(level.find("{*}numFmt"), "val") == "decimal"
        ]
        for definition in numbering.findall("{*}abstractNum")
    }
    return {
        (attribute(instance, "numId"), level)
        for instance in numbering.findall("{*}num")
        for level in levels.get(attribute(instance.find("{*}abstractNumId"), "val"), ())
    }
