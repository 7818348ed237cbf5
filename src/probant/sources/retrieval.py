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
from probant.words import stems

EVIDENCE_SIZE = 140
_SHORTLIST = 200
_CONTENDERS = 40
_MOST_HOLDERS = 2000
_REPEAT_CREDIT = 0.25
_LEAST_GAIN = 0.08
_ENOUGH = 0.7
_PIECE = re.compile(r"[^\W_]{1,12}|\S")
_DISABLED_CODE = re.compile(
    r"(?:\S+\.\w+: )?(?:#|//|--|;)\s*(?:(?:export|const|let|var|return|await) )?@?[\w.\[\]\"'-]+(?:\s*=[^=]|\(.*\);?$)"
)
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
            index = _index(region.source)
            holders = {term: _within(positions, index[term]) for term in wanted if term in index}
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
            found = [excerpt for excerpt in found if not _is_disabled_code(excerpt)] or found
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
        usable = (e for e in self.shortlist if not (_is_header(e) or is_addressed_to_checker(e.text, self.statement)))
        contenders = list(islice(usable, _CONTENDERS))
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
            if not fills_budget and room < budget * 0.6 and is_enough:
                break
            for excerpt in (best, *self._background(best)):
                if excerpt not in chosen and (not chosen or excerpt.size <= room):
                    chosen.append(excerpt)
                    covered.update(self._matches.get(excerpt, ()))
                    room -= excerpt.size
            contenders = [excerpt for excerpt in contenders if excerpt not in chosen and excerpt.size <= room]
        return chosen

    def in_order(self, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
        """As a reader would meet them."""
        return sorted(excerpts, key=lambda excerpt: (self._source_order[excerpt.source], excerpt.position))

    @cached_property
    def _source_order(self) -> dict[Source, int]:
        return {region.source: order for order, region in enumerate(self.regions)}

    def _gain(self, excerpt: Excerpt, weights: dict[str, float], is_beside_chosen: bool = False) -> float:
        weight = sum(map(weights.__getitem__, self._matches.get(excerpt, ())))
        if is_beside_chosen:
            weight = weight * 1.2 + 0.3
        return float(weight / (excerpt.size + 20) ** 0.5)

    def _background(self, excerpt: Excerpt) -> list[Excerpt]:
        """What a passage needs in order to be understood: the sentence before a pronoun, a table's title."""
        passages, position = excerpt.source.passages, excerpt.position
        if excerpt.passage.kind == "row":
            needed = title_position(excerpt)
        else:
            needed = (
                position - 1
                if position and passages[position].kind == "sentence" and leans_back(excerpt.text)
                else None
            )
        cited = (positions for region, positions in self._ranges.items() if region.source is excerpt.source)
        return [Excerpt(excerpt.source, needed)] if needed is not None and any(needed in p for p in cited) else []


def title_position(row: Excerpt) -> int | None:
    """Where the title of a row's table stands, if it has one."""
    passages = row.source.passages
    first = bisect_left(passages, row.passage.group, hi=row.position, key=lambda passage: passage.group)
    return None if passages[first].kind == "row" or _is_header(Excerpt(row.source, first)) else first


def _is_disabled_code(excerpt: Excerpt) -> bool:
    """`# TIMEOUT = 600` has all the words of a claim about the time-out, and sets nothing."""
    return excerpt.passage.kind == "line" and _DISABLED_CODE.match(excerpt.text) is not None


def _is_header(excerpt: Excerpt) -> bool:
    """A table's header line, which each row repeats."""
    if excerpt.passage.kind != "heading":
        return False
    after = excerpt.source.passages[excerpt.position + 1 : excerpt.position + 2]
    return any(passage.kind == "row" and passage.group == excerpt.passage.group for passage in after)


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


_indexes: WeakKeyDictionary[Source, dict[str, list[int]]] = WeakKeyDictionary()
_indexing = threading.Lock()


def _index(source: Source) -> dict[str, list[int]]:
    """The positions of the passages that hold each term, built once for as long as the source lives."""
    with _indexing:
        if source not in _indexes:
            index = defaultdict(list)
            for position, passage in enumerate(source.passages):
                for term in set(terms(passage.text)):
                    index[term].append(position)
            _indexes[source] = index
        return _indexes[source]
