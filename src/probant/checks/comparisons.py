"""Which of a source's figures is higher, lower, earlier or later, for a claim that compares."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from probant.checks.sightings import Sighting, sightings
from probant.figures.dates import Date
from probant.figures.quantity import Quantity
from probant.figures.units import RANK
from probant.sources.retrieval import Excerpt, terms

_COMPARES = re.compile(
    r"\bthan\b(?! \W?\d)|\b(?:higher|lower|better|worse|cheaper|faster|slower|outperform|beat|exceed|surpass|improv"
    r"|increas|decreas|grew|grow|rose|fell|drop|declin|shr[aiu]nk|went (?:up|down)|meilleur|mieux|pire|supérieur"
    r"|inférieur|dépass|augment|diminu|baiss|hausse|progress|recul|chut|davantage)|\b(?:plus|moins)\b(?! d[e'’] ?\d)",
    re.IGNORECASE,
)
_SUPERLATIVE = re.compile(
    r"\b(?:the|its|their|our) (?:most|least|top|\w+est)\b"
    r"|\b(?:best|worst|highest|lowest|(?:le|la|les) (?:plus|moins|meilleur|pire))",
    re.IGNORECASE,
)
_ORDERS_IN_TIME = re.compile(
    r"\b(?:before|after|earlier|later|older|newer|oldest|avant|après|ancien|récent)", re.IGNORECASE
)
_LONGEST_SERIES = 4
_MOST_COLUMNS = 4
_MOST_ROWS = 500

Ranking = Iterator[tuple[Sighting, str]]


def rankings(statement: str, evidence: Sequence[Excerpt]) -> Ranking:
    """Figures of the evidence, each with a word for its place among its peers. None unless the statement compares."""
    superlative = _SUPERLATIVE.search(statement) is not None
    if _ORDERS_IN_TIME.search(statement):
        dated = [
            (s, _moment(s.figure))
            for e in evidence
            for s in sightings(e)
            if isinstance(s.figure, Date) and s.figure.years
        ]
        yield from _rank(dated, "earlier", "later") if len(dated) == 2 else ()
    if not (superlative or _COMPARES.search(statement)):
        return
    rows = [excerpt for excerpt in evidence if len(excerpt.passage.cells) > 1]
    yield from _in_table(statement, rows, superlative) if rows else ()
    # Ranks in a text on another subject would only make it look relevant.
    if set(terms(statement)).isdisjoint(term for excerpt in evidence for term in terms(excerpt.text)):
        return
    series = defaultdict(list)
    for excerpt in evidence:
        for sighting, quantity in _quantities(excerpt) if excerpt not in rows else ():
            series[quantity.dimension].append((sighting, quantity.value))
    for members in series.values():
        yield from _rank(members) if len(members) <= _LONGEST_SERIES else ()


def _in_table(statement: str, rows: list[Excerpt], superlative: bool) -> Ranking:
    wanted = set(terms(statement))

    def mentions(name: str) -> float:
        own = set(terms(name))
        return len(own & wanted) / (len(own) or 1)

    best = max(mentions(row.passage.cells[0][1]) for row in rows)
    named = [row for row in rows if best and mentions(row.passage.cells[0][1]) >= min(best, 0.6)]
    headers = {s.header for row in rows for s, _ in _quantities(row) if s.header is not None}
    named_headers = {header for header in headers if mentions(header) >= 0.5}
    along_row = len(named_headers) > 1 or (not named_headers and all(header.strip().isdigit() for header in headers))
    if len(named) == 1 and along_row and not superlative:
        yield from _rank([(s, q.value) for s, q in _quantities(named[0]) if s.header in (named_headers or headers)])
        return
    peers = named if len(named) > 1 and not superlative else _whole_table((named or rows)[0])
    columns = defaultdict(list)
    for row in peers:
        for sighting, quantity in _quantities(row):
            if sighting.header in (named_headers or headers):
                columns[sighting.header].append((sighting, quantity.value))
    for column in list(columns.values())[-_MOST_COLUMNS:]:
        yield from _rank(column)


def _whole_table(row: Excerpt) -> list[Excerpt]:
    """No row if the table is too long to rank, since the highest of a part is not the highest."""
    passages = row.source.passages
    reach = range(max(0, row.position - _MOST_ROWS), min(len(passages), row.position + _MOST_ROWS))
    table = [Excerpt(row.source, n) for n in reach if passages[n].group == row.passage.group and passages[n].cells]
    return table if len(table) < _MOST_ROWS else []


def _quantities(excerpt: Excerpt) -> Iterator[tuple[Sighting, Quantity]]:
    for sighting in sightings(excerpt):
        if isinstance(sighting.figure, Quantity) and not sighting.figure.weak and sighting.figure.unit != RANK:
            yield sighting, sighting.figure


def _moment(date: Date) -> float:
    month, day = date.days[0]
    return (date.years or (0,))[0] + (month or 0) / 13 + (day or 0) / 416


def _rank(members: list[tuple[Sighting, float]], lower: str = "lower", higher: str = "higher") -> Ranking:
    values = {value for _, value in members}
    if len(members) > 2:
        lower, higher = "lowest", "highest"
    for sighting, value in members if len(values) > 1 else ():
        if value in (min(values), max(values)):
            yield sighting, lower if value == min(values) else higher
