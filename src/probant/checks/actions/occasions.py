"""Which runs a claim means when it dates them by an edit, as "before the limit change" does."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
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
_FIRST_EDIT = re.compile(r"(?i)(?:first|initial|premi\w+) (?:edit|change|fix|modification|correcti)")


def runs_meant(clause: Clause, started: Sequence[Run], history: History) -> list[list[Run]] | None:
    """For each edit that the words may mean, the runs on the code beside it. None if the clause dates nothing so."""
    occasion = next(filter(None, map(_OCCASION.fullmatch, clause.texts("earlier"))), None)
    if not occasion or not history.lasting_edits:
        return None
    if _FIRST.match(occasion["words"]) and not _FIRST_EDIT.search(occasion[0]):
        return None
    roots = [word[:ROOT] for word in re.findall(r"\w+", occasion["words"].lower())]
    named = [edit for edit in history.lasting_edits if roots and _has_all(edit, roots)]
    named = history.lasting_edits[:1] if _FIRST_EDIT.search(occasion[0]) else named
    if not named and "." in occasion["words"]:
        return [[]]
    edits = [_moment(edit) for edit in history.lasting_edits]
    by_edits: dict[int, list[Run]] = defaultdict(list)
    for run in started:
        by_edits[0 if run.stashed else bisect_left(edits, _moment(run))].append(run)
    stages = sorted(by_edits)
    places = {
        bisect_right(stages, bisect_left(edits, _moment(edit))) - bool(occasion["before"])
        for edit in named or history.lasting_edits
    }
    return [by_edits[stages[place]] if 0 <= place < len(stages) else [] for place in sorted(places)]


def _moment(event: Edit | Run) -> tuple[int, int]:
    return event.record.number, event.order


def _has_all(edit: Edit, roots: Sequence[str]) -> bool:
    text = "\n".join([edit.path, *edit.added, *edit.removed, *edit.around]).lower()
    return all(root in text for root in roots)
