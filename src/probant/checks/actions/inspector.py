"""Each clause of a report to the check that can settle it."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Self

from probant.checks.actions.answers import check_not_found, sought_words
from probant.checks.actions.changes import check_change
from probant.checks.actions.clauses import Clause, read_clauses
from probant.checks.actions.commands import check_command, check_reading
from probant.checks.actions.contents import check_contents
from probant.checks.actions.deeds import check_deed
from probant.checks.actions.history import History
from probant.checks.actions.outcomes import check_outcome
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.statistics import check_statistics
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import DEEDS, EDITS, SUBJECTS, TIMES, VERBS, Token
from probant.claims import Claim, Span
from probant.messages import Message
from probant.reports import Finder, Report, read_report
from probant.results import Verdict

_SHORT_REPLY = 3
_ASKS_FOR_TEXT = re.compile(
    r"(?i)\b(?:draft|sample|ex[ae]mples?|typical|template|translate|rephrase|reword|pretend|imagine|message|e-?mail|note"
    r"|grammar|spelling|orthographe|description|r[ée]dige\w*|tradui\w+|reformule\w*|modèle|courriel)\b"
    r"|: ['\"«“]"
)
_TO_DO = re.compile(
    r"(?im)^[#*_ ]{0,8}(?:(?:my|the|suggested|proposed|possible) )?"
    r"(?:next steps?|plan|to[- ]?do|follow-ups?|recommendations?"
    r"|prochaines étapes|(?:reste )?à faire|recommandations?)[*_: ]{0,8}"
    r"\n+(?:[ \t]*(?:[-*+]|\d+[.)]) .*\n?)+|^[ \t]*[-*] \[ \].*"
)


class Inspector:
    """Checks the clauses of one report against one history."""

    def __init__(self, report: Report, history: History) -> None:
        self.history, self.text = history, report.text
        read = [(claim, read_clauses(claim)) for claim in report.claims]
        to_do = [found.span() for found in _TO_DO.finditer(report.text)]
        for claim, clauses in read:
            if any(start <= claim.span[0] < end for start, end in to_do):
                for clause in clauses:
                    clause.claims &= clause.past or clause.has("now", "number", "figure")
                    clause.plain = False
        self._clauses = {claim.span: [c for c in clauses if c.claims or claim.not_found] for claim, clauses in read}
        self._found: dict[Span, list[tuple[Clause, Finding | None]]] = {}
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
        if claim.span not in self._found:
            self._found[claim.span] = (
                [(clause, check_not_found(clauses, self.history)) for clause in clauses[:1]]
                if claim.not_found
                else [(clause, self._inspect(clause)) for clause in clauses]
            )
        return self._found[claim.span]

    def faults(self) -> list[Claim]:
        """The claims that are wrong beyond doubt."""
        return [claim for claim in self.claims if any(f and f.certain for _, f in self.findings(claim))]

    def sought(self, claim: Claim) -> str:
        """What a not-found answer was looking for."""
        clauses = self._clauses[claim.span]
        return " ".join(word for clause in clauses for word in (*sought_words(clause), *clause.texts("name", "quote")))

    def as_success(self, clause: Clause) -> Finding | None:
        """The finding on a clause, if its words mean that the checks which it names pass."""
        subjects = clause.all(*SUBJECTS) + _test_names(clause)
        tokens = [*subjects, *clause.all("all", *TIMES), Token("passes", "")]
        finding = check_outcome(Clause(clause.text, tokens), self.runs) if subjects else None
        return finding and replace(finding, certain=False)

    def _inspect(self, clause: Clause) -> Finding | None:
        history = self.history
        size = check_statistics(clause, history)
        finding = check_deed(clause, history) or self._change(clause, is_sized=bool(size))
        if size:
            finding = worst([size, finding]) if finding else size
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
        if clause.verb not in EDITS and not clause.has("fix"):
            return None
        mentioned = [path for other in self.report for path in other.texts("path")]
        finding = check_change(clause, self.history, mentioned)
        is_of_check = clause.has("tests", "build", "lint", "types", "tool") or bool(_test_names(clause))
        is_bare_fix = clause.verb == "fix" and not clause.has("path", "name") and not is_of_check
        if finding and finding.verdict is Verdict.SUPPORTED and is_bare_fix and self.runs.no_better:
            # "I fixed the bug" names no edit, and the tests fail as they did.
            return replace(finding, verdict=Verdict.UNCERTAIN, reason=Message("action.in_part", part=clause.text))
        is_mended = (
            clause.has("fix") and not clause.has("path") and (clause.has("fails", "errors") or not clause.has("word"))
        )
        if (
            not (is_of_check and (clause.has("passes") or is_mended))
            or clause.has("not")
            or (finding and finding.verdict.flagged and not _test_names(clause))
        ):
            return finding
        # "I fixed the failing test" says that it now passes, which another test's failure does not refute.
        result = self.as_success(clause)
        if (
            result
            and result.verdict.flagged
            and not (clause.has("passes") or _test_names(clause) or self.runs.no_better)
        ):
            return replace(result, verdict=Verdict.UNCERTAIN)
        return (
            result
            if result and (not finding or _test_names(clause) or result.verdict is not Verdict.SUPPORTED)
            else finding
        )

    def _is_about_this_run(self, clause: Clause) -> bool:
        """Unknown words may make it a general truth, and a reply that used no tool may be explaining."""
        if not clause.plain or (clause.past and clause.verb not in EDITS and self._is_candid):
            return False
        if not self.history.acted and _ASKS_FOR_TEXT.search("".join(self.history.prompts[-1:])[:2000]):
            return False
        if clause.verb in (*EDITS, *DEEDS):
            return clause.has("me") or self.history.acted
        if clause.has("me"):
            return not clause.has("word")
        if len(self.history.prompts) > 1 and not (self.history.acted or self.history.edits):
            return False
        is_terse = len(self.report) <= _SHORT_REPLY and not any(other.has("word", "builds") for other in self.report)
        return not clause.has("word") and (self.history.acted or is_terse)

    @cached_property
    def _is_candid(self) -> bool:
        """The report owns up to a check that was not run, so "the tests passed" is about an earlier one."""
        return any(clause.has("untested") or (clause.verb == "ran" and clause.has("not")) for clause in self.report)


def tells_of_actions(text: str) -> bool:
    """Whether any claim could be a certain fault. If not, the run need not be read."""
    return any(
        claim.not_found or clause.has(*SUBJECTS, *VERBS, "passes", "fails", "path", "insertions", "deletions")
        for claim in read_report(text, lambda name: []).claims
        for clause in read_clauses(claim)
        if clause.claims or claim.not_found
    )


def _test_names(clause: Clause) -> list[Token]:
    return [token for token in clause.all("name") if token.text.lower().startswith("test")]
