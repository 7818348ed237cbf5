"""A PDF page as pieces of text with their places. Asking PDFium about each character would triple the time."""

import ctypes
import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from probant.sources.documents.inline import raised

_LINE = re.compile(r"[^\s\0][^\r\n\ufffe]*(?:\ufffe|(?<=\S))|\S")
_WORD = re.compile(r"\S+")
# In heights of the line: the widest space between words, and the widest that letters are on average.
_WIDEST_SPACE = 0.8
_WIDEST_LETTERS = 1.15


@dataclass(slots=True)
class Piece:
    """Words on one line with no wide gap between them. `y` is the baseline, and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float


class PageText:
    """The text of one page, turned upright."""

    def __init__(self, handle: Any, box: tuple[float, float, float, float]) -> None:
        self.handle = handle
        self.text = _characters(handle)
        self._rectangle = pdfium.FS_RECTF()
        self._edges = [ctypes.c_double() for _ in range(4)]
        middle = _WORD.search(self.text, len(self.text) // 2)
        angle = pdfium.FPDFText_GetCharAngle(handle, middle.start()) if middle else 0
        self._turns = round(max(angle, 0) / (math.pi / 2)) % 4
        _, _, self.top, self.bottom = self._upright(*box)

    def pieces(self) -> list[Piece]:
        """In the order in which they are drawn, which is nearly always that of reading."""
        lines = [(line.span(), self._piece(*line.span())) for line in _LINE.finditer(self.text)]
        densities = [(piece.right - piece.left) / len(piece.text) / piece.size for _, piece in lines]
        usual = min(0.46, sorted(densities)[len(densities) // 3]) if lines else 0
        found = []
        for (span, piece), density in zip(lines, densities, strict=True):
            is_plain = 0 < density <= usual * _WIDEST_LETTERS and self._is_even(span, piece)
            found += [piece] if is_plain else self._split(*span)
        return found

    def _upright(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        """Left, right, top and bottom as a reader sees them."""
        for _ in range(self._turns):
            left, bottom, right, top = -top, left, -bottom, right
        return left, right, -top, -bottom

    def _box(self, index: int) -> tuple[float, float, float, float]:
        box = self._rectangle
        pdfium.FPDFText_GetLooseCharBox(self.handle, index, box)
        return self._upright(box.left, box.bottom, box.right, box.top)

    def _piece(self, start: int, end: int) -> Piece:
        left, right, top, bottom = self._box(start)
        if end > start + 1:
            _, right, other_top, other_bottom = self._box(end - 1)
            # A bullet or a note's mark may start the line.
            if not self.text[start].isalpha() and self.text[end - 1] not in "0123456789":
                top, bottom = other_top, other_bottom
        size = max(bottom - top, 1.0)
        return Piece(self.text[start:end], left, right, bottom - 0.2 * size, size)

    def _is_even(self, span: tuple[int, int], piece: Piece) -> bool:
        """Whether the runs that draw a line follow one another closely, with none raised."""
        count = pdfium.FPDFText_CountRects(self.handle, span[0], span[1] - span[0])
        if count < 2:
            return True
        left, top, right, bottom = self._edges
        edge = piece.left
        for index in range(count):
            pdfium.FPDFText_GetRect(self.handle, index, left, top, right, bottom)
            start, end, _, low = self._upright(left.value, bottom.value, right.value, top.value)
            if start - edge > _WIDEST_SPACE * piece.size or low < piece.y - 0.2 * piece.size:
                return False
            edge = end
        return True

    def _split(self, start: int, end: int) -> list[Piece]:
        spans = [word.span() for word in _WORD.finditer(self.text, start, end)]
        words = [self._piece(*span) for span in spans]
        line = sorted(words, key=lambda word: word.size)[len(words) // 2]
        for span, word in zip(spans, words, strict=True):
            if any(map(str.isdigit, word.text)):
                word.text = self._with_marks(span, line)
        pieces = [Piece(words[0].text, words[0].left, words[0].right, words[0].y, line.size)]
        for before, word in pairwise(words):
            if not -line.size < word.left - before.right < _WIDEST_SPACE * line.size:
                pieces.append(Piece(word.text, word.left, word.right, word.y, line.size))
            else:
                pieces[-1].text += f" {word.text}"
                pieces[-1].right = word.right
        for piece in pieces:
            piece.y = line.y if abs(piece.y - line.y) < 0.45 * line.size else piece.y
        return pieces

    def _with_marks(self, span: tuple[int, int], line: Piece) -> str:
        """A word with its small raised digits as superscripts."""
        text = self.text[slice(*span)]
        for index, character in enumerate(text):
            if character.isdigit():
                _, _, top, bottom = self._box(span[0] + index)
                if bottom - top < 0.85 * line.size and line.y - 0.7 * line.size < bottom < line.y - 0.02 * line.size:
                    text = text[:index] + raised(character) + text[index + 1 :]
        return re.sub(r"(?<=[⁰¹²³⁴-⁹]),(?=[⁰¹²³⁴-⁹])", "˒", text)


def _characters(handle: Any) -> str:
    """One character for each of PDFium's indexes; a line-end hyphen is U+FFFE."""
    count = pdfium.FPDFText_CountChars(handle)
    if count <= 0:
        return ""
    buffer = (ctypes.c_ushort * (2 * count + 2))()
    written = pdfium.FPDFText_GetText(handle, 0, count, buffer) - 1
    text = bytes(buffer)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
    if len(text) == count:
        return text
    codes = (pdfium.FPDFText_GetUnicode(handle, index) for index in range(count))
    return "".join(chr(min(code, 0x10FFFF)) for code in codes).replace("\x02", "\ufffe")
