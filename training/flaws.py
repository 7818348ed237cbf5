"""False claims that a program makes of true ones, and where the flaw of a false claim lies."""

import random
import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from probant.checks.findings import Findings
from probant.claims import Span
from probant.figures import Fit, figures
from probant.sources.library import Library
from probant.sources.retrieval import Region, terms

_LAST_CLAUSE = re.compile(
    r"(?:,? (?:and|et|but|mais|while|because|after|après|with|avec)|, (?:which|who|qui|\w+ing)) [^,]{15,}$"
)
_NAME = re.compile(r"(?<=[a-zé,] )[A-Z][a-zé]{2,}(?: [A-Z][a-zé]{2,})*")
_WORD = re.compile(r"\w+|\S")
_TWIN_LIKENESS = 0.55
_LEAST_LOST = 3
_ADDING = ("replace", "insert")


def flaw_spans(false: str, true_claims: Iterable[str]) -> tuple[Span, ...]:
    """The words by which a false claim differs from its true twin. Without a twin, the flaw may be anywhere."""
    words = list(_WORD.finditer(false))
    matches = (SequenceMatcher(None, _WORD.findall(true), [w[0] for w in words], False) for true in true_claims)
    twin = max(matches, key=SequenceMatcher.ratio, default=None)
    edits = twin.get_opcodes() if twin and twin.ratio() >= _TWIN_LIKENESS else []
    # Words that were only dropped, as a negation may be, leave no place to point at.
    spans = [(words[start].start(), words[end - 1].end()) for edit, _, _, start, end in edits if edit in _ADDING]
    return tuple(spans) or ((0, len(false)),)


def with_borrowed_part(true: Findings, donor: str, rng: random.Random) -> Findings | None:
    """A true claim with one thing that its source does not say: another claim's clause, name or figure."""
    flaw = rng.choice((_with_clause, _with_name, _with_figure))
    flawed = Findings(flaw(true.statement, donor), true.regions)
    is_new = len(flawed.search.missing) >= len(true.search.missing) + (2 if flaw is _with_clause else 1)
    return flawed if is_new else None


def without_a_passage(true: Findings) -> Findings | None:
    """The same claim, on sources that have lost a sentence which it needs. Its wording then tells nothing."""
    for source, position in reversed(true.evidence[:3]):
        passage = source.passages[position]
        # A table without its caption often still bears the claim out.
        if passage.kind != "sentence" or len(source.passages) < 3 or any(p.kind == "row" for p in source.passages):
            continue
        start, end = passage.span
        library = Library.load({source.id: source.text[:start] + source.text[end:]})
        regions = [Region(library.find(source.id)[0]) if own.source is source else own for own in true.regions]
        cut = Findings(true.statement, regions)
        lost = set(cut.search.missing).difference(true.search.missing).intersection(terms(passage.text))
        if len(lost) >= _LEAST_LOST and cut.search.coverage(cut.evidence) > true.search.coverage(true.evidence) / 4:
            return cut
    return None


def _with_clause(claim: str, donor: str) -> str:
    clause = _LAST_CLAUSE.search(donor)
    # The claim gives up its own last clause, or false claims would be the longer ones.
    return _LAST_CLAUSE.sub("", claim).rstrip(".") + clause[0] if clause else claim


def _with_name(claim: str, donor: str) -> str:
    name = _NAME.search(donor)
    return _NAME.sub(name[0], claim, count=1) if name else claim


def _with_figure(claim: str, donor: str) -> str:
    for own in figures(claim):
        for other in figures(donor):
            if not (own.weak or other.weak) and own.fit(other) is Fit.DIFFERENT:
                return claim[: own.span[0]] + other.text + claim[own.span[1] :]
    return claim
