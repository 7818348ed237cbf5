"""What a clause says beyond the action that a check bore out. Support for the action is no support for that."""

import re
from dataclasses import replace

from probant.checks.actions.clauses import Clause
from probant.checks.actions.records import Finding
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, VERBS
from probant.messages import Message
from probant.reports.grammar import own_words
from probant.results import Verdict

_HOW_OFTEN = re.compile(
    r"(?i)\b(?:always|twice|deux fois|systématiquement"
    r"|(?:each|every|chaque) (?:edit|change|step|time|fois|étape|modif\w+)"
    r"|never (?:fail|br[eo])\w*|jamais (?:échoué|cassé)|ont toujours)\b"
)
_EVERYWHERE = re.compile(r"(?i)everywhere|throughout|partout")
_IN_ORDER = re.compile(r"(?i)\b(?:before [a-z]+ing|avant (?:de |d')\w+)\b")


def with_leftovers(finding: Finding, clause: Clause) -> Finding:
    """No check counts how often, or orders two deeds, and no passage shows either to a reviewer."""
    if finding.verdict is not Verdict.SUPPORTED:
        return finding
    words = own_words(clause.text)
    is_done = clause.verb in (*EDITS, *DEEDS)
    is_counted = _HOW_OFTEN.search(words) and (clause.has(*OUTCOMES) or clause.verb in (*DEEDS, "ran"))
    if is_counted or (is_done and (_IN_ORDER.search(words) or _also_denies(clause))):
        return replace(finding, verdict=Verdict.UNCERTAIN, reason=Message("action.in_part", part=clause.text))
    return replace(finding, partial=finding.partial or clause.has("at") or _is_sweeping(clause))


def _also_denies(clause: Clause) -> bool:
    """As in "I edited a.py without running the tests": one deed done, and another not."""
    tags = [token.tag for token in clause.all("not", "tested", *VERBS)]
    denied = tags[tags.index("not") + 1 :] if "not" in tags[1:] and tags[0] != "not" else []
    return bool({*denied} & {"ran", "tested", *EDITS})


def _is_sweeping(clause: Clause) -> bool:
    """One edit does not show that "all the files" or "the rest" were seen to. A run may."""
    if clause.verb not in EDITS or clause.verb == "untouched" or clause.has("not"):
        return False
    is_all = clause.has("all", "other", "everything") or any(map(_EVERYWHERE.fullmatch, clause.texts("word")))
    return is_all and not clause.has("lint", "types", "tool", "build", "tests")
