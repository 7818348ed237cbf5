"""Why another value in the source may leave a claim's standing."""

import math
import re

from probant.checks.sightings import Sighting, sightings, term_after
from probant.figures import Figure, Fit
from probant.figures.dates import Date
from probant.figures.quantity import Quantity, round_step
from probant.figures.units import HOUR, PERCENT
from probant.sources.retrieval import term_set

_LEAVES_UNSAID = re.compile(
    r"\b(?:the (?:rest|remainder|others)|(?:this|last|next) (?:year|month|week)|le reste|les autres|cette année"
    r"|(?:an|année|mois|semaine) (?:derni[eè]re?|prochaine?))\b",
    re.IGNORECASE,
)
_QUALIFIES = re.compile(
    r"\b(?:expected|planned|scheduled|forecast|due to|should|would|originally|initially|half|twice|doubled?|late|later"
    r"|earlier|ahead|longer|shorter|since|next day|all but|except"
    r"|sauf|prévue?s?|devai(?:en)?t|devrai(?:en)?t|initialement|demi|moitié"
    r"|retard|plus t(?:ard|ôt)|depuis|lendemain)\b",
    re.IGNORECASE,
)
_CONTINUES = re.compile(r"-\d+-\d")
_LIMIT = re.compile(r"\b(?:before|after|by|avant|après)(?: le)? $", re.IGNORECASE)
_PART_OF = re.compile(r" (?:of|des|d['’]entre)\b")
_SPANS = re.compile(r" ?[-–] ?| (?:to|through|until|till|à|au|jusqu['’](?:à|au|en)) ")
_ONWARD = re.compile(r"\+| (?:and|or|et|ou) (?:later|newer|above|up|higher|ultérieure?s?|suivante?s?|plus)\b")


def may_both_hold(statement: str, figure: Figure, rival: Sighting) -> bool:
    """The passage leaves a value unsaid, or its figure ends a range, is the rest of a share or counts other things."""
    text, given = rival.excerpt.text, rival.figure
    if _has_only(text, statement, _LEAVES_UNSAID) or _CONTINUES.match(text, given.span[1]) or _is_within(figure, rival):
        return True
    if isinstance(figure, Date):
        return any(_LIMIT.search(said, 0, date.span[0]) for said, date in ((statement, figure), (text, given)))
    if not (isinstance(figure, Quantity) and isinstance(given, Quantity)):
        return False
    if figure.unit == PERCENT and abs(figure.values[0] + given.values[0] - 100) < 1:
        return not term_set(statement) <= term_set(text) | term_set(figure.text)
    if _PART_OF.match(statement, figure.span[1]) and not figure.unit and figure.value < given.value:
        return not _PART_OF.match(text, given.span[1])
    nouns = {term_after(statement, figure), term_after(text, given)}
    return not figure.unit and None not in nouns and len(nouns) == 2


def needs_reading(statement: str, figure: Figure, rival: Sighting) -> bool:
    """The rival is only a plan, a threshold or a finer value, or the passage goes on to add to it or take from it."""
    given = rival.figure
    if _has_only(rival.excerpt.text, statement, _QUALIFIES):
        return True
    if not (isinstance(figure, Quantity) and isinstance(given, Quantity)):
        return False
    if figure.bound == "exact" and figure.dimension == given.dimension:
        is_rounded = abs(figure.value - given.value) <= min(round_step(figure.value) / 2, 0.05 * abs(figure.value))
        if is_rounded or given.bound == "range" or given.fit(figure) >= Fit.CLOSE:
            return True
    gap = abs(figure.value - given.value)
    others = [s.figure for s in sightings(rival.excerpt) if s.header is None and s.figure.span != given.span]
    return any(isinstance(other, Quantity) and math.isclose(other.value, gap, rel_tol=0.01) for other in others)


def _has_only(text: str, statement: str, phrases: re.Pattern[str]) -> bool:
    return any(phrase.lower() not in statement.lower() for phrase in phrases.findall(text))


def _is_within(figure: Figure, rival: Sighting) -> bool:
    """2005 lies within "from 2001 to 2009", and 3.12 within "3.10 and later"."""
    text, given = rival.excerpt.text, rival.figure
    if _ONWARD.match(text, given.span[1]):
        return _order(given) < _order(figure)
    for other in (sighting.figure for sighting in sightings(rival.excerpt)):
        first, last = sorted((given, other), key=lambda end: end.span)
        # "From 10 to 12" may be a change; times, dates and versions stand for all between them.
        is_change = isinstance(first, Quantity) and not (first.unit == HOUR or first.product or first.bound == "range")
        if other.span != given.span and not is_change and _SPANS.fullmatch(text, first.span[1], last.span[0]):
            return _order(first) < _order(figure) < _order(last)
    return False


def _order(figure: Figure) -> tuple[float, ...]:
    if isinstance(figure, Date):
        return (figure.years or (0,))[0], *(part or 0 for part in figure.days[0])
    if isinstance(figure, Quantity) and not figure.product:
        return (figure.value,)
    return tuple(map(float, re.findall(r"\d+", figure.text)))
