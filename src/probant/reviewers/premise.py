"""The evidence as the local model reads it. A small model cannot count, so the program's sums stand in brackets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from probant.checks.comparisons import rankings
from probant.checks.findings import Findings
from probant.checks.sightings import Sighting, sightings
from probant.figures import Fit
from probant.sources.retrieval import Excerpt

_MOST_RESPELLINGS = 3


def premise(findings: Findings, evidence: Sequence[Excerpt]) -> str:
    """The passages in their order: "212 (53% of 400) wanted a later train."."""
    glosses: dict[Excerpt, dict[int, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for sighting, gloss in (*_worked_figures(findings, evidence), *rankings(findings.statement, evidence)):
        glosses[sighting.excerpt][sighting.figure.span[1]][gloss] = None
    lines, last_key = [], None
    for excerpt in findings.search.in_order(evidence):
        text = excerpt.text
        for offset, notes in sorted(glosses[excerpt].items(), reverse=True):
            text = f"{text[:offset]} ({', '.join(notes)}){text[offset:]}"
        # The sentences of one long JSON value need their key only once.
        key = text.partition(": ")[0] if excerpt.passage.kind == "fields" and len(excerpt.passage.cells) == 1 else None
        lines.append(text.removeprefix(f"{key}: ") if key and key == last_key else text)
        last_key = key
    return " ".join(line if line.endswith((".", "!", "?", ":", ";", '"', "»", "”")) else f"{line} ;" for line in lines)


def _worked_figures(findings: Findings, evidence: Sequence[Excerpt]) -> Iterator[tuple[Sighting, str]]:
    """The claim's own spelling beside each equal value, and each derived figure beside its first operand."""
    shown = [sighting for excerpt in evidence for sighting in sightings(excerpt)] if findings.figures else []
    for check in findings.figures:
        if check.derivation and check.derivation.telling:
            yield check.derivation.operands[0], check.derivation.gloss
        spelling = check.figure.text
        equal = [s for s in shown if not check.figure.weak and check.figure.fit(s.figure) is Fit.SAME]
        for sighting in equal[:_MOST_RESPELLINGS]:
            if spelling.lower() not in sighting.figure.text.lower() and not sighting.figure.weak:
                yield sighting, spelling
