"""Which runs a claim means when it dates them by an edit, as "before the limit change" does."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.files import Edit
from probant.checks.actions.history import History
from probant.checks.actions.runs import Run
from probant.checks.actions.scope import ROOT

_OCCASION = re.compile(
    r"(?i)(?:(?P<before>before) (?:the|my)|(?:(?:right|straight|juste?|immediately) )?(?:after|après)"
    r"(?: the| that| my)?)(?P<words>(?: \S+)*?)(?: (?:change[ds]?|edits?|fix|bump))?"
)
_FIRST = re.compile(r"(?i) (?:first|initial|l[ae] premi)")


def runs_meant(clause: Clause, started: Sequence[Run], history: History) -> list[Run | None] | None:
    """The run, if any, next to each edit that the words may mean. None if the clause dates nothing so."""
    occasion = next(filter(None, map(_OCCASION.fullmatch, clause.texts("earlier"))), None)
    if not occasion or _FIRST.match(occasion["words"]):
        return None
    roots = [word[:ROOT] for word in re.findall(r"\w+", occasion["words"].lower())]
    named = [edit for edit in history.lasting_edits if roots and _has_all(edit, roots)]
    moments = [(run.record.number, run.order) for run in started]
    places = {
        bisect_left(moments, (edit.record.number, edit.order)) - bool(occasion["before"])
        for edit in named or history.lasting_edits
    }
    return [started[place] if 0 <= place < len(started) else None for place in sorted(places)]


def _has_all(edit: Edit, roots: Sequence[str]) -> bool:
    text = "\n".join([edit.path, *edit.added, *edit.removed, *edit.around]).lower()
    return all(root in text for root in roots)
