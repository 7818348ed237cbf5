"""Claims on the size of a change: "2 files changed, 10 insertions", "+3 -1", "I added 5 lines"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.files import is_named, is_of_tests
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding, Proof, line_around
from probant.checks.actions.tokens import EDITS
from probant.messages import Message
from probant.results import Verdict

_GIT_SUMMARY = re.compile(r"(?m)^ ?(\d+) files? changed(?:, (\d+) insertions?\(\+\))?(?:, (\d+) deletions?\(-\))?")
_GIT_ROW = re.compile(r"(?m)^(\d+)\t(\d+)\t(\S+)$")
_OF_FIX = re.compile(r"(?i)\b(?:fix(?:ed)?|correctif|correction|the change is)\b")
_LINES_BY_VERB = {"add": "added", "create": "added", "remove": "removed"}
_FILES_BY_VERB = {"add": "created", "create": "created", "remove": "deleted"}

Sizes = dict[str, set[int]]
"""For each measure, the values that an author could rightly give."""


def check_statistics(clause: Clause, history: History) -> Finding | None:
    """Git's own count and the sum of the edits are both right: git leaves out files that it does not track."""
    claimed = dict(_claimed(clause))
    if not claimed:
        return None
    paths = [] if "files" in claimed else clause.texts("path")
    printed = list(_printed(history, paths))
    known = [*printed, *_summed(history, paths, bool(_OF_FIX.search(clause.text)) and "files" not in claimed)]
    for sizes, proof in known:
        if all(count in sizes.get(measure, ()) for measure, count in claimed.items()):
            return Finding(Verdict.SUPPORTED, _told("action.size", sizes), [proof])
    net = claimed.get("added", 0) - claimed.get("removed", 0)
    if len(claimed) == 1 and net and (fitting := [item for item in known if net in item[0].get("net", ())]):
        return Finding(Verdict.SUPPORTED, _told("action.size", fitting[0][0]), [fitting[0][1]])
    if telling := [(sizes, proof) for sizes, proof in known if claimed.keys() <= sizes.keys()]:
        # With more words, the count may be of one part of the change.
        is_of_part = clause.has("word", "name", "tests") and not clause.has("plus", "insertions", "deletions")
        is_smaller = all(count < max(telling[0][0][measure]) for measure, count in claimed.items())
        verdict = Verdict.UNCERTAIN if is_of_part and is_smaller else Verdict.CONTRADICTED
        is_sure = (
            verdict.flagged
            and clause.has("insertions", "deletions", "plus")
            and not clause.has("hash", "path")
            and bool(printed)
        )
        return Finding(
            verdict, _told("action.size", telling[0][0]), [telling[0][1]], is_sure and len(history.prompts) < 2
        )
    if not history.lasting_edits:
        return Finding(Verdict.UNSUPPORTED, Message("action.no_change"))
    return Finding(Verdict.UNCERTAIN, Message("action.size_unknown"))


def _claimed(clause: Clause) -> Iterator[tuple[str, int]]:
    verb = next((token.tag for token in clause.all(*EDITS)), "")
    is_diff = bool(verb) or bool(
        re.search(r"(?i)\b(?:diff|patch|commit|change|fix|correctif|modification)\b", clause.text)
    )
    for index, token in enumerate(clause.tokens):
        if token.tag in ("plus", "minus") and (
            clause.has("plus") and (clause.has("minus") or clause.has("lines", "path"))
        ):
            yield "added" if token.tag == "plus" else "removed", token.numbers[0]
        following = [t.tag for t in clause.tokens[index + 1 : index + 3] if t.tag != "new"]
        if token.tag != "number" or not following:
            continue
        following = following[::-1] if following[1:] == ["lines"] and following[0] in EDITS else following
        own = following[-1] if following[-1] in EDITS else verb
        if following[0] in ("insertions", "deletions"):
            yield "added" if following[0] == "insertions" else "removed", token.numbers[0]
        elif following[0] == "lines" and is_diff:
            yield _LINES_BY_VERB.get(own, "lines"), token.numbers[0]
        elif following[0] == "files" and is_diff and not clause.has("passes", "errors", "tool"):
            yield _FILES_BY_VERB.get(own, "files") if not clause.has("lines") else "files", token.numbers[0]


def _printed(history: History, paths: Sequence[str]) -> Iterator[tuple[Sizes, Proof]]:
    for record in reversed(history.records):
        if history.is_outdated(record):
            return
        if any(call.program == "git" for call in record.calls):
            for row in _GIT_ROW.finditer(record.output) if paths else ():
                if is_named(row[3], paths[0]):
                    yield _sizes(1, int(row[1]), int(row[2])), record.proof(row.span())
            for line in _GIT_SUMMARY.finditer(record.output):
                if not paths or (line[1] == "1" and paths[0] in record.output):
                    sizes = _sizes(*(int(number or 0) for number in line.groups()))
                    yield sizes, record.proof(line_around(record.output, line.end() - 1))


def _summed(history: History, paths: Sequence[str], of_fix: bool) -> Iterator[tuple[Sizes, Proof]]:
    edits = [edit for edit in history.lasting_edits if not paths or any(is_named(edit.path, path) for path in paths)]
    latest = [edit for edit in edits if edit.record.turn == len(history.prompts)]
    # "The fix is one line" leaves out its tests.
    for chosen in (edits, latest, *[[edit for edit in edits if not is_of_tests(edit)]] * of_fix):
        if chosen and all(edit.path for edit in chosen):
            added = Counter((edit.path, line) for edit in chosen for line in edit.added)
            removed = Counter((edit.path, line) for edit in chosen for line in edit.removed)
            sizes = _sizes(len({edit.path for edit in chosen}), (added - removed).total(), (removed - added).total())
            sizes["added"].add(added.total())
            sizes["removed"].add(removed.total())
            sizes["net"] = {added.total() - removed.total()}
            sizes = sizes if all(edit.known for edit in chosen) else {"files": sizes["files"]}
            sizes["created"] = {len({edit.path for edit in chosen if edit.kind == "created" or edit.maybe_new})}
            sizes["deleted"] = {len({edit.path for edit in chosen if edit.kind == "deleted"})}
            yield sizes, chosen[-1].proof


def _sizes(files: int, added: int, removed: int) -> Sizes:
    return {"files": {files}, "added": {added}, "removed": {removed}, "lines": {max(added, removed), added + removed}}


def _told(code: str, sizes: Sizes) -> Message:
    added, removed = (min(sizes[name]) if name in sizes else "?" for name in ("added", "removed"))
    return Message(code, count=min(sizes["files"]), added=added, removed=removed)
