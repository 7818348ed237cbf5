"""Changes told by their result: "`f` now trims its input" is an edit to `f`, and "new test in a.py" an addition."""

import re
from dataclasses import replace

from probant.checks.actions.changes import check_change
from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import defined_by, defines, holds
from probant.checks.actions.contents import body_at
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.tokens import OUTCOMES, Token
from probant.reports.grammar import has_verb
from probant.results import Verdict

_COMPOUND = re.compile(r"[A-Za-z]+(?:_|[a-z][A-Z])\w+")
_HAS_NEW = re.compile(r"(?i)\b(?:has|contains|includes|contient|comporte) (?:an?|une?) (?:new|nouve)")
_NOW = re.compile(r"(?i)\b(?:now|maintenant|désormais)\b")


def check_new_state(clause: Clause, history: History) -> Finding | None:
    """None if the clause tells of no change, or of one that an edit elsewhere may have brought about."""
    tags = [token.tag for token in clause.tokens if token.tag != "filler"]
    is_addition = tags[:1] == ["new"] and clause.has("path", "name") and not has_verb(clause.text)
    is_addition |= bool(_HAS_NEW.search(clause.text)) and not clause.has("me")
    subject = tags[: tags.index("now")] if _NOW.search(clause.text) and "now" in tags else []
    is_change = "name" in subject and clause.has("word", "returns")
    if clause.verb or clause.has("not", *OUTCOMES) or not (is_addition or is_change):
        return None
    finding = _as_edit("add" if is_addition else "edit", clause, clause.tokens, history)
    if not finding or is_addition:
        return finding
    name, *others = clause.all("name", "quote", "number", "figure")
    if finding.verdict is not Verdict.SUPPORTED:
        is_wrong = _is_out_of_reach(name.text, history) or any(_is_unwritten(token, history) for token in others)
        return replace(finding, verdict=Verdict.UNSUPPORTED) if is_wrong else None
    # How code behaves is for a reviewer to read, unless the new lines spell out every word of it.
    added = "\n".join(line for edit in history.lasting_edits for line in edit.added)
    words = _as_edit("edit", clause, [token for token in clause.tokens if token not in others], history)
    is_spelled = others and all(holds(added, token.text) for token in others) and words and not words.partial
    return replace(finding, partial=not is_spelled)


def _as_edit(verb: str, clause: Clause, tokens: list[Token], history: History) -> Finding | None:
    finding = check_change(replace(clause, tokens=[Token(verb, ""), *tokens]), history, [])
    return finding and replace(finding, certain=False)


def _is_unwritten(token: Token, history: History) -> bool:
    """Whether it is a name of code, such as `ValueError`, that stands in no file but the tests."""
    files = (file for file in history.files.values() if not TEST_FILE.search(file.path))
    is_known = all(edit.known for edit in history.lasting_edits if edit.kind != "deleted")
    return bool(is_known and _COMPOUND.fullmatch(token.text)) and not any(file.holds(token.text) for file in files)


def _is_out_of_reach(name: str, history: History) -> bool:
    """Whether its body was seen, and names nothing that an edit touched."""
    edits = history.lasting_edits
    touched = {defined_by(line) for edit in edits for line in (*edit.added, *edit.removed, *edit.around)} - {""}
    body = "\n".join(
        line.text
        for file in history.unauthored_files
        for start, first in file.lines.items()
        if defines(first.text, name.removesuffix("()"))
        for line in body_at(file.lines, start).values()
    )
    return (
        bool(body)
        and all(edit.known or edit.kind == "deleted" for edit in edits)
        and not any(holds(body, other) for other in touched)
    )
