"""Which of a source's figures is higher, lower, earlier or later, for a claim that compares."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from probant.checks.sightings import Sighting, bearing, counted, is_minor_part, sightings
from probant.checks.trends import CHANGE
from probant.figures import figures
from probant.figures.dates import Date
from probant.figures.quantity import Quantity
from probant.figures.units import RANK
from probant.sources.retrieval import Excerpt, term_set

_COMPARES = re.compile(
    r"(?<!rather )\bthan\b(?! \W?#)|\b(?:higher|lower\b|better|worse|cheaper|faster|slower|outperform"
    r"|outnumber|beat|exceed|surpass"
    r"|improv|increas|decreas|grew|grow|rose\b|fell\b|drop|declin|shr[aiu]nk|went (?:up|down)|meilleur|mieux|pire"
    r"|supérieur|inférieur|dépass|devanc|augment|diminu|baiss|hausse|progress|recul|chut|davantage)"
    r"|\b(?:unchanged|inchangée?s?|the same (?:in|as|for|on)|as (?:many|much)|autant)\b"
    r"|\b(?:plus|moins)\b(?! d[e'’] ?#| t[aô]r?[dt]\b)",
    re.IGNORECASE,
)
_SUPERLATIVE = re.compile(
    r"\b(?:the|its|their|our) (?:most|least|top|(?!(?:r|w|t|gu|inter|requ|for|harv|prot|cont|arr|ch|n)est\b)\w+est)\b"
    r"|\b(?:best|worst|highest|lowest|(?:le|la|les|son|sa) (?:plus|moins|meilleur|pire))",
    re.IGNORECASE,
)
_ORDERS_IN_TIME = re.compile(
    r"\b(?:before|after|earlier|later|older|newer|oldest|avant|après|ancien|récent)", re.IGNORECASE
)
_NO_LONGER = re.compile(r"\bn(?:e |['’])\w+ plus\b", re.IGNORECASE)
_OVER_TIME = re.compile(
    r"\b(?:improv|amélior|(?:its|their|son|sa) (?:best|worst|\w+est|meilleur|pire|plus)|got \w+er\b|year before"
    r"|previous|précédent)",
    re.IGNORECASE,
)
_PERIOD = re.compile(
    r"(?<![^\W_])(?:(?:19|20)\d\d|[QTHS][1-4]|before|after|avant|après|this|last|jan|f[eé][bv]|mar(?:ch|s|\b)|a[pv]r"
    r"|ma[iy]\b|ju[inl]|aug(?:ust|\b)|août|sep|oct|nov|d[eé]c(?:emb|\b))[a-zé]*",
    re.IGNORECASE,
)
_MEASURES = {
    "temperature": r"warm|hot|cold|cool|temp[eé]rature|chaud|froid|chaleur",
    "currency": r"cheap|expensive|dear|cost|price|pa(?:y|id)|earn|cher|chère|coût|prix|tarif|salaire",
    "mass": r"heav|lighter|lightest|weigh|lourd|l[ée]g[eè]r|poids|pèse",
    "length": r"tall|deep|wide|farth|profond|hauteur|distance",
    "time": r"fast|slow|quick|rapide|lent|vite|durée|longtemps",
}
_MEASURE = re.compile("|".join(rf"\b(?P<{name}>{words})" for name, words in _MEASURES.items()), re.IGNORECASE)
_COMPUTES = re.compile(r"\breturn\b|\) ?\{|:=")
"""The numbers in a function are no series."""
_CODE = re.compile(r"`[^`]*`")
_KEY = re.compile(r"\b\w+=$")
_LONGEST_SERIES = 4
_MOST_COLUMNS = 4
_MOST_ROWS = 500
_AS_RELEVANT = 0.5

Ranking = Iterator[tuple[Sighting, str]]
Series = list[tuple[Sighting, float]]


def rankings(statement: str, evidence: Sequence[Excerpt]) -> Ranking:
    """Figures of the evidence, each with a word for its place among its peers. None unless the statement compares."""
    if _ORDERS_IN_TIME.search(statement):
        dated = [
            (s, _moment(s.figure))
            for e in evidence
            for s in sightings(e)
            if isinstance(s.figure, Date) and s.figure.years
        ]
        yield from _rank(dated, "earlier", "later") if len({moment for _, moment in dated}) == len(dated) == 2 else ()
    wording = _NO_LONGER.sub("", _CODE.sub("", _without_figures(statement)))
    superlative = _SUPERLATIVE.search(wording) is not None
    if not (superlative or _COMPARES.search(wording)):
        return
    rows = [excerpt for excerpt in evidence if len(excerpt.passage.cells) > 1]
    yield from _in_table(statement, rows, superlative) if rows else ()
    prose = [e for e in evidence if e not in rows and not (e.passage.kind == "line" and _COMPUTES.search(e.text))]
    yield from _in_prose(statement, prose, superlative)


def _without_figures(statement: str) -> str:
    """ "More than ten" compares nothing with the source."""
    for figure in reversed(figures(statement)):
        start, end = figure.span
        statement = f"{statement[:start]}{'#' if isinstance(figure, Quantity) else '…'}{statement[end:]}"
    return statement


def _in_prose(statement: str, evidence: Sequence[Excerpt], superlative: bool) -> Ranking:
    """Only the quantities that the statement compares: ranks on others would make them look relevant."""
    wanted = term_set(_without_figures(statement))
    shared = {excerpt: term_set(statement) & term_set(excerpt.text) for excerpt in evidence}
    if all(term_set(statement).isdisjoint(term_set(excerpt.text)) for excerpt in evidence):
        return
    candidates = {}
    for (dimension, _), members in _series(evidence).items():
        # One sentence may hold the whole comparison, and the others another one.
        best = max((sighting.excerpt for sighting, _ in members), key=lambda excerpt: len(shared[excerpt]))
        own = [member for member in members if member[0].excerpt == best]
        says_all = all(shared[s.excerpt] < shared[best] for s, _ in members if s.excerpt != best)
        members = own if says_all and len(own) > 1 and not superlative else members
        if 1 < len(members) <= _LONGEST_SERIES:
            candidates[tuple(members)] = (dimension or "").partition(" ")[0]
    named = {match.lastgroup for match in _MEASURE.finditer(statement)}
    if named:
        candidates = {own: kind for own, kind in candidates.items() if kind in named or kind not in _MEASURES}
    measured = [members for members, dimension in candidates.items() if dimension in named]
    nearness = {members: sum(bearing(s, wanted) for s, _ in members) / len(members) for members in candidates}
    least = _AS_RELEVANT * max(nearness.values(), default=0)
    for chosen in candidates:
        if chosen in measured or (nearness[chosen] > least if measured else nearness[chosen] >= least):
            yield from _rank(list(chosen))


def _series(evidence: Sequence[Excerpt]) -> dict[tuple[str | None, str | None], Series]:
    """Quantities by what they measure or count. In "41 minutes, Webb in 44", the second is like the first."""
    series: dict[tuple[str | None, str | None], Series] = defaultdict(list)
    for excerpt in evidence:
        last: Quantity | None = None
        kind: tuple[str | None, str | None] = (None, None)
        for sighting, quantity in _quantities(excerpt):
            start, end = quantity.span
            is_in_name = start < len(excerpt.passage.label) or excerpt.text[end : end + 1].isalpha()
            if quantity.clock or quantity.product or is_in_name:
                continue
            if last and series[kind] and is_minor_part(sighting, series[kind][-1][0]):
                series[kind][-1] = sighting, series[kind][-1][1] + quantity.value
                continue
            key = _KEY.search(excerpt.text, max(0, start - 30), start)
            noun = key[0] if key else None if quantity.unit else counted(sighting)
            if quantity.unit or noun or not last or not 0.1 < quantity.values[0] / (last.values[0] or 1) < 10:
                kind, last = (quantity.dimension, noun), quantity
            value = quantity.value if last is quantity else quantity.values[0] * (last.unit.factor if last.unit else 1)
            series[kind].append((sighting, value))
    # A count that names nothing belongs with the only counts that do.
    nouns = [kind for kind in series if kind[1]]
    if len(series.get((None, None), ())) == 1 and len(nouns) == 1:
        series[nouns[0]] += series.pop((None, None))
    return series


def _in_table(statement: str, rows: list[Excerpt], superlative: bool) -> Ranking:
    wanted = term_set(statement)

    def mentions(name: str) -> float:
        return len(term_set(name) & wanted) / (len(term_set(name)) or 1)

    best = max(mentions(row.passage.cells[0][1]) for row in rows)
    named = [row for row in rows if best and mentions(row.passage.cells[0][1]) >= min(best, 0.6)]
    headers = {s.header for row in rows for s, _ in _quantities(row) if s.header is not None}
    periods = _periods(headers) if CHANGE.search(statement) or _OVER_TIME.search(statement) else []
    if periods:
        columns = max(periods, key=lambda same: sum(map(mentions, same)))
        named_columns = [header for header in columns if mentions(header) == 1]
        for row in (named or rows) if best == 1 or len(named) < 2 else rows:
            yield from _along(row, named_columns if len(named_columns) > 1 else columns)
        return
    named_headers = {header for header in headers if mentions(header) >= 0.5}
    along_row = len(named_headers) > 1 or (not named_headers and all(header.strip().isdigit() for header in headers))
    if len(named) == 1 and along_row and not superlative:
        yield from _along(named[0], list(named_headers or headers))
        return
    peers = named if len(named) > 1 and not superlative else _whole_table((named or rows)[0])
    by_header = defaultdict(list)
    for row in peers:
        for sighting, quantity in _quantities(row):
            if sighting.header in (named_headers or headers):
                by_header[sighting.header].append((sighting, quantity.value))
    for column in list(by_header.values())[-_MOST_COLUMNS:]:
        yield from _rank(column)


def _periods(headers: set[str]) -> list[list[str]]:
    """Columns that give one measure at several times, such as "Price 2019" and "Price 2025"."""
    alike = defaultdict(list)
    for header in sorted(headers):
        if _PERIOD.search(header):
            alike[_PERIOD.sub("", header).strip()].append(header)
    return [same for same in alike.values() if len(same) > 1]


def _along(row: Excerpt, headers: Sequence[str]) -> Ranking:
    return _rank([(sighting, quantity.value) for sighting, quantity in _quantities(row) if sighting.header in headers])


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


def _rank(members: Series, lower: str = "lower", higher: str = "higher") -> Ranking:
    values = {value for _, value in members}
    if len(members) > 2:
        lower, higher = "lowest", "highest"
    for sighting, value in members if len(members) > 1 else ():
        if len(values) == 1:
            yield from [(sighting, "equal")] * all(getattr(s.figure, "bound", "") == "exact" for s, _ in members)
        elif value in (min(values), max(values)):
            yield sighting, lower if value == min(values) else higher
