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
_LOOP = re.compile(r"\b(?:for|while|until|seq|repeat|xargs|hyperfine)\b|-count|--(?:repeat|count|runs|reruns)")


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
        if any(run.selection for run in started) and not clause.has("tool"):
            return None
        records, what = [run.record for run in started], subjects[0].name
    elif not subjects and len(calls := [call for text in clause.texts("tool") for call in invocations(text)]) == 1:
        records = [record for record in history.records for call in record.calls if is_call_of(calls[0], call)]
        what = f"`{calls[0].line}`"
    else:
        return None
    if not records:
        return None
    is_open = len(records) > counts[0] or history.partial or any(_LOOP.search(record.command) for record in records)
    verdict = Verdict.UNCERTAIN if is_open else Verdict.SUPPORTED if len(records) == counts[0] else Verdict.CONTRADICTED
    reason = Message(
        "action.repeats", what=what, steps=", ".join(str(record.number) for record in records[-MOST_RUNS:])
    )
    return Finding(verdict, reason, [record.proof() for record in records[-MOST_RUNS:]], reads_words=True)
