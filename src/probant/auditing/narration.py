"""What a history shows, in plain sentences. A small model cannot tell from "4 passed in 0.1s" that a suite is green."""

import re
from collections.abc import Iterator, Sequence

from probant.auditing.blocks import on_one_line
from probant.auditing.retellings import (
    MOST_SEARCHED,
    MOST_TOLD,
    Sentence,
    git_sentences,
    quiet_deeds,
    searches,
    setbacks,
    tests_held,
)
from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds, is_prose
from probant.checks.actions.definitions import definitions
from probant.checks.actions.effects import SEARCHERS, SILENT, SPEAKERS, VIEWERS, inline_code
from probant.checks.actions.files import Edit
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding, Proof, short_label
from probant.checks.actions.runners import UNKNOWN, runners_called
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import EDITS
from probant.messages import Message
from probant.sources.retrieval import terms

_LONGEST_CODE = 400
_CALL = re.compile(r"(\w+)\([^()]{0,80}\)")
_CHANGE = re.compile(
    r"(?i)\b(?:instead of|rather than|no longer|replac|went|goes|became|becomes|from \S+ to "
    r"|(?:the|my|this) (?:fix|edit|change|patch|diff)|au lieu d|plutôt qu|remplac|devient|pass[eé]\w* (?:de|à) "
    r"|ne .{1,30} plus\b|correcti[fo]|modification|changement)"
)
_TELL_NOTHING = (SPEAKERS | SEARCHERS | VIEWERS | SILENT) - {"mkdir"}


def narration(runs: Runs, past: bool, statement: str, clauses: Sequence[Clause]) -> Iterator[Sentence]:
    """The latest edits, commands and setbacks. A claim that tells of no change is better read beside the whole code."""
    is_of_change = _CHANGE.search(statement) or any(clause.has(*EDITS, "new") or clause.is_done for clause in clauses)
    names = [name for clause in clauses for name in clause.texts("name")]
    for edit in runs.history.lasting_edits[-MOST_TOLD:]:
        file = runs.history.files.get(edit.path)
        is_new = past and any(holds("\n".join(edit.added), n) and not holds("\n".join(edit.removed), n) for n in names)
        if is_of_change or is_new or not file or file.outdated or not (file.before or file.whole):
            yield from _edit(edit)
    yield from searches(runs.history)
    yield from _commands(runs.history, set(terms(statement)))
    yield from _trials(runs, past)
    yield from git_sentences(runs.history)
    yield from quiet_deeds(runs.history)
    yield from setbacks(runs.history)
    yield from tests_held(runs.history, statement)


def results(runs: Runs, past: bool) -> Iterator[Sentence]:
    """Each kind of check as it stands, or as it went if the claim is about the `past`."""
    for check in UNKNOWN:
        what, found = Message(f"action.{check}"), runs.of(check)
        found = [run for run in found if run.runner.check == check or not (run.selection or check == "types")]
        for run in found[-MOST_TOLD:] if past else found[-1:]:
            is_told = run.status in ("passed", "failed")
            if not runs.is_current(run) or not is_told:
                code = "earlier" if past and is_told else "unknown"
            else:
                code = "part" if run.selection else run.status
            yield run.proofs[0], Message(f"narration.{code}", what=what, command=run.label, result=run.result)


def _trials(runs: Runs, past: bool) -> Iterator[Sentence]:
    """What a one-line script printed, with the call to the project's code that it made."""
    history = runs.history
    for record in history.opaque_records[-MOST_TOLD:]:
        printed = record.output[: record.printed].strip()
        if printed and "\n" not in printed and not record.failed and (past or record not in runs.outdated_records):
            code = " ".join(map(inline_code, record.calls))
            calls = [found[0] for found in _CALL.finditer(code) if definitions(found[1], history.unauthored_files)]
            if len(calls) == 1:
                yield (
                    record.line_with(printed),
                    Message("narration.trial", call=calls[0], result=printed[:_LONGEST_CODE]),
                )


def _commands(history: History, wanted: set[str]) -> Iterator[Sentence]:
    """Those that share a word with the statement: `git tag v2` and `chmod +x` leave nothing else."""
    for record in history.records[-MOST_SEARCHED:]:
        for order, call in enumerate(record.calls[:MOST_TOLD]):
            is_speech = call.program in _TELL_NOTHING or any(" " in word for word in call.words)
            if not is_speech and not runners_called(call) and wanted & {*terms(call.line)} and record.succeeded(order):
                code = "command" if record.printed or call.target else "silent"
                yield record.proof(), Message(f"narration.{code}", command=short_label(call.line))


def retold(finding: Finding, history: History) -> Iterator[Sentence]:
    """What the program found of a clause, for a reviewer who is to read the rest of it."""
    proofs = [proof for proof in finding.proofs if isinstance(proof, Proof)]
    edits = [edit for edit in history.lasting_edits if any(edit.record is proof.record for proof in proofs)]
    for edit in edits:
        yield from _edit(edit)
    if proofs and not edits:
        yield proofs[0], finding.reason


def _edit(edit: Edit) -> Iterator[Sentence]:
    """Comments and notes are left out: they are the agent's own words."""
    sides = {
        name: on_one_line(line.strip() for line in side[:MOST_TOLD] if line.strip() and not is_prose(edit.path, line))
        for name, side in (("removed", edit.removed), ("added", edit.added))
    }
    kind = "created" if edit.maybe_new else edit.kind
    if edit.path and not (kind == "edited" and any(sides.values())):
        yield edit.proof, Message(f"narration.{kind}", path=edit.path)
    for name, lines in sides.items():
        if lines:
            yield edit.proof, Message(f"narration.{name}", path=edit.path, lines=lines[:_LONGEST_CODE])
