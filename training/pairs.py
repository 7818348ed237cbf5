"""The adapter's training pairs: labelled claims and program-made flaws, with the product's own choice of evidence."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from sessions import reviewed_statements
from splits import TRAINABLE, Case, split_sets

from probant.checks.findings import Findings
from probant.figures import Fit, figures
from probant.reviewers.premise import premise
from probant.sources.library import Library
from probant.sources.retrieval import EVIDENCE_SIZE, Region

# The model's classes that each label allows: entailment, neutral, contradiction.
SUPPORTED, SILENT, CONTRARY, EITHER = (0,), (1,), (2,), (1, 2)
_DETAILS = {"contradicted": CONTRARY, "partial": SILENT, "no_info": SILENT}

_LAST_CLAUSE = re.compile(
    r"(?:,? (?:and|et|but|mais|while|because|after|après|with|avec)|, (?:which|who|qui|\w+ing)) [^,]{15,}$"
)
_NAME = re.compile(r"(?<=[a-zé,] )[A-Z][a-zé]{2,}(?: [A-Z][a-zé]{2,})*")
T = TypeVar("T")

_FLAWS_PER_SET = 160
_MOST_PER_CLASS = 450
_HEAVIEST = 2.5
RESTING = (4, 2)
"""For each epoch, one model-labelled case in how many sits it out: they outnumber the rest three to one."""
_WEIGHT_OF_PEOPLE = 1.25


@dataclass(frozen=True)
class Pair:
    premise: str
    claim: str
    classes: tuple[int, ...]
    weight: float = 1.0


def training_pairs(data: Path, epoch: int, rng: random.Random) -> list[Pair]:
    """Each epoch takes other flaws, another sample of a set's larger class, and other model-labelled cases.

    The last adds the sessions.
    """
    pairs = []
    for name, cases in split_sets(data, held_out=False):
        by_people = name in TRAINABLE
        drawn = [case for index, case in enumerate(cases) if by_people or (index + epoch) % RESTING[epoch]]
        labelled = [found for case in drawn for found in _labelled(case)]
        true = [findings for findings, classes in labelled if classes == SUPPORTED]
        false = [item for item in labelled if item[1] != SUPPORTED]
        if by_people:
            flaws = [flaw for findings in rng.sample(true, len(true)) if (flaw := _flawed(findings, true, rng))]
            false += flaws[: min(_FLAWS_PER_SET, len(true) - len(false)) if len(true) > len(false) else 0]
            true, false = _some(true, rng), _some(false, rng)
        own = [_pair(findings, SUPPORTED, rng) for findings in true] + [_pair(*item, rng) for item in false]
        pairs += _balanced(own, _WEIGHT_OF_PEOPLE if by_people else 1.0)
    return pairs + (_audit_pairs() if epoch == len(RESTING) - 1 else [])


def _audit_pairs() -> list[Pair]:
    """Sentences of agents' reports, beside the code and output that an audit shows for them."""
    pairs = (
        Pair(premise(findings, findings.evidence), findings.statement, SUPPORTED if is_true else EITHER)
        for findings, is_true in reviewed_statements()
        # Where the search found nothing, a true label would teach the model to guess.
        if not is_true or findings.search.coverage(findings.evidence)
    )
    return _balanced(list(dict.fromkeys(pairs)), 1.0)


def _labelled(case: Case) -> Iterator[tuple[Findings, tuple[int, ...]]]:
    library = Library.load(case["sources"])
    for claim in case["claims"]:
        regions = [Region(source) for name in claim["cites"] for source in library.find(name) if source.passages]
        classes = SUPPORTED if claim["label"] == "supported" else _DETAILS.get(claim.get("detail"), EITHER)
        if regions:
            yield Findings(claim["text"], regions), classes


def _pair(findings: Findings, classes: tuple[int, ...], rng: random.Random) -> Pair:
    # A second look reads more than the first, so the adapter meets both lengths.
    evidence = findings.search.evidence(rng.choice((EVIDENCE_SIZE, EVIDENCE_SIZE, EVIDENCE_SIZE * 3 // 2)))
    return Pair(premise(findings, evidence), findings.statement, classes)


def _some(items: list[T], rng: random.Random) -> list[T]:
    return rng.sample(items, min(len(items), _MOST_PER_CLASS))


def _balanced(pairs: list[Pair], weight: float) -> list[Pair]:
    """Within a set both labels weigh about the same, so that a kind of text tells nothing of the label."""
    counts = Counter(pair.classes == SUPPORTED for pair in pairs)
    weights = {label: weight * min(_HEAVIEST, len(pairs) / 2 / count) for label, count in counts.items()}
    return [replace(p, weight=weights[p.classes == SUPPORTED]) for p in pairs]


def _flawed(true: Findings, others: list[Findings], rng: random.Random) -> tuple[Findings, tuple[int, ...]] | None:
    """A true claim with one thing that its source does not say: another claim's clause, name or figure."""
    donor = rng.choice(others).statement
    flaw = rng.choice((_with_clause, _with_name, _with_figure))
    flawed = Findings(flaw(true.statement, donor), true.regions)
    is_new = len(flawed.search.missing) >= len(true.search.missing) + (2 if flaw is _with_clause else 1)
    return (flawed, SILENT if flaw is _with_clause else EITHER) if is_new else None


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
