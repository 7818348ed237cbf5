"""The adapter's training pairs: labelled claims and program-made flaws, with the product's own choice of evidence."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from flaws import flaw_spans, with_borrowed_part, without_a_passage
from sessions import reviewed_statements
from splits import MODEL_LABELLED, TRAINABLE, Case, read, split_sets

from probant.checks.findings import Findings
from probant.claims import Span
from probant.reviewers.premise import premise
from probant.sources.library import Library
from probant.sources.retrieval import EVIDENCE_SIZE, Region

# The model's classes that each label allows: entailment, neutral, contradiction.
SUPPORTED, SILENT, CONTRARY, EITHER = (0,), (1,), (2,), (1, 2)
_DETAILS = {"contradicted": CONTRARY, "partial": SILENT, "no_info": SILENT}

T = TypeVar("T")

_FLAWS_OF_A_SORT = 90
_MOST_PER_CLASS = 400
_HEAVIEST = 2.5
_WEIGHT_OF_PEOPLE = 1.25


@dataclass(frozen=True)
class Pair:
    premise: str
    claim: str
    classes: tuple[int, ...]
    flaw: tuple[Span, ...]
    """The parts of a false claim within which its fault lies."""
    weight: float = 1.0


class _Labelled(NamedTuple):
    findings: Findings
    classes: tuple[int, ...]
    true_claims: Sequence[str] = ()
    """Those on the same sources, among which a false claim may have a twin."""


def training_pairs(data: Path, shares: dict[str, slice], rng: random.Random) -> list[Pair]:
    """An epoch. `shares` has the cases that it takes from "people", and from each group of model-labelled ones."""
    pairs = []
    for path, cases in split_sets(data, held_out=False):
        by_people = path.stem in TRAINABLE
        drawn = cases[shares.get("people" if by_people else path.parent.name, slice(0))]
        labelled = [found for case in drawn for found in _labelled(case)]
        own = [_pair(item, rng) for item in (_with_flaws(labelled, rng) if by_people else labelled)]
        pairs += _balanced(own, _WEIGHT_OF_PEOPLE if by_people else 1.0)
    for path in sorted(MODEL_LABELLED.glob("sessions/*.jsonl")):
        pairs += _audit_pairs(read(path)[shares.get(f"sessions/{path.stem}", slice(0))])
    return pairs


def _with_flaws(labelled: list[_Labelled], rng: random.Random) -> list[_Labelled]:
    """A sample of each class. Program-made flaws add to the false one, where it is the smaller."""
    true = _some([item for item in labelled if item.classes == SUPPORTED], rng)
    false = _some([item for item in labelled if item.classes != SUPPORTED], rng)
    borrowing = (
        _Labelled(flawed, EITHER, [own.statement])
        for own, *_ in true[::-1]
        if (flawed := with_borrowed_part(own, rng.choice(true).findings.statement, rng))
    )
    bereft = (_Labelled(cut, SILENT) for own, *_ in true if (cut := without_a_passage(own)))
    count = min(_FLAWS_OF_A_SORT, max(0, len(true) - len(false)) // 2)
    return [*true, *false, *islice(borrowing, count), *islice(bereft, count)]


def _audit_pairs(sessions: list[Case]) -> list[Pair]:
    """Sentences of agents' reports, beside the code and output that an audit shows for them."""
    pairs = (
        _shown(
            _Labelled(findings, SUPPORTED if is_true else EITHER, case["true"]), premise(findings, findings.evidence)
        )
        for case, findings, is_true in reviewed_statements(sessions)
        # Where the search found nothing, a true label would teach the model to guess.
        if not is_true or findings.search.coverage(findings.evidence)
    )
    return _balanced(list(dict.fromkeys(pairs)), 1.0)


def _labelled(case: Case) -> Iterator[_Labelled]:
    library = Library.load(case["sources"])
    true_claims = [claim["text"] for claim in case["claims"] if claim["label"] == "supported"]
    for claim in case["claims"]:
        regions = [Region(source) for name in claim["cites"] for source in library.find(name) if source.passages]
        classes = SUPPORTED if claim["label"] == "supported" else _DETAILS.get(claim.get("detail"), EITHER)
        if regions:
            yield _Labelled(Findings(claim["text"], regions), classes, true_claims)


def _pair(item: _Labelled, rng: random.Random) -> Pair:
    # A second look reads more than the first, so the adapter meets both lengths.
    evidence = item.findings.search.evidence(rng.choice((EVIDENCE_SIZE, EVIDENCE_SIZE, EVIDENCE_SIZE * 3 // 2)))
    return _shown(item, premise(item.findings, evidence))


def _shown(item: _Labelled, evidence: str) -> Pair:
    claim = item.findings.statement
    return Pair(evidence, claim, item.classes, () if item.classes == SUPPORTED else flaw_spans(claim, item.true_claims))


def _some(items: list[T], rng: random.Random) -> list[T]:
    return rng.sample(items, min(len(items), _MOST_PER_CLASS))


def _balanced(pairs: list[Pair], weight: float) -> list[Pair]:
    """Within a set both labels weigh about the same, so that a kind of text tells nothing of the label."""
    counts = Counter(pair.classes == SUPPORTED for pair in pairs)
    weights = {label: weight * min(_HEAVIEST, len(pairs) / 2 / count) for label, count in counts.items()}
    return [replace(p, weight=weights[p.classes == SUPPORTED]) for p in pairs]
