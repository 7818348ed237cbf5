"""Each figure of a claim against the source's: the same value, another one for the same thing, or none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from probant.checks.arithmetic import Derivation, announces_arithmetic, derive
from probant.checks.doubts import may_both_hold, needs_reading
from probant.checks.sightings import Sighting, counted, nearby_terms, row_label, setting, sightings
from probant.figures import Figure, Fit, figures
from probant.figures.identifiers import Identifier, identifiers
from probant.figures.quantity import Quantity
from probant.figures.units import PERCENT, TIMES
from probant.parts import clauses
from probant.sources.retrieval import Excerpt, Search, term_set, terms

_NEAREST = 8
_READ_IN_FULL = 30
_MAJOR_MINOR = re.compile(r"\d{1,2}\.\d{1,2}")
_DIGIT = re.compile(r"\d")
_NEGATION = re.compile(r"\b(?:not|never|no|nor|without|ne|pas|jamais|aucune?|sans)\b|n['’]t\b|\bn['’]", re.IGNORECASE)
_SMALL_COUNT = re.compile(r"two|three|four|five|six|deux|trois|quatre|cinq", re.IGNORECASE)
_PAIRS_BY_ORDER = re.compile(r"respective")
_LEAVES_NOUN_OUT = re.compile(r"\b(?:en (?:a|ont|avait|avaient) \w+|et \w+é|and \w+ed) $")
"""As before the second figure of "scored 58 goals and conceded 33"."""
_SAME_SUBJECT = 0.75
_ANCHORED = 0.7
_CLEAR_LEAD = 0.6


@dataclass(frozen=True)
class FigureCheck:
    """What the source has for one figure of a claim."""

    figure: Figure
    match: Sighting | None = None
    """The same value, or one close to it."""
    derivation: Derivation | None = None
    rival: Sighting | None = None
    """Another value for what seems the same thing."""
    certain: bool = False
    """The rival is beyond doubt for the same thing."""

    @property
    def absent(self) -> bool:
        return not (self.figure.weak or self.match or (self.derivation and self.derivation.telling))

    @property
    def lacking(self) -> bool:
        """Absent, and no small count in words: "two films" is as often a count of what the source lists."""
        return self.absent and (self.rival is not None or not _SMALL_COUNT.fullmatch(self.figure.text))

    @property
    def confirmed(self) -> bool:
        """The source has this very value, and no other for the same thing. A value that is only close tells nothing."""
        return self.match is not None and self.rival is None and self.figure.fit(self.match.figure) is Fit.SAME


def check_figures(statement: str, search: Search, evidence: Sequence[Excerpt]) -> list[FigureCheck]:
    """One check for each figure of the statement."""
    claimed = figures(statement)
    if not claimed:
        return []
    shown = [sighting for excerpt in evidence for sighting in sightings(excerpt)]
    others = [excerpt for excerpt in search.shortlist if excerpt not in evidence]
    near = shown + [sighting for excerpt in others[:_NEAREST] for sighting in sightings(excerpt)]
    checks = []
    for figure in claimed:
        siblings = [other for other in claimed if other is not figure]
        if figure.weak:
            is_ratio = isinstance(figure, Quantity) and figure.unit in (TIMES, PERCENT)  # "doubled", "halved"
            is_open = is_ratio and not any(_is_stated(figure, sighting) for sighting in shown)
            checks.append(
                FigureCheck(figure, derivation=derive(figure, statement, shown, siblings) if is_open else None)
            )
            continue
        matches = [sighting for sighting in near if figure.fit(sighting.figure) >= Fit.CLOSE]
        matches = matches or _far_matches(figure, others[_NEAREST:]) or _in_another_form(figure, evidence)
        match = max(matches, key=lambda s: (figure.fit(s.figure), _affinity(statement, figure, s)), default=None)
        is_stated = match is not None and match in shown and _is_stated(figure, match)
        derivation = None if is_stated else derive(figure, statement, shown, siblings)
        rival, certain = (None, False) if derivation else _rival(statement, figure, siblings, near, matches)
        checks.append(FigureCheck(figure, match, derivation, rival, certain))
    return checks


def _is_stated(figure: Figure, sighting: Sighting) -> bool:
    """A count of 10 in the source does not state "10%", which may still be derived."""
    given = sighting.figure
    if not (isinstance(figure, Quantity) and isinstance(given, Quantity)):
        return figure.fit(given) is Fit.SAME
    if figure.dimension == given.dimension:
        return figure.fit(given) is Fit.SAME or figure.value == given.value
    if given.unit or counted(sighting) or not _DIGIT.search(figure.text):
        return False
    return figure.fit(given) >= (Fit.CLOSE if given.value < 1 or given.value == figure.values[0] else Fit.SAME)


def _in_another_form(figure: Figure, evidence: Sequence[Excerpt]) -> list[Sighting]:
    """Code writes "utf-8" for UTF-8, and "sha256" for SHA-256. Version 8.3.14 is a version 8.3."""
    text = re.escape(figure.text)
    if isinstance(figure, Identifier):
        spelling = re.compile(rf"(?<![^\W_]){text.replace('-', '-?')}(?![^\W_]|\.\d)", re.IGNORECASE)
    elif _MAJOR_MINOR.fullmatch(figure.text):
        spelling = re.compile(rf"(?<![\d.]){text}(?=\.\d{{1,2}}(?!\.?\d))")
    else:
        return []
    return [
        Sighting(excerpt, replace(figure, span=found.span(), text=found[0]))
        for excerpt in evidence
        if (found := spelling.search(excerpt.text))
    ]


def _far_matches(figure: Figure, excerpts: Sequence[Excerpt]) -> list[Sighting]:
    """The first equal value further from the claim's words. Far off, only passages with digits are worth reading."""
    for rank, excerpt in enumerate(excerpts):
        if rank < _READ_IN_FULL or _DIGIT.search(excerpt.text):
            for sighting in sightings(excerpt):
                if figure.fit(sighting.figure) is Fit.SAME and sighting.figure.fit(figure) >= Fit.CLOSE:
                    return [sighting]
    return []


def _rival(
    statement: str, figure: Figure, siblings: list[Figure], near: list[Sighting], matches: list[Sighting]
) -> tuple[Sighting | None, bool]:
    if isinstance(figure, Identifier) and any(_labels_its_row(match) for match in matches):
        return None, False  # it says which row is meant
    if wrong_row := _in_named_row(statement, figure, near, matches):
        is_simple = len(clauses(statement)) == 1 and not _NEGATION.search(statement)
        return wrong_row, is_simple and not announces_arithmetic(statement, "")
    rivals = [
        sighting
        for sighting in near
        if figure.fit(sighting.figure) is Fit.DIFFERENT
        and not sighting.figure.weak
        and _is_same_sort(figure, sighting)
        and not any(sibling.fit(sighting.figure) >= Fit.CLOSE for sibling in siblings if not sibling.weak)
    ]
    if not rivals:
        return None, False
    scores = {sighting: _affinity(statement, figure, sighting) for sighting in [*rivals, *matches]}
    rival = max(rivals, key=scores.__getitem__)
    subject = _shared_subject(statement, rival)
    text = rival.excerpt.text
    if subject < 0.4 or any(scores[match] > scores[rival] - _CLEAR_LEAD for match in matches):
        return None, False
    if any(
        match.excerpt == rival.excerpt and _LEAVES_NOUN_OUT.search(text, 0, match.figure.span[0]) for match in matches
    ):
        return None, False
    if may_both_hold(statement, figure, rival) or any(_PAIRS_BY_ORDER.search(m.excerpt.text) for m in matches):
        return None, False
    certain = (
        subject >= _SAME_SUBJECT
        and _anchor(statement, figure, rival) >= _ANCHORED
        and (subject == 1 or not matches)
        and not any(match.excerpt == rival.excerpt and match.header is None for match in matches)
        and all(_is_beside(sibling, rival) for sibling in siblings if not sibling.weak)
        and bool(_NEGATION.search(statement)) == bool(_NEGATION.search(text))
        and not announces_arithmetic(statement, text)
        and not needs_reading(statement, figure, rival)
    )
    return rival, certain


def _is_beside(figure: Figure, sighting: Sighting) -> bool:
    return any(figure.fit(other.figure) >= Fit.CLOSE for other in sightings(sighting.excerpt))


def _is_same_sort(figure: Figure, sighting: Sighting) -> bool:
    """A bare number rivals a measure only in a cell, where the unit may be left to the header."""
    given = sighting.figure
    if isinstance(figure, Quantity) and isinstance(given, Quantity):
        may_share_unit = sighting.header is not None and (
            figure.unit != PERCENT or (given.value <= 100 and "%" in figure.text)
        )
        return bool(figure.unit) == bool(given.unit) or (given.unit is None and may_share_unit)
    return True


def _in_named_row(statement: str, figure: Figure, near: list[Sighting], matches: list[Sighting]) -> Sighting | None:
    """The claim names one row, but its figure stands in another: the value in the same column of the named row."""
    wanted = term_set(statement)
    codes = {code.text.lower() for code in identifiers(statement)}

    def is_named(sighting: Sighting) -> bool:
        label = sighting.excerpt.passage.cells[0][1]
        return label.lower() in codes if _is_code(label) else bool(terms(label)) and wanted.issuperset(terms(label))

    def is_mentioned(sighting: Sighting) -> bool:
        row = sighting.excerpt.passage
        return is_named(sighting) if _is_code(row.cells[0][1]) else bool(wanted & set(row_label(row)))

    if not matches or any(match.header is None or is_mentioned(match) for match in matches):
        return None
    table = matches[0].excerpt
    # The same value in a column that the claim does not name is chance.
    columns = {header for header, _ in table.passage.cells[1:] if wanted & set(terms(header))}
    column = next(iter(columns)) if len(columns) == 1 else matches[0].header
    named = [
        sighting
        for sighting in near
        if sighting.header == column
        and (sighting.excerpt.source, sighting.excerpt.passage.group) == (table.source, table.passage.group)
        and is_named(sighting)
    ]
    return named[0] if len(named) == 1 and figure.fit(named[0].figure) is Fit.DIFFERENT else None


def _labels_its_row(sighting: Sighting) -> bool:
    return sighting.header is not None and sighting.excerpt.passage.cells[0][1] == sighting.figure.text


def _is_code(label: str) -> bool:
    """A row called A24 is not named by the number 24."""
    return any(code.text == label for code in identifiers(label))


def _affinity(statement: str, figure: Figure, sighting: Sighting) -> float:
    """How much a source's figure seems to be of the same thing as the claim's."""
    return 2 * _shared_subject(statement, sighting) + _anchor(statement, figure, sighting)


def _anchor(statement: str, figure: Figure, sighting: Sighting) -> float:
    theirs = setting(sighting)
    return sum(weight * theirs.get(term, 0) for term, weight in nearby_terms(statement, figure).items())


def _shared_subject(statement: str, sighting: Sighting) -> float:
    """The share of the statement's words, figures aside, that the sighting's passage has."""
    subject = _subject(statement)
    return len(subject & term_set(sighting.excerpt.text)) / max(len(subject), 2)


@lru_cache(maxsize=64)
def _subject(statement: str) -> frozenset[str]:
    return term_set(statement).difference(*(terms(figure.text) for figure in figures(statement) if not figure.weak))
