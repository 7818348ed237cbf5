"""Claims on how many times a check or a command ran."""

import re

from probant.checks.actions.clauses import Clause
from probant.checks.actions.commands import is_call_of
from probant.checks.actions.expectations import Expectation
from probant.checks.actions.records import Finding
from probant.checks.actions.shell import invocations
from probant.checks.actions.subjects import MOST_RUNS, subjects_of
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import SUBJECTS
from probant.messages import Message
from probant.results import Verdict

_TIMES = ("times", "fois", "twice")
_LOOP = re.compile(r"\b(?:for|while|until|seq|repeat|xargs|hyperfine)\b|-count|--[\w-]*(?:repeat|runs)")


def check_repeats(clause: Clause, runs: Runs) -> Finding | None:
    """ "I ran pytest three times". Fewer than there were may be those of one turn."""
    words = [word.lower() for word in clause.texts("word")]
    counts = [token.numbers[0] for token in clause.all("number")] + [2] * ("twice" in words)
    is_plain = {token.tag for token in clause.tokens} <= {
        *SUBJECTS,
        "me",
        "been",
        "ran",
        "number",
        "word",
        "all",
        "filler",
    }
    if not (is_plain and clause.verb == "ran" and len(counts) == len(words) == 1 and words[0] in _TIMES):
        return None
    history = runs.history
    if len(subjects := subjects_of(clause, Expectation(), runs)) == 1:
        started = [run for run in subjects[0].runs if run.status != "unstarted"]
        is_mixed = any(run.selection for run in started) and (clause.has("tests") or not clause.has("tool"))
        tries, what = [(run.record, run.order) for run in started], subjects[0].name
    elif not subjects and len(calls := [call for text in clause.texts("tool") for call in invocations(text)]) == 1:
        tries = [(r, n) for r in history.records for n, call in enumerate(r.calls) if is_call_of(calls[0], call)]
        is_mixed, what = False, f"`{calls[0].line}`"
    else:
        return None
    if not (records := [record for record, _ in tries]):
        return None
    # A link of a chain that failed may not have been reached.
    is_mixed = is_mixed or any(order and record.failed and record.succeeded(order) is None for record, order in tries)
    is_open = (
        is_mixed
        or len(records) > counts[0]
        or history.partial
        or any(_LOOP.search(record.command) for record in records)
    )
    verdict = Verdict.UNCERTAIN if is_open else Verdict.SUPPORTED if len(records) == counts[0] else Verdict.CONTRADICTED
    reason = Message(
        "action.repeats", what=what, steps=", ".join(str(record.number) for record in records[-MOST_RUNS:])
    )
    return Finding(verdict, reason, [record.proof() for record in records[-MOST_RUNS:]], reads_words=True)
