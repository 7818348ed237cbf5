"""The stretches of a long document that may bear on a statement, found by plain text search.

Cutting 1,000 pages into sentences and stemming them takes longer than extracting them, and a claim needs a few.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from os.path import commonprefix

from probant.claims import Span
from probant.sources.documents.passages import passages_of
from probant.sources.documents.writing import Part
from probant.sources.passage import Passage
from probant.words import fold, words

LONG_CHARACTERS = 300_000
_STRETCH_CHARACTERS = 2500
_CONTENDERS = 40
_KEPT = 12
_SEPARATOR = re.compile(r"[.,](?<=\d.)(?:0{1,2}(?!\d)|(?=\d))")  # As stems drop them from a number.
_SENTENCE_END = re.compile(r"\. |\n")

_Test = Callable[[str], object]


class Skimmer:
    """Stretches are whole parts, and a table stays with the part before, which may be its title."""

    def __init__(self, text: str, parts: Sequence[Part]) -> None:
        self._text = text
        self._stretches: list[list[Part]] = []
        for part in parts:
            first = self._stretches[-1][0] if self._stretches else None
            if not first or (part.start - first.start > _STRETCH_CHARACTERS and part.kind not in ("table", "item")):
                self._stretches.append([])
            self._stretches[-1].append(part)
        self._spans = [(stretch[0].start, stretch[-1].end) for stretch in self._stretches]
        self._folded = [_SEPARATOR.sub("", fold(text[start:end])) for start, end in self._spans]
        self._holders: dict[str, dict[int, None]] = {}

    def passages(self, statement: str, cited: Iterable[Span]) -> list[Passage]:
        """Those of the best stretches and of the `cited` spans, after the document's opening."""
        chosen = {0, *self._best(statement)}
        for start, end in cited:
            chosen.update(index for index, span in enumerate(self._spans) if span[0] < end and start < span[1])
        return passages_of(self._text, (part for index in sorted(chosen) for part in self._stretches[index]))

    def _best(self, statement: str) -> list[int]:
        """By the rare words that they hold, above all in one sentence. Each word that is anywhere is in one."""
        tests = {needle: _test(needle) for needle in _needles(statement)}
        holders = {needle: self._holding(needle, test) for needle, test in tests.items()}
        weights = {needle: math.log(1 + len(self._spans) / len(found)) for needle, found in holders.items() if found}
        scores = Counter[int]()
        for needle, weight in weights.items():
            scores.update(dict.fromkeys(holders[needle], round(100 * weight)))
        contenders: list[int] = []
        for _, tied in groupby(scores.most_common(), lambda pair: pair[1]):
            contenders += (index for index, _ in tied)
            if len(contenders) >= _CONTENDERS:
                break
        for index in contenders:
            sentences = _SENTENCE_END.split(self._folded[index])
            sums = [0.0] * len(sentences)
            for needle, weight in [pair for pair in weights.items() if index in holders[pair[0]]]:
                for number in [n for n, sentence in enumerate(sentences) if needle in sentence]:
                    sums[number] += weight if tests[needle](sentences[number]) else 0
            scores[index] += round(200 * max(sums))
        best = [index for index, _ in scores.most_common(_KEPT)]
        return best + [max(holders[needle], key=scores.__getitem__) for needle in weights]

    def _holding(self, needle: str, test: _Test) -> dict[int, None]:
        """The positions of the stretches, as an ordered set."""
        if needle not in self._holders:
            self._holders[needle] = {n: None for n, text in enumerate(self._folded) if needle in text and test(text)}
        return self._holders[needle]


def _needles(statement: str) -> set[str]:
    """The start that each word shares with its other forms."""
    found = set()
    for (start, end), stem, is_content in words(statement):
        written = fold(statement[start:end])
        shared = commonprefix([written, stem[:5]])  # noqa: RUF071
        if is_content and stem:
            found.add(stem if stem.isdigit() else shared if len(shared) > 2 else written)
    return found


def _test(needle: str) -> _Test:
    """Whether a text has a word that starts so, or this very number. The literal comes first, which is fast."""
    literal = re.escape(needle)
    return re.compile(
        rf"{literal}(?<!\d{literal})(?!\d)" if needle.isdigit() else rf"{literal}(?<![^\W\d_]{literal})"
    ).search
