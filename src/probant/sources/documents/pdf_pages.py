"""One PDF page to paragraphs, tables, footnotes and what stands in its margins."""

import re
from collections import Counter
from typing import Any

import pypdfium2.raw as pdfium

from probant.sources.documents.content import Block
from probant.sources.documents.inline import raised
from probant.sources.documents.pdf_lines import PageText
from probant.sources.documents.pdf_protocol import STOPS, Page, Piece, runs_on
from probant.sources.documents.pdf_tables import arrange

_MARGIN = 0.13
_BULLET = re.compile(r"(?:[•◦▪‣●○■*\ue000-\uf8ff]\s*|[–—-]\s+(?=[^\d\s])|(?P<number>\d{1,3})[.)]\s+)(?=\S)")
_ENTRY = re.compile(r"\[\d{1,3}\] ")
_NOTE = re.compile(r"([⁰¹²³⁴-⁹]{1,3}|\d{1,3}(?=\.? ?[^\W\d]))\.? ?")
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LEADER = re.compile(r"(?:\. ?){6}")
_UNREADABLE = re.compile(r"[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_FEWEST_CHARACTERS = 100


def read_page(page: Any, label: str) -> Page:
    """`page` is pypdfium2's."""
    textpage = page.get_textpage()
    text = PageText(textpage.raw, page.get_bbox())
    # A font that does not say which letters it draws gives control characters.
    if len(_UNREADABLE.findall(text.text)) > 0.3 * len(text.text):
        return Page(label, is_picture=True)
    pieces = _with_marks_joined(text.pieces())
    above, pieces = _margin(pieces, text.top, text.bottom)
    below, pieces = _margin(pieces, text.bottom, text.top)
    is_picture = sum(len(piece.text) for piece in pieces) < _FEWEST_CHARACTERS and _is_drawn(page, bool(pieces))
    return Page(label, _blocks(pieces), above, below, is_picture)


def _is_drawn(page: Any, has_text: bool) -> bool:
    """Whether pictures cover much of the page; or, with no text at all, anything is there."""
    width, height = page.get_size()
    covered = drawn = 0.0
    for item in page.get_objects(max_depth=1):
        drawn += item.type == pdfium.FPDF_PAGEOBJ_PATH
        if item.type in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM):
            left, bottom, right, top = item.get_bounds()
            covered += (right - left) * (top - bottom)
    return bool(covered > (0.4 if has_text else 0.05) * width * height or (drawn > 100 and not has_text))


def _with_marks_joined(pieces: list[Piece]) -> list[Piece]:
    """PDFium may break a line before and after a superscript."""
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined and not piece.is_cell else None
        size = max(last.size, piece.size) if last else 0
        if not (last and abs(piece.y - last.y) < 0.6 * size and -0.3 * size < piece.left - last.right < 0.7 * size):
            joined.append(piece)
            continue
        if piece.size < 0.85 * size and piece.y < last.y - 0.15 * size:
            piece.text = re.sub(r"^\d+(?:[,–-]\d+)*", lambda mark: raised(mark[0]), piece.text)
        elif last.size < 0.85 * size:
            last.text, last.y, last.size = raised(last.text) if last.y < piece.y else last.text, piece.y, size
        last.text += " " * (piece.left - last.right > 0.15 * size) + piece.text
        last.right = piece.right
    return joined


def _margin(pieces: list[Piece], edge: float, other_edge: float) -> tuple[list[str], list[Piece]]:
    """The one or two lines nearest an edge, if a gap parts them from the rest; and the rest."""
    reach = _MARGIN * abs(other_edge - edge)
    near = sorted(pieces, key=lambda piece: abs(piece.y - edge))
    lines: list[list[Piece]] = []
    for piece in near:
        gap = abs(piece.y - lines[-1][0].y) / min(piece.size, lines[-1][0].size) if lines else 1
        if gap > 1.7:
            break
        if gap < 0.5:
            lines[-1].append(piece)
        elif abs(piece.y - edge) > reach * (2 if piece.text.isdecimal() and not lines else 1) or len(lines) == 2:
            return [], pieces
        else:
            lines.append([piece])
    while any(_is_marked(line) for line in lines):  # A footnote or an item belongs to the page.
        lines.pop()
    taken = {id(piece) for line in lines for piece in line}
    rest = [piece for piece in pieces if id(piece) not in taken]
    is_title = lines and rest and lines[0][0].size > 1.2 * _usual_size(rest[:10])
    if is_title or any(len(line) > 3 for line in lines) or (len(lines) == 2 and min(map(len, lines)) > 1):
        return [], pieces
    lines.sort(key=lambda line: line[0].y)
    return [" ".join(piece.text for piece in sorted(line, key=lambda piece: piece.left)) for line in lines], rest


def _is_marked(line: list[Piece]) -> bool:
    text = " ".join(piece.text for piece in sorted(line, key=lambda piece: piece.left))
    return bool(
        _BULLET.match(text)
        or _ENTRY.match(text)
        or (_NOTE.match(text) and (text.endswith(".") or not text[0].isdecimal()))
    )


def _usual_size(pieces: list[Piece]) -> float:
    sizes = Counter[float]()
    for piece in pieces:
        sizes[round(piece.size, 1)] += len(piece.text)
    return max(sizes, key=sizes.__getitem__, default=1)


def _blocks(pieces: list[Piece]) -> list[Block]:
    usual, items = _usual_size(pieces), list(arrange(pieces))
    lowest = max((piece.y for piece in pieces if piece.size > 0.95 * usual), default=0)
    blocks: list[Block] = []
    previous: Piece | None = None
    for index, line in enumerate(items):
        if not isinstance(line, Piece):
            blocks.append(Block("table", rows=line))
            previous = None
            continue
        block = _opened_by(line, usual, is_low=line.y >= lowest)
        is_marked = block.kind in ("item", "note", "margin") or bool(_ENTRY.match(line.text))
        if previous and block.label and block.kind == "item" and blocks[-1].kind == "text":
            is_marked = not runs_on(previous.text, line.text)  # "...rose by / 12. Then..."
        if previous and not is_marked and blocks[-1].kind != "margin" and _wraps(previous, line, items, index):
            blocks[-1].text += line.text if previous.text.endswith("\ufffe") else f" {line.text}"
        else:
            blocks.append(block)
        previous = line
    return blocks


def _opened_by(line: Piece, usual: float, is_low: bool) -> Block:
    text = line.text
    if (".." in text or ". ." in text) and _LEADER.search(text):
        return Block("margin", _LEADER.sub("", text))
    if is_low and (mark := _NOTE.match(text)) and (line.size < 0.95 * usual or not text[0].isdecimal()):
        return Block("note", text[mark.end() :], label=mark[1].translate(_DIGITS))
    if line.size > 1.15 * usual and len(text) < 150 and not text.endswith("."):
        return Block("heading", text)
    if bullet := _BULLET.match(text):
        return Block("item", text[bullet.end() :], label=bullet["number"] or "")
    return Block("text", text)


def _wraps(line: Piece, following: Piece, items: list[Any], index: int) -> bool:
    """Whether only the width of the column parts two lines."""
    if line.text.endswith("\ufffe"):
        return True
    drop, goes_on = following.y - line.y, following.text[0].islower() and not line.text.endswith(STOPS)
    if abs(line.size - following.size) > (0.3 if goes_on else 0.15) * line.size:
        return False
    if drop < 0:
        return runs_on(line.text, following.text)
    if drop > (2.5 if goes_on else 1.55) * line.size and not (drop < 2.2 * line.size and runs_on(line.text, "A")):
        return False
    if goes_on and len(line.text) > 0.8 * len(following.text) and len(line.text) > 40:
        return True
    near = (p for p in items[max(0, index - 6) : index + 4] if isinstance(p, Piece))
    edge = max(p.right for p in near if p is line or abs(p.left - line.left) < 4 * line.size)
    letter = (following.right - following.left) / len(following.text)
    room = edge - line.right - letter * (len(following.text.partition(" ")[0]) + 3)
    if goes_on:
        return room < 0.4 * (edge - line.left)
    return room < 0 and len(line.text) > 25
