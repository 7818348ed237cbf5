"""All that one step of arithmetic makes of a source's figures: shares, changes, sums, ratios, lengths of time."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from probant.checks.sightings import Sighting, counted, is_minor_part
from probant.figures.dates import Date
from probant.figures.quantity import Quantity
from probant.figures.units import DAY, PERCENT, POINTS, RANK, TIMES, YEAR, Unit

_MOST_OPERANDS = 24
_MOST_ADDENDS = 6
_LIKE_SIZE = 20
_MOMENTS = ("year", "day", "day of the year", "clock")
_PART_OF_WHOLE = re.compile(
    r"\b(?:of (?:these|those|them|which|whom)|(?:of|of the|sur|sur les) \d|dont|parmi|d['’]entre)", re.IGNORECASE
)
_BEFORE_WHOLE = re.compile(r"\b(?:out of|sur) $")
_LISTED = re.compile(r"(?: [^\W\d][\w'’-]*){1,4}?(?:,| and| et) ")
_PREDICATE = re.compile(r" (?:were|was|are|have|had|of|ont|sont|étaient|d['’]entre)\b")


class Term(NamedTuple):
    """An operand, in the base unit of its dimension."""

    sighting: Sighting
    value: float
    dimension: str | None

    def __str__(self) -> str:
        return self.sighting.figure.text


class Outcome(NamedTuple):
    """`cue` names the words that announce the operation; a share or a ratio needs none."""

    value: float
    cue: str | None
    terms: Sequence[Term]
    working: str
    """With a `{}` for each term."""
    gloss: str
    """What follows the claim's figure, with a `{}` for each term but the first."""
    sign: int = 0
    """Of a difference: whether the first term is the larger or the smaller."""


def outcomes(unit: Unit | None, given: Sequence[Sighting], factors: Sequence[float]) -> Iterator[Outcome]:
    """The results that could be written in `unit`. `factors` are those that the claim itself brings."""
    terms = measured_terms(given, unit)
    measures = [term for term in terms if term.dimension not in _MOMENTS]
    if unit == TIMES:
        yield from (
            Outcome(a.value / b.value, None, (a, b), "{} ÷ {}", "as much as {}")
            for a, b in _pairs(measures)
            if a.value > b.value != 1
        )
        return
    if unit == PERCENT:
        yield from _percentages(measures)
    wanted = {"percent" if unit == POINTS else unit and unit.dimension, None}
    like = [term for term in measures if unit is None or term.dimension in wanted]
    # A bare number that counts nothing else is in the claim's unit.
    if unit:
        like = [t for t in like if t.dimension or not _is_count(t.sighting)]
        like = [t if t.dimension else t._replace(value=t.value * unit.factor) for t in like]
    yield from _differences(like, unit)
    yield from _remainders(like)
    yield from _intervals([term for term in terms if term.dimension in _MOMENTS])
    yield from _sums(like)
    yield from _products(like, measures, factors)


def measured_terms(given: Sequence[Sighting], unit: Unit | None) -> list[Term]:
    """The operands for a result in `unit`. In "120 litres on Saturday and 180 on Sunday", both are litres."""
    terms = [term for sighting in given if (term := _as_term(sighting, unit))][:_MOST_OPERANDS]
    for index, term in enumerate(terms[1:], 1):
        before, figure = terms[index - 1], term.sighting.figure
        is_bare = not (term.dimension or _is_count(term.sighting)) and term.sighting.header is None
        is_measure = before.dimension not in (None, "percent", "temperature", *_MOMENTS)
        if is_bare and is_measure and before.sighting.excerpt == term.sighting.excerpt:
            assert isinstance(figure, Quantity) and isinstance(before.sighting.figure, Quantity)
            if 1 / _LIKE_SIZE < (ratio := figure.values[0] / before.sighting.figure.values[0]) < _LIKE_SIZE:
                terms[index] = Term(term.sighting, before.value * ratio, before.dimension)
    return terms


def _as_term(sighting: Sighting, unit: Unit | None) -> Term | None:
    figure, is_time = sighting.figure, unit is not None and unit.dimension == "time"
    if isinstance(figure, Quantity):
        if figure.weak or figure.unit == RANK or not (is_time if figure.clock else figure.value):
            return None
        return Term(sighting, figure.value, "clock" if figure.clock else figure.dimension)
    if not (isinstance(figure, Date) and is_time) or (figure.years and figure.years[0] != figure.years[1]):
        return None
    if unit == YEAR or (unit and unit.factor > YEAR.factor):
        return Term(sighting, figure.years[0] * YEAR.factor, "year") if figure.years else None
    month, day = figure.days[0]
    if not month or len(figure.days) > 1 or figure.weak:
        return None
    days = date(figure.years[0] if figure.years else 2001, month, 1).toordinal() + (day or 15)
    return Term(sighting, days * DAY.factor, "day" if figure.years else "day of the year")


def _is_count(sighting: Sighting) -> bool:
    """ "3 tests", or the whole in "1 failed out of 3"."""
    return bool(counted(sighting) or _BEFORE_WHOLE.search(sighting.excerpt.text, 0, sighting.figure.span[0]))


def _pairs(terms: Sequence[Term]) -> list[tuple[Term, Term]]:
    return [(a, b) for a, b in permutations(terms, 2) if a.dimension == b.dimension and _are_aligned((a, b))]


def _percentages(terms: list[Term]) -> Iterator[Outcome]:
    has_whole = any(_PART_OF_WHOLE.search(text) for text in {term.sighting.excerpt.text for term in terms})
    lists = _lists(terms)
    for a, b in _pairs(terms):
        change = 100 * abs(a.value - b.value) / abs(b.value)
        if a.value > b.value:
            yield Outcome(change, "difference", (a, b), "({0} − {1}) ÷ {1}", "more than {}", 1)
        else:
            yield Outcome(change, "difference", (a, b), "({1} − {0}) ÷ {1}", "less than {}", -1)
        if a.dimension == "percent" or a.value <= 0 or b.value <= 0:
            continue
        # Of "54 juniors and 108 adults", neither is the whole.
        if any(a in members and b in members for members in lists):
            continue
        if a.value < b.value:
            yield Outcome(100 * a.value / b.value, None, (a, b), "{} ÷ {}", "of {}")
            yield Outcome(change, "rest", (b, a), "({0} − {1}) ÷ {0}", "are not among the {}")
        if not has_whole:
            yield Outcome(100 * a.value / (a.value + b.value), None, (a, b), "{0} ÷ ({0} + {1})", "of the total")
    for members in lists:
        total, added = math.fsum(t.value for t in members), " + ".join(f"{{{n}}}" for n in range(len(members)))
        for a in members if total else ():
            group = (a, *(term for term in members if term is not a))
            yield Outcome(100 * a.value / total, None, group, f"{{0}} ÷ ({added})", "of the total")
    for term in terms:
        if term.dimension == "percent":
            yield Outcome(100 - term.value, "rest", (term,), "100% − {}", "are the others")


def _lists(terms: list[Term]) -> list[list[Term]]:
    """Counts that a sentence enumerates."""
    runs: list[list[Term]] = []
    for a, b in pairwise(terms):
        text, (start, end) = b.sighting.excerpt.text, b.sighting.figure.span
        if a.sighting.excerpt != b.sighting.excerpt or a.dimension or b.dimension or a.sighting.header is not None:
            continue
        if _LISTED.fullmatch(text, a.sighting.figure.span[1], start) and not _PREDICATE.match(text, end):
            if not (runs and runs[-1][-1] is a):
                runs.append([a])
            runs[-1].append(b)
    # A bare comma also parts a whole from its part: « Sur 120 élèves, 90 viennent ».
    return [run for run in runs if run[-1].sighting.excerpt.text[run[-1].sighting.figure.span[0] - 2] != ","]


def _differences(terms: list[Term], unit: Unit | None) -> Iterator[Outcome]:
    for a, b in _pairs(terms):
        # Between two percentages lie points; a claim that says "%" is left to the reviewer.
        if a.value > b.value and not (unit == PERCENT and a.dimension):
            yield Outcome(a.value - b.value, "difference", (a, b), "{} − {}", "more than {}", 1)
            yield Outcome(a.value - b.value, "difference", (b, a), "{1} − {0}", "less than {}", -1)
            if a.dimension not in ("length", "temperature", "speed"):
                yield Outcome(a.value - b.value, "rest", (a, b), "{} − {}", "are not among the {}")


def _remainders(terms: list[Term]) -> Iterator[Outcome]:
    """A whole less the several parts that follow it."""
    for start, whole in enumerate(terms):
        for end in range(start + 3, min(start + _MOST_ADDENDS, len(terms)) + 1):
            group = terms[start:end]
            rest = 2 * whole.value - math.fsum(term.value for term in group)
            if rest > 0 and len({term.dimension for term in group}) == 1 and _are_aligned(group):
                working, parts = " − ".join(["{}"] * len(group)), " and ".join(["{}"] * (len(group) - 1))
                yield Outcome(rest, "rest", group, working, f"are not among the {parts}")


def _intervals(moments: list[Term]) -> Iterator[Outcome]:
    for a, b in _pairs(moments):
        if a.value > b.value:
            yield Outcome(a.value - b.value, None, (a, b), "{} − {}", "after {}")
        elif a.dimension == "clock" and moments.index(a) > moments.index(b):
            yield Outcome(a.value + DAY.factor - b.value, None, (a, b), "{} − {}", "after {}")


def _sums(terms: list[Term]) -> Iterator[Outcome]:
    columns = {term.sighting.header: [t for t in terms if t.sighting.header == term.sighting.header] for term in terms}
    sizes = range(2, 4 if len(terms) > _MOST_ADDENDS else len(terms) + 1)
    groups = [group for size in sizes for group in combinations(terms, size)]
    groups += [tuple(column) for column in columns.values() if len(column) >= sizes.stop]
    for group in groups:
        if len({term.dimension for term in group}) == 1 and _are_aligned(group):
            total, size = math.fsum(term.value for term in group), len(group)
            working, rest = " + ".join(["{}"] * size), " and ".join(["{}"] * (size - 1))
            cue = None if is_minor_part(group[-1].sighting, group[0].sighting) else "sum"
            yield Outcome(total, cue, group, working, f"in total with {rest}")
            yield Outcome(total / size, "mean", group, f"({working}) ÷ {size}", f"on average with {rest}")


def _products(like: list[Term], terms: list[Term], factors: Sequence[float]) -> Iterator[Outcome]:
    for a in like:
        for factor in factors:
            if factor > 1:
                yield Outcome(a.value * factor, "product", (a,), f"{{}} × {factor:g}", f"for {factor:g} of these")
            elif factor > 0:
                yield Outcome(a.value * factor, "mean", (a,), f"{{}} ÷ {1 / factor:g}", f"for each of {1 / factor:g}")
        for b in terms:
            if b.sighting is a.sighting or not isinstance(b.sighting.figure, Quantity) or not _are_aligned((a, b)):
                continue
            count = b.sighting.figure.values[0]
            if b.dimension == "percent":
                if a.dimension != "percent" and count != 100:
                    yield Outcome(a.value * count / 100, None, (b, a), "{} × {}", "of {}")
            elif b.dimension in (None, "time") and count != 1:
                yield Outcome(a.value * count, "product", (a, b), "{} × {}", "in total for {}")
                yield Outcome(a.value / count, "mean", (a, b), "{} ÷ {}", "for each of {}")


def _are_aligned(terms: Sequence[Term]) -> bool:
    """Cells are worked together only along a row or a column."""
    cells = [term.sighting for term in terms if term.sighting.header is not None]
    return len({cell.header for cell in cells}) <= 1 or len({cell.excerpt for cell in cells}) == 1
