"""Claims on what stands at `path:line`."""

import re
from collections.abc import Callable, Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import defines, holds, is_prose, opens_definition, setting_of, without_remarks
from probant.checks.actions.definitions import LONGEST_BODY, body_at, definitions
from probant.checks.actions.files import File, Line
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import in_english, sign_of
from probant.checks.actions.records import Finding, Place, worst
from probant.checks.actions.tokens import EDITS, Token
from probant.messages import Message
from probant.results import Verdict

_ONLY_POINTS = {"filler", "word", "path", "defined", "value", "new", "now", "fix"}
_PLACING = re.compile(r"sits|stands|happens|applied|appliquee?|figure|situee?")
_KINDS: dict[str, Callable[[str], bool]] = {
    **dict.fromkeys(("function", "fonction", "method", "methode"), opens_definition),
    **dict.fromkeys(("constant", "constante"), lambda line: setting_of(line).isupper()),
}
_PART_OF_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def place_lines(clause: Clause, history: History) -> None:
    """Give "line 3" its file: the one that defines what the clause names, or the only one that was edited."""
    if len(places := clause.all("at")) != 1 or clause.has("path"):
        return
    names = [*filter(None, [clause.referent]), *clause.texts("name")[:1]]
    paths = {found.file.path for name in names for found in definitions(name, history.unauthored_files)}
    paths = paths or {edit.path for edit in history.lasting_edits if clause.has(*EDITS) or names}
    if len(paths) == 1 and all(paths):
        numbers = places[0].numbers
        clause.tokens[clause.tokens.index(places[0])] = Token("path", paths.pop(), (numbers[0], numbers[-1]))


def check_at_line(token: Token, names: Sequence[str], clause: Clause, file: File, is_plain: bool) -> Finding | None:
    """A name at the line. `is_plain` if the clause says no more."""
    assert token.lines
    first, last = token.lines
    # A line is often cited by the number that it had when it was read.
    versions = [file.lines, file.before]
    if file.whole and first > max(max(lines, default=0) for lines in versions):
        count = max(file.lines, default=0)
        reason = Message("action.past_the_end", path=file.path, line=first, count=count)
        return Finding(Verdict.CONTRADICTED, reason, [Place(file, count)] if count else [], not file.outdated)
    findings = []
    for name in names[:1]:
        is_definition = any(defines(line.text, name) for lines in versions for line in lines.values()) and is_plain
        fits = defines if is_definition and not clause.has("holds") else holds
        places = [
            Place(file, n, lines is file.before)
            for lines in versions
            for n, line in lines.items()
            if fits(line.text, name)
        ]
        here = [place for place in places if first <= place.number <= last]
        if here:
            is_current = (
                not here[0].past or clause.past or clause.has("before", "earlier") or any(not p.past for p in places)
            )
            reason = Message("action.at_line", name=name, path=file.path, line=here[0].number)
            findings.append(
                Finding(
                    Verdict.SUPPORTED if is_current else Verdict.CONTRADICTED,
                    reason,
                    here[:1],
                    partial=not is_plain or len(names) > 1,
                )
            )
        elif places and not file.outdated:
            nearest = min(places, key=lambda place: (place.past, abs(place.number - first)))
            if not clause.has("defined") and any(_is_inside(file.lines, place.number, first, name) for place in places):
                continue
            is_seen = any(first in lines for lines in versions)
            reason = Message("action.other_place", name=name, path=file.path, line=nearest.number, claimed=first)
            is_sure = is_definition and clause.has("defined") and abs(nearest.number - first) > 3
            findings.append(
                Finding(
                    Verdict.CONTRADICTED if is_seen or is_definition else Verdict.UNCERTAIN, reason, [nearest], is_sure
                )
            )
    return worst(findings) if findings else None


def _is_inside(lines: dict[int, Line], start: int, number: int, name: str) -> bool:
    """Whether the line is in the body of the definition at `start`."""
    if start not in lines or not defines(lines[start].text, name):
        return False
    body = body_at(lines, start)
    is_open = not any(later > max(body) for later in lines if later <= number)
    return start < number <= start + LONGEST_BODY and (number in body or is_open)


def check_used_at(clause: Clause, file: File) -> Finding | None:
    """ "a.py:4 calls `f`" needs no more than that line."""
    path, name, verb = clause.all("path")[0], clause.texts("name")[0], clause.texts("returns")[0].lower()
    line = file.lines.get(path.lines[0]) if path.lines and not file.outdated else None
    if not (path.lines and line) or clause.has("word", "before", "earlier") or is_prose(file.path, line.text):
        return None
    used = f"{name.removesuffix('()')}(" if verb in ("calls", "appelle") else name
    is_returned = verb.startswith(("ret", "renv")) and line.text.strip().removesuffix(";") == f"return {name}"
    if not (is_returned or verb in ("calls", "appelle", "uses", "utilise", "computes")) or defines(line.text, name):
        return None
    is_there = is_returned or holds(without_remarks(line.text), used)
    reason = Message("action.at_line", name=name, path=file.path, line=path.lines[0])
    return Finding(Verdict.SUPPORTED, reason, [Place(file, path.lines[0])]) if is_there else None


def check_described_line(clause: Clause, file: File, history: History) -> Finding | None:
    """ "The guard is at a.py:4" holds if that line fits, and is the one that changed or the only one that fits."""
    first, last = clause.all("path")[0].lines or (0, 0)
    if first != last or first not in file.lines or file.outdated or {t.tag for t in clause.tokens} - _ONLY_POINTS:
        return None
    words = [word for word in map(in_english, clause.texts("word")) if not _PLACING.fullmatch(word)]
    # Words such as "formula" fit any line.
    telling = [word for word in words if sign_of(word) != "" or word in _KINDS]
    code = {n: without_remarks(line.text) for n, line in file.lines.items() if not is_prose(file.path, line.text)}
    fitting = {n for n, text in code.items() if telling and all(_fits(word, text) for word in telling)}
    written = {(edit.record, text) for edit in history.lasting_edits for text in edit.added}
    changed = {n for n in fitting if (file.lines[n].record, file.lines[n].text) in written}
    if {first} != changed and ({first} != fitting or clause.has("new", "fix")):
        return None
    return Finding(Verdict.SUPPORTED, Message("action.line_fits", path=file.path, line=first), [Place(file, first)])


def _fits(word: str, line: str) -> bool:
    if word in _KINDS:
        return bool(_KINDS[word](line))
    parts = {part.lower() for part in _PART_OF_NAME.findall(line)}
    return word in parts or bool((sign := sign_of(word)) and re.search(sign, line))
