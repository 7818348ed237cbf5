"""Figures that a claim works out from the source's, and whether that is more than luck."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from probant.checks.operations import Outcome, outcomes
from probant.checks.relative_dates import offsets_to
from probant.checks.remainders import remainders
from probant.checks.sightings import Sighting, bearing, setting
from probant.checks.trends import direction, is_earlier
from probant.figures import Figure, Fit
from probant.figures.dates import Date
from probant.figures.quantity import Quantity
from probant.figures.units import PERCENT, RANK, TIMES, YEAR
from probant.sources.retrieval import term_set

# How likely a figure picked at random is to be reached as well, with and without a word that announces the operation.
_CHANCE_WITH_CUE = 0.3
_CHANCE_WITHOUT_CUE = 0.03
_NEXT_TO, _FAR_FROM = 0.7, 0.3
_CLEAR_LEAD = 0.5

_CUES = {
    "sum": r"total|together|combined|in all|overall|sum\b|both|between them|altogether|across"
    r"|ensemble|à (?:eux|elles)|cumul|en tout|s['’]élève|se monte|includ|compris",
    "difference": r"more\b|less\b|fewer|higher|lower|than\b|by\b|increas|decreas|rose|fell|grew|up\b|down\b|gap"
    r"|differen|gain|drop|sav(?:e|ing)|improv|reduc|extra|add(?:s|ed|ing)?\b|lost|longer|short|later|earlier|after|before|lasted"
    r"|los(?:e|es|s)\b|over its|\w+er than"
    r"|cut\b|climb|points?\b|ahead|behind|below|above|margin|de plus|de moins|hausse|baiss|écart|augment|diminu"
    r"|progress|recul|gagn|perd|chut|bondi|économi|rédu|supplément|après|plus t[aô]|devanc|devanç|avance|retard",
    "rest": r"remain|rest(?:e|ent|ants?|antes?)?\b|other|left\b|not\b|lack|without|free\b|empty|retain|lost|failed"
    r"|still|unsold|short of|autres|pas\b|sans\b|libres?\b|manque",
    "mean": r"average|mean\b|per\b|each|every|apiece|an? (?:day|week|month|hour)"
    r"|moyen|par\b|chacun|chaque|revient|unitaire",
    "product": r"total|cost|annual|yearly|(?:a|per) (?:year|week)|weekly|in all"
    r"|coût|revien|annuel|par an|par semaine|en tout",
}
_CUE = {name: re.compile(rf"\b(?:{pattern})", re.IGNORECASE) for name, pattern in _CUES.items()}
_PERIODS = {
    re.compile(r"\b(?:year|annu|par an\b)", re.IGNORECASE): (12, 4, 52, 365),
    re.compile(r"\b(?:week|semaine|hebdo)", re.IGNORECASE): (7,),
    re.compile(r"\b(?:(?:a|per) month|monthly|par mois|mensuel)", re.IGNORECASE): (1 / 12,),
    re.compile(r"\b(?:(?:a|per) day|daily|par jour|quotidien)", re.IGNORECASE): (1 / 7,),
}
_FACTOR = re.compile(r"\b(?:(?:multipli|divi[sd])\w+ (?:by|par)|factor of) $", re.IGNORECASE)
_GROWS = re.compile(r"\w+l(?:ed|é)")
_LEVEL_BEFORE = re.compile(r"\b(?:to|at|à) $")
_SHARE_AFTER = re.compile(r" (?:of|de[s ](?!plus|moins)|du|d['’])")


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


def announces_arithmetic(statement: str, passage: str) -> bool:
    """Whether the statement speaks of a total, a difference, a rest or a mean where the passage does not."""
    return any(_CUE[cue].search(statement) and not _CUE[cue].search(passage) for cue in _CUE if cue != "product")


def derive(figure: Figure, statement: str, given: Sequence[Sighting], others: Sequence[Figure]) -> Derivation | None:
    """Reach `figure` from the source's figures `given`. `others` are the statement's other figures."""
    if isinstance(figure, Date):
        return _relative_date(figure, given)
    if not isinstance(figure, Quantity) or figure.clock or figure.unit == RANK or not figure.value:
        return None
    if not figure.unit and _FACTOR.search(statement, 0, figure.span[0]):
        figure = replace(figure, unit=TIMES, text=f"{figure.values[0]:g} times")
    elif figure.weak:
        figure = replace(figure, text=f"{figure.values[0]:g}{'%' if figure.unit == PERCENT else ' times'}")
    if figure.bound not in ("exact", "about", "nearly"):
        if figure.unit not in (PERCENT, TIMES) or figure.bound == "range":
            return None
        # Many results lie beyond a bound, so one that does tells little.
        figure = replace(figure, step=max(figure.step, 0.2 * abs(figure.values[0])))
    size, factors = abs(figure.value), _factors(statement[: figure.span[0]] + statement[figure.span[1] :], others)
    near = [o for o in outcomes(figure.unit, given, factors) if size / 2 <= o.value <= 2 * size]
    near = _in_direction(near, statement, figure)
    reached = [o for o in near if _reaches(figure, o.value) and not _is_idle(figure, o)]
    return _best(figure, statement, reached, near, given) if reached else None


def _best(
    figure: Quantity, statement: str, reached: list[Outcome], near: list[Outcome], given: Sequence[Sighting]
) -> Derivation | None:
    """Of the outcomes that reach the figure, the one on the claim's subject. Only its equals could have by luck."""
    cues = {None, *(cue for cue, pattern in _CUE.items() if pattern.search(statement))}
    rests = [rest.figure for rest, _ in remainders(list(dict.fromkeys(s.excerpt for s in given)), given)]
    cues |= {"rest"} if any(figure.fit(rest) is Fit.SAME for rest in rests) else set()
    subject = term_set(statement) - term_set(figure.text)

    bearings = {sighting: bearing(sighting, subject) for sighting in given}

    def relevance(outcome: Outcome) -> float:
        return sum(bearings[term.sighting] for term in outcome.terms) / len(outcome.terms)

    best = max(reached, key=lambda outcome: (outcome.cue in cues, relevance(outcome)))
    announced = best.cue in cues
    peers = [o for o in near if (o.cue in cues or not announced) and relevance(o) >= 0.8 * relevance(best)]
    telling = _chance(figure, best, peers) <= (_CHANCE_WITH_CUE if announced else _CHANCE_WITHOUT_CUE)
    if not (announced or telling):
        return None
    sign = "=" if math.isclose(best.value, abs(figure.value)) else "≈"
    return Derivation(
        tuple(term.sighting for term in best.terms),
        f"{best.working.format(*best.terms)} {sign} {figure.text}",
        f"{figure.text} {best.gloss.format(*best.terms[1:])}",
        telling and not _is_beside_the_point(best, subject, given),
    )


def _is_beside_the_point(outcome: Outcome, subject: frozenset[str], given: Sequence[Sighting]) -> bool:
    """ "8% were skipped" is not 20 of 250, if the source has 20 that failed and 5 that were skipped."""
    operands = [term.sighting for term in outcome.terms]
    first = operands[0].figure
    if not isinstance(first, Quantity):
        return False
    unmet = [term for term in subject if all(setting(operand).get(term, 0) < _FAR_FROM for operand in operands)]
    # The whole of a share need not be named.
    least = min(
        bearing(operand, subject)
        for operand in (operands if outcome.cue or outcome.terms[-1].value < outcome.terms[0].value else operands[:1])
    )
    return any(
        bearing(other, subject) >= least + _CLEAR_LEAD and any(setting(other).get(t, 0) >= _NEXT_TO for t in unmet)
        for other in given
        if isinstance(other.figure, Quantity) and other.figure.dimension == first.dimension and not other.figure.weak
    )


def _in_direction(found: list[Outcome], statement: str, figure: Quantity) -> list[Outcome]:
    """A fall of 25% is no rise of 25%, and no share of 25%."""
    if figure.unit == TIMES and _GROWS.fullmatch(statement, *figure.span):
        return [outcome for outcome in found if not is_earlier(*(term.sighting for term in outcome.terms))]
    sign, in_time = direction(statement, figure)
    if not sign:
        return [outcome for outcome in found if outcome.sign >= 0 or figure.unit == PERCENT]
    start, end = figure.span
    may_be_share = (
        figure.unit != PERCENT or _LEVEL_BEFORE.search(statement, 0, start) or _SHARE_AFTER.match(statement, end)
    )
    return [
        outcome
        for outcome in found
        if (outcome.sign == sign and not (in_time and is_earlier(*(term.sighting for term in outcome.terms))))
        or (not outcome.sign and may_be_share)
    ]


def _relative_date(figure: Date, given: Sequence[Sighting]) -> Derivation | None:
    for length, start, sign in offsets_to(figure, given):
        assert isinstance(length.figure, Quantity) and isinstance(start.figure, Date)
        in_years = length.figure.unit == YEAR and start.figure.years
        left, right = (
            (in_years[0], f"{length.figure.values[0]:g}") if in_years else (start.figure.text, length.figure.text)
        )
        working = f"{left} {'+' if sign > 0 else '−'} {right} = {figure.text}"
        return Derivation((length, start), working, figure.text, telling=True)
    return None


def _factors(statement: str, others: Sequence[Figure]) -> list[float]:
    stated = [other.values[0] for other in others if isinstance(other, Quantity) and not other.weak]
    return [n for n in stated if n > 1] + [
        n for cue, periods in _PERIODS.items() if cue.search(statement) for n in periods
    ]


def _reaches(figure: Quantity, value: float) -> bool:
    in_its_unit = math.copysign(value / (figure.unit.factor if figure.unit else 1), figure.values[0])
    return figure.fit(Quantity(span=figure.span, text="", values=(in_its_unit,), unit=figure.unit)) is Fit.SAME


def _is_idle(figure: Quantity, outcome: Outcome) -> bool:
    """The other operand is too small to matter: 90,000 − 2 is "about 90,000", and 2,000 of 2,002 is "100%"."""
    if figure.unit == PERCENT:
        return outcome.cue is None and figure.values[0] == 100
    return figure.unit != TIMES and _reaches(figure, outcome.terms[0].value)


def _chance(figure: Quantity, reached: Outcome, peers: list[Outcome]) -> float:
    """The share of the values from half to twice the figure that some outcome would have matched."""
    size, factor = abs(figure.value), figure.unit.factor if figure.unit else 1
    width = max(figure.step, 2 * figure.tolerance()) * factor
    if factor == 1 and figure.unit not in (PERCENT, TIMES) and all(term.value % 1 == 0 for term in reached.terms):
        # Sums of round numbers are round, and so meet more often.
        width = max(width, math.gcd(1000, int(size), *(int(term.value) for term in reached.terms)))
    if figure.dimension in ("times", "time") and math.isclose(reached.value, size):
        # Few ratios and intervals come out whole.
        width /= 2
    # One result is no coincidence, however coarse the figure.
    return (len({round(outcome.value / width) for outcome in peers}) - 0.5) * min(width / (1.5 * size), 0.5)
