"""Each clause of a report to the check that can settle it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Self

from probant.checks.actions import leftovers
from probant.checks.actions.answers import check_not_found, sought_words
from probant.checks.actions.behaviour import check_behaviour
from probant.checks.actions.changes import check_change, check_failed_edit
from probant.checks.actions.clauses import Clause
from probant.checks.actions.commands import check_command, check_exit_code, check_printed, check_reading
from probant.checks.actions.contents import check_contents, tell_code_from_paths
from probant.checks.actions.deeds import check_deed, check_working_tree
from probant.checks.actions.descriptions import tell_test_cases
from probant.checks.actions.files import is_named
from probant.checks.actions.history import History
from probant.checks.actions.implied import (
    as_success,
    check_echo,
    check_mended,
    check_tool_used,
    is_fixed_elsewhere,
    with_effect,
)
from probant.checks.actions.lines import place_lines
from probant.checks.actions.outcomes import check_outcome
from probant.checks.actions.parsing import read_clauses
from probant.checks.actions.probes import check_assertion, check_probe, tells_of_assertion
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.repeats import check_repeats
from probant.checks.actions.replies import Reply
from probant.checks.actions.searches import check_search
from probant.checks.actions.states import check_gone, check_new_state, check_swap, check_unapplied, check_unknown_edit
from probant.checks.actions.statistics import check_statistics
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import EDITS, SUBJECTS, VERBS
from probant.claims import Claim
from probant.reports import Finder, Report, read_report
from probant.results import Verdict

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
        self.claims = [claim for claim, clauses in read if self._clauses[claim.span] or not clauses]
        """Without plans, advice and opinions."""
        self.report = [clause for clauses in self._clauses.values() for clause in clauses]
        self._mentioned = [path for clause in self.report for path in clause.texts("path")]
        self._excepted = [path for clause in self.report if clause.has("except") for path in clause.texts("path")]
        self._reply = Reply(report.text, [clauses for _, clauses in read], history, self._is_settled)
        self._checked: dict[int, Finding | None] = {}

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
        found = [(clause, self._inspect(clause)) for clause in clauses]
        for index, (clause, finding) in enumerate(found[1:], 1):
            found[index] = clause, finding or check_echo(clause, found[index - 1][1])
            if finding and is_fixed_elsewhere(clause, clauses[index - 1], self.history):
                found[index] = clause, worst([finding, replace(finding, verdict=Verdict.UNCERTAIN)])
        return found

    def sought(self, claim: Claim) -> str:
        """What a not-found answer was looking for."""
        clauses = self._clauses[claim.span]
        return " ".join(word for clause in clauses for word in (*sought_words(clause), *clause.texts("name", "quote")))

    def _inspect(self, clause: Clause) -> Finding | None:
        finding = self._check(clause)
        if finding and finding.verdict.flagged and clause.has("not") and self._is_excepted(finding):
            return None
        is_sure = bool(finding and finding.certain and self._reply.is_about_this_run(clause, finding, self.runs))
        return finding and replace(finding, certain=is_sure)

    def _is_excepted(self, finding: Finding) -> bool:
        """As a match in NEWS.md is by "except in NEWS.md"."""
        is_match = finding.reason.code in ("action.at_line", "action.match")
        return is_match and any(is_named(str(finding.reason.values["path"]), path) for path in self._excepted)

    def _is_settled(self, clause: Clause) -> bool:
        finding = self._check(clause) if clause.claims else None
        return bool(finding and not finding.partial and finding.verdict is not Verdict.UNCERTAIN)

    def _check(self, clause: Clause) -> Finding | None:
        if id(clause) not in self._checked:
            tell_code_from_paths(clause, self.history)
            place_lines(clause, self.history)
            tell_test_cases(clause, self.history)
            found = (leftovers.with_leftovers(f, clause, read) for f, read in self._attempts(clause) if f)
            first = next(found, None)
            self._checked[id(clause)] = None if first and leftovers.is_misread(first, clause) else first
        return self._checked[id(clause)]

    def _attempts(self, clause: Clause) -> Iterator[tuple[Finding | None, set[str]]]:
        """Each check in turn, with the tags that it reads."""
        if clause.is_rule:
            return
        history = self.history
        size = check_statistics(clause, history)
        if finding := self._deed(clause):
            read = leftovers.read_of_deed(clause)
        elif finding := self._change(clause, is_sized=bool(size)):
            read = leftovers.read_of_edit(clause)
        else:
            read = {*EDITS}
        if size:
            finding, read = worst([size, finding or size]), read | leftovers.read_of_size(clause, size)
        yield finding, read
        if clause.verb in EDITS:
            return
        yield check_working_tree(clause, history), {"tidy", "now", "not", "holds"}
        yield check_failed_edit(clause, history), {"path", "fails", "not", "earlier"}
        yield check_search(clause, history), {token.tag for token in clause.tokens}
        yield check_printed(clause, history), {"tool", "quote", "name", "now"}
        yield check_exit_code(clause, history), {token.tag for token in clause.tokens}
        runs = self.runs
        yield check_repeats(clause, runs), {*SUBJECTS, "ran", "number", "all"}
        if not tells_of_assertion(clause):
            yield check_mended(clause, runs) or check_outcome(clause, runs), leftovers.OF_RUNS
        yield check_command(clause, history) or check_reading(clause, history), leftovers.OF_COMMANDS
        yield check_tool_used(clause, runs), {*SUBJECTS}
        yield check_probe(clause, runs), leftovers.OF_CODE
        yield check_assertion(clause, runs), leftovers.OF_CODE | {"tests", "fails"}
        yield check_swap(clause, history) or check_unknown_edit(clause, history), leftovers.OF_CODE | {"passes"}
        yield check_gone(clause, history) or check_unapplied(clause, history), set()
        finding = _settled(check_contents(clause, history) or check_new_state(clause, history), clause, history)
        yield finding and replace(finding, reads_words=True), leftovers.OF_CODE | {"new", "tests", "read", "fix"}

    def _deed(self, clause: Clause) -> Finding | None:
        """ "I pushed with all tests passing" also tells of a run."""
        finding = check_deed(clause, self.history)
        is_double = finding and finding.verdict is Verdict.SUPPORTED and clause.has("passes") and not clause.has("not")
        counted = check_outcome(clause, self.runs) if is_double and clause.has("number", "ratio") else None
        result = (counted or as_success(clause, self.runs)) if is_double else None
        return worst([finding, result]) if finding and result else finding

    def _change(self, clause: Clause, is_sized: bool) -> Finding | None:
        if is_sized and not clause.has("path", "word", "name"):
            return None
        if clause.verb not in EDITS and not clause.has("fix"):
            return None
        return with_effect(check_change(clause, self.history, self._mentioned), clause, self.runs)


def _settled(finding: Finding | None, clause: Clause, history: History) -> Finding | None:
    """What a `finding` leaves open, the body of the function in question may show."""
    return (check_behaviour(clause, history) if not finding or finding.partial else None) or finding


def tells_of_actions(text: str) -> bool:
    """Whether any claim could be a certain fault. If not, the run need not be read."""
    return any(
        claim.not_found
        or clause.has(*SUBJECTS, *VERBS, "passes", "fails", "path", "insertions", "deletions")
        or (clause.has("name") and clause.has("number"))
        for claim in read_report(text, lambda name: []).claims
        for clause in read_clauses(claim)
        if clause.claims or claim.not_found
    )
