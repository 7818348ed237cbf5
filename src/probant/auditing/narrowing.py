"""The part of a long run that may bear on a statement. Cutting all of it into passages takes ten times as long."""

import math
from collections import Counter
from collections.abc import Collection, Iterable

from probant.sources.retrieval import terms
from probant.sources.source import Source

_SEARCHED_CHARACTERS = 120_000


def nearest(sources: Iterable[Source], statement: str, kept: Collection[Source] = ()) -> list[Source]:
    """All the sources if they are short. Else `kept`, and those with the statement's rarest words, the latest first."""
    sources = list(sources)
    if sum(len(source.text) for source in sources) <= _SEARCHED_CHARACTERS:
        return sources
    wanted = set(terms(statement))
    held = {source: _held(wanted, source) for source in sources}
    frequency = Counter(term for found in held.values() for term in found)
    weights = {term: math.log(1 + len(sources) / count) for term, count in frequency.items()}
    chosen, room = set(kept), _SEARCHED_CHARACTERS
    ranked = sorted(sources, key=lambda source: math.fsum(weights[term] for term in held[source]))
    for source in reversed(ranked):
        if room <= 0:
            break
        chosen.add(source)
        # One long log must not crowd out the rest.
        room -= min(len(source.text), _SEARCHED_CHARACTERS // 10)
    return [source for source in sources if source in chosen]


def _held(wanted: set[str], source: Source) -> list[str]:
    text = f"{source.id} {source.text}".lower()
    return [term for term in wanted if term in text]
