"""Choosing the few passages that bear on a claim. Short evidence is both faster to review and more accurate."""

import heapq
import math
import re
import threading
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from probant.claims import Span
from probant.sources.orders import is_addressed_to_checker
from probant.sources.passage import Passage
from probant.sources.source import Source
from probant.sources.surroundings import command_position, is_disabled_code, is_header, is_logged, title_position
from probant.sources.translations import other_names, translations
from probant.words import french_lead, stems

EVIDENCE_SIZE = 140
_SHORTLIST = 200
_CONTENDERS = 40
_MOST_HOLDERS = 2000
_REPEAT_CREDIT = 0.25
_LEAST_GAIN = 0.08
_ENOUGH = 0.7
_FEW_WORDS = 0.3
_PROMINENT = 2
_SAME_MATTER = 0.25
_LANGUAGE_SAMPLE = 12
_PIECE = re.compile(r"[^\W_]{1,12}|\S")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
"""Parts the words of a name such as `maxRetries`."""
_ABOUT_COMMENTS = re.compile(r"comment|disabled|désactiv", re.IGNORECASE)
_LEANS_BACK = re.compile(
    r"\W*(?:he|she|it|they|his|her|its|their|this|these|that|those|both|of these"
    r"|ils?|elles?|son|sa|ses|leurs?|cel(?:a|ui|le)|ces?|cette|ceux)\b",
    re.IGNORECASE,
)


class Region(NamedTuple):
    """A source, or the part of it that a claim cites."""

    source: Source
    span: Span | None = None


class Excerpt(NamedTuple):
    """A passage, with the source that holds it."""

    source: Source
    position: int

    @property
    def passage(self) -> Passage:
        return self.source.passages[self.position]

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def size(self) -> int:
        """Its words and marks: about what it costs a model, for code and tables as for prose."""
        return _size(self.source.passages[self.position].text)


@lru_cache(maxsize=4096)
def _size(text: str) -> int:
    return len(_PIECE.findall(text))


def terms(text: str) -> list[str]:
    """What texts are matched by."""
    return [term_of(stem) for stem in stems(text)]


@lru_cache(maxsize=1024)
def term_set(text: str) -> frozenset[str]:
    """The `terms` of a short text that is compared many times."""
    return frozenset(terms(text))


def term_of(stem: str) -> str:
    """A stem cut short, so that a word meets its derivatives and its French cognate."""
    return stem if stem.isdigit() else stem[:5]


def leans_back(text: str) -> bool:
    """Whether a sentence opens with a pronoun, and so needs the one before."""
    return _LEANS_BACK.match(text) is not None


class Search:
    """One statement against the regions that may support it."""

    def __init__(self, statement: str, regions: Sequence[Region]) -> None:
        self.statement = statement
        self.regions = regions
        self._ranges = {region: _positions(region) for region in regions}
        self._matches: dict[Excerpt, list[str]] = defaultdict(list)
        wanted = dict.fromkeys(terms(statement))
        frequency = Counter[str]()
        for region, positions in self._ranges.items():
            index, source_in_french = _index(region.source)
            holders = {term: _within(positions, index[term]) for term in wanted if term in index}
            for term, others in _equivalents(statement, source_in_french).items():
                if term not in index and (held := _holding_any(others, index)):
                    holders[term] = _within(positions, held)
            common = {term: found for term, found in holders.items() if len(found) > _MOST_HOLDERS}
            rare = {position for term, found in holders.items() if term not in common for position in found}
            for term, held in holders.items():
                # A word that is in every row of a long table only adds to the rows that a rarer one picks.
                walked = sorted(rare.intersection(held).union(held[:_MOST_HOLDERS])) if term in common else held
                frequency[term] += len(held) - len(walked)
                for position in walked:
                    if term not in (found := self._matches[Excerpt(region.source, position)]):
                        found.append(term)
                        frequency[term] += 1
        total = sum(map(len, self._ranges.values()))
        self.weights = {term: math.log(1 + (total + 1) / (frequency[term] + 0.5)) for term in wanted}
        self.missing = [term for term in wanted if not frequency[term]]
        """The statement's terms that stand nowhere in the regions."""

    @cached_property
    def shortlist(self) -> list[Excerpt]:
        """The best passages first. All of them, unless the regions are long."""
        best = heapq.nlargest(_SHORTLIST, self._matches, key=lambda excerpt: self._gain(excerpt, self.weights))
        others = (
            excerpt
            for region, positions in self._ranges.items()
            for position in positions
            if (excerpt := Excerpt(region.source, position)) not in self._matches
        )
        found = list(dict.fromkeys([*best, *islice(others, _SHORTLIST - len(best))]))
        if not _ABOUT_COMMENTS.search(self.statement):
            found = [excerpt for excerpt in found if not is_disabled_code(excerpt.passage)] or found
        return found

    def coverage(self, excerpts: Iterable[Excerpt], part: str | None = None) -> float:
        """The share of the statement's terms, or of a part's, that the excerpts hold, rare terms counting more."""
        found = {term for excerpt in excerpts for term in self._matches.get(excerpt, ())}
        wanted = self.weights if part is None else {term: self.weights.get(term, 0) for term in terms(part)}
        return math.fsum(wanted.get(term, 0) for term in found) / (math.fsum(wanted.values()) or 1)

    def evidence(self, budget: int = EVIDENCE_SIZE, thorough: bool = False) -> list[Excerpt]:
        """About `budget` words and marks that together cover the statement, the most telling first.

        Unless `thorough`, it stops early once further passages add little.
        """
        usable = (
            e
            for e in self.shortlist
            if not (is_header(e.source.passages, e.position) or is_addressed_to_checker(e.text, self.statement))
        )
        contenders = list(islice(usable, _CONTENDERS))
        likeliest = [e for e in contenders if e.passage.prominence >= _PROMINENT and e.size <= budget]
        fills_budget = thorough or sum(excerpt.size for excerpt in contenders) <= budget
        chosen: list[Excerpt] = []
        covered = Counter[str]()
        first_gain = 0.0
        room = budget
        while contenders and room > 0:
            weights = {term: weight * _REPEAT_CREDIT ** covered.get(term, 0) for term, weight in self.weights.items()}
            beside = {(source, position + step) for source, position in chosen for step in (-1, 1)}
            gain, best = max([(self._gain(e, weights, e in beside), e) for e in contenders], key=itemgetter(0))
            first_gain = first_gain or gain
            adds_nothing = all(covered[term] for term in self._matches.get(best, ()))
            is_enough = gain < _LEAST_GAIN * first_gain or (adds_nothing and self.coverage(chosen) >= _ENOUGH)
            if (gain < 0 and chosen) or (not fills_budget and room < budget * 0.6 and is_enough):
                break
            for excerpt in (best, *self._background(best, is_first=not chosen)):
                if excerpt not in chosen and (not chosen or excerpt.size <= room):
                    chosen.append(excerpt)
                    covered.update(self._matches.get(excerpt, ()))
                    room -= excerpt.size
            contenders = [excerpt for excerpt in contenders if excerpt not in chosen and excerpt.size <= room]
        # A function is long, and would lose its place to any few lines that share a word with the statement.
        has_code = any(excerpt.passage.prominence >= _PROMINENT for excerpt in chosen)
        return chosen if has_code or self.coverage(chosen) >= _ENOUGH else chosen + likeliest[:1]

    def in_order(self, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
        """As a reader would meet them."""
        return sorted(excerpts, key=lambda excerpt: (self._source_order[excerpt.source], excerpt.position))

    @cached_property
    def _source_order(self) -> dict[Source, int]:
        return {region.source: order for order, region in enumerate(self.regions)}

    @cached_property
    def _shares_few_words(self) -> bool:
        """Whether no passage has much of the statement, those aside that are unlikely to be meant."""
        likely = (found for excerpt, found in self._matches.items() if excerpt.passage.prominence >= 0)
        return max(map(len, likely), default=0) < max(2, len(self.weights) * _FEW_WORDS)

    def _gain(self, excerpt: Excerpt, weights: dict[str, float], is_beside_chosen: bool = False) -> float:
        weight = sum(map(weights.__getitem__, self._matches.get(excerpt, ())))
        if prominence := excerpt.passage.prominence:
            # It decides only where the words do not.
            weight += prominence if self._shares_few_words or prominence < 0 else weight * prominence / 10
        if is_beside_chosen:
            weight = weight * 1.2 + 0.3
        return float(weight / (excerpt.size + 20) ** 0.5)

    def _background(self, excerpt: Excerpt, is_first: bool) -> list[Excerpt]:
        """What a passage needs beside it: the sentence before a pronoun, a title, a command, a log's last word."""
        passages, position = excerpt.source.passages, excerpt.position
        needed = None
        if excerpt.passage.kind == "row":
            needed = title_position(passages, position)
        elif excerpt.passage.kind == "sentence" and position and leans_back(excerpt.text):
            needed = position - 1
        elif is_first and is_logged(excerpt.passage):
            needed = self._last_word(excerpt)
        elif excerpt.passage.kind == "line":
            needed = command_position(passages, position)
        cited = (positions for region, positions in self._ranges.items() if region.source is excerpt.source)
        return [Excerpt(excerpt.source, needed)] if needed is not None and any(needed in p for p in cited) else []

    def _last_word(self, line: Excerpt) -> int | None:
        """The later line that has most of what this one shares with the statement; the last, if several do."""
        own = {term: self.weights[term] for term in self._matches.get(line, ())}
        later = (
            (round(sum(own.get(term, 0) for term in found), 6), other.position)
            for other, found in self._matches.items()
            if other.source is line.source and other.position > line.position
        )
        weight, position = max(later, default=(0, None))
        is_usable = position and not is_addressed_to_checker(line.source.passages[position].text, self.statement)
        return position if is_usable and weight >= _SAME_MATTER * sum(own.values()) > 0 else None


def _positions(region: Region) -> range:
    passages = region.source.passages
    if region.span is None:
        return range(len(passages))
    start, end = region.span
    return range(
        bisect_right(passages, start, key=lambda passage: passage.span[1]),
        bisect_left(passages, end, key=lambda passage: passage.span[0]),
    )


def _within(positions: range, found: list[int]) -> list[int]:
    return found[bisect_left(found, positions.start) : bisect_left(found, positions.stop)]


@lru_cache(maxsize=64)
def _equivalents(statement: str, source_in_french: bool) -> dict[str, list[list[str]]]:
    """For a term of the statement, the terms that together may stand for it: its translation, a place's other name."""
    found: dict[str, list[list[str]]] = defaultdict(list)
    lead = french_lead(statement)
    if lead < 0 if source_in_french else lead > 0:
        known = translations(into_english=not source_in_french)
        for stem in stems(statement):
            found[term_of(stem)] += [[term_of(other)] for other in known.get(stem, ())]
    for name, others in other_names(statement):
        for term in terms(name):
            found[term] += filter(None, map(terms, others))
    return found


def _holding_any(phrases: list[list[str]], index: dict[str, list[int]]) -> list[int]:
    held = (
        set.intersection(*(set(index.get(term, ())) for term in phrase)) for phrase in phrases if phrase[0] in index
    )
    return sorted(set[int]().union(*held))


_indexes: WeakKeyDictionary[Source, tuple[dict[str, list[int]], bool]] = WeakKeyDictionary()
_indexing = threading.Lock()


def _index(source: Source) -> tuple[dict[str, list[int]], bool]:
    """The positions of the passages that hold each term, and whether they are French. Kept while the source lives."""
    with _indexing:
        if source not in _indexes:
            index = defaultdict(list)
            for position, passage in enumerate(source.passages):
                parts = _HUMP.sub(" ", passage.text) if passage.kind == "line" else passage.text
                for term in set(terms(passage.text if parts == passage.text else f"{passage.text} {parts}")):
                    index[term].append(position)
            sample = source.passages[:: len(source.passages) // _LANGUAGE_SAMPLE + 1]
            _indexes[source] = index, french_lead(" ".join(passage.text[:100] for passage in sample)) > 0
        return _indexes[source]
