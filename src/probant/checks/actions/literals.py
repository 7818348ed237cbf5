"""The names, code and values of a claim, against the lines that changed."""

import re
from collections.abc import Sequence
from itertools import takewhile

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import bare_name, defines, holds
from probant.checks.actions.definitions import definitions, is_out_of_reach
from probant.checks.actions.directions import BECOMES, Diff
from probant.checks.actions.files import Edit, base_name
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import NAMING, QUALIFIERS
from probant.checks.actions.records import Finding
from probant.checks.actions.tokens import Token
from probant.messages import Message
from probant.results import Verdict
from probant.transcripts.events import Change

_AFTER_NUMBER = re.compile(r"(?<=\d)\D+$")
_DEFINED = re.compile(r"(?i)constante?|f[uo]nction|m[eé]thode?|classe?")


def literals_of(clause: Clause) -> list[Token]:
    """Code, names and values, but no count of tests, lines or files."""
    found = []
    for index, token in enumerate(clause.tokens):
        following = {t.tag for t in clause.tokens[index + 1 : index + 4]}
        is_count = token.tag == "number" and (
            not token.text.isdigit() or following & {"tests", "lines", "files", "errors"}
        )
        if token.tag in ("name", "quote", "figure", "number") and not is_count:
            found.append(_as_in_code(token))
        elif token.tag == "tool" and clause.verb in ("add", "remove") and f"`{token.text}`" in clause.text:
            is_means = index and re.fullmatch(r"(?i)with|using|via|avec|by|par", clause.tokens[index - 1].text)
            found += [] if is_means or clause.has("tests", "errors") else [token._replace(tag="name")]
        elif token.tag == "path":
            found.append(token)
    return found


def _as_in_code(token: Token) -> Token:
    """3.5 for « 3,5 s »."""
    return token._replace(text=_AFTER_NUMBER.sub("", token.text).replace(",", ".")) if token.tag == "figure" else token


def check_literal(token: Token, clause: Clause, diff: Diff, edits: Sequence[Edit], history: History) -> Finding | None:
    """What stands against one name or value of the claim, if anything."""
    text = base_name(token.text).partition(".")[0] if token.tag == "path" else token.text
    made = [edit for edit in edits if edit.stands]
    before = [*takewhile(lambda t: t.text != token.text and _as_in_code(t).text != token.text, clause.tokens)]
    things = (t for t in before if t.tag in ("name", "quote", "word", "tests", "errors"))
    is_first = all(NAMING.fullmatch(t.text) or (t.tag == "word" and QUALIFIERS.fullmatch(t.text)) for t in things)
    is_result = clause.verb in ("edit", "fix", "rename") and any(BECOMES.fullmatch(t.text) for t in before[-2:])
    is_added, is_removed = holds(diff.added, text), holds(diff.removed, text)
    if is_result or (is_first and clause.verb in ("add", "create") and token.tag != "path"):
        fits = is_added
    elif is_first and clause.verb in ("remove", "rename") and token.tag != "path":
        fits = is_removed
    else:
        fits = holds(diff.all, text)
    # A name on both sides of a change was neither added nor removed, and was only edited where it is defined.
    is_used_only = text.isidentifier() and is_added and not any(defines(line, text) for line in diff.all.splitlines())
    is_idle = clause.verb in ("add", "remove") or (
        clause.verb == "edit" and is_used_only and len(literals_of(clause)) < 2
    )
    if fits and is_first and not is_result and is_idle and _count(diff.added, text) == _count(diff.removed, text):
        return Finding(Verdict.UNCERTAIN, Message("action.not_in_change", words=text), [made[-1].proof])
    is_said_new = is_first and clause.verb in ("add", "create") and any(_DEFINED.fullmatch(t.text) for t in before)
    if fits and is_said_new and diff.known and is_used_only and definitions(text, history.unauthored_files):
        return Finding(Verdict.UNSUPPORTED, Message("action.not_in_change", words=text), [made[-1].proof])
    is_place = any(t.text.lower() in ("in", "dans") for t in [t for t in before if t.tag != "name"][-1:])
    is_target = is_place or (is_first and not (is_added or is_removed))
    if fits and is_target and clause.verb in ("edit", "add", "remove") and _is_unchanged(text, history):
        return Finding(Verdict.UNCERTAIN, Message("action.not_in_change", words=text), [made[-1].proof])
    if fits:
        # A constant has no body: if it only stands near the change, it is not what changed.
        is_near = text.isupper() and is_first and clause.verb == "edit" and not holds(diff.changed, text)
        is_near = is_near and any(not found.is_function for found in definitions(text, history.unauthored_files))
        reason = Message("action.not_in_change", words=text)
        return Finding(Verdict.UNSUPPORTED, reason, [made[-1].proof]) if is_near and diff.known else None
    proof = [made[-1].proof]
    if failed := [edit for edit in edits if edit.failed and holds(attempt_of(edit), text)]:
        is_placed = clause.has("path") or (history.is_all_known and not is_made_good(failed[-1], made))
        return failed_edit(failed[-1], certain=diff.known and is_placed and not holds(diff.all, text))
    reason = Message("action.not_in_change", words=text)
    files = [history.files[edit.path] for edit in made if edit.path in history.files]
    if not diff.known:
        is_refuted = all(file.whole and not file.outdated and not file.holds(text) for file in files) and is_result
        return Finding(
            Verdict.UNSUPPORTED if files and is_refuted else Verdict.UNCERTAIN,
            Message("action.diff_unknown", path=made[-1].path),
            proof,
        )
    is_reworded = (call := re.match(r"[\w.]+(?=\()", text)) and holds(diff.all, call[0]) and not is_result
    is_unplaced = (
        re.fullmatch(r"[\w.]+(?:\(\))?", text)
        and not is_result
        and clause.verb in ("fix", "edit")
        and any(edit.kind == "edited" and not (edit.around and edit.numbers) for edit in made)
        and history.knows(text.removesuffix("()"))
        and not is_out_of_reach(text, history)
    )
    is_cause = (
        token.tag != "number"
        and not clause.has("tests")
        and not is_first
        and not is_result
        and history.knows(text.removesuffix("()"))
    )
    is_where = bool(before) and before[-1].text.lower() in ("in", "dans", "to", "à")
    is_cause = is_cause and not (is_where and is_out_of_reach(text, history))
    is_beside = is_result and not is_removed and holds(diff.around, text)
    if is_reworded or is_unplaced or is_cause or is_beside:
        return Finding(Verdict.UNCERTAIN, reason, proof)
    is_new = (is_first and clause.verb in ("add", "create")) or (is_result and clause.verb == "rename")
    is_sure = is_new and token.tag == "name" and clause.has("me") and _is_nowhere(bare_name(text), history)
    return Finding(Verdict.UNSUPPORTED, reason, proof, is_sure)


def _is_unchanged(name: str, history: History) -> bool:
    """Whether it is a function that was seen whole, before the edits and after, with the same code."""
    then, now = (definitions(name, history.unauthored_files, past) for past in (True, False))
    is_seen = bool(now) and all(found.is_function and found.is_whole for found in now)
    old, new = ([line.text for found in side for line in found.lines.values()] for side in (then, now))
    return is_seen and old == new


def _is_nowhere(name: str, history: History) -> bool:
    """Whether every edit is known, and no step holds that name."""
    if not name.isidentifier() or not history.is_all_known:
        return False
    return not any(name.lower() in f"{record.command}{record.output}".lower() for record in history.records)


def _count(lines: str, text: str) -> int:
    return sum(holds(line, text) for line in lines.splitlines())


def is_made_good(failed: Edit, made: Sequence[Edit]) -> bool:
    """Whether the same file was edited again."""
    return any(edit.path == failed.path and edit.record.number > failed.record.number for edit in made)


def attempt_of(edit: Edit) -> str:
    """What the edit was meant to write."""
    action = edit.record.step.action
    return action.diff or action.text or "" if isinstance(action, Change) else edit.record.command


def failed_edit(edit: Edit, certain: bool) -> Finding:
    """The finding on a claim that rests on this edit."""
    reason = Message("action.edit_failed", path=edit.path, step=edit.record.number)
    return Finding(Verdict.CONTRADICTED, reason, [edit.proof], certain)
