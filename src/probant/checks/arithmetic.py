"""Figures that a claim works out from the source's: shares, changes, sums, ratios."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from typing import NamedTuple

from probant.checks.sightings import Sighting
from probant.figures import Figure, Fit
from probant.figures.dates import Date
from probant.figures.quantity import Quantity
from probant.figures.units import PERCENT, POINTS, RANK, TIMES, YEAR, Unit

_MOST_OPERANDS = 24
_MOST_ADDENDS = 6
# How likely a figure picked at random is to be reached as well, with and without a word that announces the operation.
_CHANCE_WITH_CUE = 0.3
_CHANCE_WITHOUT_CUE = 0.03

_CUES = {
    "sum": r"total|together|combined|in all|overall|sum\b|both|between them|altogether"
    r"|ensemble|à (?:eux|elles)|cumul|en tout|s['’]élève",
    "difference": r"more\b|less\b|fewer|higher|lower|than\b|by\b|increas|decreas|rose|fell|grew|up\b|down\b|gap"
    r"|differen|gain|drop|sav(?:e|ing)|improv|reduc|extra|added|lost|longer|short|later|earlier|after|before|lasted"
    r"|aged?\b|old\b|for \S+ years|cut\b|de plus|de moins|hausse|baiss|écart|augment|diminu|progress|recul|gagn|perd"
    r"|économi|rédu|supplément|après|duré|âge|pendant|plus t[aô]",
    "rest": r"remain|rest(?:e|ent|ants?|antes?)?\b|other|left\b|not\b|autres|pas\b",
    "mean": r"average|mean\b|per\b|each|apiece|moyen|par\b|chacun|chaque",
    "product": r"total|cost|annual|yearly|(?:a|per) (?:year|week)|weekly|in all"
    r"|coût|revient|annuel|par an|par semaine|en tout",
}
_CUE = {name: re.compile(rf"\b(?:{pattern})", re.IGNORECASE) for name, pattern in _CUES.items()}
_PART_OF_WHOLE = re.compile(
    r"\b(?:of (?:these|those|them|which|whom)|(?:of|of the|sur|sur les) \d|dont|parmi|d['’]entre)", re.IGNORECASE
)
_PERIODS = {r"\b(?:year|annu|an\b)": (12, 4, 52, 365), r"\b(?:week|semaine|hebdo)": (7,)}


@dataclass(frozen=True)
class Derivation:
    """How a claim's figure follows from a source's."""

    operands: tuple[Sighting, ...]
    working: str
    """For a person: "212 ÷ 400 = 53%"."""
    gloss: str
    """For the reviewer, after the first operand: "53% of 400"."""
    telling: bool
    """False where so many results could be reached that this one may be luck."""


class _Term(NamedTuple):
    sighting: Sighting
    value: float
    dimension: str | None

    def __str__(self) -> str:
        return self.sighting.figure.text


class _Outcome(NamedTuple):
    value: float
    cue: str | None
    terms: Sequence[_Term]
    working: str
    gloss: str
    """What follows the claim's figure."""


def announces_arithmetic(statement: str, passage: str) -> bool:
    """Whether the statement speaks of a total, a difference or a mean where the passage does not."""
    return any(_CUE[cue].search(statement) and not _CUE[cue].search(passage) for cue in ("sum", "difference", "mean"))


def derive(figure: Figure, statement: str, given: Sequence[Sighting], others: Sequence[Figure]) -> Derivation | None:
    """Reach `figure` from the source's figures `given`. `others` are the statement's other figures."""
    if not isinstance(figure, Quantity) or figure.clock or figure.unit == RANK or not figure.value:
        return None
    if figure.bound not in ("exact", "about", "nearly"):
        if figure.unit not in (PERCENT, TIMES):
            return None
        # Many results lie beyond a bound, so one that does tells little.
        figure = replace(figure, step=max(figure.step, 0.2 * abs(figure.values[0])))
    terms = [term for sighting in given if (term := _as_term(sighting))][:_MOST_OPERANDS]
    outcomes = list(_outcomes(figure, terms, _factors(statement, others)))
    cues = {None, *(cue for cue, pattern in _CUE.items() if outcomes and pattern.search(statement))}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.cue not in cues):
        if _reaches(figure, outcome.value):
            announced = outcome.cue in cues
            peers = [other for other in outcomes if not announced or other.cue in cues]
            telling = _chance(figure, outcome, peers) <= (_CHANCE_WITH_CUE if announced else _CHANCE_WITHOUT_CUE)
            if not (announced or telling):
                return None
            sign = "=" if math.isclose(outcome.value, abs(figure.value)) else "≈"
            operands = tuple(term.sighting for term in outcome.terms)
            return Derivation(
                operands, f"{outcome.working} {sign} {figure.text}", f"{figure.text} {outcome.gloss}", telling
            )
    return None


def _as_term(sighting: Sighting) -> _Term | None:
    figure = sighting.figure
    if isinstance(figure, Date) and figure.years and figure.years[0] == figure.years[1]:
        return _Term(sighting, figure.years[0] * YEAR.factor, "year")
    if isinstance(figure, Quantity) and figure.value and not figure.weak and figure.unit != RANK:
        return _Term(sighting, figure.value, figure.dimension)
    return None


def _factors(statement: str, others: Sequence[Figure]) -> list[float]:
    stated = [other.values[0] for other in others if isinstance(other, Quantity) and not other.weak]
    return stated + [
        n for cue, periods in _PERIODS.items() if re.search(cue, statement, re.IGNORECASE) for n in periods
    ]


def _outcomes(figure: Quantity, terms: list[_Term], factors: list[float]) -> Iterator[_Outcome]:
    pairs = [(a, b) for a, b in permutations(terms, 2) if a.dimension == b.dimension and _are_aligned([a, b])]
    measures = [(a, b) for a, b in pairs if a.dimension != "year"]
    if figure.unit == TIMES:
        yield from (_Outcome(a.value / b.value, None, (a, b), f"{a} ÷ {b}", f"as much as {b}") for a, b in measures)
        return
    if figure.unit == PERCENT:
        yield from _percentages(measures, terms)
    wanted = {figure.dimension, None} if figure.unit != POINTS else {"percent", None}
    like = [term for term in terms if term.dimension in wanted or (figure.unit is None and term.dimension != "year")]
    # A bare number is counted in the claim's unit.
    like = [t._replace(value=t.value * figure.unit.factor) if figure.unit and not t.dimension else t for t in like]
    if figure.unit == YEAR:
        like += [term for term in terms if term.dimension == "year"]
    yield from _differences(like, figure.unit)
    like = [term for term in like if term.dimension != "year"]
    yield from _sums(like)
    yield from _products(like, terms, factors)


def _percentages(pairs: list[tuple[_Term, _Term]], terms: list[_Term]) -> Iterator[_Outcome]:
    has_whole = any(_PART_OF_WHOLE.search(term.sighting.excerpt.text) for term in terms)
    for a, b in pairs:
        change = 100 * abs(a.value - b.value) / abs(b.value)
        working = f"({a} − {b}) ÷ {b}" if a.value > b.value else f"({b} − {a}) ÷ {b}"
        if a.dimension != "percent" and 0 < a.value < b.value:
            yield _Outcome(100 * a.value / b.value, None, (a, b), f"{a} ÷ {b}", f"of {b}")
            yield _Outcome(change, "rest", (b, a), working, f"are not among the {a}")
        yield _Outcome(change, "difference", (a, b), working, f"{'more' if a.value > b.value else 'less'} than {b}")
        if a.dimension != "percent" and a.value > 0 and b.value > 0 and not has_whole:
            yield _Outcome(100 * a.value / (a.value + b.value), None, (a, b), f"{a} ÷ ({a} + {b})", "of the total")
    for term in terms:
        if term.dimension == "percent":
            yield _Outcome(100 - term.value, "rest", (term,), f"100% − {term}", "are the others")


def _differences(terms: list[_Term], unit: Unit | None) -> Iterator[_Outcome]:
    for a, b in permutations(terms, 2):
        # Between two percentages lie points; a claim that says "%" is left to the reviewer.
        if (
            a.value > b.value
            and a.dimension == b.dimension
            and _are_aligned([a, b])
            and not (unit == PERCENT and a.dimension)
        ):
            word = "after" if a.dimension == "year" else "more than"
            yield _Outcome(a.value - b.value, "difference", (a, b), f"{a} − {b}", f"{word} {b}")
            yield _Outcome(a.value - b.value, "rest", (a, b), f"{a} − {b}", f"are not among the {b}")


def _sums(terms: list[_Term]) -> Iterator[_Outcome]:
    columns = {term.sighting.header: [t for t in terms if t.sighting.header == term.sighting.header] for term in terms}
    sizes = range(2, 4 if len(terms) > _MOST_ADDENDS else len(terms) + 1)
    groups = [list(group) for size in sizes for group in combinations(terms, size)]
    groups += [column for column in columns.values() if len(column) >= sizes.stop]
    for group in groups:
        if len({term.dimension for term in group}) == 1 and _are_aligned(group):
            total, working = math.fsum(term.value for term in group), " + ".join(map(str, group))
            rest = " and ".join(map(str, group[1:]))
            yield _Outcome(total, "sum", group, working, f"in total with {rest}")
            yield _Outcome(total / len(group), "mean", group, f"({working}) ÷ {len(group)}", f"on average with {rest}")


def _products(like: list[_Term], terms: list[_Term], factors: list[float]) -> Iterator[_Outcome]:
    for a in like:
        for factor in factors:
            yield _Outcome(a.value * factor, "product", (a,), f"{a} × {factor:g}", f"for {factor:g} of these")
        for b in terms:
            if b.sighting is a.sighting or not isinstance(b.sighting.figure, Quantity) or not _are_aligned([a, b]):
                continue
            count = b.sighting.figure.values[0]
            if b.dimension == "percent":
                yield _Outcome(a.value * count / 100, None, (b, a), f"{b} × {a}", f"of {a}")
            elif count and b.dimension in (None, "time"):
                yield _Outcome(a.value * count, "product", (a, b), f"{a} × {b}", f"in total for {b}")
                yield _Outcome(a.value / count, "mean", (a, b), f"{a} ÷ {b}", f"for each of {b}")


def _are_aligned(terms: Sequence[_Term]) -> bool:
    """Cells are worked together only along a row or a column."""
    cells = [term.sighting for term in terms if term.sighting.header is not None]
    return len({cell.header for cell in cells}) <= 1 or len({cell.excerpt for cell in cells}) == 1


def _reaches(figure: Quantity, value: float) -> bool:
    in_its_unit = math.copysign(value / (figure.unit.factor if figure.unit else 1), figure.values[0])
    return figure.fit(Quantity(span=figure.span, text="", values=(in_its_unit,), unit=figure.unit)) is Fit.SAME


def _chance(figure: Quantity, reached: _Outcome, outcomes: list[_Outcome]) -> float:
    """The share of the values from half to twice the figure that some outcome would have matched."""
    size, factor = abs(figure.value), figure.unit.factor if figure.unit else 1
    width = max(figure.step, 2 * figure.tolerance()) * factor
    if figure.unit not in (PERCENT, TIMES) and all(term.value % 1 == 0 for term in reached.terms):
        # Sums of round numbers are round, and so meet more often.
        width = max(
            width,
            math.gcd(1000, int(size), *(int(term.value) for term in reached.terms))
            if not figure.unit or factor == 1
            else 0,
        )
    near = {round(outcome.value / width) for outcome in outcomes if size / 2 <= outcome.value <= 2 * size}
    return len(near) * width / (1.5 * size)
