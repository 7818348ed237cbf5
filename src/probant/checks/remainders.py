"""What a source calls "the rest" without giving its size."""

import math
import re
from collections.abc import Iterator, Sequence

from probant.checks.operations import Term, measured_terms
from probant.checks.sightings import Sighting
from probant.figures.quantity import Quantity
from probant.sources.retrieval import Excerpt

_THE_REST = re.compile(
    r"\b(?:the (?:rest|remainder|others|remaining(?! \d))|all the other|le (?:reste|solde)|(?:tous |toutes )?les autres"
    r"|ce qui reste|la différence)\b",
    re.IGNORECASE,
)
_OUT_OF = re.compile(r"(?:Of|Out of|Sur|Parmi) (?:\w+ )?\d")
_DIVIDES = re.compile(r":|\b(?:dont|of which|of whom|including)\b")
_MOST_PARTS = 4


def remainders(evidence: Sequence[Excerpt], given: Sequence[Sighting]) -> Iterator[tuple[Sighting, str]]:
    """Each such phrase, with the whole before it less its parts. It shows a wrong figure as well as a right one."""
    for excerpt in evidence:
        if excerpt.passage.kind != "sentence" or not (phrase := _THE_REST.search(excerpt.text)):
            continue
        own = [s for s in given if s.excerpt == excerpt and s.figure.span[1] <= phrase.start()]
        earlier = [s for s in given if s.excerpt == Excerpt(excerpt.source, excerpt.position - 1)]
        has_whole = len(own) > 1 and (
            _OUT_OF.match(excerpt.text) or _DIVIDES.search(excerpt.text, own[0].figure.span[1], own[1].figure.span[0])
        )
        listed = own if has_whole else [*earlier, *own] if len(earlier) == 1 else []
        if rest := _rest(measured_terms(listed, None)):
            yield Sighting(excerpt, Quantity(span=phrase.span(), text=phrase[0], values=(rest,))), f"{rest:.10g}"


def _rest(terms: list[Term]) -> float | None:
    """None unless the first is plainly the whole of the others."""
    if not 1 < len(terms) <= 1 + _MOST_PARTS or len({term.dimension for term in terms}) > 1:
        return None
    whole, *parts = terms
    assert isinstance(whole.sighting.figure, Quantity)
    rest = whole.value - math.fsum(part.value for part in parts)
    is_exact = all(isinstance(t.sighting.figure, Quantity) and t.sighting.figure.bound == "exact" for t in terms)
    is_count = is_exact and whole.dimension != "percent" and rest > 0
    return rest * whole.sighting.figure.values[0] / whole.value if is_count else None
