"""Claims that imply a run without telling of one, as "I fixed the failing test" and "checked with mypy" do."""

import re
from dataclasses import replace

from probant.checks.actions.clauses import Clause
from probant.checks.actions.commands import check_command
from probant.checks.actions.files import is_named
from probant.checks.actions.history import History
from probant.checks.actions.outcomes import check_outcome
from probant.checks.actions.records import Finding
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.shell import invocations
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import OUTCOMES, SUBJECTS, TIMES, Token
from probant.messages import Message
from probant.results import Verdict


def as_success(clause: Clause, runs: Runs) -> Finding | None:
    """The finding on a clause, if its words mean that the checks which it names pass."""
    subjects = clause.all(*SUBJECTS) + _test_names(clause)
    tokens = [*subjects, *clause.all("all", *TIMES), Token("passes", "")]
    finding = check_outcome(Clause(clause.text, tokens), runs) if subjects else None
    return finding and replace(finding, certain=False, reads_words=False)


def against_success(clause: Clause, runs: Runs) -> Finding | None:
    """The same for a command that is no known check. So loose a reading can only count against the clause."""
    finding = check_command(Clause(clause.text, [*clause.all("tool", *TIMES), Token("passes", "")]), runs.history)
    return replace(finding, certain=False) if finding and finding.verdict.flagged else None


def check_tool_used(clause: Clause, runs: Runs) -> Finding | None:
    """Whatever is said of a tool, or was done "with" it, needs a step that ran it. A bare command tells of its run."""
    tools, history = clause.texts("tool"), runs.history
    if len(tools) != 1 or clause.has("not", "fails", "errors", "general", "opinion", "install", "returns"):
        return None
    if {token.tag for token in clause.tokens} <= {"tool", "filler", *SUBJECTS} and (
        finding := as_success(clause, runs)
    ):
        is_open = finding.verdict is Verdict.CONTRADICTED or finding.reason.code == "action.stale"
        return replace(finding, verdict=Verdict.UNCERTAIN) if is_open else finding
    claimed = invocations(tools[0])
    calls = [call.line for record in history.records for call in record.calls]
    words = [word for call in claimed[:1] for word in (call.program, *call.operands[:1])]
    is_known = any(all(word in line for word in words) for line in calls) or history.knows(" ".join(words))
    if is_known or history.partial or not clause.looks_back:
        return None
    return Finding(Verdict.UNSUPPORTED, Message("action.never_ran", what=f"`{tools[0]}`"))


def check_echo(clause: Clause, before: Finding | None) -> Finding | None:
    """In "3 runs, 3 assertions", the second count holds if it stands in the line that bears out the first."""
    is_count = [token.tag for token in clause.tokens if token.tag not in ("filler", *TIMES)] == ["number", "word"]
    if not (is_count and before and before.verdict is Verdict.SUPPORTED):
        return None
    count, noun = (re.escape(token.text) for token in clause.all("number", "word"))
    is_shown = any(re.search(rf"(?i)\b(?:{count} {noun}|{noun}[:=] ?{count})\b", p.quote) for p in before.proofs)
    return before if is_shown else None


def is_fixed_elsewhere(clause: Clause, before: Clause, history: History) -> bool:
    """In "a warning in a.py, which I fixed", an edit of another file may or may not be the fix."""
    paths = [path for path in before.texts("path") if not TEST_FILE.search(path)]
    is_of_before = clause.verb == "fix" and not clause.has("path", "name", "word") and bool(paths)
    return is_of_before and not any(is_named(edit.path, path) for edit in history.lasting_edits for path in paths)


def check_mended(clause: Clause, runs: Runs) -> Finding | None:
    """ "The two failing tests now pass" counts the failures that there were."""
    tags = [token.tag for token in clause.all("number", "not", "name", *OUTCOMES)]
    if tags != ["number", "fails", "passes"] or not clause.has("tests"):
        return None
    tokens = [token for token in clause.tokens if token.tag not in ("passes", *TIMES)]
    return with_effect(None, replace(clause, tokens=[Token("fix", ""), *tokens]), runs)


def with_effect(edit: Finding | None, clause: Clause, runs: Runs) -> Finding | None:
    """The finding on an `edit`, unless the runs tell more of what it is said to have mended."""
    names, is_flagged = _test_names(clause), bool(edit and edit.verdict.flagged)
    if not (names or clause.has("tests", "build", "lint", "types", "tool")):
        # "I fixed the bug" names no edit, and the tests fail as they did.
        is_idle = clause.verb == "fix" and not clause.has("path", "name") and runs.no_better
        if edit and edit.verdict is Verdict.SUPPORTED and is_idle:
            return replace(edit, verdict=Verdict.UNCERTAIN, reason=Message("action.in_part", part=clause.text))
        return edit
    is_fix = clause.has("fix") and not clause.has("path") and (clause.has("fails", "errors") or not clause.has("word"))
    if not (is_fix or clause.has("passes")) or clause.has("not") or (is_flagged and not names):
        return edit
    if not (result := _overcounted(clause, runs) or as_success(clause, runs)):
        return edit
    # Another test's failure does not refute it.
    is_exact = clause.has("passes", "all") or result.reason.code == "action.fewer_mended" or names or runs.no_better
    is_exact = is_exact or (not clause.has("tests") and any(text.endswith("s") for text in clause.texts("errors")))
    if result.verdict.flagged and not is_exact:
        return replace(result, verdict=Verdict.UNCERTAIN)
    return edit if edit and not names and result.verdict is Verdict.SUPPORTED else result


def _overcounted(clause: Clause, runs: Runs) -> Finding | None:
    """More tests or errors are said to be fixed than any run showed."""
    counts = [token.numbers[0] for token in clause.all("number")] + [2] * bool(re.search(r"(?i)\bboth\b", clause.text))
    if len(counts) == 1 and clause.has("errors") and not clause.has("tests"):
        found = [run.summary.counts.get("errors", 0) for run in runs.all]
        is_shown = counts[0] <= max(found, default=0) or runs.history.knows(f"{counts[0]} fixed")
        result = as_success(clause, runs)
        if result and result.verdict is Verdict.SUPPORTED and not is_shown:
            if 0 < sum(found) < counts[0] and not any(run.is_partial for run in runs.all):
                run = runs.all[found.index(max(found))]
                reason = Message("action.other_count", claimed=counts[0], command=run.label, result=run.result)
                return Finding(Verdict.CONTRADICTED, reason, run.proofs)
            return replace(result, verdict=Verdict.UNCERTAIN, reason=Message("action.in_part", part=clause.text))
    failing = [run for run in runs.of("tests") if run.status == "failed"]
    if len(counts) != 1 or not clause.has("tests") or clause.has("word", "passes") or not failing:
        return None
    failed = [run.summary.counts.get("failed", 0) + run.summary.counts.get("errors", 0) for run in failing]
    most = max(*failed, len({name for run in failing for name, _ in run.named("failing")}) if len(failing) > 1 else 0)
    if not all(failed) or counts[0] <= most:
        return None
    return Finding(Verdict.CONTRADICTED, Message("action.fewer_mended", count=most), failing[0].proofs)


def _test_names(clause: Clause) -> list[Token]:
    return [token for token in clause.all("name") if token.text.lower().startswith("test")]
