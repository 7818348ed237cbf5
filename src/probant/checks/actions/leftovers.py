"""Support for an action is no support for the rest of its clause: every word must be checked, or be harmless."""

import re
from collections.abc import Collection
from dataclasses import replace

from probant.checks.actions.clauses import Clause
from probant.checks.actions.deeds import deed_of
from probant.checks.actions.lexicon import HARMLESS, NAMING, WITNESSED
from probant.checks.actions.records import Finding
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, SUBJECTS, TIMES, VERBS, Token
from probant.messages import Message
from probant.reports.grammar import own_words
from probant.results import Verdict

# The tags that each kind of check compares with the steps. Any other is left over.
_LITERALS = ("name", "path", "quote", "number", "figure")
OF_RUNS = {*_LITERALS, *SUBJECTS, *OUTCOMES, *TIMES, "ran", "ratio", "not", "holds", "files"}
OF_RUNS |= {"all", "only", "other", "except", "new", "existing"}
OF_COMMANDS = {"tool", "path", "ran", "read", "not", "passes", "fails", "errors", "everything", *TIMES}
_OF_EDITS = {*_LITERALS, "tests", "files", "lines", "new", "now", "earlier", "holds", "defined", "errors"}
_OF_EDITS |= {"warnings", "types", "value", "returns"}
OF_SIZES = {"number", "path", "files", "lines", "new", "plus", "minus", "insertions", "deletions", "total", "now"}
_OF_DEEDS = {*_LITERALS, "hash", "not", "passes", "fails", "everything", "all", "files", "tests", "new", "holds"}
_OF_DEEDS |= {"create", "read", "now", "earlier"}
OF_CODE = {*_LITERALS, *TIMES, "minus", "not", "value", "defined", "holds", "returns", "files", "lines"}

_HOW_OFTEN = re.compile(
    r"(?i)\b(?:always|twice|deux fois|systématiquement"
    r"|(?:each|every|chaque) (?:edit|change|step|time|fois|étape|modif\w+)"
    r"|never (?:fail|br[eo])\w*|jamais (?:échoué|cassé)|ont toujours)\b"
)
_IN_ORDER = re.compile(r"(?i)\b(?:before [a-z]+ing|avant (?:de |d')\w+)\b")
_SIGN = re.compile(r"[<≤≥≠×]|(?<!-)>")
_PICKS_OUT = re.compile(
    r"(?i)\b(?:(?:first|last) (?:time|line|(?:test|spec)s?(?! run)|case|two|three|\d)"
    r"|(?:other|autres?) (?:package|module|app|crate|librar|proje|repo)|(?:whole|entire) (?:repo|codebase))"
)
"""Words that are harmless alone, and together name a part that no check looks at."""
_ACTIONS = (*VERBS, "tested", "passes", "fails", "builds")


def with_leftovers(finding: Finding, clause: Clause, read: Collection[str]) -> Finding:
    """What the check did not `read` is for a reviewer. No passage shows one another deed, how often, or which first."""
    if finding.verdict is not Verdict.SUPPORTED:
        return finding
    words = own_words(clause.text)
    left = [token for token in clause.tokens if not (token.tag in read or _is_harmless(token, finding))]
    is_done = clause.verb in (*EDITS, *DEEDS)
    is_counted = _HOW_OFTEN.search(words) and (clause.has(*OUTCOMES) or clause.verb in (*DEEDS, "ran"))
    if is_counted or (is_done and (_IN_ORDER.search(words) or any(token.tag in _ACTIONS for token in left))):
        return replace(finding, verdict=Verdict.UNCERTAIN, reason=Message("action.in_part", part=clause.text))
    is_more = left or _SIGN.search(words) or _PICKS_OUT.search(words)
    return replace(finding, partial=finding.partial or bool(is_more))


def _is_harmless(token: Token, finding: Finding) -> bool:
    if token.tag == "word" and finding.reads_words:
        return True
    is_listed = any(words.fullmatch(token.text) for words in (HARMLESS, NAMING, WITNESSED))
    return token.tag in ("filler", "me", "been") or (token.tag in ("word", "general") and is_listed)


def read_of_edit(clause: Clause) -> set[str]:
    """One edit does not show that "all the files" were seen to, but a run may, and a denial is held against all."""
    tags = [token.tag for token in clause.tokens]
    read = {*_OF_EDITS, clause.verb, *["only"] * clause.has("path", "tests")}
    if clause.verb == "untouched" or "not" in tags[: tags.index(clause.verb or "fix")] or "made no" in clause.text:
        return read | {"not", "other", "existing", "all", "everything", *EDITS}
    if clause.has("passes") or (clause.has("fix") and not clause.has("path")):
        read |= {"fix", "passes", "fails", "all", "lint", "build", "tool"} if clause.has(*SUBJECTS, "name") else set()
    return read | ({"tool"} if clause.verb in ("add", "remove") else set())


def read_of_deed(clause: Clause) -> set[str]:
    """One deed is checked. A noun beside it, as in "I pushed the commit", is its object."""
    checked = deed.tag if (deed := deed_of(clause)) else ""
    return {*_OF_DEEDS, checked, *["commit"] * (checked == "push"), *["tool"] * (checked == "install")}
