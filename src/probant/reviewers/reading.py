"""One look by the local model at a statement and its evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from probant.checks.findings import Findings
from probant.checks.wording import missing_long_words
from probant.nli import NliModel
from probant.parts import pieces
from probant.reviewers.premise import premise
from probant.sources.retrieval import EVIDENCE_SIZE, Excerpt

Feature = Literal[
    "entailment",
    "coverage",
    "words_absent",
    "figure_absent",
    "other_value",
    "figure_misplaced",
    "figure_derived",
    "figures_match",
    "name_absent",
    "quotation_altered",
    "word_reversed",
]

STATEMENT_TOKENS = 160
"""A longer statement is read in pieces."""

_FRAME_TOKENS = 8
_WORTH_A_SECOND_LOOK = 0.08


@dataclass(frozen=True)
class Reading:
    """What the model and the program made of one statement."""

    features: dict[Feature, float]
    """What a calibration weighs."""
    refutes: bool
    """The model finds the evidence contrary, rather than silent."""

    def joined(self, other: "Reading") -> "Reading":
        """Two looks at one claim, which count the same."""
        return Reading({name: (own + other.features[name]) / 2 for name, own in self.features.items()}, self.refutes)


def first_look(model: NliModel, findings: Findings) -> Reading:
    """Read the statement against the passages that cover it best."""
    return read(model, findings, findings.evidence)


def second_look(model: NliModel, findings: Findings) -> Reading | None:
    """Read it against half as much evidence again, if that holds more of the statement's words."""
    evidence = findings.search.evidence(EVIDENCE_SIZE * 8 // 5, thorough=True)
    gain = findings.search.coverage(evidence) - findings.search.coverage(findings.evidence)
    return read(model, findings, evidence) if gain >= _WORTH_A_SECOND_LOOK else None


def read(model: NliModel, findings: Findings, evidence: Sequence[Excerpt]) -> Reading:
    """Score a statement of at most `STATEMENT_TOKENS`. Evidence too long for the model is read in pieces, never cut."""
    room = model.max_tokens - STATEMENT_TOKENS - _FRAME_TOKENS
    premises = pieces(premise(findings, evidence), lambda text: has_at_most(room, text, model))
    entailment, neutral, contradiction = max((model.logits(text, findings.statement) for text in premises), key=_odds)
    missing, long_words = missing_long_words(findings.statement, findings.search)
    firm = [check for check in findings.figures if not check.figure.weak]
    features: dict[Feature, float] = {
        "entailment": _odds((entailment, neutral, contradiction)),
        "coverage": findings.search.coverage(evidence),
        "words_absent": len(missing) / (long_words or 1),
        "figure_absent": any(check.lacking for check in findings.figures),
        "other_value": any(check.rival and check.absent for check in findings.figures) or bool(findings.altered_name),
        "figure_misplaced": any(check.rival and not check.absent for check in findings.figures),
        "figure_derived": any(check.derivation and check.derivation.telling for check in findings.figures),
        "figures_match": bool(firm) and all(check.confirmed for check in firm),
        "name_absent": bool(findings.missing_names),
        "quotation_altered": findings.has_altered_quotation,
        "word_reversed": bool(findings.reversed_word),
    }
    return Reading(features, contradiction > neutral)


def has_at_most(tokens: int, text: str, model: NliModel) -> bool:
    """Short ASCII text cannot have more tokens than characters, and need not be counted."""
    return (text.isascii() and len(text) < tokens) or model.count_tokens(text) <= tokens


def _odds(logits: tuple[float, float, float]) -> float:
    """The log-odds of entailment against the two other classes together."""
    entailment, neutral, contradiction = logits
    return entailment - max(neutral, contradiction) - math.log1p(math.exp(-abs(neutral - contradiction)))
