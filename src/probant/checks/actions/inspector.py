"""Each clause of a report to the check that can settle it."""

from dataclasses import replace
from functools import cached_property
from typing import Self

from probant.checks.actions.answers import check_not_found, sought_words
from probant.checks.actions.changes import check_change
from probant.checks.actions.clauses import EDITS, SUBJECTS, TIMES, Clause, Token, read_clauses
from probant.checks.actions.commands import check_command, check_deed, check_reading
from probant.checks.actions.contents import check_contents
from probant.checks.actions.history import History
from probant.checks.actions.outcomes import check_outcome
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.runs import Runs
from probant.checks.actions.statistics import check_statistics
from probant.claims import Claim
from probant.reports import Finder, Report, read_report
from probant.results import Verdict

_SHORT_REPLY = 3


class Inspector:
    """Checks the clauses of one report against one history."""

    def __init__(self, report: Report, history: History) -> None:
        self.history, self.text = history, report.text
        read = [(claim, read_clauses(claim)) for claim in report.claims]
        self._clauses = {claim.span: [c for c in clauses if c.claims or claim.not_found] for claim, clauses in read}
        self.claims = [claim for claim, clauses in read if self._clauses[claim.span] or not clauses]
        """Without plans, advice and opinions."""
        self.report = [clause for clauses in self._clauses.values() for clause in clauses]

    @classmethod
    def of(cls, text: str, history: History, find: Finder | None = None) -> Self:
        """`find` gives the sources that a name fits: by default, the files that were seen."""
        return cls(read_report(text, find or (lambda name: [file.path for file in history.files_named(name)])), history)

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.history)

    def findings(self, claim: Claim) -> list[tuple[Clause, Finding | None]]:
        """Each clause, with None where no program can tell."""
        clauses = self._clauses[claim.span]
        if claim.not_found:
            return [(clause, check_not_found(clauses, self.history)) for clause in clauses[:1]]
        return [(clause, self._inspect(clause)) for clause in clauses]

    def faults(self) -> list[Claim]:
        """The claims that are wrong beyond doubt."""
        return [claim for claim in self.claims if any(f and f.certain for _, f in self.findings(claim))]

    def sought(self, claim: Claim) -> str:
        """What a not-found answer was looking for."""
        clauses = self._clauses[claim.span]
        return " ".join(word for clause in clauses for word in (*sought_words(clause), *clause.texts("name", "quote")))

    def as_success(self, clause: Clause) -> Finding | None:
        """The finding on a clause, if its words mean that the checks which it names pass."""
        subjects = clause.all(*SUBJECTS)
        tokens = [*subjects, *clause.all("all", *TIMES), Token("passes", "")]
        finding = check_outcome(Clause(clause.text, tokens), self.runs) if subjects else None
        return finding and replace(finding, certain=False)

    def _inspect(self, clause: Clause) -> Finding | None:
        history = self.history
        size = check_statistics(clause, history)
        finding = check_deed(clause, history) or self._change(clause, is_sized=bool(size))
        if size:
            return worst([size, finding]) if finding else size
        if not finding and clause.verb not in EDITS:
            finding = (
                check_outcome(clause, self.runs)
                or check_command(clause, history)
                or check_reading(clause, history)
                or check_contents(clause, history)
            )
        return finding and replace(finding, certain=finding.certain and self._is_about_this_run(clause))

    def _change(self, clause: Clause, is_sized: bool) -> Finding | None:
        if is_sized and not clause.has("path", "word", "name"):
            return None
        mentioned = [path for other in self.report for path in other.texts("path")]
        finding = check_change(clause, self.history, mentioned)
        subjects = clause.all("tests", "build", "lint", "types", "tool")
        promises = (
            subjects
            and not clause.has("not")
            and (clause.has("passes") or (clause.verb == "fix" and clause.has("fails", "errors")))
        )
        if not (finding and promises) or finding.verdict.flagged:
            return finding
        # "I fixed the failing test" says that it now passes.
        result = self.as_success(clause)
        return (
            replace(result, verdict=Verdict.UNCERTAIN)
            if result and result.verdict is not Verdict.SUPPORTED
            else finding
        )

    def _is_about_this_run(self, clause: Clause) -> bool:
        """A reply that did nothing may be explaining, and one that owns up to an unrun check hides nothing."""
        is_explaining = not self.history.acted and not clause.has("me") and len(self.report) > _SHORT_REPLY
        is_candid = any(other.has("untested") or (other.verb == "ran" and other.has("not")) for other in self.report)
        return clause.plain and not is_explaining and not (is_candid and clause.past and clause.verb not in EDITS)
