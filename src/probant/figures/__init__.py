"""The figures of a text, read by value: quantities, times, dates and identifiers."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from probant.figures.dates import dates
from probant.figures.figure import Figure, Fit
from probant.figures.identifiers import identifiers
from probant.figures.quantities import clock_times, numbers
from probant.figures.worded import worded_quantities
from probant.words import french_lead

__all__ = ["Figure", "Fit", "figures"]

_ADDRESS = re.compile(r"https?://(?:[\w.-]+:(?P<port>\d+))?\S*")


@lru_cache(maxsize=4096)
def figures(text: str) -> tuple[Figure, ...]:
    """Each figure of a sentence or passage, in order. No two overlap."""
    lead = french_lead(text)
    english = False if lead > 0 else True if lead < -1 else None
    readers: tuple[Callable[[str], Iterable[Figure]], ...] = (
        lambda rest: dates(rest, english),
        identifiers,
        clock_times,
        worded_quantities,
        lambda rest: numbers(rest, english),
    )
    found: list[Figure] = []
    rest = _ADDRESS.sub(_only_its_port, text)
    for read in readers:
        new = list(read(rest))
        found += new
        rest = _blank(rest, new)
    return tuple(sorted(found, key=lambda figure: figure.span))


def _only_its_port(address: re.Match[str]) -> str:
    lead = "\0" * (address.start("port") - address.start()) + address["port"] if address["port"] else ""
    return lead.ljust(len(address[0]), "\0")


def _blank(text: str, taken: list[Figure]) -> str:
    """Hide what one reader took from the next: the 3 of "3 May" is no quantity."""
    if not taken:
        return text
    characters = list(text)
    for start, end in (figure.span for figure in taken):
        characters[start:end] = "\0" * (end - start)
    return "".join(characters)
