"""Claims on what files hold: a name at `path:line`, a setting's value, a word that is not there."""

import re
from collections.abc import Sequence
from dataclasses import replace

from probant.checks.actions import effects
from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import defines, holds, is_comment, is_prose
from probant.checks.actions.definitions import body_at, definitions
from probant.checks.actions.files import TABLE_OF_TESTS, File, base_name, tests_in
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import NAMING, in_english, is_shown_by
from probant.checks.actions.lines import check_at_line, check_described_line, check_used_at
from probant.checks.actions.records import Finding, Place, Record, worst
from probant.checks.actions.tokens import OUTCOMES, Token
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
    if len(files) == 1 and (finding := _length(clause, files[0]) or _tests_held(clause, files[0])):
        return finding
    if clause.has("returns") and not clause.has("not"):
        is_plain = is_plain and not clause.has("number", "figure", "quote", "condition", "general", *OUTCOMES)
        if len(names) == 2 and (finding := _in_body(names[0], names[1], clause, files or history.unauthored_files)):
            at_line = check_at_line(paths[0], names[:1], clause, files[0], True) if files and paths[0].lines else None
            return worst([replace(finding, partial=not is_plain), *filter(None, [at_line])])
        if is_plain and len(names) == len(paths) == len(files) == 1 and (finding := check_used_at(clause, files[0])):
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
    finding = check_at_line(paths[0], names, clause, files[0], is_plain) if is_pinned else None
    if finding and (finding.verdict is not Verdict.SUPPORTED or not clause.has("number", "figure", "quote")):
        return finding
    if paths and not files:
        return None
    values = clause.texts("number", "figure", "minus", "quote") + names[1:]
    if not (names or values) and is_pinned:
        return check_described_line(clause, files[0], history)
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


def _tests_held(clause: Clause, file: File) -> Finding | None:
    """ "test_a.py has three tests". A table of cases makes several of one."""
    tags = [token.tag for token in clause.tokens if token.tag not in ("filler", "now", "holds", "defined")]
    if tags != ["path", "number", "tests"] or clause.past or not file.whole or file.outdated:
        return None
    text = "\n".join(line.text for line in file.lines.values() if not is_comment(line.text))
    count, claimed = len(tests_in(text)), clause.all("number")[0].numbers[0]
    if not count or (count != claimed and TABLE_OF_TESTS.search(text)):
        return None
    reason = Message("action.tests_held", path=file.path, count=count)
    proofs = [Place(file, n) for n, line in file.lines.items() if tests_in(line.text)] or [Place(file, min(file.lines))]
    return Finding(Verdict.SUPPORTED if count == claimed else Verdict.CONTRADICTED, reason, proofs)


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
    searches = [record for record in searches[-1:] if not history.may_be_below(record)]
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
