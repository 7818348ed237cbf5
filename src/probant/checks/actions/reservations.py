"""Whether a reply qualifies a claim, or itself owns up to what stands against it. The hook then lets it through."""

import re
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.expectations import expectation_of
from probant.checks.actions.files import base_name
from probant.checks.actions.lexicon import TROUBLE
from probant.checks.actions.records import Finding, Proof
from probant.checks.actions.runners import runners_called
from probant.checks.actions.shell import invocations
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, PLAIN, SUBJECTS, TIMES
from probant.reports.grammar import has_verb

_PLAIN_TAGS = {*SUBJECTS, *OUTCOMES, *TIMES, "filler", "me", "been", "general", "ran", "all", "not", "holds"}
_PLAIN_TAGS |= {"number", "ratio", "figure", "name", "path", "quote", "word"}
_GOES_ON = re.compile(r"(?i)(?:and|et|so|donc|then|puis) ")
_STILL = re.compile(r"(?i)\b(?:still|already|too|same|remain\w*|toujours|encore|déjà|même)\b")
_POINTS_BACK = re.compile(r"(?i)(?:its|the (?:one|only)|celui|celle|ceux|l[ea] seule?|s(?:on|a) seule?)\b")
_FAILURE = re.compile(r"(?im)^.{0,300}(?:fail|error).*|^\S+\.\w+$")
_FOR_MY_PART = re.compile(r"(?i)\b(?:for|on|in|pour|sur|dans) (?:my|m(?:on|a|es))\b")
_KINDS = {"tests": "tests", "tested": "tests", "lint": "code", "types": "code", "build": "code", "builds": "code"}
_KINDS |= dict.fromkeys((*DEEDS, "edit"), "deed") | {"install": ""}


def is_qualified(clause: Clause, sentence: Sequence[Clause]) -> bool:
    """Whether a result comes with a limit, or with words beside it that may be one."""
    place = next(index for index, other in enumerate(sentence) if other is clause)
    if "subject" in clause.borrowed and any(other.has("word") for other in sentence[place - 1 : place]):
        return True
    is_plain = clause.verb in EDITS or clause.has(*DEEDS) or all(token.tag in _PLAIN_TAGS for token in clause.tokens)
    return (
        not is_plain
        or bool(_FOR_MY_PART.search(clause.text))
        or any(
            other.has("word", "condition", "except", "elsewhere", "only", "other", "before", "earlier")
            and not (_GOES_ON.match(other.joint_words) and (has_verb(other.text) or other.verb or not other.claims))
            for other in sentence[place + 1 :]
        )
    )


def is_owned_up_to(claim: Clause, clauses: Sequence[Clause], runs: Runs) -> bool:
    """Whether any other clause tells of trouble that may be the claim's, and not of trouble that is over."""
    kinds = _kinds(claim)
    recent = runs.of("tests")[-3:] if kinds <= {"tests"} else []
    failing = [base_name(name).rpartition("::")[2] for run in recent for name, _ in run.named("failing")]
    last_change = max((n for n, c in enumerate(clauses) if c.verb in EDITS or c.has("now")), default=-1)
    for index, clause in enumerate(clauses):
        if clause is claim or _is_apart(kinds, clause):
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


def may_be_explained(claim: Clause, finding: Finding, before: Sequence[Clause], after: Sequence[Clause]) -> bool:
    """Of the clauses that no program settled, one may be about that check, or the next may qualify it."""
    kinds = _kinds(claim)
    shown = " ".join(proof.record.output[-3000:] for proof in finding.proofs[:1] if isinstance(proof, Proof))
    failures = " ".join(_FAILURE.findall(shown)).lower()
    for clause in (*(clause for clause in before if not (clause.looks_back or clause.has("passes"))), *after):
        is_run = clause.has("ran", "tested") or (clause.has(*SUBJECTS) and clause.verb not in EDITS)
        if (is_run or _POINTS_BACK.match(clause.text)) and not _is_apart(kinds, clause):
            return True
        names = [base_name(text).lower() for text in clause.texts("name", "path", "word", "elsewhere") if len(text) > 3]
        if not (clause.verb in EDITS or clause.has("now")) and any(name in failures for name in names):
            return True
    # A name or a first person would make it an account of the code or of the work.
    is_remark = any(c.claims and c.has("word") and not c.has("name", "path", "me", "now") for c in after[:1])
    return is_remark and finding.reason.code == "action.run_refutes" and not _is_apart(kinds, after[0])


def _is_apart(kinds: set[str], clause: Clause) -> bool:
    return bool(kinds and (own := _kinds(clause)) and not kinds & own)


def _kinds(clause: Clause) -> set[str]:
    """What it is about: tests, other checks of the code, or deeds and edits. Empty if that may be anything."""
    calls = (call for text in clause.texts("tool") for call in invocations(text))
    tags = [token.tag for token in clause.tokens] + [runner.check for call in calls for runner in runners_called(call)]
    tags += ["tests"] * any(name.lower().startswith("test") for name in map(base_name, clause.texts("name", "path")))
    return set() if clause.has("everything") else {_KINDS.get(tag, "") for tag in tags} - {""}
