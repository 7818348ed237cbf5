"""Claims that a name is nowhere in some part of the project, against the last search for it."""

import re
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds, is_code
from probant.checks.actions.effects import is_search
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import LANGUAGES, MENTIONS, NAMING, NOWHERE
from probant.checks.actions.records import Finding, Record
from probant.checks.actions.shell import Invocation
from probant.messages import Message
from probant.results import Verdict

_TOLD = {"name", "quote", "path", "word", "not", "holds", "returns", "files", "filler", "now", "tool"}
_PLAIN_OPTIONS = re.compile(r"-[rRnHIsFEi]+|--")
"""Any other may leave files or matches out."""
_PATTERN = re.compile(r"[][*+?(){}|^$\\]")
_MOVES_FILES = re.compile(r"\b(?:git (?:stash|restore|checkout|switch|reset|merge|pull|rebase|apply)|mv|cp)\b")
_NOT_BY_WORDS = re.compile(r"(?i)\b(?:return|renvoie|retourne)")
"""A bare `return` gives `None` too."""
_HIT = re.compile(r"(?m)^([^\s:]{1,300}):.*")


def check_search(clause: Clause, history: History) -> Finding | None:
    """ "No Lua file mentions `x`". Every word must tell of absence, or name a place that was searched."""
    if not clause.has("not") or not {token.tag for token in clause.tokens} <= _TOLD or clause.past:
        return None
    sought = [] if _NOT_BY_WORDS.search(re.sub("`.*?`", "", clause.text)) else clause.all("name", "quote")
    is_of_search = all(re.match(r"(?:git )?grep\b|rg\b", text) for text in clause.texts("tool"))
    if len(sought) != 1 or not is_of_search or not (last := _last_search(sought[0].text, history)):
        return None
    record, searched = last
    words = [word for word in clause.texts("word") if not (NOWHERE.fullmatch(word) or NAMING.fullmatch(word))]
    places = [place.lower().strip("/") for place in (*words, *clause.texts("path")) if not MENTIONS.fullmatch(place)]
    if record.is_fruitless_search:
        # A search passes over hidden and untracked files, and those outside the shell's folder.
        seen = (file for file in history.files.values() if all(_lies_in(file.path, place) for place in places))
        if any(file.holds(sought[0].text) and not file.outdated for file in seen):
            return None
        is_whole = (not searched or "." in searched) and not history.may_be_below(record)
        is_covered = all(_is_known(p, history) if is_whole else _is_among(p, searched) for p in places)
        reason = Message("action.no_match", command=record.label)
        return Finding(Verdict.SUPPORTED, reason, [record.proof()]) if is_covered and (places or is_whole) else None
    # A match may be a definition or a comment, which is no call.
    is_of_mentions = any(MENTIONS.fullmatch(text) for text in clause.texts("word", "holds")) and not clause.has(
        "returns"
    )
    for hit in _HIT.finditer(record.output[:100_000]) if is_of_mentions else ():
        is_meant = is_code(hit[1]) or "source" not in clause.text
        if (
            is_meant
            and holds(hit[0].partition(":")[2], sought[0].text)
            and all(_lies_in(hit[1], place) for place in places)
        ):
            reason = Message("action.match", command=record.label, path=hit[1])
            return Finding(Verdict.CONTRADICTED, reason, [record.line_with(hit[0])])
    return None


def _last_search(name: str, history: History) -> tuple[Record, Sequence[str]] | None:
    """With the places that it took in. None if a later edit may have changed what it would find."""
    record = next((r for r in reversed(history.records) if name in r.command and any(map(is_search, r.calls))), None)
    if not record or record.step.truncated or len(record.calls) > 1:
        return None
    operands = _operands(record.calls[0])
    if operands[:1] != [name] or (_PATTERN.search(name) and not record.calls[0].has_option(r"-\w*F\w*")):
        return None
    later = (edit for edit in history.lasting_edits if edit.record.number > record.number)
    is_changed = any(
        not e.known or holds("\n".join(e.added + e.removed), name) or f"{e.path}:" in record.output for e in later
    )
    is_changed |= any(r.number > record.number and _MOVES_FILES.search(r.command) for r in history.records)
    is_changed |= any(r.number > record.number for r in history.scripts) and not record.is_fruitless_search
    return None if is_changed else (record, operands[1:])


def _operands(call: Invocation) -> list[str]:
    is_plain = all(_PLAIN_OPTIONS.fullmatch(word) for word in call.words if word.startswith("-"))
    return call.operands[call.program == "git" :] if is_plain else []


def _is_among(place: str, searched: Sequence[str]) -> bool:
    return any(word.lower().strip("./") == place or word == f"*.{LANGUAGES.get(place)}" for word in searched)


def _is_known(place: str, history: History) -> bool:
    return any(_lies_in(path, place) for path in history.files)


def _lies_in(path: str, place: str) -> bool:
    return f"/{place}/" in f"/{path.lower()}/" or path.endswith(f".{LANGUAGES.get(place)}")
