"""Where sentences start and end, in English and French."""

import re
import unicodedata

import sentencex

from probant.claims import Span
from probant.decoding import well_formed

# What sentencex's English rules take for the end of a sentence, by what must follow for it not to be one.
_BEFORE_ANYTHING = frozenset("M MM Mme Mmes Mlle Mlles Mgr Pr Dr Ste cf Cf c.-à-d p.ex resp vs e.g i.e".split())  # noqa: SIM905
_BEFORE_A_FIGURE = frozenset(
    "janv févr fév fevr avr juil juill sept oct nov déc jan feb mar apr jun jul aug sep dec lun mer jeu ven sam dim "  # noqa: SIM905
    "env approx ca art al p pp chap ch vol fig tab éd réf ref tél tel max min moy est sect sec eq éq av".split()
)
_OPENERS = (
    "The This That These Those It In On We They He She But There Le La Les Il Elle Ils Elles Ce Cette Nous Un Une"
)
_LAST_WORD = re.compile(r"(?<![\w°/])([^\W\d_]+(?:\.-?[^\W\d_]+-?[^\W\d_]*)*)\.$")
_FIGURE = re.compile(r"[~≈$€£]?\d|[LRD]\.? ?\d|[IVX]{2,}\b")
_INITIALS = re.compile(r"(?:[A-ZÉ]\.-)+[A-ZÉ]")
_OPENER = re.compile(rf"(?:{_OPENERS.replace(' ', '|')}) ")
_ITEM_NUMBER = re.compile(r"(?:\d{1,3}\.)+|[a-z]\.")
# The other way round: units and plain words that it takes for abbreviations.
_UNITS = "s h m g l t K mm min Mo"
_WORDS = "etc OK ok sens ont arc va sept art may May me ill fed id miss no"
_LETTERED = "plan vitamin vitamine option type phase appendix annexe group groupe hepatitis hépatite"
_NO_ABBREVIATION = [
    *(rf"(?<=\d{space}{unit}\.)" for unit in _UNITS.split() for space in ("", r"\s")),
    *(rf"(?<=\b{word}\.)" for word in _WORDS.split()),
    *(rf"(?<=\b(?i:{word})\s[A-Z]\.)" for word in _LETTERED.split()),
]
# It also reads the end of `notes.c` or `README.md` as an initial or a title. "a.m" and "p.ex" are no such names.
_AFTER_NAME = [
    r"(?<=\w\.[ch]\.)|(?<=\w\.(?:md|rs)\.)",
    *(rf"(?<=\w\w\.[a-z]{{{length}}}\.)" for length in (1, 2, 3, 4)),
]
_MISSED_STOP = re.compile(
    rf"\.(?:(?=\s+[A-ZÀ-Ý][a-zà-ÿ'’ ])(?:{'|'.join(_NO_ABBREVIATION)})|(?=\s+[^\sa-zà-ÿ(])(?:{'|'.join(_AFTER_NAME)}))"
)
_INNER_BREAK = re.compile(r"[.!?…。！？\n].", re.DOTALL)


def sentence_spans(text: str) -> list[Span]:
    """The sentences of `text`, in order and trimmed; together they hold every character that is not a space.

    A blank line ends a sentence, a single line break does not. A quotation or a bracket stays whole.
    """
    if not _INNER_BREAK.search(text):  # Most lines are one sentence.
        start, end = trimmed(text, 0, len(text))
        return [(start, end)] if start < end else []
    spans: list[Span] = []
    mended = _MISSED_STOP.sub("!", well_formed(text))
    for boundary in sentencex.get_sentence_boundaries("en", mended):
        start, end = trimmed(text, boundary["start_index"], boundary["end_index"])
        if start == end:
            continue
        if spans and _runs_on(text, spans[-1], start):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the spaces at its ends; empty if there is nothing else."""
    piece = text[start:end].rstrip()
    end = start + len(piece)
    return end - len(piece.lstrip()), end


def _runs_on(text: str, sentence: Span, following: int) -> bool:
    """Whether the stop that ends `sentence` only marks an abbreviation, an item's number or a dotted name."""
    start, end = sentence
    if text[end - 1] not in ".?!" or text.count("\n", end, following) > 1:
        return False
    if end == following:
        return not _OPENER.match(text, following)
    if _ITEM_NUMBER.fullmatch(text, start, end):
        return True
    last = _LAST_WORD.search(unicodedata.normalize("NFC", text[max(start, end - 16) : end]))
    word = last[1] if last else ""
    if word.lower() in _BEFORE_A_FIGURE and _FIGURE.match(text, following):
        return True
    return word in _BEFORE_ANYTHING or bool(_INITIALS.fullmatch(word))
