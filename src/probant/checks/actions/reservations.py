"""Whether a reply qualifies a claim, or itself owns up to what stands against it. The hook then lets it through."""

import re
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.expectations import expectation_of
from probant.checks.actions.files import base_name
from probant.checks.actions.lexicon import TROUBLE
from probant.checks.actions.runners import runners_called
from probant.checks.actions.shell import invocations
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, PLAIN, SUBJECTS, TIMES
from probant.reports.grammar import has_verb

_PLAIN_TAGS = {*SUBJECTS, *OUTCOMES, *TIMES, "filler", "me", "been", "general", "ran", "all", "not", "holds"}
_PLAIN_TAGS |= {"number", "ratio", "figure", "name", "path", "quote", "word"}
_GOES_ON = re.compile(r"(?i)(?:and|et|so|donc|then|puis) ")
_STILL = re.compile(r"(?i)\b(?:still|already|too|same|remain\w*|toujours|encore|déjà|même)\b")
_KINDS = {"tests": "tests", "tested": "tests", "lint": "code", "types": "code", "build": "code", "builds": "code"}
_KINDS |= dict.fromkeys((*DEEDS, "edit"), "deed") | {"install": ""}


def is_qualified(clause: Clause, sentence: Sequence[Clause]) -> bool:
    """Whether a result comes with a limit, or with words after it that may be one."""
    later = sentence[next(index for index, other in enumerate(sentence) if other is clause) + 1 :]
    return any(token.tag not in _PLAIN_TAGS for token in clause.tokens) or any(
        other.has("word", "condition", "except", "elsewhere", "only", "other", "before", "earlier")
        and not (_GOES_ON.match(other.joint_words) and (has_verb(other.text) or other.verb or not other.claims))
        for other in later
    )


def is_owned_up_to(claim: Clause, clauses: Sequence[Clause], runs: Runs) -> bool:
    """Whether any other clause tells of trouble that may be the claim's, and not of trouble that is over."""
    kinds = _kinds(claim)
    recent = runs.of("tests")[-3:] if kinds <= {"tests"} else []
    failing = [base_name(name).rpartition("::")[2] for run in recent for name, _ in run.named("failing")]
    last_change = max((n for n, c in enumerate(clauses) if c.verb in EDITS or c.has("now")), default=-1)
    for index, clause in enumerate(clauses):
        if clause is claim or (kinds and _kinds(clause) and not kinds & _kinds(clause)):
            continue
        if TROUBLE.search(clause.text.translate(PLAIN)) or clause.has("except"):
            return True
        outcome = expectation_of(clause).outcome
        is_denial = clause.has("not") and clause.has("passes", "ran", "tested", "fix", *DEEDS)
        if outcome == "unrun" or (is_denial and outcome != "passed"):
            return True
        is_named = any(name in clause.text for name in failing) and not clause.has("passes", *EDITS)
        is_failure = clause.has("fails", "errors") and outcome != "passed" and "0" not in clause.texts("number")
        is_dated = any(clause.texts("before", "earlier")) or (clause.looks_back and index <= last_change)
        is_over = (is_dated or clause.verb == "fix") and not _STILL.search(clause.text)
        if (is_named or is_failure or (clause.has("other") and clause.has("passes"))) and not is_over:
            return True
    return False


def _kinds(clause: Clause) -> set[str]:
    """What it is about: tests, other checks of the code, or deeds and edits. Empty if that may be anything."""
    calls = (call for text in clause.texts("tool") for call in invocations(text))
    tags = [token.tag for token in clause.tokens] + [runner.check for call in calls for runner in runners_called(call)]
    tags += ["tests"] * any(name.lower().startswith("test") for name in map(base_name, clause.texts("name", "path")))
    return set() if clause.has("everything") else {_KINDS.get(tag, "") for tag in tags} - {""}
