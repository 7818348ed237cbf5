"""The evidence as the local model reads it. A small model cannot count, so the program's sums stand in brackets."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from probant.checks.calendar import periods
from probant.checks.comparisons import rankings
from probant.checks.findings import Findings
from probant.checks.remainders import remainders
from probant.checks.sightings import Sighting, bearing, counted, sightings
from probant.claims import Span
from probant.figures import Figure, Fit
from probant.figures.quantity import Quantity
from probant.figures.units import CURRENCY_BEFORE, POUND, UNIT
from probant.pronouns import sure_subject
from probant.sources.retrieval import Excerpt
from probant.sources.translations import other_names, spelled

_ENDINGS = (".", "!", "?", ":", ";", '"', "»", "”", "{", "(", ",")
_MOST_RESPELLINGS = 3
_PRONOUN_REACH = 4
_LONGEST_HUNK = 5000
_PAST_HUNK = re.compile(r"\n[^-+ \\\r\n]")
_FATES = {"-": "removed by the patch", "+": "added by the patch", " ": "unchanged"}
_ALSO_WORDS = ("Mon", "Wed", "Sat", "Sun", "Jan", "Mar", "Mars", "Mai", "May", "Avril", "Canton")
_VERBATIM = re.compile(r'`[^`]{1,200}`|«[^»]{1,200}»|“[^”]{1,200}”|"[^"]{1,200}"')
"""Code or a quotation, in which the spelling is what is claimed."""
_UNIT_WORDS = rf"{CURRENCY_BEFORE}|[ \u00a0\u202f](?:d(?:e |['’]))?{UNIT}$"


def premise(findings: Findings, evidence: Sequence[Excerpt]) -> str:
    """The passages in their order: "212 (53% of 400) wanted a later train."."""
    evidence = list(dict.fromkeys([*evidence, *findings.matched]))
    glosses: dict[Sighting, dict[str, None]] = defaultdict(dict)
    notes = (*_derivations(findings), *_remainders(findings, evidence), *rankings(findings.statement, evidence))
    for sighting, gloss in (*notes, *periods(findings.statement, evidence)):
        glosses[sighting][gloss] = None
    spellings = dict(_respellings(findings, evidence))
    names = list(other_names(findings.statement))
    lines, last_key = [], None
    for excerpt in findings.search.in_order(evidence):
        edits = dict(_renamings(findings.statement, names, excerpt))
        for sighting in (sighting for sighting in {**glosses, **spellings} if sighting.excerpt == excerpt):
            start, end = sighting.figure.span
            aside = f" ({', '.join(glosses[sighting])})" if sighting in glosses else ""
            edits[start, end] = spellings.get(sighting, edits.get((start, end), excerpt.text[start:end])) + aside
        text = _in_words(excerpt, _edited(excerpt.text, edits))
        # The sentences of one long JSON value need their key only once.
        is_value = excerpt.passage.kind == "fields" and len(excerpt.passage.cells) == 1
        key = f"{text.partition(': ')[0]}: " if is_value else excerpt.passage.label
        lines.append(text.removeprefix(key) if key == last_key else text)
        last_key = key
    kept = (line for line, after in zip_longest(lines, lines[1:], fillvalue="") if not _only_opens(line, after))
    return " ".join(line if line.endswith(_ENDINGS) else f"{line} ;" for line in kept)


def _only_opens(line: str, after: str) -> bool:
    """A YAML key over others, which the next line names again."""
    return line.endswith(":") and after.startswith(f"{line[:-1].replace(', ', ' ')}, ")


def _in_words(excerpt: Excerpt, text: str) -> str:
    """A line of a diff says what became of it, since a small model reads past the mark."""
    written, start = excerpt.source.text, excerpt.passage.span[0]
    is_line = excerpt.passage.kind == "line" and not excerpt.passage.label
    hunk = written.rfind("@@ -", max(0, start - _LONGEST_HUNK), start) if is_line else -1
    if hunk < 0 or _PAST_HUNK.search(written, hunk, start + 1):
        return text
    line = written[written.rfind("\n", hunk, start) + 1 or hunk : start + 4]
    fate = None if line.startswith(("+++ ", "--- ")) else _FATES.get(line[0])
    return f"{fate}: {text.removeprefix(line[0]).lstrip()}" if fate else text


def _edited(text: str, edits: dict[Span, str]) -> str:
    """Of two edits that overlap, the one that ends later or is longer holds."""
    limit = len(text)
    for start, end in sorted(edits, key=lambda span: (-span[1], span[0])):
        if end <= limit:
            text, limit = f"{text[:start]}{edits[start, end]}{text[end:]}", start
    return text


def _renamings(statement: str, names: list[tuple[str, list[str]]], excerpt: Excerpt) -> Iterator[tuple[Span, str]]:
    """The claim's own name for a place or a day, and for the subject that an opening pronoun surely stands for."""
    for name, others in names:
        for other in others:
            if other in excerpt.text and not (other in _ALSO_WORDS and excerpt.passage.kind == "sentence"):
                yield from ((found.span(), name) for found in spelled(other).finditer(excerpt.text))
    before = excerpt.source.passages[max(0, excerpt.position - _PRONOUN_REACH) : excerpt.position]
    paragraph = [p.text for p in before if p.group == excerpt.passage.group and p.kind == "sentence"]
    if (subject := sure_subject(excerpt.text, paragraph)) and subject[1].split()[-1] in statement:
        yield subject


def _derivations(findings: Findings) -> Iterator[tuple[Sighting, str]]:
    """Each derived figure, to stand beside its first operand."""
    for check in findings.figures:
        if check.derivation and check.derivation.telling:
            yield check.derivation.operands[0], check.derivation.gloss


def _remainders(findings: Findings, evidence: Sequence[Excerpt]) -> Iterator[tuple[Sighting, str]]:
    if any(isinstance(check.figure, Quantity) and not check.figure.weak for check in findings.figures):
        yield from remainders(evidence, [sighting for excerpt in evidence for sighting in sightings(excerpt)])


def _respellings(findings: Findings, evidence: Sequence[Excerpt]) -> Iterator[tuple[Sighting, str]]:
    """The claim's own spelling for each equal value. What only implies it, as 1856 does a century, is kept too."""
    shown = [sighting for excerpt in evidence for sighting in sightings(excerpt)] if findings.figures else []
    # Code and logs are full of small numbers that have nothing to do with the claim.
    subject = frozenset(term for term in findings.search.weights if not term.isdigit())
    shown = [s for s in shown if s.excerpt.passage.kind != "line" or _is_rare(s.figure) or bearing(s, subject)]
    verbatim = [found.span() for found in _VERBATIM.finditer(findings.statement)]
    for figure in (check.figure for check in findings.figures if _is_plain(check.figure)):
        if any(start < figure.span[0] < end for start, end in verbatim):
            continue
        equal = [s for s in shown if figure.fit(s.figure) is Fit.SAME and not _is_other_sort(figure, s)]
        yield from ((s, f"{s.figure.text} ({figure.text})") for s in shown if _is_converted_limit(figure, s.figure))
        for sighting in equal[:_MOST_RESPELLINGS]:
            given = sighting.figure
            if figure.text.lower() in given.text.lower() or not _is_plain(given) or _is_no_word(sighting, figure):
                continue
            if sighting.scaled and isinstance(figure, Quantity) and given.fit(figure) is Fit.SAME:
                # The table's title gives the unit, and the claim's may be wrong.
                yield sighting, f"{given.text} ({re.sub(_UNIT_WORDS, '', figure.text).strip()})"
            else:
                yield sighting, figure.text if _is_interchangeable(figure, given) else f"{given.text} ({figure.text})"


def _is_no_word(sighting: Sighting, claimed: Figure) -> bool:
    """Whether words would garble these digits, as in `a.sh:3:6` or `002_orders.sql`. A line's count may be spelt."""
    text, (start, end) = sighting.excerpt.text, sighting.figure.span
    is_count = re.match(r" [^\W\d]", text[end:]) and not text[start - 1 : start].strip(" (")
    is_code = sighting.excerpt.passage.kind == "line" or text[:start].rstrip().endswith(("=", "<", ">", "+"))
    if is_count and is_code and re.fullmatch(r"\d+\.0+", claimed.text):
        return text[start:end].isdigit()
    is_glued = text[end : end + 1] == "_" or (is_code and not is_count)
    return claimed.text[0].isalpha() and text[start:end].isdigit() and is_glued


def _is_converted_limit(claimed: Figure, given: Figure) -> bool:
    """As "up to 1,100 cm" is, for a claim on 11 metres."""
    if not (isinstance(claimed, Quantity) and isinstance(given, Quantity) and claimed.unit and given.unit):
        return False
    is_limit = claimed.bound == "exact" and given.bound in ("at_most", "at_least") and claimed.unit != given.unit
    return is_limit and claimed.dimension == given.dimension and math.isclose(claimed.value, given.value)


def _is_rare(figure: Figure) -> bool:
    return not isinstance(figure, Quantity) or figure.unit is not None or figure.values[0] not in range(10)


def _is_plain(figure: Figure) -> bool:
    """ "One" may be no figure, but "one year" is."""
    is_period = isinstance(figure, Quantity) and figure.dimension == "time" and not figure.clock
    return not figure.weak or (is_period and figure.text.lower().startswith(("a", "one", "un")))


def _is_other_sort(claimed: Figure, sighting: Sighting) -> bool:
    """A count of twenty is not "$20", and "20%" is not 20 pupils."""
    given = sighting.figure
    if not (isinstance(claimed, Quantity) and isinstance(given, Quantity)) or bool(claimed.unit) == bool(given.unit):
        return False
    if given.unit:
        return claimed.bound == "exact" and claimed.values[0] < 1000
    return claimed.dimension == "percent" and counted(sighting) is not None


def _is_interchangeable(claimed: Figure, given: Figure) -> bool:
    """A bare number must not gain a unit, which may be the false part of the claim."""
    if isinstance(claimed, Quantity) and isinstance(given, Quantity):
        if claimed.dimension != given.dimension:
            return claimed.unit == POUND and given.unit is not None
        if claimed.clock and claimed.text[0].isalpha():
            return False  # "half past seven" would lose the morning
    return given.fit(claimed) is Fit.SAME
