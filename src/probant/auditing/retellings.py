"""Terse output in plain sentences. No word of "the file is untracked" stands in `?? a.py`."""

import re
from collections.abc import Iterator

from probant.checks.actions.files import base_name, tests_in
from probant.checks.actions.history import History
from probant.checks.actions.records import Proof
from probant.messages import Message

Sentence = tuple[Proof, Message]

MOST_TOLD = 20
MOST_SEARCHED = 200
_COMMIT = re.compile(
    r"(?m)^\[(?P<branch>\S+)(?: \(root-commit\))? (?P<hash>[0-9a-f]{7,40})\].*(?:\n (?P<size>\d+ files? changed.*))?"
)
_STATES = {
    "untracked": re.compile(r"(?m)^\?\? (?P<path>\S.*)"),
    "uncommitted": re.compile(r"(?m)^(?: ?M|[MA][ M]) (?P<path>\S.*)"),
    "staged": re.compile(r"(?m)^[MADR]  (?P<path>\S.*)"),
    "ahead": re.compile(r"(?m)^## (?P<branch>\S+?)\.\.\.(?P<remote>\S+) \[ahead (?P<commits>\d+)"),
}
_QUIET_DEEDS = {
    "executable": re.compile(r"chmod (?:[ua]?\+x|0?7[05][05]) (?P<path>\S+)"),
    "tagged": re.compile(r"git tag (?:-[as] )?(?P<tag>\w\S*)(?: -m .*)?"),
    "moved": re.compile(r"(?:git )?mv (?P<old>[^\s-]\S*) (?P<new>\S+)"),
}


def git_sentences(history: History) -> Iterator[Sentence]:
    """Each commit, and the last status if nothing changed after it."""
    records = [r for r in history.records[-MOST_SEARCHED:] if any(call.program == "git" for call in r.calls)]
    for record in records[-MOST_TOLD:]:
        for found in _COMMIT.finditer(record.output[:10_000]):
            told = Message("narration.commit", **found.groupdict("…"))
            yield record.proof(found.span()), told
    for record in reversed(records):
        lines = [call.line for call in record.calls]
        if any(line.startswith("git status") for line in lines) and not history.is_outdated(record):
            for state, pattern in _STATES.items():
                for found in list(pattern.finditer(record.output[:10_000]))[:MOST_TOLD]:
                    yield record.proof(found.span()), Message(f"narration.{state}", **found.groupdict())
            return
        if any(re.match(r"git (?:add|commit|stash|reset|checkout|restore)", line) for line in lines):
            return


def own_commits(history: History) -> list[str]:
    """The hashes of the commits that the run made."""
    committing = (record for record in history.records if "commit" in record.command)
    return [found["hash"] for record in committing for found in _COMMIT.finditer(record.output[:10_000])]


def quiet_deeds(history: History) -> Iterator[Sentence]:
    """What commands that print nothing have done."""
    for record in history.records[-MOST_SEARCHED:]:
        for order, call in enumerate(record.calls[:MOST_TOLD]):
            for deed, pattern in _QUIET_DEEDS.items():
                if (found := pattern.fullmatch(call.line)) and record.succeeded(order):
                    yield record.proof(), Message(f"narration.{deed}", **found.groupdict())


def setbacks(history: History) -> Iterator[Sentence]:
    """The edits that failed, and the programs that the shell could not find."""
    for edit in [edit for edit in history.edits if edit.failed and edit.path][-MOST_TOLD:]:
        yield edit.proof, Message("narration.edit_failed", path=edit.path, why=edit.proof.quote)
    last = {call.program: record for record in history.records[-MOST_SEARCHED:] for call in record.calls}
    for program, record in last.items():
        if program and re.search(rf"\b{re.escape(program)}: (?:command )?not found", record.output[:3000]):
            yield record.line_with("not found"), Message("narration.missing", program=program)


def searches(history: History) -> Iterator[Sentence]:
    """Those that found nothing, since the last edit."""
    for record in history.records[-MOST_TOLD:]:
        if record.is_fruitless_search and not history.is_outdated(record):
            yield record.proof(), Message("narration.no_match", command=record.label)


def tests_held(history: History, statement: str) -> Iterator[Sentence]:
    """How many tests a file has, for a statement that names it."""
    for file in history.files.values():
        if file.whole and not file.outdated and base_name(file.path) in statement:
            lines = [file.lines[number] for number in sorted(file.lines)]
            if names := tests_in("\n".join(line.text for line in lines)):
                told = Message("narration.tests", path=file.path, count=len(names), names=", ".join(names[:MOST_TOLD]))
                yield max((line.record for line in lines), key=lambda record: record.number).proof(), told
