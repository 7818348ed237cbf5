"""Support for an action is no support for the rest of its clause: every word must be checked, or be harmless."""

import re
from collections.abc import Collection
from dataclasses import replace

from probant.checks.actions.clauses import Clause
from probant.checks.actions.deeds import deed_of
from probant.checks.actions.expectations import expectation_of
from probant.checks.actions.lexicon import HARMLESS, NAMING, WITNESSED
from probant.checks.actions.records import Finding, Proof
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, SUBJECTS, TIMES, VERBS, Token
from probant.messages import Message
from probant.reports.grammar import own_words
from probant.results import Verdict

# The tags that each kind of check compares with the steps. Any other is left over.
_LITERALS = ("name", "path", "quote", "number", "figure")
OF_RUNS = {*_LITERALS, *SUBJECTS, *OUTCOMES, *TIMES, "ran", "ratio", "not", "holds", "files"}
OF_RUNS |= {"all", "only", "other", "except", "new", "existing"}
OF_COMMANDS = {
    "tool",
    "path",
    "files",
    "ran",
    "read",
    "not",
    "passes",
    "builds",
    "fails",
    "errors",
    "everything",
    *TIMES,
}
_OF_EDITS = {*_LITERALS, "tests", "files", "lines", "new", "now", "earlier", "holds", "defined", "errors"}
_OF_EDITS |= {"warnings", "types", "value", "returns"}
_OF_SIZES = {"number", "path", "files", "lines", "new", "plus", "minus", "insertions", "deletions", "total", "now"}
_OF_SIZES |= {"only"}
_OF_DEEDS = {*_LITERALS, "hash", "not", "passes", "fails", "everything", "all", "files", "tests", "new", "holds"}
_OF_DEEDS |= {"create", "read", "now", "earlier"}
OF_CODE = {*_LITERALS, *TIMES, "minus", "not", "value", "defined", "holds", "returns", "files", "lines"}

_HOW_OFTEN = re.compile(
    r"(?i)\b(?:always|twice|deux fois|systématiquement"
    r"|(?:each|every|chaque) (?:edit|change|step|time|fois|étape|modif\w+)"
    r"|both before|before \(after|avant (?:\(|comme )après|(?:both|les deux) (?:attempts|tries|times|tentatives|essais)"
    r"|never (?:fail|br[eo])\w*|jamais (?:échoué|cassé)|ont toujours)\b"
)
_IN_ORDER = re.compile(r"(?i)\b(?:before [a-z]+ing|avant (?:de |d')\w+)\b")
_ONLY_PLACES = re.compile(r"(?i)(?:in|dans) (?:the|l[ea]) [\w ]{1,30} (?:I|que j')(?: ?\w+){1,3}\.?")
"""In "an error, in the test I added", the edit only tells where something else is."""
_SIGN = re.compile(r"[<≤≥≠×]|(?<!-)>")
_PICKS_OUT = re.compile(
    r"(?i)\b(?:(?:first|last) (?:time|line|(?:test|spec)s?(?! run)|case|two|three|\d)"
    r"|(?:other|autres?) (?:package|module|app|crate|librar|proje|repo)|(?:whole|entire) (?:repo|codebase))"
)
"""Words that are harmless alone, and together name a part that no check looks at."""
_OF_STEPS = {
    f"action.{code}"
    for code in (
        "never_ran", "never_done", "never_changed", "left_alone", "run_refutes", "run_shows", "other_count", "stale",
        "empty", "masked", "filtered", "unstarted", "test_failed", "not_shown", "size", "uncounted",
    )
}  # fmt: skip
_TELLS_MORE = 2
_ACTIONS = (*VERBS, "tested", "passes", "fails", "builds")


def with_leftovers(finding: Finding, clause: Clause, read: Collection[str]) -> Finding:
    """What the check did not `read` is for a reviewer. No passage shows one another deed, how often, or which first."""
    if finding.verdict is not Verdict.SUPPORTED:
        return finding
    words = own_words(clause.text)
    left = [token for token in clause.tokens if not (token.tag in read or _is_harmless(token, finding))]
    is_done = clause.verb in (*EDITS, *DEEDS)
    is_counted = _HOW_OFTEN.search(words) and (clause.has(*OUTCOMES) or clause.verb in (*DEEDS, "ran"))
    is_counted = is_counted and finding.reason.code != "action.repeats"
    if is_counted or (is_done and (_IN_ORDER.search(words) or any(token.tag in _ACTIONS for token in left))):
        return replace(finding, verdict=Verdict.UNCERTAIN, reason=Message("action.in_part", part=clause.text))
    is_more = left or _ONLY_PLACES.fullmatch(words) or _SIGN.search(words) or _PICKS_OUT.search(words)
    return replace(finding, partial=finding.partial or bool(is_more))


def is_misread(finding: Finding, clause: Clause) -> bool:
    """Whether one word drew a check to a clause that tells of something else, as in "the job runs on Ubuntu".

    A success, a deed of the author's, or a failure said to predate the work stays with the program.
    """
    if finding.verdict is Verdict.SUPPORTED or finding.certain or finding.reason.code not in _OF_STEPS:
        return False
    said = expectation_of(clause)
    is_success = said.outcome == "passed" or said.counts.get("passed") or clause.has("passes", "tested")
    is_own = (clause.has("me") and not clause.has("not")) or clause.tokens[0].tag in VERBS
    unknown = [token for token in clause.all("word") if not _is_harmless(token, replace(finding, reads_words=False))]
    is_excuse = clause.has("before") and clause.has("fails") and clause.has("name")
    return not (is_success or is_own or is_excuse) and len(unknown) + clause.has("name", "figure") >= _TELLS_MORE


def _is_harmless(token: Token, finding: Finding) -> bool:
    if token.tag == "word" and finding.reads_words:
        return True
    if token.tag == "tool":
        return any(isinstance(proof, Proof) and token.text in proof.record.command for proof in finding.proofs)
    is_listed = any(words.fullmatch(token.text) for words in (HARMLESS, NAMING, WITNESSED))
    return token.tag in ("filler", "me", "been") or (token.tag in ("word", "general") and is_listed)


def read_of_edit(clause: Clause) -> set[str]:
    """One edit does not show that "all the files" were seen to, but a run may, and a denial is held against all."""
    read = {*_OF_EDITS, clause.verb, *["only"] * clause.has("path", "tests")}
    if clause.verb == "untouched" or clause.denies(clause.all(clause.verb or "fix")[0]):
        return read | {"not", "other", "existing", "all", "everything", *EDITS}
    if clause.has("passes") or (clause.has("fix") and not clause.has("path")):
        read |= {"fix", "passes", "fails", "all", "lint", "build", "tool"} if clause.has(*SUBJECTS, "name") else set()
    return read | ({"tool"} if clause.verb in ("add", "remove") else set())


def read_of_size(clause: Clause, size: Finding) -> set[str]:
    """A size that a commit printed is that commit's."""
    texts = [proof.record.text for proof in size.proofs if isinstance(proof, Proof)]
    is_its = any("git commit" in text and all(own[:7] in text for own in clause.texts("hash")) for text in texts)
    return _OF_SIZES | ({"commit", "hash"} if is_its else set())


def read_of_deed(clause: Clause) -> set[str]:
    """One deed is checked. A noun beside it, as in "I pushed the commit", is its object."""
    checked = deed.tag if (deed := deed_of(clause)) else ""
    return {*_OF_DEEDS, checked, *["commit"] * (checked == "push"), *["tool"] * (checked == "install")}
