"""A PDF page as pieces of text with their places. Asking PDFium about each character would triple the time."""

import ctypes
import math
import re
from typing import Any

import pypdfium2.raw as pdfium

from probant.claims import Span
from probant.sources.documents.inline import raised
from probant.sources.documents.pdf_gutters import Extent, Line, part_tight_tables
from probant.sources.documents.pdf_protocol import Piece

_LINE = re.compile(r"[^\s\0][^\r\n\ufffe]*(?:\ufffe|(?<=\S))")
_WORD = re.compile(r"\S+")
_WORD_OR_LEADER = re.compile(r"(?:\. ){5,}\.(?!\S)|\S+")
_LETTER = re.compile(r"[^\W\d]")
_DIGITS = re.compile(r"[0-9]+")
# In font sizes: the usual and the widest space between words, and the widest that letters are on average.
_USUAL_SPACE = 0.36
_WIDEST_SPACE = 0.8
_WIDEST_LETTERS = 1.15


def _unchecked(function: Any) -> Any:
    """The same C function, for integers and pointers only. Checking their types is over half of a call's time."""
    bare = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    bare.restype = function.restype
    return bare


_GET_BOX = _unchecked(pdfium.FPDFText_GetLooseCharBox)
_GET_ORIGIN = _unchecked(pdfium.FPDFText_GetCharOrigin)
_GET_MATRIX = _unchecked(pdfium.FPDFText_GetMatrix)
_GET_SIZE = _unchecked(pdfium.FPDFText_GetFontSize)
_COUNT_RUNS = _unchecked(pdfium.FPDFText_CountRects)
_GET_RUN = _unchecked(pdfium.FPDFText_GetRect)


class PageText:
    """The text of one page, turned upright."""

    def __init__(self, handle: Any, box: tuple[float, float, float, float]) -> None:
        self.handle = handle
        self.text = _characters(handle)
        self._rectangle = pdfium.FS_RECTF()
        self._matrix = pdfium.FS_MATRIX()
        self._edges = [ctypes.c_double() for _ in range(4)]
        self._to_rectangle, self._to_matrix = ctypes.byref(self._rectangle), ctypes.byref(self._matrix)
        self._to_edges = [ctypes.byref(edge) for edge in self._edges]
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
            is_dense, is_word = 0 < density <= usual * _WIDEST_LETTERS, " " not in piece.text
            is_in_doubt = (is_dense and not is_word) or _DIGITS.search(piece.text)
            has_gap, has_mark = self._unevenness(span, piece) if is_in_doubt else (False, False)
            is_whole = not has_mark and (is_word or (is_dense and not has_gap))
            found.append(Line(span, [piece] if is_whole else self._split(span, piece, has_mark)))
        part_tight_tables(found, self._word_extents)
        return [piece for line in found for piece in line.pieces]

    def _word_extents(self, span: Span) -> list[Extent]:
        return [self._extent(*word.span()) for word in _WORD.finditer(self.text, *span)]

    def _upright(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        """Left, right, top and bottom as a reader sees them."""
        turns = self._turns
        while turns:
            left, bottom, right, top, turns = -top, left, -bottom, right, turns - 1
        return left, right, -top, -bottom

    def _box(self, index: int) -> tuple[float, float, float, float]:
        box = self._rectangle
        _GET_BOX(self.handle, index, self._to_rectangle)
        return self._upright(box.left, box.bottom, box.right, box.top)

    def _extent(self, start: int, end: int) -> tuple[float, float]:
        """The left and right of some characters. Most of the time goes here, hence the shortcut."""
        if self._turns:
            return self._box(start)[0], self._box(end - 1)[1]
        box = self._rectangle
        _GET_BOX(self.handle, start, self._to_rectangle)
        left = box.left
        _GET_BOX(self.handle, end - 1, self._to_rectangle)
        return left, box.right

    def _type(self, index: int) -> tuple[float, float]:
        """A character's baseline and font size. Its box tells neither, as that depends on the font."""
        _GET_MATRIX(self.handle, index, self._to_matrix)
        size = abs(_GET_SIZE(self.handle, index)) * math.hypot(self._matrix.c, self._matrix.d)
        if not 2 < size < 200:  # Bitmap fonts have a scale of their own.
            _, _, top, bottom = self._box(index)
            size = max(bottom - top, 1.0)
        return self._baseline(index), size

    def _baseline(self, index: int) -> float:
        _GET_ORIGIN(self.handle, index, self._to_edges[0], self._to_edges[1])
        x, y = self._edges[0].value, self._edges[1].value
        return self._upright(x, y, x, y)[2] if self._turns else -y

    def _piece(self, start: int, end: int) -> Piece:
        letter = _LETTER.search(self.text, start, end)  # A bullet or a note's mark may start the line.
        y, size = self._type(letter.start() if letter else start)
        return Piece(self.text[start:end], *self._extent(start, end), y, size)

    def _unevenness(self, span: tuple[int, int], piece: Piece) -> tuple[bool, bool]:
        """Whether a gap parts the runs that draw a line, and whether one of them may be a raised number."""
        count = _COUNT_RUNS(self.handle, span[0], span[1] - span[0])
        has_gap = is_raised = False
        left, top, right, bottom = self._edges
        edge = piece.left
        for index in range(count if count > 1 else 0):
            _GET_RUN(self.handle, index, *self._to_edges)
            start, end, high, low = self._upright(left.value, bottom.value, right.value, top.value)
            has_gap = has_gap or start - edge > _WIDEST_SPACE * piece.size
            # Quotation marks are raised too, but not as tall as a digit.
            is_raised = is_raised or (low < piece.y - 0.12 * piece.size and low - high > 0.32 * piece.size)
            edge = end
        return has_gap, is_raised and bool(_DIGITS.search(piece.text))

    def _split(self, span: tuple[int, int], line: Piece, has_mark: bool) -> list[Piece]:
        pieces: list[Piece] = []
        piece = None
        for word in _WORD_OR_LEADER.finditer(self.text, *span):
            start, end = word.span()
            left, right = self._extent(start, end)
            if piece and -line.size < left - piece.right < _WIDEST_SPACE * line.size:
                if left - piece.right > _USUAL_SPACE * piece.size:
                    piece.gaps += ((len(piece.text), piece.right, left),)
                piece.text += " "
            else:
                y, size = self._type(start) if piece else (line.y, line.size)
                is_mark = size < 0.85 * line.size and abs(y - line.y) < 0.6 * line.size
                pieces.append(piece := Piece("", left, right, line.y if is_mark else y, line.size if is_mark else size))
            piece.text += self._with_marks(start, end, piece) if has_mark else word[0]
            piece.right = right
        return pieces

    def _with_marks(self, start: int, end: int, line: Piece) -> str:
        """A word with its small raised digits as superscripts."""
        text = self.text[start:end]
        for digits in _DIGITS.finditer(text):
            first = digits.end()
            while first > digits.start() and self._is_raised(start + first - 1, line):
                first -= 1
            if first < digits.end():
                text = text[:first] + raised(text[first : digits.end()]) + text[digits.end() :]
        return text if text.isascii() else re.sub(r"(?<=[⁰¹²³⁴-⁹]),(?=[⁰¹²³⁴-⁹])", "˒", text)

    def _is_raised(self, index: int, line: Piece) -> bool:
        rise = line.y - self._baseline(index)
        return 0.15 * line.size < rise < 0.7 * line.size and self._type(index)[1] < 0.9 * line.size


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
