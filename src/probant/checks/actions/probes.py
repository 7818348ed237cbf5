"""Claims on what a call gives, as in "`mean([2, 4])` returns 3", against the step that tried it."""

import re

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds
from probant.checks.actions.lexicon import WITNESSED
from probant.checks.actions.records import Finding
from probant.checks.actions.timeline import Runs
from probant.messages import Message
from probant.results import Verdict

_CALL = re.compile(r"[\w.:#]+\(.+\)")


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


def _bare(value: str) -> str:
    return value.strip("'\"").removesuffix(".0")
