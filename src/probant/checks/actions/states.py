"""Changes told by their result: "`f` now trims its input" is an edit to `f`, and "new test in a.py" an addition."""

import re
from dataclasses import replace
from itertools import pairwise

from probant.checks.actions.changes import check_change
from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds
from probant.checks.actions.definitions import is_out_of_reach
from probant.checks.actions.directions import BECOMES
from probant.checks.actions.files import base_name, is_named
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.tokens import OUTCOMES, SUBJECTS, Token
from probant.messages import Message
from probant.reports.grammar import has_verb
from probant.results import Verdict

_COMPOUND = re.compile(r"[A-Za-z]+(?:_|[a-z][A-Z])\w+")
_HAS_NEW = re.compile(r"(?i)\b(?:has|contains|includes|contient|comporte) (?:an?|une?) (?:new|nouve)")
_INSTEAD = re.compile(r",? ?(?:instead of|rather than|au lieu de|plutôt que)")
_TURNS_INTO = re.compile(
    r"→|->|devient|est devenue?|becomes|became|is now(?: called| named)?|s['’]appelle (?:désormais|maintenant)"
)
_IS_NOW = re.compile(r"` (?:devient|est devenue?|becomes|became|is now) (?!called|named)")
_RENAMED = re.compile(r"(?i) (?:is now|est (?:maintenant|désormais)) \S+$")
_MOST_WORDS = 4
_SINCE = re.compile(r"(?i)(?<!for )(?<!right )\bnow\b|no longer|désormais|maintenant|\bn(?:e |['’])\w+ plus\b")
_NOW = re.compile(r"(?i)\b(?:now|maintenant|désormais)\b")


def check_new_state(clause: Clause, history: History) -> Finding | None:
    """None if the clause tells of no change, or of one that an edit elsewhere may have brought about."""
    tags = [token.tag for token in clause.tokens if token.tag != "filler"]
    if tags == ["path", "now", "path"] and _RENAMED.search(clause.text):
        return _as_edit("rename", clause, clause.tokens, history)
    is_addition = (
        (tags[:1] == ["new"] or tags[:2] == ["path", "new"])
        and clause.has("path", "name")
        and not has_verb(clause.text)
    )
    is_addition |= bool(_HAS_NEW.search(clause.text)) and not clause.has("me")
    subject = tags[: tags.index("now")] if _NOW.search(clause.text) and "now" in tags else []
    is_change = "name" in subject and clause.has("word", "returns")
    is_of_file = subject == ["path"] and clause.has("word", "returns", "holds")
    if clause.verb or clause.has("not", *OUTCOMES) or not (is_addition or is_change or is_of_file):
        return None
    finding = _as_edit("add" if is_addition else "edit", clause, clause.tokens, history)
    if not finding or is_addition:
        return finding
    if is_of_file:
        # The file may behave otherwise through a change to another, unless what it is said to hold is not there.
        files = history.files_named(clause.texts("path")[0])
        said = [base_name(token.text) for token in clause.all("path", "name")[1:]]
        is_absent = any(f.whole and not f.outdated and not all(map(f.holds, said)) for f in files)
        is_wrong = finding.verdict is not Verdict.SUPPORTED and is_absent
        return replace(finding, verdict=Verdict.UNSUPPORTED) if is_wrong else None
    name, *others = clause.all("name", "quote", "number", "figure")
    if finding.verdict is not Verdict.SUPPORTED:
        is_test = name.text.lower().startswith("test")
        is_wrong = (not is_test and is_out_of_reach(name.text, history)) or any(
            _is_unwritten(token, history) for token in (name, *others)
        )
        return replace(finding, verdict=Verdict.UNSUPPORTED) if is_wrong else None
    # How code behaves is for a reviewer to read, unless the new lines spell out every word of it.
    added = "\n".join(line for edit in history.lasting_edits for line in edit.added)
    words = _as_edit("edit", clause, [token for token in clause.tokens if token not in others], history)
    is_spelled = others and all(holds(added, token.text) for token in others) and words and not words.partial
    return replace(finding, partial=not is_spelled)


def check_unapplied(clause: Clause, history: History) -> Finding | None:
    """Nothing is "now" or "no longer" so, where every edit failed and no script ran."""
    is_change = _SINCE.search(clause.text) and not clause.has("me", "tool", "tidy", "path", *OUTCOMES)
    if not (is_change and history.edits and all(edit.failed for edit in history.edits)):
        return None
    if history.partial or len(history.prompts) > 1 or history.scripts:
        return None
    edit = history.edits[-1]
    reason = Message("action.edit_failed", path=edit.path, step=edit.record.number)
    return Finding(Verdict.UNSUPPORTED, reason, [edit.proof])


def check_unknown_edit(clause: Clause, history: History) -> Finding | None:
    """Whatever its verb means, "I tightened it to `a >= b`" tells of the edit that wrote this code."""
    told = [token for token in clause.tokens if token.tag != "filler"]
    if clause.verb or clause.has("not") or not clause.is_done or [token.tag for token in told[:2]] != ["me", "word"]:
        return None
    results = [
        new.text for joint, new in pairwise(clause.tokens) if BECOMES.fullmatch(joint.text) and new.tag == "name"
    ]
    edits = history.lasting_edits
    is_new = any(holds("\n".join(e.added), r) and not holds("\n".join(e.removed), r) for e in edits for r in results)
    finding = _as_edit("edit", clause, [t for t in clause.tokens if t is not told[1]], history) if is_new else None
    return finding if finding and finding.verdict is Verdict.SUPPORTED else None


def check_swap(clause: Clause, history: History) -> Finding | None:
    """ "It used `a` instead of `b`" and "`a` → `b`" hold if an edit put `b` in the place of `a`."""
    if clause.verb or clause.has("not", *SUBJECTS, *OUTCOMES[1:]) or len(clause.all("word")) > _MOST_WORDS:
        return None
    literals = list(filter(None, clause.texts("name", "quote", "number", "figure")))
    if not (pair := next(filter(None, (_swapped(clause, *pair) for pair in pairwise(literals))), None)):
        return None
    for edit in reversed(history.lasting_edits):
        added, removed = "\n".join(edit.added), "\n".join(edit.removed)
        is_placed = all(holds("\n".join([added, *edit.around]), text) for text in literals if text not in pair)
        is_placed = is_placed and all(is_named(edit.path, path) for path in clause.texts("path"))
        for (old, new), verdict in ((pair, Verdict.SUPPORTED), (pair[::-1], Verdict.CONTRADICTED)):
            file = history.files.get(edit.path)
            is_swap = holds(removed, old) and holds(added, new)
            # "`LIMIT` is now 5" gives a value, if that name is still there.
            is_swap = is_swap and not (
                _IS_NOW.match(clause.text.partition(pair[0])[2]) and (holds(added, old) or verdict.flagged)
            )
            is_swap = is_swap and not (holds(added, old) if holds(old, new) else holds(removed, new))
            if is_swap and is_placed and file and file.holds(new):
                # "`f` used `b` instead of `a`" may be about the new code.
                is_open = verdict.flagged and _INSTEAD.search(clause.text) and clause.looks_back
                is_pinned = any(token.lines and token.lines[0] not in edit.numbers for token in clause.tokens)
                return None if is_open or is_pinned else Finding(verdict, edit.told, [edit.proof])
    return None


def check_gone(clause: Clause, history: History) -> Finding | None:
    """Code that an edit took out is not what the file now does."""
    code = [name for name in clause.texts("name") if " " in name]
    is_plain = len(code) == 1 and clause.has("returns", "now", "holds") and len(clause.all("word")) < _MOST_WORDS - 1
    if not is_plain or clause.verb or clause.looks_back or clause.has("not") or _INSTEAD.search(clause.text):
        return None
    edit = next((e for e in reversed(history.lasting_edits) if holds("\n".join(e.removed), code[0])), None)
    if not edit or any(file.outdated or file.holds(code[0]) for file in history.unauthored_files):
        return None
    return Finding(Verdict.UNSUPPORTED, Message("action.gone", words=code[0], step=edit.record.number), [edit.proof])


def _swapped(clause: Clause, first: str, second: str) -> tuple[str, str] | None:
    """The old and the new, if the words between these two tell which is which."""
    lead, _, rest = clause.text.partition(first)
    between = rest.partition(second)[0].strip("`'\"«»“” \u00a0")
    if _INSTEAD.fullmatch(between):
        return (first, second) if clause.looks_back and not clause.has("now") else (second, first)
    is_from = between in ("to", "à") and re.search(r"(?i)\b(?:goes|went|passe|passée?) (?:from|de) \W?$", lead)
    return (first, second) if is_from or _TURNS_INTO.fullmatch(between) else None


def _as_edit(verb: str, clause: Clause, tokens: list[Token], history: History) -> Finding | None:
    finding = check_change(replace(clause, tokens=[Token(verb, ""), *tokens]), history, [])
    return finding and replace(finding, certain=False)


def _is_unwritten(token: Token, history: History) -> bool:
    """Whether it is a name of code, such as `ValueError`, that stands in no file but the tests."""
    files = (file for file in history.files.values() if not TEST_FILE.search(file.path))
    is_known = all(edit.known for edit in history.lasting_edits if edit.kind != "deleted")
    is_printed = any(token.text in record.output for record in history.records if not history.is_outdated(record))
    is_compound = _COMPOUND.fullmatch(token.text) and not is_printed
    return bool(is_known and is_compound) and not any(file.holds(token.text) for file in files)
