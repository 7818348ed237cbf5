"""The weekday, quarter or half-year of a source's dates, for a claim that names one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from probant.checks.sightings import Sighting, sightings
from probant.figures.dates import Date
from probant.sources.retrieval import Excerpt

_NAMES = (
    ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    ("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"),
    ("first quarter", "second quarter", "third quarter", "fourth quarter"),
    ("premier trimestre", "deuxième trimestre", "troisième trimestre", "quatrième trimestre"),
    ("first half of the year", "second half of the year"),
    ("premier semestre", "second semestre"),
)
_NAMED = re.compile(
    rf"(?i)\b(?:({'|'.join(_NAMES[0])})|({'|'.join(_NAMES[1])})|((?:first|second|third|fourth|last) quarter)"
    r"|((?:premier|second|\w+ième|dernier) trimestre)|((?:first|second) half of (?:the year|\d{4}))|(\w+ semestre))\b"
)
_OTHER_YEAR = re.compile(
    r"(?i)\b(?:fiscal|financial year|FY ?\d|exercice|scolaire|universit|academic|cours\b|étudiant)"
)
_WEEK = 7


def periods(statement: str, evidence: Sequence[Excerpt]) -> Iterator[tuple[Sighting, str]]:
    """Nothing where the evidence names such periods itself, or has a year that may not begin in January."""
    for kind in dict.fromkeys(found.lastindex or 0 for found in _NAMED.finditer(statement)):
        texts = " ".join(excerpt.text for excerpt in evidence)
        if _OTHER_YEAR.search(f"{statement} {texts}") or _NAMED.search(texts):
            return
        for sighting in (sighting for excerpt in evidence for sighting in sightings(excerpt)):
            if isinstance(sighting.figure, Date) and (name := _period_of(sighting.figure, _NAMES[kind - 1])):
                yield sighting, name


def _period_of(given: Date, names: Sequence[str]) -> str | None:
    (month, day), *other_readings = given.days
    if given.weak or other_readings or not month:
        return None
    if len(names) != _WEEK:
        return names[(month - 1) * len(names) // 12]
    with suppress(ValueError):  # such as 31 June
        return names[date(given.years[0], month, day).weekday()] if given.years and day else None
    return None
