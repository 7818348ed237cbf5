"""Dates that a source only gives as a time before or after another: "two days later", « l'année suivante »."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from probant.checks.sightings import Sighting
from probant.figures.dates import Date
from probant.figures.quantity import Quantity
from probant.figures.units import DAY, YEAR

_ON = re.compile(r"following|next|suivante|après|after|later|plus tard")
_BACK = re.compile(r"previous|précédente|earlier|plus tôt|auparavant|before|avant")
_OTHER_EVENT = re.compile(r"\b(?:before|avant|after|(?<!d['’])après) (?:(?P<named>that|this|ce)|\w)")
_APPOSED = re.compile(r"\W+(?:\w+ )?")
_REACH = 14


def offsets_to(claimed: Date, given: Sequence[Sighting]) -> Iterator[tuple[Sighting, Sighting, int]]:
    """Each length of time that leads from the last date named to the claimed one, with that date and its direction."""
    named: Sighting | None = None
    for sighting in sorted(given, key=lambda sighting: (sighting.excerpt.source.id, sighting.excerpt.position)):
        found, excerpt = sighting.figure, sighting.excerpt
        if isinstance(found, Date):
            named = sighting if found.years or found.days[0][1] else named
        elif named and isinstance(found, Quantity) and found.dimension == "time" and found.bound == "exact":
            words = excerpt.text[found.span[0] : found.span[1] + _REACH]
            sign = 1 if _ON.search(words) else -1 if _BACK.search(words) else 0
            is_near = excerpt.source is named.excerpt.source and excerpt.position - named.excerpt.position <= 1
            if other := _OTHER_EVENT.search(words):
                # In "1998, six years after the start", it is the start whose date is left to work out.
                joint = excerpt.text[named.figure.span[1] : found.span[0]] if named.excerpt == excerpt else ""
                sign = sign if other["named"] else -sign if _APPOSED.fullmatch(joint) else 0
            if sign and is_near and isinstance(named.figure, Date) and _leads(named.figure, found, sign, claimed):
                yield sighting, named, sign


def _leads(start: Date, length: Quantity, sign: int, end: Date) -> bool:
    if length.unit == YEAR:
        is_year = end.years and end.years[0] == end.years[1] and not end.days[0][0]
        return bool(is_year and start.years and end.years and start.years[0] + sign * length.values[0] == end.years[0])
    (month, day), days = start.days[0], length.value / DAY.factor
    if not (month and day) or days % 1 or not 0 < days <= 365 or len(start.days) > 1:
        return False
    reached = date(start.years[0] if start.years else 2001, month, 1) + timedelta(day - 1 + sign * days)
    is_same_year = not end.years or (start.years is not None and end.years[0] == reached.year)
    return is_same_year and end.days == ((reached.month, reached.day),)
