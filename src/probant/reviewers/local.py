"""The local reviewer: a small model reads a statement beside short evidence."""

from dataclasses import dataclass

from probant.checks.findings import Findings
from probant.judgement import Judgement
from probant.messages import Message
from probant.nli import NliModel
from probant.results import Verdict
from probant.reviewers.calibration import Calibration
from probant.reviewers.reading import first_look


@dataclass(frozen=True)
class LocalReviewer:
    """Safe to call from several threads."""

    model: NliModel
    calibration: Calibration

    def review(self, findings: Findings) -> Judgement:
        """The verdict on a statement that the program could not settle."""
        reading = first_look(self.model, findings)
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
