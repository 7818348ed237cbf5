"""A source's figures in their setting: which cell holds each, and which words it goes with."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from probant.figures import Figure, figures
from probant.figures.numerals import SCALES
from probant.figures.quantity import Quantity
from probant.figures.units import UNIT, unit_of
from probant.sources.passage import Passage
from probant.sources.retrieval import Excerpt, term_of, terms
from probant.sources.surroundings import title_position
from probant.words import Word, words

_CLAUSE_BREAK = re.compile(r"[,;()]|\.\s|\b(?:and|but|while|against|versus|vs|et|mais|contre|dont|tandis)\b")
_NEXT_WORD = re.compile(r" (?!contre|against|versus|respective|last\b|ce[st]?\b)[^\W\d]+")
_DISTANCE_DECAY = 0.75
_CLAUSE_DECAY = 0.3
_HEADER_UNIT = re.compile(rf"(?:[(\[]|\b(?:in|en) )({UNIT})[)\]]?$")
_KEY_UNIT = re.compile(
    r"[ _](ms|secs?|seconds|secondes|minutes|hours|heures|days|jours|months|mois|years|ans|mm|cm|km|mg|kg|ml"
    r"|pct|percent|euros?)$"
)
"""As in `timeout_ms`. A single letter, such as the m of `revenue_m`, may mean anything."""
_STATED_SCALE = re.compile(
    r"(?:\b[IiEe]n |\(|, |[$€£])[$€£]? ?(thousand|[mb]illion|millier|milliard)s?\b|\b([kM])[€$£]"
    r"|[€$£]([kmM]|bn)\b|[(€$£]['’]?(000)s?\b|(?:^[IE]n |\((?:[ie]n )?)(hundred|centaine)s\b"
)


@dataclass(frozen=True)
class Sighting:
    """A figure of a source. `header` is that of its cell or field, if it stands in one."""

    excerpt: Excerpt
    figure: Figure
    header: str | None = None
    scaled: bool = False
    """It is written in the thousands or millions that its table states."""


def sightings(excerpt: Excerpt) -> list[Sighting]:
    """The figures of a passage. A cell's takes the unit and scale that its header or its table's title states."""
    passage = excerpt.passage
    if not passage.cells:
        return [Sighting(excerpt, figure) for figure in figures(passage.text)]
    title = title_position(excerpt.source.passages, excerpt.position) if passage.kind == "row" else None
    title_text = "" if title is None else excerpt.source.passages[title].text
    cells = _cell_spans(passage)
    found = []
    for figure in figures(passage.text):
        header = next((name for name, start, end in cells if start <= figure.span[0] < end), None)
        if header is not None and isinstance(figure, Quantity):
            headed = _as_headed(figure, header, title_text)
            found.append(Sighting(excerpt, headed, header, headed.values != figure.values))
        else:
            found.append(Sighting(excerpt, figure, header))
    return found


def setting(sighting: Sighting) -> dict[str, float]:
    """The terms that say what a source's figure is of, weighted from 0 to 1."""
    passage = sighting.excerpt.passage
    if sighting.header is None or len(passage.cells) < 2:
        return nearby_terms(passage.text, sighting.figure)
    return dict.fromkeys([*terms(sighting.header), *row_label(passage)], 1.0)


def bearing(sighting: Sighting, subject: frozenset[str]) -> float:
    """How many of a claim's terms stand near a source's figure, and how near."""
    return sum(weight for term, weight in setting(sighting).items() if term in subject)


def counted(sighting: Sighting) -> str | None:
    """The term for what a number in a sentence counts: that of the word after it."""
    return None if sighting.header is not None else term_after(sighting.excerpt.text, sighting.figure)


def term_after(text: str, figure: Figure) -> str | None:
    """The term of the word that follows a figure, unless it is an article, a preposition or the like."""
    following = _NEXT_WORD.match(text, figure.span[1])
    return next(iter(terms(following[0])), None) if following else None


def is_minor_part(sighting: Sighting, major: Sighting) -> bool:
    """Whether both are one measure in two units: "three years and four months"."""
    small, large = sighting.figure, major.figure
    if not (isinstance(small, Quantity) and isinstance(large, Quantity) and sighting.excerpt == major.excerpt):
        return False
    joint = sighting.excerpt.text[large.span[1] : small.span[0]]
    is_joined = joint == " " or (joint in (" and ", " et ") and large.dimension == "time")
    is_like = large.dimension in ("time", "length") and small.dimension == large.dimension
    return is_joined and is_like and small.unit != large.unit and small.value < large.value


def row_label(passage: Passage) -> list[str]:
    """The terms that tell a row from the others: those of its first cell and of its cells without digits."""
    values = [value for n, (_, value) in enumerate(passage.cells) if n == 0 or not any(map(str.isdigit, value))]
    return terms(" ".join(values))


@lru_cache(maxsize=1024)
def nearby_terms(text: str, figure: Figure) -> dict[str, float]:
    """The terms around a figure, fading with distance and at each clause break."""
    start, end = figure.span
    content = _content_words(text)
    weights: dict[str, float] = {}
    for side in ([w for w in reversed(content) if w.span[1] <= start], [w for w in content if w.span[0] >= end]):
        weight, edge = 1.0, figure.span
        for word in side[:12]:
            between = text[min(edge[1], word.span[1]) : max(edge[0], word.span[0])]
            weight *= _CLAUSE_DECAY if _CLAUSE_BREAK.search(between) else 1
            term = term_of(word.stem)
            weights[term] = max(weights.get(term, 0), weight)
            weight, edge = weight * _DISTANCE_DECAY, word.span
    return weights


@lru_cache(maxsize=64)
def _content_words(text: str) -> list[Word]:
    return [word for word in words(text) if word.content and word.stem]


def _cell_spans(passage: Passage) -> list[tuple[str, int, int]]:
    """Each cell's header, and where its value stands in the passage's text. From the end: headers hold digits too."""
    spans, end = [], len(passage.text)
    for header, value in reversed(passage.cells):
        if (start := passage.text.rfind(value, 0, end)) >= 0:
            spans.append((header, start, start + len(value)))
            header_start = passage.text.rfind(header, max(0, start - len(header) - 4), start)
            end = header_start if header_start >= 0 else start
    return spans


def _as_headed(quantity: Quantity, header: str, title: str) -> Quantity:
    if quantity.unit:
        return quantity
    if unit := _HEADER_UNIT.search(header) or _KEY_UNIT.search(header):
        return replace(quantity, unit=unit_of(unit[1]))
    if scale := _stated_scale(header) or _stated_scale(title):
        scaled = tuple(value * scale for value in quantity.values)
        return replace(quantity, values=scaled + quantity.values, step=quantity.step * scale)
    return quantity


@lru_cache(maxsize=256)
def _stated_scale(text: str) -> float | None:
    stated = _STATED_SCALE.search(text)
    return SCALES.get(next(filter(None, stated.groups())).lower(), 1e3) if stated else None
