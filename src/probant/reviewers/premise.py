"""The evidence as the local model reads it. A small model cannot count, so the program's sums stand in brackets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from probant.checks.comparisons import rankings
from probant.checks.findings import Findings
from probant.checks.sightings import Sighting, sightings
from probant.figures import Figure, Fit
from probant.figures.quantity import Quantity
from probant.sources.retrieval import Excerpt

_MOST_RESPELLINGS = 3


def premise(findings: Findings, evidence: Sequence[Excerpt]) -> str:
    """The passages in their order: "212 (53% of 400) wanted a later train."."""
    glosses: dict[Sighting, dict[str, None]] = defaultdict(dict)
    for sighting, gloss in (*_derivations(findings), *rankings(findings.statement, evidence)):
        glosses[sighting][gloss] = None
    spellings = dict(_respellings(findings, evidence))
    lines, last_key = [], None
    for excerpt in findings.search.in_order(evidence):
        text = excerpt.text
        changed = [sighting for sighting in {**glosses, **spellings} if sighting.excerpt == excerpt]
        for sighting in sorted(changed, key=lambda sighting: sighting.figure.span, reverse=True):
            start, end = sighting.figure.span
            notes = f" ({', '.join(glosses[sighting])})" if sighting in glosses else ""
            text = f"{text[:start]}{spellings.get(sighting, text[start:end])}{notes}{text[end:]}"
        # The sentences of one long JSON value need their key only once.
        key = text.partition(": ")[0] if excerpt.passage.kind == "fields" and len(excerpt.passage.cells) == 1 else None
        lines.append(text.removeprefix(f"{key}: ") if key and key == last_key else text)
        last_key = key
    return " ".join(line if line.endswith((".", "!", "?", ":", ";", '"', "»", "”")) else f"{line} ;" for line in lines)


def _derivations(findings: Findings) -> Iterator[tuple[Sighting, str]]:
    """Each derived figure, to stand beside its first operand."""
    for check in findings.figures:
        if check.derivation and check.derivation.telling:
            yield check.derivation.operands[0], check.derivation.gloss


def _respellings(findings: Findings, evidence: Sequence[Excerpt]) -> Iterator[tuple[Sighting, str]]:
    """The claim's own spelling for each equal value. What only implies it, as 1856 does a century, is kept too."""
    shown = [sighting for excerpt in evidence for sighting in sightings(excerpt)] if findings.figures else []
    for figure in (check.figure for check in findings.figures if not check.figure.weak):
        equal = [sighting for sighting in shown if figure.fit(sighting.figure) is Fit.SAME]
        for sighting in equal[:_MOST_RESPELLINGS]:
            given = sighting.figure
            if figure.text.lower() not in given.text.lower() and not given.weak:
                yield sighting, figure.text if _is_interchangeable(figure, given) else f"{given.text} ({figure.text})"


def _is_interchangeable(claimed: Figure, given: Figure) -> bool:
    """A bare number must not gain a unit, which may be the false part of the claim."""
    if isinstance(claimed, Quantity) and isinstance(given, Quantity) and claimed.dimension != given.dimension:
        return False
    return given.fit(claimed) is Fit.SAME
