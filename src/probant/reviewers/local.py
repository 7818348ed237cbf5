"""The local reviewer: a small model reads a statement beside short evidence."""

from dataclasses import dataclass, replace

from probant.checks.findings import Findings
from probant.judgement import Judgement
from probant.messages import Message
from probant.nli import NliModel
from probant.nli.model import InferenceError
from probant.parts import clauses, pieces
from probant.results import Verdict
from probant.reviewers.calibration import Calibration
from probant.reviewers.reading import STATEMENT_TOKENS, Reading, first_look, has_at_most, second_look

_WELL_COVERED = 0.6
"""A clause with this share of its words in the evidence is not read by itself."""
_CLAUSE_EVIDENCE = 60
_QUOTED_CHARACTERS = 200


@dataclass(frozen=True)
class LocalReviewer:
    """Safe to call from several threads."""

    model: NliModel
    calibration: Calibration

    def review(self, findings: Findings) -> Judgement:
        """The verdict on a statement that the program could not settle. A long one is as good as its worst piece."""
        statements = pieces(findings.statement, lambda text: has_at_most(STATEMENT_TOKENS, text, self.model))
        try:
            if len(statements) == 1:
                return self._review(findings)
            judged = {text: self._review(Findings(text, findings.regions)) for text in statements}
        except InferenceError as error:
            return Judgement(Verdict.UNCHECKED, Message("reason.reviewer_failed", problem=error), by="local")
        piece, worst = min(judged.items(), key=lambda item: item[1].support or 0)
        if worst.verdict is Verdict.SUPPORTED:
            return replace(worst, evidence=list(dict.fromkeys(e for j in judged.values() for e in j.evidence)))
        return replace(worst, reason=_naming(piece)) if worst.reason.code == "reason.not_stated" else worst

    def _review(self, findings: Findings) -> Judgement:
        reading = first_look(self.model, findings)
        if self._is_open(reading) and (again := second_look(self.model, findings)):
            reading = reading.joined(again)
        judgement = self._judgement(findings, reading)
        if judgement.verdict is Verdict.CONTRADICTED or not (clause := _weakest_clause(findings)):
            return judgement
        if judgement.verdict.flagged:
            is_vague = judgement.reason.code == "reason.not_stated"
            return replace(judgement, reason=_naming(clause.statement)) if is_vague else judgement
        part = first_look(self.model, clause)
        if self.calibration.support(part.features) >= self.calibration.flag_below:
            return judgement
        joint = self._judgement(findings, reading.joined(part))
        if joint.verdict is Verdict.SUPPORTED:
            return joint
        reason = _naming(clause.statement)
        return replace(joint, reason=reason if joint.verdict.flagged else Message("reason.doubted", doubt=reason))

    def _is_open(self, reading: Reading) -> bool:
        return self.calibration.flag_below <= self.calibration.support(reading.features) < self.calibration.pass_from

    def _judgement(self, findings: Findings, reading: Reading) -> Judgement:
        support = self.calibration.support(reading.features)
        objection = findings.objection()
        evidence = findings.nearest()
        if support >= self.calibration.pass_from and evidence:
            workings = [c.derivation.working for c in findings.figures if c.derivation and c.derivation.telling]
            reason = Message("reason.derived", working="; ".join(workings)) if workings else Message("reason.entailed")
            verdict = Verdict.SUPPORTED
        elif support >= self.calibration.flag_below:
            reason = Message("reason.doubted", doubt=objection.reason) if objection else Message("reason.undecided")
            verdict = Verdict.UNCERTAIN
        elif objection:
            verdict, reason, evidence = objection.verdict, objection.reason, list(objection.evidence)
        elif reading.refutes and evidence:
            verdict, reason = Verdict.CONTRADICTED, Message("reason.refuted")
        else:
            verdict, reason = Verdict.UNSUPPORTED, Message("reason.not_stated")
        return Judgement(verdict, reason, evidence, "local", support, features=reading.features)


def _weakest_clause(findings: Findings) -> Findings | None:
    """The part of a compound statement that has the fewest of its words in the evidence, if it has few."""
    parts = clauses(findings.statement)
    coverage = {part: findings.search.coverage(findings.evidence, part) for part in parts}
    weakest = min(parts, key=coverage.__getitem__)
    is_doubtful = len(parts) > 1 and coverage[weakest] < _WELL_COVERED
    return Findings(weakest, findings.regions, _CLAUSE_EVIDENCE) if is_doubtful else None


def _naming(part: str) -> Message:
    shown = part if len(part) <= _QUOTED_CHARACTERS else f"{part[:_QUOTED_CHARACTERS]}…"
    return Message("reason.part_not_stated", part=shown.rstrip("."))
