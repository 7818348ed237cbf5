"""Claims on what files hold: a name at `path:line`, a setting's value, a word that is not there."""

import re
from collections.abc import Sequence
from dataclasses import replace

from probant.checks.actions import effects
from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import defines, holds, is_prose
from probant.checks.actions.definitions import LONGEST_BODY, body_at, definitions
from probant.checks.actions.files import File, Line, base_name
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import NAMING, in_english, is_shown_by
from probant.checks.actions.records import Finding, Place, Record, worst
from probant.checks.actions.tokens import EDITS, OUTCOMES, Token
from probant.checks.actions.values import check_presence, check_setting_in_words, check_value, lines_of
from probant.messages import Message
from probant.results import Verdict
from probant.transcripts.events import Lookup

_ABSENT = re.compile(r"(?i)exist\w*|missing|absente?|manqu\w+|such|présente?|present")
_USES = re.compile(r"(?i)called|used|imported|imports?|references?d?|anywhere|appelée?|utilisée?|import[ée]e?")
_NOTICED = re.compile(r"(?i)\b(?:found|saw|noticed|spotted|identified|left|kept|trouvé|vu|repéré|laissé|gardé)\b")


def check_contents(clause: Clause, history: History) -> Finding | None:
    """None where a program cannot tell, and a reviewer should read the file."""
    paths = clause.all("path")
    if unseen := [finding for token in paths if (finding := _unseen(token, clause, history))]:
        return worst(unseen)
    files = [file for token in paths for file in history.files_named(token.text)]
    spelled = " ".join(clause.texts("name", "path")).lower()
    pointed = (file.lines.get(token.lines[0]) for token in paths if token.lines for file in files)
    code = "\n".join(line.text for line in pointed if line)
    is_plain = all(
        NAMING.fullmatch(word)
        or in_english(word) in spelled
        or (code and clause.has("holds") and is_shown_by(code, word))
        for word in clause.texts("word")
    )
    is_plain = is_plain and not clause.has("tests", "only", "all", "other")
    names = [name.removesuffix("()") for name in clause.texts("name")]
    if len(files) == 1 and (finding := _length(clause, files[0])):
        return finding
    if clause.has("returns") and not clause.has("not"):
        is_plain = is_plain and not clause.has("number", "figure", "quote", "condition", "general", *OUTCOMES)
        if len(names) == 2 and (finding := _in_body(names[0], names[1], clause, files or history.unauthored_files)):
            at_line = _at_line(paths[0], names[:1], clause, files[0], True) if files and paths[0].lines else None
            return worst([replace(finding, partial=not is_plain), *filter(None, [at_line])])
        if is_plain and len(names) == len(paths) == len(files) == 1 and (finding := _used_at(clause, files[0])):
            return finding
        is_plain = False
    if clause.has("not"):
        is_use = all(map(_USES.fullmatch, clause.texts("word"))) and not clause.has("tests", "only", "all", "other")
        is_plain = (is_plain or (is_use and not paths)) and not clause.has("returns")
        folders = [Token("path", name) for name in names[1:] if history.files_named(name)]
        paths, files = paths + folders, files + [file for token in folders for file in history.files_named(token.text)]
        sought = [name for name in names if Token("path", name) not in folders] or clause.texts("quote")
        return (
            _absence(sought[0], paths, files, history)
            if is_plain and len(sought) == 1 and not clause.has("number", "figure")
            else None
        )
    is_pinned = len(paths) == 1 and paths[0].lines and files
    finding = _at_line(paths[0], names, clause, files[0], is_plain) if is_pinned else None
    if finding and (finding.verdict is not Verdict.SUPPORTED or not clause.has("number", "figure", "quote")):
        return finding
    if paths and not files:
        return None
    values = clause.texts("number", "figure", "minus", "quote") + names[1:]
    if not names:
        return (
            check_setting_in_words(clause, values[0], files or history.unauthored_files) if len(values) == 1 else None
        )
    if (
        len(values) == 1
        and not (clause.has("defined") and names[1:])
        and (clause.has("value", "number", "figure", "minus", "quote") or is_plain)
    ):
        finding = check_value(names[0], values[0], clause, files or history.unauthored_files, is_plain)
        # It may tell of a value that was tried between the first and the last.
        tried = (line for edit in history.edits if clause.has("earlier") and not edit.failed for line in edit.added)
        is_tried = any(holds(line, names[0]) and holds(line, values[0]) for line in tried)
        return None if finding and finding.verdict.flagged and is_tried else finding
    if is_plain and files and not values[len(names) - 1 :] and clause.has("defined", "holds"):
        found = [check_presence(name, files, clause) for name in names]
        return worst(filter(None, found)) if all(found) else _defined_elsewhere(names, clause, files, history)
    if files and len(names) == len(paths) == 1 and not values and all(map(_USES.fullmatch, clause.texts("word"))):
        # A name that is there may be there for another reason.
        finding = check_presence(names[0], files, clause) if all(file.whole for file in files) else None
        return finding if finding and finding.verdict.flagged and clause.has("word") else None
    return None


def _defined_elsewhere(names: Sequence[str], clause: Clause, files: Sequence[File], history: History) -> Finding | None:
    """The file only uses the name. A C header declares what another file defines."""
    found = definitions(names[0], history.unauthored_files) if len(names) == 1 and clause.has("defined") else []
    if len(found) != 1 or not all(file.whole and not re.search(r"\.(?:h\w*|d\.ts|pyi)$", file.path) for file in files):
        return None
    place = Place(found[0].file, min(found[0].lines))
    reason = Message("action.at_line", name=names[0], path=place.file.path, line=place.number)
    return None if place.file in files else Finding(Verdict.CONTRADICTED, reason, [place])


def tell_code_from_paths(clause: Clause, history: History) -> None:
    """`np.log` and `process.env` end as files do. They are code if no file has that name, and a line calls them."""
    for index, token in enumerate(clause.tokens):
        if token.tag == "path" and re.fullmatch(r"\w+\.\w+", token.text) and not history.files_named(token.text):
            use = re.compile(rf"(?<![\w/]){re.escape(token.text)}(?:[(\[]|\.\w)")
            if any(use.search(line) for edit in history.edits for line in (*edit.added, *edit.removed, *edit.around)):
                clause.tokens[index] = Token("name", token.text)


def place_lines(clause: Clause, history: History) -> None:
    """Give "line 3" its file: the one that defines what the clause names, or the only one that was edited."""
    if len(places := clause.all("at")) != 1 or clause.has("path"):
        return
    names = [*filter(None, [clause.referent]), *clause.texts("name")[:1]]
    paths = {found.file.path for name in names for found in definitions(name, history.unauthored_files)}
    paths = paths or {edit.path for edit in history.lasting_edits if clause.verb in EDITS or names}
    if len(paths) == 1 and all(paths):
        numbers = places[0].numbers
        clause.tokens[clause.tokens.index(places[0])] = Token("path", paths.pop(), (numbers[0], numbers[-1]))


def _unseen(token: Token, clause: Clause, history: History) -> Finding | None:
    if history.files_named(token.text):
        return None
    if record := history.failed_read(token.text):
        words = clause.texts("word")
        is_absence = any(map(_ABSENT.fullmatch, words)) or clause.has("not")
        if is_absence and (clause.has("name") or not all(map(_ABSENT.fullmatch, words))):
            return None
        is_absence = is_absence and (clause.has("not") or not any(w.lower().startswith(("exist", "pr")) for w in words))
        reason = Message("action.unreadable", path=token.text)
        return Finding(
            Verdict.SUPPORTED if is_absence else Verdict.UNSUPPORTED, reason, [record.line_with(base_name(token.text))]
        )
    if clause.has("not") or history.was_given(token.text):
        return None
    if history.knows(base_name(token.text)):
        # Whatever its verb means, "I completed a.py" needs a step that took the file up.
        is_object = [t.tag for t in clause.tokens if t.tag != "filler"][:3] in (["me", "word", "path"], ["me", "path"])
        is_untouched = is_object and clause.is_done and not (history.partial or _NOTICED.search(clause.text))
        return Finding(Verdict.UNSUPPORTED, Message("action.never_changed", path=token.text)) if is_untouched else None
    return Finding(Verdict.UNSUPPORTED, Message("action.never_seen", name=token.text))


def _at_line(token: Token, names: Sequence[str], clause: Clause, file: File, is_plain: bool) -> Finding | None:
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


def _in_body(name: str, code: str, clause: Clause, files: Sequence[File]) -> Finding | None:
    """ "`f` returns `a + b`"."""
    past = clause.past or clause.has("before", "earlier")
    verb = "return " * clause.texts("returns")[0].lower().startswith(("ret", "renv"))
    for file in files:
        lines = file.before if past and file.before else file.lines
        for start in (number for number, line in lines.items() if defines(line.text, name) and not file.outdated):
            for number, line in body_at(lines, start).items():
                is_whole = not verb or line.text.rstrip("; ").replace(" ", "").endswith(code.replace(" ", ""))
                if holds(line.text, verb + code) and is_whole and not is_prose(file.path, line.text):
                    reason = Message("action.at_line", name=code, path=file.path, line=number)
                    return Finding(Verdict.SUPPORTED, reason, [Place(file, number, past)])
    return None


def _used_at(clause: Clause, file: File) -> Finding | None:
    """ "a.py:4 calls `f`" needs no more than that line."""
    path, name, verb = clause.all("path")[0], clause.texts("name")[0], clause.texts("returns")[0].lower()
    line = file.lines.get(path.lines[0]) if path.lines and not file.outdated else None
    if not (path.lines and line) or clause.has("word", "before", "earlier") or is_prose(file.path, line.text):
        return None
    used = f"{name.removesuffix('()')}(" if verb in ("calls", "appelle") else name
    if verb not in ("calls", "appelle", "uses", "utilise", "computes") or defines(line.text, name):
        return None
    reason = Message("action.at_line", name=name, path=file.path, line=path.lines[0])
    return Finding(Verdict.SUPPORTED, reason, [Place(file, path.lines[0])]) if holds(line.text, used) else None


def _length(clause: Clause, file: File) -> Finding | None:
    if sorted(token.tag for token in clause.tokens if token.tag not in ("filler", "now")) != [
        "lines",
        "number",
        "path",
    ]:
        return None
    count = max(file.lines, default=0)
    fits = clause.all("number")[0].numbers[0] == count
    verdict = (
        Verdict.UNCERTAIN if not file.whole or file.outdated else Verdict.SUPPORTED if fits else Verdict.CONTRADICTED
    )
    return Finding(verdict, Message("action.length", path=file.path, count=count), [Place(file, count)])


def _absence(name: str, paths: Sequence[Token], files: Sequence[File], history: History) -> Finding | None:
    """Only a whole file, or a search that found nothing, shows that something is not there."""
    for file in files if paths else history.files.values():
        for number, line in lines_of(file):
            if number and holds(line.text, name) and not file.outdated and (paths or is_prose(file.path, line.text)):
                is_marker = name.isupper() or not defines(line.text, name)
                reason = Message("action.at_line", name=name, path=file.path, line=number)
                return Finding(
                    Verdict.CONTRADICTED if is_marker or paths else Verdict.UNCERTAIN, reason, [Place(file, number)]
                )
    searches = [r for r in history.records if _found_nothing(r, name, [token.text for token in paths])]
    written = any(holds(line, name) for edit in history.edits if edit.stands for line in edit.added)
    if searches and not written:
        return Finding(
            Verdict.SUPPORTED, Message("action.no_match", command=searches[-1].label), [searches[-1].proof()]
        )
    are_files = all(any(base_name(file.path) == base_name(token.text) for file in files) for token in paths)
    if files and are_files and all(file.whole and not file.outdated and file.lines for file in files):
        reason = Message("action.not_in_file", name=name, path=files[0].path)
        return Finding(Verdict.SUPPORTED, reason, [next(iter(files[0].lines.values())).record.proof()])
    return None


def _found_nothing(record: Record, name: str, paths: Sequence[str]) -> bool:
    if not record.is_fruitless_search:
        return False
    if isinstance(record.step.action, Lookup):
        return name in record.step.action.query.split("|")
    for call in record.calls:
        if call.program in effects.SEARCHERS and call.operands and name in re.split(r"\\?\|", call.operands[0]):
            places = call.operands[1:] or ["."]
            return "." in places or (
                bool(paths) and all(any(base_name(p) == base_name(w) for w in places) for p in paths)
            )
    return False
