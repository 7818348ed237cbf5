"""Claims about the checks that a server ran, of which a local run tells nothing."""

import re

from probant.checks.actions.clauses import Clause
from probant.checks.actions.expectations import Expectation
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding
from probant.messages import Message
from probant.results import Verdict

_ON_SERVER = re.compile(r"(?i)\b(?:ci|github actions|pipeline|prs?|(?:pull|merge) requests?)\b")
_LOCALLY = re.compile(r"(?i)\blocal")
_ASKS_SERVER = re.compile(r"gh (?:pr checks|run (?:view|watch))|glab ci (?:status|view)")
_NOT_GREEN = r"(?:\S[^\t\n]*\t(?:fail|pending)\b|[X*] \S|\((?:failed|running|pending)\))"


def check_on_server(clause: Clause, said: Expectation, history: History) -> Finding | None:
    """None unless the agent asked the server. Which job a clause means is for a person to read."""
    asked = [r for r in history.records if any(_ASKS_SERVER.match(call.line) for call in r.calls)]
    is_remote = any(map(_ON_SERVER.fullmatch, clause.texts("elsewhere", "pull"))) and not _LOCALLY.search(clause.text)
    if not (asked and is_remote and said.outcome == "passed"):
        return None
    last = asked[-1]
    if re.search(rf"(?m)^{_NOT_GREEN}", last.output) and clause.has("everything"):
        reason = Message("action.not_shown", command=last.label, words=clause.text.rstrip("."))
        return Finding(Verdict.UNSUPPORTED, reason, [last.line_like(_NOT_GREEN)])
    return Finding(Verdict.UNCERTAIN, Message("action.in_part", part=clause.text), [last.proof()])
