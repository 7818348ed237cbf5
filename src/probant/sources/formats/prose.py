"""Plain text and Markdown: one passage a sentence or heading."""

import re
from collections.abc import Iterator

from probant.claims import Span
from probant.sentences import sentence_spans
from probant.sources.formats.pieces import RULE, short_spans, without_markup
from probant.sources.passage import Passage

_MARKS = re.compile(r"\s*+(?:>\s*+)*+(?:(?P<heading>#{1,6}\s+)|(?P<item>[-*•◦▪]\s+|(?=\d{1,2}[.)]\s|\+\s)))?")
_QUOTE_MARKS = re.compile(r"[\r\n][ \t]*>[> \t]*")
_OPEN_END = re.compile(
    r"(?:,|\b(?:the|an?|of|in|to|and|or|by|for|with|from|at|on|is|was|le|la|les|une?|de|du|des|à|au|en|et|ou|par|pour)"
    r"|\b(?:M|Mme|Mrs?|Dr)\.)$"
)
_STOPS = (".", "!", "?", ":", '."', ".”", "»", ".)")
# Text is wrapped at a width between these; longer lines are whole paragraphs.
_NARROWEST, _WIDEST = 30, 130


def prose_passages(text: str, lines: list[Span], group: int) -> Iterator[Passage]:
    """The sentences and headings of lines that no blank line separates."""
    for (start, end), is_heading in _unwrapped(text, lines):
        piece = text[start:end]
        if "\n" in piece or "\r" in piece:
            piece = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), piece).replace("\n", " ").replace("\r", " ")
        for sentence in [(0, len(piece))] if is_heading else sentence_spans(piece):
            for first, last in short_spans(piece, *sentence):
                said = without_markup(piece[first:last])
                yield Passage((start + first, start + last), said, "heading" if is_heading else "sentence", group=group)


def _unwrapped(text: str, lines: list[Span]) -> list[tuple[Span, bool]]:
    """Lines without their marks, joined where only wrapping parts them, each with whether it is a heading."""
    written = [text[start:end].rstrip() for start, end in lines]
    # With no stop anywhere, the lines are the items of a list or menu.
    has_sentences = any(line.endswith(_STOPS) or ". " in line for line in written)
    width = max(map(len, written))
    units: list[tuple[Span, bool]] = []
    previous, in_item = "", False
    for (start, end), line in zip(lines, written, strict=True):
        if RULE.fullmatch(line):
            if previous and line.startswith(("===", "---")) and not previous.endswith(_STOPS):
                units[-1] = units[-1][0], True
            previous = ""
            continue
        marks = _MARKS.match(line)
        assert marks
        continues_item = in_item and previous and line[0].isspace()
        if not marks.lastgroup and (continues_item or (has_sentences and _wraps(previous, line[marks.end() :], width))):
            units[-1] = (units[-1][0][0], end), False
        else:
            units.append(((start + marks.end(), end), marks.lastgroup == "heading"))
            in_item = marks.lastgroup == "item"
        previous = "" if units[-1][1] else line
    return units


def _wraps(line: str, following: str, width: int) -> bool:
    """Whether a sentence may run from `line` into the next, in a paragraph whose longest line is `width`."""
    if not line or not following:
        return False
    if _OPEN_END.search(line, max(0, len(line) - 6)):
        return True
    if len(line) < _NARROWEST:
        return False
    first_word = following.split(maxsplit=1)[0]
    if first_word.endswith(":"):
        return first_word.islower() and len(line) + len(first_word) >= width
    if following[0].islower():
        return not line.endswith(_STOPS) or width <= _WIDEST
    return (
        1.5 * _NARROWEST <= width <= _WIDEST
        and len(line) + len(first_word) >= 0.9 * width
        and not line.endswith(_STOPS)
    )
