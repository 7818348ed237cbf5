"""Which way a claim says that something went, and which of a source's two figures is the later."""

import re

from probant.checks.sightings import Sighting
from probant.figures import Figure

_RISES = (
    r"rose|rises?|risen|rising|increas\w+|gr[eo]wn?|climb\w*|jump\w*|gain\w*|added|up(?! to)|augment\w+|hausse|bondi\w*"
    r"|progress\w+|grimp\w+|gagn\w+"
)
_FALLS = (
    r"fell|falls?|fallen|drop\w*|decreas\w+|declin\w+|cut|reduc\w+|shr[aiu]nk|dipped|halved|lost|down|baiss\w+"
    r"|diminu\w+|chut\w+|recul\w*|rédui\w+|perd\w+"
)
_MORE = r"more|higher|larger|bigger|longer|older|extra|de plus|supérieur\w*"
_LESS = r"less|fewer|lower|smaller|shorter|younger|cheaper|below|de moins|inférieur\w*"
CHANGE = re.compile(rf"\b(?:(?P<up>{_RISES})|(?P<down>{_FALLS}))\b", re.IGNORECASE)
_COMPARATIVE = re.compile(rf"\b(?:(?P<up>{_MORE})|(?P<down>{_LESS}))\b", re.IGNORECASE)
_REACH = 40
_STARTS_FROM = re.compile(r"\b(?:from|contre|against|compared (?:with|to)) $|\b(?P<de>de) $", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DATED = re.compile(rf"[^\d.,;]{{0,30}} (?:in|en) ({_YEAR.pattern})")


def direction(statement: str, figure: Figure) -> tuple[int, bool]:
    """1 if the words around the figure say more, -1 if less, else 0; and whether they tell of a change in time."""
    start, end = figure.span
    after = _COMPARATIVE.search(statement, end, end + _REACH)
    changes = [*CHANGE.finditer(statement, max(0, start - _REACH), start)] or [
        *CHANGE.finditer(statement, end, end + 10)
    ]
    found = after or (changes[-1] if changes else None)
    return (0, False) if found is None else (1 if found["up"] else -1, not after)


def is_earlier(one: Sighting, other: Sighting) -> bool:
    """Whether the source plainly gives `one` as the earlier value: "from 80 to 100", or by their years."""
    own, theirs = _year(one), _year(other)
    if own and theirs:
        return own < theirs
    text, (start, end) = one.excerpt.text, one.figure.span
    marker = _STARTS_FROM.search(text, max(0, start - 16), start)
    if not marker or one.excerpt != other.excerpt:
        return False
    return not marker["de"] or text[end : other.figure.span[0]] == " à "


def _year(sighting: Sighting) -> str | None:
    if sighting.header is not None:
        year = _YEAR.search(sighting.header) or _YEAR.search(sighting.excerpt.passage.cells[0][1])
        return year[0] if year else None
    dated = _DATED.match(sighting.excerpt.text, sighting.figure.span[1])
    return dated[1] if dated else None
