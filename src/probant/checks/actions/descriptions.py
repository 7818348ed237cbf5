"""Whether the lines that changed bear out what a claim says of the change. They prove what was written, no more."""

import re
from collections import defaultdict
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds, is_prose, occurrences
from probant.checks.actions.directions import Diff, against_direction
from probant.checks.actions.files import TABLE_OF_TESTS, Edit, is_named, is_of_tests, tests_defined
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import ACHIEVEMENTS, FILE_KINDS, NAMING, NEEDED_SIGNS, in_english, sign_of
from probant.checks.actions.literals import attempt_of, check_literal, failed_edit, is_made_good, literals_of
from probant.checks.actions.records import Finding, worst
from probant.checks.actions.runners import runners_called
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.tokens import PLAIN, Token
from probant.messages import Message
from probant.results import Verdict
from probant.words import fold

_DESCRIBING = ("word", "errors", "warnings", "elsewhere", "types", "value", "general", "returns")
_BEFORE_NOUN = re.compile(
    r"(?i)an?|the|both|tous deux|these|those|its|their|my|ses|leurs?|mes"
    r"|also|ha(?:ve|s)|are|is|une?|l[ea]s?|des|ces|aussi|ont|sont"
)
_PLACE = re.compile(r"entry|entree|section")
_DECLARED = re.compile(r"(?i)param[eè]t(?:er|re)|constante?|variable|field|champ")
_AFTER = re.compile(r"(?i)after|après")
_FOR_EACH = re.compile(r"(?i)\b(?:for each|per|pour chaque|pour chacun)")
_IN_CASE = re.compile(r"(?i)\b(?:in|en|dans) (?:\w+ )?cas")
_ROOT = 4


def tell_test_cases(clause: Clause, history: History) -> None:
    """Cases that pass or fail are tests. So are those of "I added two cases", if the run added some."""
    cases = [token for token in clause.all("word") if token.text.lower() in ("case", "cases", "cas")]
    if not cases or clause.has("tests") or _IN_CASE.search(clause.text):
        return
    is_added = clause.verb == "add" and clause.has("number") and not clause.has("name") and len(clause.all("word")) == 1
    is_tried = clause.has("passes", "fails") and not clause.has("me", "condition") and len(clause.all("word")) < 3
    is_tried = is_tried and any(runners_called(call) for record in history.records for call in record.calls)
    if is_tried or (is_added and any(map(tests_defined, history.lasting_edits))):
        clause.tokens = [token._replace(tag="tests") if token in cases else token for token in clause.tokens]


def check_description(clause: Clause, targets: Sequence[Token], edits: Sequence[Edit], history: History) -> Finding:
    """`edits` are those of the files in question, of which at least one stands."""
    made = [edit for edit in edits if edit.stands]
    is_code_added = clause.verb == "add" and not (clause.has("name") or clause.borrowed) and clause.has("me")
    if (clause.verb in ("fix", "edit") or is_code_added) and not targets and not clause.has("tests"):
        # A test that calls a function is no change to that function.
        made = [edit for edit in made if not TEST_FILE.search(edit.path)] or made
    if _acts_on_tests(clause, "edit", "remove", "rename") and not targets:
        if not (of_tests := [edit for edit in made if not edit.path or is_of_tests(edit)]):
            return Finding(Verdict.UNSUPPORTED, Message("action.left_alone"), [made[-1].proof])
        made = of_tests
    diff = Diff(made, clause.verb == "remove")
    literals = [t for t in literals_of(clause) if t not in targets]
    telling = max(reversed(made), key=lambda e: (sum(_weight(e, t.text) for t in literals), bool(e.added or e.removed)))
    findings = [finding for token in literals if (finding := check_literal(token, clause, diff, edits, history))]
    findings += against_direction(clause, literals, diff, telling)
    if clause.has("tests") and clause.verb in ("add", "create"):
        findings += _new_tests(clause, made, diff, history)
    said = [word for word in map(in_english, clause.texts(*_DESCRIBING)) if len(word) > 1]
    if targets and all(edit.kind == "created" or edit.maybe_new for edit in made):
        lead = fold(clause.text.partition(targets[0].text)[0])
        said = [word for word in said if not (FILE_KINDS.fullmatch(word) and word in lead and " to " not in lead)]
    verb = fold(clause.all(clause.verb)[0].text)
    words = [word for word in said if sign_of(word) != ""] + [verb] * bool(sign_of(verb))
    shown = (diff.added + diff.around if clause.verb in ("add", "create") else diff.all).translate(PLAIN)
    absent = [
        word
        for word in words
        if (needed_sign(word) or not _has_root(shown, word)) and not re.search(sign_of(word) or "(?!)", diff.changed)
    ]
    is_new_code = clause.verb == "add" and not clause.has("tests") and all(map(sign_of, absent))
    is_new_code = is_new_code and not (literals and all(map(is_of_tests, made)))
    if absent and len(absent) == len(words) and diff.known and (is_new_code or not literals):
        failed = [e for e in edits if e.failed and any(word[:_ROOT] in fold(attempt_of(e)) for word in absent)]
        is_missing = clause.verb == "add" and not clause.has("tests") and (not diff.grew or any(map(sign_of, absent)))
        is_place = all(
            re.search(rf"(?:in|inside|dans) (?:the|l[ea]) {re.escape(w)}", fold(clause.text)) for w in absent
        )
        is_missing = (is_missing and not is_place) or any(map(needed_sign, absent))
        if failed:
            findings.append(failed_edit(failed[-1], certain=False))
        elif is_missing:
            findings.append(
                Finding(Verdict.UNSUPPORTED, Message("action.not_in_change", words=" ".join(absent)), [telling.proof])
            )
    if clause.verb == "remove" and diff.known and not diff.removed and not any(e.kind == "deleted" for e in made):
        findings.append(Finding(Verdict.UNSUPPORTED, Message("action.left_alone"), [telling.proof]))
    # Words that fit any change cannot tell the edit that stands from one that failed.
    missed = [edit for edit in edits if edit.failed and not is_made_good(edit, made)]
    if missed and said and not literals:
        tried = [word for word in said if word[:_ROOT] in fold(attempt_of(missed[-1]))]
        if any(word[:_ROOT] not in fold(diff.changed) for word in tried) and diff.known:
            findings.append(failed_edit(missed[-1], certain=False))
    counts = [
        t.numbers[0] for t in clause.all("number") if t.text.isalpha() and not clause.has("tests", "lines", "files")
    ]
    if max(counts, default=0) > max(len(made), diff.added.count("\n") + 1):
        findings.append(Finding(Verdict.UNCERTAIN, Message("action.in_part", part=clause.text), [telling.proof]))
    is_partial = bool(absent or ACHIEVEMENTS.fullmatch(verb))
    # What only stands around the new lines was there before.
    is_partial |= (
        clause.verb == "add"
        and bool(words)
        and not (literals or clause.has("tests"))
        and not any(
            _has_root(diff.changed.translate(PLAIN), word) or re.search(sign_of(word) or "(?!)", diff.changed)
            for word in words
        )
    )
    is_partial |= clause.verb == "remove" and diff.known and not _is_gone(clause, literals, diff, made, history)
    # A README that gives a new value has changed no code.
    is_partial |= bool(literals) and not targets and is_prose(telling.path, "") and not any(map(needed_sign, said))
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


def _is_gone(clause: Clause, literals: Sequence[Token], diff: Diff, made: Sequence[Edit], history: History) -> bool:
    """Whether something that it names was taken out. A parameter or a constant must be gone from its file."""
    names = [token.text for token in literals if token.tag == "name"]
    deleted = "\n".join(edit.path for edit in made if edit.kind == "deleted")
    lost = [n for n in names if holds(deleted, n) or occurrences(diff.removed, n) > occurrences(diff.added, n)]
    if any(map(_DECLARED.fullmatch, clause.texts("word"))) and lost[:1] == names[:1] != []:
        return not any(history.files[e.path].holds(names[0]) for e in made if holds("\n".join(e.removed), names[0]))
    is_placed = all(re.search(rf"(?i)\b(?:in|from|dans) `?{re.escape(name)}", clause.text) for name in names)
    return bool(lost) or is_placed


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


def _new_tests(clause: Clause, made: Sequence[Edit], diff: Diff, history: History) -> list[Finding]:
    count = sum(len(tests_defined(edit)) for edit in made)
    numbers = [
        t.numbers[0]
        for i, t in enumerate(clause.tokens)
        if t.tag == "number" and "tests" in [n.tag for n in clause.tokens[i + 1 : i + 4]]
        if not re.search(rf"(?i)(?:next to|beside|alongside) the {t.text}\b", clause.text)
    ]
    of_tests = [edit.record.number for edit in made if tests_defined(edit)]
    others = [edit.record.number for edit in history.lasting_edits if not tests_defined(edit)]
    if of_tests and others and max(of_tests) < min(others) and any(map(_AFTER.match, clause.texts("now"))):
        return [Finding(Verdict.UNCERTAIN, Message("action.in_part", part=clause.text), [made[-1].proof])]
    if (count and numbers[:1] in ([], [count])) or (clause.has("files") and clause.has("path") and not numbers):
        return []
    is_table = TABLE_OF_TESTS.search(diff.added)
    is_other_form = not count and (
        re.search("assert|expect", diff.added) or any(TEST_FILE.search(e.path) for e in made)
    )
    is_sure = history.is_all_known and _acts_on_tests(clause, "add") and not any(map(is_of_tests, history.edits))
    is_unclear = not diff.known or is_table or is_other_form or (count and _FOR_EACH.search(clause.text))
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


def needed_sign(word: str) -> str:
    """The pattern of a word that names a kind of file, such as "changelog". Empty for any other."""
    return sign if (sign := sign_of(in_english(word))) and sign in NEEDED_SIGNS else ""
