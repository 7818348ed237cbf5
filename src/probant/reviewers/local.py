"""The local reviewer: a small model reads a statement beside short evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from probant.checks.findings import Findings
from probant.checks.wording import missing_long_words
from probant.judgement import Judgement
from probant.messages import Message
from probant.nli import NliModel
from probant.results import Verdict
from probant.reviewers.calibration import Calibration
from probant.reviewers.premise import premise
from probant.sources.retrieval import Excerpt


@dataclass(frozen=True)
class Reading:
    """What the model and the program made of one statement."""

    findings: Findings
    features: dict[str, float]
    refutes: bool
    """The model finds the evidence contrary, rather than silent."""


def read(model: NliModel, findings: Findings, evidence: Sequence[Excerpt]) -> Reading:
    """Score the statement against the evidence, and gather the features that a calibration weighs."""
    entailment, neutral, contradiction = model.logits(premise(findings, evidence), findings.statement)
    missing, long_words = missing_long_words(findings.statement, findings.search)
    features = {
        "entailment": entailment - max(neutral, contradiction) - math.log1p(math.exp(-abs(neutral - contradiction))),
        "coverage": findings.search.coverage(evidence),
        "words_absent": len(missing) / (long_words or 1),
        "figure_absent": any(check.absent for check in findings.figures),
        "other_value": any(check.rival and check.absent for check in findings.figures),
        "figure_misplaced": any(check.rival and not check.absent for check in findings.figures),
        "figure_derived": any(check.derivation and check.derivation.telling for check in findings.figures),
        "name_absent": bool(findings.missing_names),
        "quotation_absent": bool(findings.missing_quotations),
    }
    return Reading(findings, features, contradiction > neutral)


@dataclass(frozen=True)
class LocalReviewer:
    """Safe to call from several threads."""

    model: NliModel
    calibration: Calibration

    def review(self, findings: Findings) -> Judgement:
        """The verdict on a statement that the program could not settle."""
        reading = read(self.model, findings, findings.evidence)
        support = self.calibration.support(reading.features)
        objection = findings.objection()
        evidence = findings.nearest()
        if support >= self.calibration.pass_from:
            workings = [c.derivation.working for c in findings.figures if c.derivation and c.derivation.telling]
            reason = Message("reason.derived", working="; ".join(workings)) if workings else Message("reason.entailed")
            verdict = Verdict.SUPPORTED
        elif support >= self.calibration.flag_below:
            reason = Message("reason.doubted", doubt=objection.reason) if objection else Message("reason.undecided")
            verdict = Verdict.UNCERTAIN
        elif objection:
            verdict, reason, evidence = objection.verdict, objection.reason, list(objection.evidence)
        elif reading.refutes:
            verdict, reason = Verdict.CONTRADICTED, Message("reason.refuted")
        else:
            verdict, reason = Verdict.UNSUPPORTED, Message("reason.not_stated")
        return Judgement(verdict, reason, evidence, "local", support)
