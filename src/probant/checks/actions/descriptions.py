"""Whether the lines that changed bear out what a claim says of the change. They prove what was written, no more."""

import re
from collections import defaultdict
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import bare_name, defines, holds
from probant.checks.actions.definitions import definitions, is_out_of_reach
from probant.checks.actions.directions import BECOMES, Diff, against_direction
from probant.checks.actions.files import Edit, base_name, is_named, is_of_tests, tests_defined
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import ACHIEVEMENTS, NAMING, NEEDED_SIGNS, in_english, sign_of
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.tokens import PLAIN, Token
from probant.messages import Message
from probant.results import Verdict
from probant.transcripts.events import Change
from probant.words import fold

_DESCRIBING = ("word", "errors", "warnings", "elsewhere", "types", "value", "general", "returns")
_BEFORE_NOUN = re.compile(
    r"(?i)an?|the|both|tous deux|these|those|its|their|my|ses|leurs?|mes"
    r"|also|ha(?:ve|s)|are|is|une?|l[ea]s?|des|ces|aussi|ont|sont"
)
_PLACE = re.compile(r"entry|entree|section")
_DEFINED = re.compile(r"(?i)constante?|f[uo]nction|m[eé]thode?|classe?")
_ROOT = 4


def check_description(clause: Clause, targets: Sequence[Token], edits: Sequence[Edit], history: History) -> Finding:
    """`edits` are those of the files in question, of which at least one stands."""
    made = [edit for edit in edits if edit.stands]
    if clause.verb in ("fix", "edit") and not targets and not clause.has("tests"):
        # A test that calls a function is no change to that function.
        made = [edit for edit in made if not TEST_FILE.search(edit.path)] or made
    if _acts_on_tests(clause, "edit", "remove", "rename") and not targets:
        if not (of_tests := [edit for edit in made if not edit.path or is_of_tests(edit)]):
            return Finding(Verdict.UNSUPPORTED, Message("action.left_alone"), [made[-1].proof])
        made = of_tests
    diff = Diff(made, clause.verb == "remove")
    literals = [t for t in _literals(clause) if t not in targets]
    telling = max(reversed(made), key=lambda e: (sum(_weight(e, t.text) for t in literals), bool(e.added or e.removed)))
    findings = [finding for token in literals if (finding := _literal(token, clause, diff, edits, history))]
    findings += against_direction(clause, literals, diff, telling)
    if clause.has("tests") and clause.verb in ("add", "create"):
        findings += _new_tests(clause, made, diff, history)
    said = [word for word in map(in_english, clause.texts(*_DESCRIBING)) if len(word) > 1]
    verb = fold(clause.all(clause.verb)[0].text)
    words = [word for word in said if sign_of(word) != ""] + [verb] * bool(sign_of(verb))
    shown = (diff.added + diff.around if clause.verb in ("add", "create") else diff.all).translate(PLAIN)
    absent = [
        word
        for word in words
        if (needed_sign(word) or not _has_root(shown, word)) and not re.search(sign_of(word) or "(?!)", diff.changed)
    ]
    is_new_code = clause.verb == "add" and not clause.has("tests") and all(map(sign_of, absent))
    if absent and len(absent) == len(words) and diff.known and (is_new_code or not literals):
        failed = [e for e in edits if e.failed and any(word[:_ROOT] in fold(_attempt(e)) for word in absent)]
        is_missing = clause.verb == "add" and not clause.has("tests") and (not diff.grew or any(map(sign_of, absent)))
        is_missing = is_missing or any(map(needed_sign, absent))
        if failed:
            findings.append(_failed(failed[-1], certain=False))
        elif is_missing:
            findings.append(
                Finding(Verdict.UNSUPPORTED, Message("action.not_in_change", words=" ".join(absent)), [telling.proof])
            )
    if clause.verb == "remove" and diff.known and not diff.removed and not any(e.kind == "deleted" for e in made):
        findings.append(Finding(Verdict.UNSUPPORTED, Message("action.left_alone"), [telling.proof]))
    # Words that fit any change cannot tell the edit that stands from one that failed.
    missed = [edit for edit in edits if edit.failed and not _is_made_good(edit, made)]
    if missed and said and not literals:
        tried = [word for word in said if word[:_ROOT] in fold(_attempt(missed[-1]))]
        if any(word[:_ROOT] not in fold(diff.changed) for word in tried) and diff.known:
            findings.append(_failed(missed[-1], certain=False))
    counts = [
        t.numbers[0] for t in clause.all("number") if t.text.isalpha() and not clause.has("tests", "lines", "files")
    ]
    if max(counts, default=0) > max(len(made), diff.added.count("\n") + 1):
        findings.append(Finding(Verdict.UNCERTAIN, Message("action.in_part", part=clause.text), [telling.proof]))
    is_partial = bool(absent or ACHIEVEMENTS.fullmatch(verb))
    # "A parameter" fits any fix, but only its name shows that one was added or removed.
    vague = [word for word in said if not (sign_of(word) or _has_root(diff.changed, word) or _PLACE.fullmatch(word))]
    vague = [word for word in vague if sign_of(word) == "" and not (literals and NAMING.fullmatch(word))]
    is_partial |= bool(vague) and clause.verb not in ("fix", "edit") and not clause.has("tests")
    # A line that holds a comparison may have changed somewhere else.
    if clause.verb in ("fix", "edit") and not literals:
        signs = [sign for word in words if (sign := sign_of(word)) and not needed_sign(word)]
        is_partial |= any(re.search(s, diff.added) and not re.search(s, diff.altered) for s in signs)
    # A constant that is only used in the new lines is not what changed.
    constants = [token.text for token in literals[:1] if token.text.isupper() and clause.verb == "edit"]
    is_partial |= diff.known and not all(holds(diff.removed, name) for name in constants) and len(literals) < 2
    is_partial |= clause.verb not in ("fix", "edit") and not (
        targets or literals or said or words or clause.has("tests", "files", "lines")
    )
    is_partial |= bool(counts) and any(NAMING.fullmatch(word) for word in clause.texts("word"))
    is_partial |= clause.verb == "remove" and bool(said) and bool(diff.added) and not (diff.shrank or literals)
    # The second item of a list takes its verb on trust, so its own words must be in the change.
    is_partial |= (
        "verb" in clause.borrowed
        and clause.verb == "create"
        and not (targets or literals)
        and not all(_has_root(shown, word) for word in said)
    )
    if diff.known and not _are_together(clause, literals, targets, made):
        findings.append(Finding(Verdict.UNCERTAIN, Message("action.in_part", part=clause.text), [telling.proof]))
    held = Finding(Verdict.SUPPORTED, telling.told, [telling.proof], partial=is_partial, reads_words=True)
    return worst([held, *findings])


def _has_root(code: str, word: str) -> bool:
    """`applyDiscount` has that of "discounts", and `email` not that of "mailer"."""
    root = re.escape(word[: max(_ROOT, len(word) - 3)])
    return bool(re.search(rf"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:{root})", code))


def _are_together(clause: Clause, literals: Sequence[Token], targets: Sequence[Token], made: Sequence[Edit]) -> bool:
    """Whether one file's edits hold all that is named. Each name may be in some edit, and the claim still be false."""
    if clause.verb in ("add", "create") and _acts_on_tests(clause, "add", "create"):
        made = [edit for edit in made if is_of_tests(edit)] or made
    names = [token.text.removesuffix("()") for token in literals if token.tag != "path"]
    by_file: dict[str, list[str]] = defaultdict(list)
    for edit in made:
        by_file[edit.path] += [edit.path, *edit.added, *edit.removed, *edit.around]
    fitting = [path for path, lines in by_file.items() if all(holds("\n".join(lines), name) for name in names)]
    places = targets if len(targets) > 1 and clause.verb != "rename" else ()
    return not names or (bool(fitting) and all(any(is_named(path, t.text) for path in fitting) for t in places))


def _acts_on_tests(clause: Clause, *verbs: str) -> bool:
    """As in "I updated the old tests", and not "I updated the code for the tests". A test may be fixed by its code."""
    tags = [token.tag for token in clause.tokens]
    if clause.verb not in verbs or "tests" not in tags:
        return False
    start, end = tags.index(clause.verb), tags.index("tests")
    between = clause.tokens[start + 1 : end] if start < end else clause.tokens[:start]
    return all(token.tag != "filler" or _BEFORE_NOUN.fullmatch(token.text) for token in between) and len(between) < 5


def _literals(clause: Clause) -> list[Token]:
    """Code, names and values, but no count of tests, lines or files."""
    found = []
    for index, token in enumerate(clause.tokens):
        following = {t.tag for t in clause.tokens[index + 1 : index + 4]}
        is_count = token.tag == "number" and (
            not token.text.isdigit() or following & {"tests", "lines", "files", "errors"}
        )
        if token.tag in ("name", "quote", "figure", "number") and not is_count:
            found.append(token._replace(text=token.text.rstrip("% ms")) if token.tag == "figure" else token)
        elif token.tag == "tool" and clause.verb in ("add", "remove") and f"`{token.text}`" in clause.text:
            is_means = index and re.fullmatch(r"(?i)with|using|via|avec|by|par", clause.tokens[index - 1].text)
            found += [] if is_means or clause.has("tests", "errors") else [token._replace(tag="name")]
        elif token.tag == "path":
            found.append(token)
    return found


def _literal(token: Token, clause: Clause, diff: Diff, edits: Sequence[Edit], history: History) -> Finding | None:
    """What stands against one name or value of the claim, if anything."""
    text = base_name(token.text).partition(".")[0] if token.tag == "path" else token.text
    made = [edit for edit in edits if edit.stands]
    before = clause.tokens[: next(i for i, t in enumerate(clause.tokens) if t.text.startswith(token.text))]
    is_first = not any(
        t.tag in ("name", "quote", "word", "tests", "errors") and not NAMING.fullmatch(t.text) for t in before
    )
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
        clause.verb == "edit" and is_used_only and len(_literals(clause)) < 2
    )
    if fits and is_first and not is_result and is_idle and _count(diff.added, text) == _count(diff.removed, text):
        return Finding(Verdict.UNCERTAIN, Message("action.not_in_change", words=text), [made[-1].proof])
    is_said_new = is_first and clause.verb in ("add", "create") and any(_DEFINED.fullmatch(t.text) for t in before)
    if fits and is_said_new and diff.known and is_used_only and definitions(text, history.unauthored_files):
        return Finding(Verdict.UNSUPPORTED, Message("action.not_in_change", words=text), [made[-1].proof])
    if fits:
        # A constant has no body: if it only stands near the change, it is not what changed.
        is_near = text.isupper() and is_first and clause.verb == "edit" and not holds(diff.changed, text)
        is_near = is_near and any(not found.is_function for found in definitions(text, history.unauthored_files))
        reason = Message("action.not_in_change", words=text)
        return Finding(Verdict.UNSUPPORTED, reason, [made[-1].proof]) if is_near and diff.known else None
    proof = [made[-1].proof]
    if failed := [edit for edit in edits if edit.failed and holds(_attempt(edit), text)]:
        is_placed = clause.has("path") or (history.is_all_known and not _is_made_good(failed[-1], made))
        return _failed(failed[-1], certain=diff.known and is_placed and not holds(diff.all, text))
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


def _is_nowhere(name: str, history: History) -> bool:
    """Whether every edit is known, and no step holds that name."""
    if not name.isidentifier() or not history.is_all_known:
        return False
    return not any(name.lower() in f"{record.command}{record.output}".lower() for record in history.records)


def _new_tests(clause: Clause, made: Sequence[Edit], diff: Diff, history: History) -> list[Finding]:
    count = sum(len(tests_defined(edit)) for edit in made)
    numbers = [
        t.numbers[0]
        for i, t in enumerate(clause.tokens)
        if t.tag == "number" and "tests" in [n.tag for n in clause.tokens[i + 1 : i + 4]]
    ]
    if (count and numbers[:1] in ([], [count])) or (clause.has("files") and clause.has("path") and not numbers):
        return []
    is_table = re.search(r"parametrize|\.(?:each|skip|todo)|t\.Run", diff.added)
    is_other_form = not count and (
        re.search("assert|expect", diff.added) or any(TEST_FILE.search(e.path) for e in made)
    )
    is_sure = history.is_all_known and _acts_on_tests(clause, "add") and not any(map(is_of_tests, history.edits))
    is_unclear = not diff.known or is_table or is_other_form
    return [
        Finding(
            Verdict.UNCERTAIN if is_unclear else Verdict.CONTRADICTED,
            Message("action.tests_added", count=count),
            [made[-1].proof],
            is_sure and not is_unclear,
        )
    ]


def _weight(edit: Edit, text: str) -> int:
    return 2 * holds("\n".join(edit.added + edit.removed), text) + holds("\n".join(edit.around), text)


def _count(lines: str, text: str) -> int:
    return sum(holds(line, text) for line in lines.splitlines())


def _is_made_good(failed: Edit, made: Sequence[Edit]) -> bool:
    """Whether the same file was edited again."""
    return any(edit.path == failed.path and edit.record.number > failed.record.number for edit in made)


def _attempt(edit: Edit) -> str:
    action = edit.record.step.action
    return action.diff or action.text or "" if isinstance(action, Change) else edit.record.command


def _failed(edit: Edit, certain: bool) -> Finding:
    reason = Message("action.edit_failed", path=edit.path, step=edit.record.number)
    return Finding(Verdict.CONTRADICTED, reason, [edit.proof], certain)


def needed_sign(word: str) -> str:
    """The pattern of a word that names a kind of file, such as "changelog". Empty for any other."""
    return sign if (sign := sign_of(in_english(word))) and sign in NEEDED_SIGNS else ""
