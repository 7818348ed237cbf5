"""Claims that files were created, edited or deleted, or were left alone."""

import re
from collections.abc import Sequence
from dataclasses import replace

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds, is_code
from probant.checks.actions.definitions import definitions
from probant.checks.actions.descriptions import check_description, needed_sign
from probant.checks.actions.effects import viewed
from probant.checks.actions.files import Edit, base_name, is_named, is_of_tests, tests_defined
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import NAMING, QUALIFIERS
from probant.checks.actions.records import Finding, Record, worst
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.tokens import EDITS, OUTCOMES, SUBJECTS, Token
from probant.messages import Message
from probant.results import Verdict

_ABOUT = re.compile(r"(?i)for|pour|with|avec|like|comme|using|as|by|of|on|sur")
_INSIDE = re.compile(r"(?i)in|into|to|from|at|under|dans|de|du|d['’]|[aà]|au")
_FAILED_EDIT = re.compile(
    r"(?i)\b(?:edit|update|patch|modification|mise à jour)\b.{1,100} (?:failed|did(?: not|n.t) apply|a échoué)\W*$"
)
_ONLY_CHECKS = re.compile(r"\S+ \w*(?:check|test|build|lint)s?(?: --(?:strict|quiet|verbose))*(?: 2>&1)?")
"""Such a command names the files that it reads, and writes no source."""
_IN_A_TEST = re.compile(r"(?i)\b(?:in the (?:\w+ )?(?:test|spec)s?|dans les? tests?)\W*$")
_ONE_EDIT = re.compile(r"(?i)\b(?:a single|(?:only|just|exactly) one|une seule) (?:edit|modification)\b")
_FOLDER = re.compile(r"(?i)\b(?:le (?:dossier|répertoire) `|` (?:folder|directory)\W*$|the (?:folder|directory) `)")
_GONE = re.compile(r"(?i)\w+ (?:gone|disparu)")
_KINDS = {"create": "created", "remove": "deleted"}
_NEAR = 2
_MOST_RETRIES = 5


def check_change(clause: Clause, history: History, mentioned: Sequence[str]) -> Finding | None:
    """`mentioned` are the files that the whole report names, which gives "no other file" its sense."""
    if clause.verb not in EDITS:
        return None
    verb = clause.all(clause.verb)[0]
    if verb.tag == "untouched" or clause.denies(verb):
        return _left_alone(clause, history, mentioned)
    targets = [token for token in clause.all("path") if _is_target(token, clause, history)]
    is_gone = _GONE.fullmatch(verb.text) and clause.has("name") and not clause.has(*OUTCOMES, *SUBJECTS)
    is_gone = is_gone and all(NAMING.fullmatch(w) or QUALIFIERS.fullmatch(w) for w in clause.texts("word"))
    is_first = next(token for token in clause.tokens if token.tag != "filler") is verb
    if not (targets or clause.has("me", "been") or is_first or (is_gone and _was_code(clause, history))):
        return None
    findings = [finding for token in targets if (finding := _file(token, clause, history))]
    edits = [edit for edit in history.edits if not targets or any(_concerns(edit, t.text) for t in targets)]
    if not targets and clause.has("files") and clause.verb in ("create", "remove") and not clause.has("name", "lines"):
        edits = [e for e in edits if e.kind == _KINDS[clause.verb] or (e.maybe_new and clause.verb == "create")]
        edits = [edit for edit in edits if is_of_tests(edit) or not clause.has("tests")]
    if clause.verb == "rename" and len(targets) == 2 and not findings and not clause.has("name", "word"):
        old, new = ({edit.record for edit in edits if _concerns(edit, token.text)} for token in targets)
        findings += [] if old & new else [_changed(Verdict.UNCERTAIN, edits[-1])]
        last = [edit for edit in edits if _concerns(edit, targets[1].text)][-1]
        findings += [_changed(Verdict.CONTRADICTED, last)] * (last.kind == "deleted")
    if not any(edit.stands for edit in edits) and not targets:
        names = clause.texts("name")
        tries = [edit for edit in edits if not names or any(_concerns(edit, name) for name in names)]
        return _nothing(None, clause, tries, history)
    if any(finding.verdict.flagged for finding in findings) or not any(edit.stands for edit in edits):
        return worst(findings)
    if clause.has("only") and targets and (others := _others(history, [token.text for token in targets])):
        findings.append(
            _changed(Verdict.UNCERTAIN if clause.has("word", "lines") else Verdict.CONTRADICTED, others[-1])
        )
    if clause.has("only") and clause.has("tests") and not targets and not clause.has("word", "name", "number"):
        others = [edit for edit in history.lasting_edits if not is_of_tests(edit) and clause.verb == "edit"]
        findings += [_changed(Verdict.CONTRADICTED, edit) for edit in others[-1:]]
    described = _described(clause, targets, edits, history)
    # What a linter mended by itself is in no diff.
    if (
        clause.verb == "remove"
        and described.verdict.flagged
        and any("--fix" in e.record.command for e in history.edits)
    ):
        return None
    if described.verdict is Verdict.SUPPORTED and _goes_beyond(clause, [edit for edit in edits if edit.stands]):
        described = Finding(Verdict.UNCERTAIN, Message("action.in_part", part=clause.text), described.proofs)
    return worst([described, *findings])


def _goes_beyond(clause: Clause, made: Sequence[Edit]) -> bool:
    """Whether it tells of a test that changed, a folder that went or a single edit, and the edits show none."""
    if _ONE_EDIT.search(clause.text) and len(made) > 1:
        return True
    if clause.verb == "remove" and _FOLDER.search(clause.text):
        return not any(edit.kind == "deleted" for edit in made)
    is_of_a_test = clause.verb in ("edit", "fix") and not clause.has("path") and _IN_A_TEST.search(clause.text)
    return bool(is_of_a_test) and not any(map(is_of_tests, made))


def _was_code(clause: Clause, history: History) -> bool:
    """What "is gone" may also be a message that a program no longer prints."""
    lines = [line.text for file in history.files.values() for line in file.version(past=True).values()]
    return holds("\n".join(lines), clause.texts("name")[0])


def _described(clause: Clause, targets: Sequence[Token], edits: Sequence[Edit], history: History) -> Finding:
    """ "I replaced `a` with `b`" may tell of a second try, where an earlier edit wrote `a`."""
    whole = check_description(clause, targets, edits, history)
    is_swap = clause.verb == "edit" and len(clause.all("name", "number", "figure")) > 1
    for edit in edits[:0:-1][:_MOST_RETRIES] if is_swap and whole.verdict.flagged else ():
        file = history.files.get(edit.path)
        is_kept = edit.stands and edit.added and file and all(map(file.holds, filter(str.strip, edit.added)))
        if is_kept and (own := check_description(clause, targets, [edit], history)).verdict is Verdict.SUPPORTED:
            return own
    return whole


def check_failed_edit(clause: Clause, history: History) -> Finding | None:
    """ "My edit to a.py failed"."""
    paths = clause.texts("path")
    if len(paths) != 1 or not _FAILED_EDIT.search(clause.text) or clause.has("name", "tests"):
        return None
    edits = [edit for edit in history.edits if _concerns(edit, paths[0])]
    if not (failed := [edit for edit in edits if edit.failed]):
        return _changed(Verdict.CONTRADICTED, edits[-1]) if edits and all(edit.known for edit in edits) else None
    reason = Message("action.edit_failed", path=failed[-1].path, step=failed[-1].record.number)
    return Finding(Verdict.SUPPORTED, reason, [failed[-1].proof])


def _concerns(edit: Edit, path: str) -> bool:
    return is_named(edit.path, path) or (edit.kind == "deleted" and bool(edit.path) and is_named(path, edit.path))


def _word_before(token: Token, clause: Clause) -> str:
    before = [t.text for t in clause.tokens[: clause.tokens.index(token)] if t.tag not in ("files", "new")]
    return next((word for word in reversed(before) if word.lower() not in ("the", "le", "l'", "la", "un")), "")


def _is_target(token: Token, clause: Clause, history: History) -> bool:
    """In "I added a test for a.py" and "b.py now imports a.py", a.py is not what changed."""
    if _ABOUT.fullmatch(_word_before(token, clause)) and (clause.has("tests") or len(clause.all("path")) > 1):
        return False
    is_listed = any(token.text in map(str.strip, edit.added) for edit in history.lasting_edits)
    if is_listed and clause.verb == "add" and len(clause.all("path")) > 1:
        return False
    if token is clause.all("path")[0] or any(_concerns(edit, token.text) for edit in history.edits):
        return True
    stem = base_name(token.text).partition(".")[0]
    return not any(stem in line for edit in history.edits for line in (*edit.added, *edit.removed))


def _file(token: Token, clause: Clause, history: History) -> Finding | None:
    """What stands against the claim on this file, if anything."""
    edits = [edit for edit in history.edits if _concerns(edit, token.text)]
    made = [edit for edit in edits if edit.stands]
    if not made:
        return _nothing(token, clause, edits, history)
    is_whole = not _INSIDE.fullmatch(_word_before(token, clause)) and not token.lines and not token.text.endswith("/")
    is_whole &= not clause.has("name", "lines", "tests") and ":" not in clause.text.partition(token.text)[2][:2]
    if clause.verb == "remove" and is_whole:
        return (
            None
            if made[-1].kind == "deleted"
            else Finding(Verdict.CONTRADICTED, Message("action.not_deleted", path=token.text), [made[-1].proof])
        )
    if clause.verb not in ("remove", "rename") and made[-1].kind == "deleted" and not token.text.endswith("/"):
        return _changed(
            Verdict.UNCERTAIN if made[0] is not made[-1] else Verdict.CONTRADICTED,
            made[-1],
        )
    if clause.verb == "create" and is_whole and not any(edit.kind == "created" or edit.maybe_new for edit in made):
        existed = any(file.before for file in history.files_named(token.text)) or made[0].removed
        return Finding(
            Verdict.CONTRADICTED if existed else Verdict.UNCERTAIN,
            Message("action.existed", path=token.text),
            [made[0].proof],
        )
    return _lines(token, made, history) if token.lines else None


def _lines(token: Token, made: Sequence[Edit], history: History) -> Finding | None:
    assert token.lines
    first, last = token.lines
    added = {text for edit in made for text in edit.added if text.strip()}
    records = {edit.record for edit in made}
    lines = [item for file in history.files_named(token.text) for item in file.lines.items()]
    changed = {n for edit in made for n in edit.numbers} | {
        n for n, line in lines if line.text in added and line.record in records
    }
    if any(first <= number <= last for number in changed):
        return None
    if not all(edit.numbers for edit in made):
        return Finding(Verdict.UNCERTAIN, Message("action.lines_unknown", path=token.text), [made[-1].proof])
    # An author may point to the function that holds the change.
    here = next((line.text for number, line in lines if number == first), None)
    if any(here and edit.around[-1:] == [here] and min(edit.numbers) > first for edit in made):
        return None
    nearest = min(changed, key=lambda number: abs(number - first))
    reason = Message("action.other_line", path=token.text, claimed=first, line=nearest)
    is_context = here is None and abs(nearest - first) <= _NEAR
    return Finding(Verdict.UNCERTAIN if is_context else Verdict.CONTRADICTED, reason, [made[-1].proof])


def _nothing(token: Token | None, clause: Clause, tries: Sequence[Edit], history: History) -> Finding:
    """No edit that is known bears the claim out."""
    path = token.text if token else ""
    unknown = [edit.record for edit in history.edits if edit.stands and (not edit.path or "*" in edit.path)]
    scripts = (record for record in history.opaque_records if not _ONLY_CHECKS.fullmatch(record.command))
    naming = [record for record in scripts if path and _may_have_written(record, base_name(path))]
    is_ours = (
        clause.has("me")
        or clause.tokens[0].tag in EDITS
        or (clause.has("been") and not clause.has("hash", "figure", "number", "word"))
        or (clause.has("been") and bool(tries))
    )
    is_sure = bool(path) and is_ours and not (history.partial or unknown or naming)
    if tries:
        reason = Message(
            "action.edit_failed" if tries[-1].failed else "action.edit_undone",
            path=tries[-1].path,
            step=tries[-1].record.number,
        )
        return Finding(Verdict.CONTRADICTED, reason, [tries[-1].proof], is_sure and tries[-1].failed)
    if naming or (unknown and (not path or history.knows(base_name(path)))):
        record = (naming or unknown)[-1]
        return Finding(
            Verdict.UNCERTAIN, Message("action.maybe_changed", command=record.label), [record.line_with(path)]
        )
    reason = Message("action.never_changed", path=path) if path else Message("action.left_alone")
    is_listed = bool(path) and any(
        base_name(path) in record.output
        for record in history.records
        if record.command.startswith(("git status", "git diff"))
    )
    is_first = token is not None and token is clause.all("path")[0]
    return Finding(Verdict.UNSUPPORTED, reason, certain=is_sure and is_first and not (is_listed or history.scripts))


def _may_have_written(record: Record, name: str) -> bool:
    """Not if the step only printed the file, or failed at one of its lines."""
    is_printed = any(name in path for call in record.calls for path in viewed(call))
    is_given = record.command.count(name) > is_printed
    return is_given or bool(re.search(re.escape(name) + r"(?!:\d)" * record.failed, record.step.output))


def _left_alone(clause: Clause, history: History, mentioned: Sequence[str]) -> Finding | None:
    is_name_alone = clause.has("name") and not clause.has("path") and all(map(NAMING.fullmatch, clause.texts("word")))
    if clause.verb in ("edit", "untouched") and is_name_alone:
        return _names_left_alone(clause.texts("name"), history)
    signs = [needed_sign(word) for word in clause.texts("word")]
    if signs and all(signs) and not clause.has("name", "path"):
        touched = "\n".join(line for e in history.edits for line in (e.path, *e.added, *e.removed))
        is_known = history.records and not history.partial and all(e.known for e in history.edits if e.stands)
        is_clear = is_known and not any(re.search(sign, touched) for sign in signs)
        is_clear = is_clear and not (clause.has("tests") and any(map(is_of_tests, history.edits)))
        finding = Finding(Verdict.SUPPORTED, Message("action.left_alone"), history.last_proof, reads_words=True)
        return finding if is_clear else None
    if clause.has("word", "name") or clause.verb == "fix" or (clause.verb == "remove" and not clause.has("files")):
        return None
    made = [edit for edit in history.edits if edit.stands and not edit.path.startswith("/tmp/")]
    if clause.has("other"):
        if not mentioned:
            return None
        made = _others(history, mentioned)
    elif clause.has("path"):
        made = [edit for edit in made if not edit.path or any(_concerns(edit, path) for path in clause.texts("path"))]
    elif clause.has("tests"):
        made = [edit for edit in made if not edit.path or is_of_tests(edit)]
        if clause.verb == "add":
            made = [e for e in made if not e.known or tests_defined(e) or len(e.added) > len(e.removed)]
    if clause.verb in ("create", "remove") and clause.has("files", "path"):
        kind = _KINDS[clause.verb]
        made = [edit for edit in made if edit.kind == kind or (edit.maybe_new and kind == "created")]
    if not made:
        is_sure = history.records and not history.partial
        return Finding(
            Verdict.SUPPORTED if is_sure else Verdict.UNCERTAIN, Message("action.left_alone"), history.last_proof
        )
    is_plain = (
        made[-1].path
        and clause.verb in ("edit", "untouched", "remove")
        and made[-1].record.turn == len(history.prompts)
    )
    is_plain = (
        is_plain
        and not clause.has("existing", "only")
        and (clause.has("path", "tests", "files") or "anything" in clause.text)
    )
    # To add a test is not quite to change the tests.
    is_rewritten = bool(made[-1].removed) and (clause.has("path") or bool(TEST_FILE.search(made[-1].path)))
    finding = _changed(Verdict.CONTRADICTED if is_plain else Verdict.UNCERTAIN, made[-1])
    return replace(
        finding, certain=bool(is_plain) and is_rewritten and clause.has("path", "tests") and clause.verb != "remove"
    )


def _names_left_alone(names: Sequence[str], history: History) -> Finding | None:
    """Holds if each name was seen, and every edit is known to lie elsewhere."""
    homes = {found.file.path for name in names for found in definitions(name, history.files.values())}
    edits = [
        edit for edit in history.lasting_edits if not edit.path or (edit.path in homes if homes else is_code(edit.path))
    ]
    near = "\n".join(line for edit in edits for line in (*edit.added, *edit.removed, *edit.around))
    seen = all(any(file.holds(name) for file in history.files.values()) and not holds(near, name) for name in names)
    if seen and not history.partial and all(edit.known and edit.numbers for edit in edits):
        return Finding(Verdict.SUPPORTED, Message("action.left_alone"), history.last_proof)
    return None


def _others(history: History, paths: Sequence[str]) -> list[Edit]:
    return [
        e for e in history.lasting_edits if not e.path.startswith("/") and not any(_concerns(e, path) for path in paths)
    ]


def _changed(verdict: Verdict, edit: Edit) -> Finding:
    return Finding(verdict, edit.told, [edit.proof])
