"""Claims that a name is nowhere in some part of the project, against the last search for it."""

import re
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds
from probant.checks.actions.effects import SEARCHERS
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import LANGUAGES, MENTIONS, NAMING, NOWHERE
from probant.checks.actions.records import Finding, Record
from probant.checks.actions.shell import Invocation
from probant.messages import Message
from probant.results import Verdict

_TOLD = {"name", "quote", "path", "word", "not", "holds", "returns", "files", "filler", "now", "tool"}
_PLAIN_OPTIONS = re.compile(r"-[rRnHIsFEi]+|--")
"""Any other may leave files or matches out."""
_HIT = re.compile(r"(?m)^([^\s:]{1,300}):.*")


def check_search(clause: Clause, history: History) -> Finding | None:
    """ "No Lua file mentions `x`". Every word must tell of absence, or name a place that was searched."""
    if not clause.has("not") or not {token.tag for token in clause.tokens} <= _TOLD or clause.past:
        return None
    sought = clause.all("name", "quote")
    is_of_search = all(re.match(r"(?:git )?grep\b|rg\b", text) for text in clause.texts("tool"))
    if len(sought) != 1 or not is_of_search or not (last := _last_search(sought[0].text, history)):
        return None
    record, searched = last
    words = [word for word in clause.texts("word") if not (NOWHERE.fullmatch(word) or NAMING.fullmatch(word))]
    places = [place.lower().strip("/") for place in (*words, *clause.texts("path")) if not MENTIONS.fullmatch(place)]
    if record.is_fruitless_search:
        is_whole = not searched or "." in searched
        is_covered = all(_is_known(p, history) if is_whole else _is_among(p, searched) for p in places)
        reason = Message("action.no_match", command=record.label)
        return Finding(Verdict.SUPPORTED, reason, [record.proof()]) if is_covered and (places or is_whole) else None
    # A match may be a definition or a comment, which is no call.
    is_of_mentions = any(MENTIONS.fullmatch(text) for text in clause.texts("word", "holds")) and not clause.has(
        "returns"
    )
    for hit in _HIT.finditer(record.output[:100_000]) if is_of_mentions else ():
        if holds(hit[0].partition(":")[2], sought[0].text) and all(_lies_in(hit[1], place) for place in places):
            reason = Message("action.match", command=record.label, path=hit[1])
            return Finding(Verdict.CONTRADICTED, reason, [record.line_with(hit[0])])
    return None


def _last_search(name: str, history: History) -> tuple[Record, Sequence[str]] | None:
    """With the places that it took in. None if a later edit may have changed what it would find."""
    for record in reversed(history.records):
        if len(record.calls) == 1 and (operands := _operands(record.calls[0])) and operands[0] == name:
            later = (edit for edit in history.lasting_edits if edit.record.number > record.number)
            is_changed = any(not e.known or holds("\n".join(e.added + e.removed), name) for e in later)
            return None if is_changed or record.step.truncated else (record, operands[1:])
    return None


def _operands(call: Invocation) -> Sequence[str]:
    is_plain = all(_PLAIN_OPTIONS.fullmatch(word) for word in call.words if word.startswith("-"))
    is_git = call.line.startswith("git grep")
    return call.operands[is_git:] if is_plain and (is_git or call.program in SEARCHERS) else ()


def _is_among(place: str, searched: Sequence[str]) -> bool:
    return any(word.lower().strip("./") == place or word == f"*.{LANGUAGES.get(place)}" for word in searched)


def _is_known(place: str, history: History) -> bool:
    return any(_lies_in(path, place) for path in history.files)


def _lies_in(path: str, place: str) -> bool:
    return f"/{place}/" in f"/{path.lower()}/" or path.endswith(f".{LANGUAGES.get(place)}")
