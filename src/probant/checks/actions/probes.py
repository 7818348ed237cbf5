"""Claims on what a call gives, as in "`mean([2, 4])` returns 3", against the step that tried it."""

import re

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds
from probant.checks.actions.lexicon import WITNESSED
from probant.checks.actions.records import Finding, line_around, worst
from probant.checks.actions.runs import Run
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import OUTCOMES, tagged
from probant.messages import Message
from probant.results import Verdict

_CALL = re.compile(r"[\w.:#]+\(.+\)")
_VALUE = r"-?\d++(?:\.\d++)?+(?![\w.]\w)"
_WANTS = "expected|wanted|attendait"
_GETS = "returned|got|gave|produced|received|saw|counted|renvoyait|retournait|obtenait|donnait|recevait"
_SAID = re.compile(
    rf"(?i)\b(?:(?P<expects>{_WANTS})|{_GETS}) `?(?P<value>{_VALUE})`?"
    rf"(?:[^.;]{{0,80}} (?:instead of|rather than|au lieu de|where it (?:{_WANTS})) `?(?P<other>{_VALUE}))?"
)
_COMPARES = re.compile(
    rf"(?i)\b(?:{_WANTS}|{_GETS}) (?:a \w+ of )?(?:[`\"«]"
    r"|[-\w.,]+(?: \w+)? (?:instead|rather|au lieu|where|but|for|et)\b|[-\d.,]+\W*$)"
)
_ROLES = {
    "got": re.compile(
        r"(?i)(?:\b(?:got|actual|received|but was|passed in(?=:))[^\w-]{1,4}(?:number\) )?|asserting that |^E +assert )"
        rf"({_VALUE})|\) = ({_VALUE}),? want|expected ({_VALUE}) to ", re.MULTILINE
    ),
    "wanted": re.compile(
        rf"(?i)(?:\b(?:want|expected)[^\w-]{{1,4}}(?:number\) )?|identical to |^E +assert \S+ == )({_VALUE})(?! to )",
        re.MULTILINE,
    ),
}  # fmt: skip
_MOST_WORDS = 3
_MOST_RUNS = 20


def check_probe(clause: Clause, runs: Runs) -> Finding | None:
    """None unless the call was tried, or is said to have been: its value may also follow from the code."""
    literals = clause.texts("name", "number", "figure", "minus", "quote")
    if len(literals) != 2 or not _CALL.fullmatch(literals[0]) or clause.has("not"):
        return None
    call, value = literals
    history = runs.history
    tries = [record for record in history.opaque_records if holds(record.command, call)]
    if not tries:
        is_invented = clause.has("me") and WITNESSED.search(clause.text) and not history.knows(call)
        return Finding(Verdict.UNSUPPORTED, Message("action.never_ran", what=f"`{call}`")) if is_invented else None
    if not clause.has("before", "earlier"):
        tries = [record for record in tries if record not in runs.outdated_records][-1:]
    for record in tries:
        printed = record.output[: record.printed].strip()
        # Among several lines, or several calls, it is not known which one gave what.
        if record.failed or "\n" in printed or record.command.count(call.partition("(")[0] + "(") > 1:
            continue
        reason = Message("action.run_shows", command=record.label, step=record.number, result=printed[:100])
        if _bare(printed) == _bare(value):
            return Finding(Verdict.SUPPORTED, reason, [record.line_with(printed)])
        if len(tries) == 1 and _bare(printed).isdigit() and _bare(value).isdigit() and not clause.has("word"):
            return Finding(Verdict.CONTRADICTED, reason, [record.line_with(printed)])
    return None


def tells_of_assertion(clause: Clause) -> bool:
    """Whether its numbers are what a test expected or got, and no counts of tests."""
    found = _COMPARES.search(clause.text)
    if (clause.has("tool", "ran") or "suite" in clause.text) and not re.search(_WANTS, clause.text):
        return False
    after = (tag for tag, _ in tagged(clause.text[found.start() :])) if found else ()
    return bool(found) and not {*OUTCOMES, "tests"}.intersection(after) and not clause.has("passes")


def check_assertion(clause: Clause, runs: Runs) -> Finding | None:
    """ "It returned 6 instead of 4", against a run whose failures give one such value."""
    said = _SAID.search(clause.text)
    if not said or clause.has("not", "now") or clause.verb or len(clause.all("word")) > _MOST_WORDS:
        return None
    values = {"wanted": said["other"], "wanted" if said["expects"] else "got": said["value"]}
    history = runs.history
    # A runner seldom names the function at fault, but the edit that mended it does.
    mended = "\n".join(line for edit in history.lasting_edits for line in edit.around)
    others = [t for t in clause.all("name", "quote", "number", "figure") if t.text not in values.values()]
    others = [token for token in others if not (token.tag == "name" and holds(mended, token.text))]
    failed = [run for run in runs.of("tests")[:_MOST_RUNS] if run.status == "failed"]
    for run in (run for run in failed if all(holds(run.output.output, token.text) for token in others)):
        findings = [_compared(value, role, run) for role, value in values.items() if value]
        if all(findings) and (finding := worst(filter(None, findings))).verdict is Verdict.SUPPORTED:
            return finding
        is_elsewhere = any(holds(record.output, said["value"]) for record in history.opaque_records)
        is_elsewhere |= any(history.knows(f"{verb} {said['value']}") for verb in ("return", "exit"))
        if all(findings) and len(failed) == 1 and not is_elsewhere:
            return finding
    return None


def _compared(value: str, role: str, run: Run) -> Finding | None:
    """None unless the run gives exactly one value in that role."""
    shown = {_bare(found[found.lastindex or 0]): found for found in _ROLES[role].finditer(run.output.output)}
    if len(shown) != 1:
        return None
    proof = run.output.proof(line_around(run.output.output, next(iter(shown.values())).end() - 1))
    verdict, code = (Verdict.SUPPORTED, "shows") if _bare(value) in shown else (Verdict.UNSUPPORTED, "refutes")
    reason = Message(f"action.run_{code}", command=run.label, step=run.record.number, result=proof.quote.strip())
    return Finding(verdict, reason, [proof])


def _bare(value: str) -> str:
    return value.strip("'\"").removesuffix(".0")
