"""What a run has shown of each file, kept up to date through its edits."""

import difflib
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, repeat, takewhile

from msgspec import Struct

from probant.checks.actions.code import holds, opens_definition
from probant.checks.actions.patches import Hunk, Kind, Patch
from probant.checks.actions.records import Proof, Record
from probant.checks.actions.sed import sed_hunks
from probant.messages import Message

_DEFINITION = re.compile(r"\s*(?:[a-z]+ ){0,3}(?:defp?|class|fn|func|function|impl|void)\b|[A-Za-z].*[{:]\s*$")
_TEST = re.compile(
    r"""\b(?:def|func|function) ([tT]est\w*)|(?<![.\w])(?:it|test)[ (]\s*['"`](.+?)['"`]"""
    r"|(?:#\[(?:\w+::)?test\]|@Test|\[(?:Fact|Test)\])[^({]{0,200}?(\w+)\s*\("
    r"""|(?m:^\s*(?!describe|context|suite)\w+\(['"](.+?)['"], (?:async )?(?:\(\w*\) =>|function))"""
    r"""|\bTEST(?:_F|_CASE)?\((?:\w+, )?"?([\w ]+)|@test "(.+?)"[ {]"""
)
TABLE_OF_TESTS = re.compile(r"parametrize|Parameterized|\[Theory|\.(?:each|skip|todo)|t\.Run")
TEST_PATH = re.compile(r"(?i)(?<![a-z])(?:tests?|specs?)(?![a-z])|Tests?\.|\.t$")
_SCOPE_LINES = 80
_DIFF_HEADER = 3
_MOST_COMPARED = 2000


def is_named(path: str, name: str) -> bool:
    """Whether `name`, as an author would write it, fits this path or a folder above it."""
    name = posixpath.normpath(name.replace("\\", "/")).strip("/")
    if name in ("README", "CHANGELOG", "LICENSE"):
        return base_name(path).upper().partition(".")[0] == name
    return bool(path) and (f"/{name}/" in f"/{path}/" or f"/{name}".endswith(f"/{path}"))


def base_name(path: str) -> str:
    """The last part of a path, however it is written."""
    return posixpath.basename(path.replace("\\", "/").rstrip("/"))


def tests_defined(edit: "Edit") -> list[str]:
    """The names of the tests that an edit adds."""
    added, removed = (tests_in("\n".join(side)) for side in (edit.added, edit.removed))
    return [name for name in added if name not in removed]


def tests_in(code: str) -> list[str]:
    """The names of the tests that it defines."""
    return [found[found.lastindex or 0] for found in _TEST.finditer(code)]


def is_of_tests(edit: "Edit") -> bool:
    """Whether the edit is to a file of tests, or to a test among other code."""
    lines = "\n".join([*edit.added, *edit.removed, *edit.around])
    return bool(TEST_PATH.search(edit.path) or _TEST.search(lines) or re.search(r"assert(?:_\w+)?!|#\[ignore", lines))


def lasting(edits: Sequence["Edit"]) -> list["Edit"]:
    """Without those that failed, and scratch files that came and went."""
    edits = [edit for edit in edits if not edit.failed]
    first, last = {edit.path: edit for edit in reversed(edits)}, {edit.path: edit for edit in edits}
    gone = {path for path, edit in last.items() if edit.kind == "deleted"}
    return [e for e in edits if not (e.path in gone and (first[e.path].kind == "created" or first[e.path].maybe_new))]


class Line(Struct, gc=False):
    """A line's text, and the step that showed or wrote it."""

    text: str
    record: Record


@dataclass(eq=False)
class Edit:
    """One change to a file, made or tried. The path is empty if it is not known."""

    record: Record
    order: int
    """Its place among the calls of its step."""
    path: str
    kind: Kind
    failed: bool = False
    cosmetic: bool = False
    known: bool = False
    """Whether `added` and `removed` tell what changed."""
    maybe_new: bool = False
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    around: list[str] = field(default_factory=list)
    """The lines next to it, and the definitions that it stands in."""
    numbers: set[int] = field(default_factory=set)
    """The changed lines, where their numbers are known."""
    undone: bool = False

    @property
    def stands(self) -> bool:
        return not self.failed and not self.undone

    @property
    def told(self) -> Message:
        kind = "created" if self.maybe_new else self.kind
        return Message(f"action.{kind}", path=self.path or f"`{self.record.label}`", step=self.record.number)

    @property
    def proof(self) -> Proof:
        """Its first new line, or why it failed."""
        if self.failed:
            return self.record.line_like(r"\S")
        lines = [f"+{line}" for line in self.added if line.strip()] or [f"-{line}" for line in self.removed]
        return self.record.line_with(lines[0] if lines else "")


@dataclass(eq=False)
class File:
    """The lines of a file that were seen, by their true numbers."""

    path: str
    lines: dict[int, Line] = field(default_factory=dict)
    whole: bool = False
    before: dict[int, Line] = field(default_factory=dict)
    """As it was seen before its first edit."""
    unplaced: list[Line] = field(default_factory=list)
    """Lines that were written at an unknown place."""
    outdated: bool = False
    """It has since changed in a way that is not known."""
    last_edit: Edit | None = None

    def version(self, past: bool) -> dict[int, Line]:
        """Its lines now, or before its first edit."""
        return (past and self.before) or self.lines

    def holds(self, words: str) -> bool:
        return any(holds(line.text, words) for line in (*self.lines.values(), *self.unplaced))

    def show(self, lines: dict[int, str], whole: bool, record: Record) -> None:
        if whole and self.whole and self.outdated and self.last_edit and len(lines) < _MOST_COMPARED:
            self.outdated = False
            self.change(Patch(self.path, text="\n".join(lines.values())), self.last_edit)
        if whole or self.outdated:
            self.lines, self.unplaced, self.whole, self.outdated = {}, [], whole, False
        self.lines.update(zip(lines, map(Line, lines.values(), repeat(record)), strict=True))

    def change(self, patch: Patch, edit: Edit) -> None:
        """Apply the patch, and note in `edit` what it did."""
        self.before, self.last_edit = self.before or dict(self.lines), edit
        if patch.kind == "deleted":
            edit.removed, edit.known = [line.text for line in self.lines.values()], self.whole
            self.lines, self.unplaced, self.whole = {}, [], False
            return
        if patch.kind == "created" and patch.hunks:
            patch = Patch(patch.path, text="\n".join(line for hunk in patch.hunks for line in hunk.side("+ ")))
        hunks = self._hunks(patch)
        edit.known, edit.failed = hunks is not None, hunks == [] and bool(patch.scripts)
        self.outdated = self.outdated or hunks is None
        for hunk in hunks or ():
            self._apply(hunk, edit)
        if patch.text is not None and not patch.appends:
            self.show(dict(enumerate(patch.text.splitlines(), 1)), True, edit.record)

    def learn(self, hunks: Sequence[Hunk], edits: Sequence[Edit]) -> None:
        """Take from a later `git diff` what the file now holds, and what those of its `edits` did that are unknown."""
        if not (unknown := [edit for edit in edits if not edit.known]):
            return
        last = unknown[-1]
        self.lines, self.unplaced, self.outdated, self.whole = (
            dict(self.before),
            [],
            False,
            self.whole and bool(self.before),
        )
        for hunk in hunks:
            self._apply(hunk, last)
            last.around += [] if self.before else hunk.side(" ")
        for edit in edits:
            last.added = [line for line in last.added if edit is last or line not in edit.added]
            last.removed = [line for line in last.removed if edit is last or line not in edit.removed]
            edit.known = True

    def _hunks(self, patch: Patch) -> list[Hunk] | None:
        if patch.scripts:
            known = {} if self.outdated else {number: line.text for number, line in self.lines.items()}
            return sed_hunks(patch.scripts, known, self.whole and not self.outdated)
        if patch.text is None:
            return patch.hunks
        new = patch.text.splitlines()
        if patch.appends:
            return [Hunk(len(self.lines) + 1 if self.whole else None, [f"+{line}" for line in new])]
        if not self.whole or len(new) + len(self.lines) > _MOST_COMPARED:
            self.lines = {}
            return [Hunk(1, [f"+{line}" for line in new])]
        old = [self.lines[number].text for number in sorted(self.lines)]
        return [
            Hunk(start + 1, [*(f"-{line}" for line in old[i:j]), *(f"+{line}" for line in new[start:end])])
            for tag, i, j, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]

    def _apply(self, hunk: Hunk, edit: Edit) -> None:
        hunk = self._placed(hunk)
        old, new = hunk.side("- "), hunk.side("+ ")
        edit.added += hunk.side("+")
        edit.removed += hunk.side("-")
        if hunk.start is None:
            gone = {line.strip() for line in hunk.side("-")}
            edit.around += hunk.side(" ")
            self.lines = {n: line for n, line in self.lines.items() if line.text.strip() not in gone}
            self.unplaced = [line for line in self.unplaced if line.text.strip() not in gone]
            self.unplaced += [Line(text, edit.record) for text in hunk.side("+")]
            self.whole = False
            return
        start, end, shift = hunk.start, hunk.start + len(old), len(new) - len(old)
        if shift:
            self.lines = {n + shift * (n >= end): line for n, line in self.lines.items() if not start <= n < end}
        self.lines.update((number, Line(text, edit.record)) for number, text in enumerate(new, start))
        changed = hunk.changed()
        edit.numbers.update(changed)
        edit.around += self._scope(changed[0]) if changed else []

    def _placed(self, hunk: Hunk) -> Hunk:
        """The hunk where the known lines bear it out: a diff of two fragments has no true numbers."""
        old = hunk.side("- ")

        def fits(start: int, unseen: bool) -> bool:
            seen = ((self.lines.get(number), text) for number, text in enumerate(old, start))
            return all(line.text.strip() == text.strip() if line else unseen for line, text in seen)

        if not old or (hunk.start and fits(hunk.start, True)):
            return hunk
        if start := next((number for number in self.lines if fits(number, False)), None):
            # A fragment may begin after the indentation.
            indent = self.lines[start].text.removesuffix(old[0]) if self.lines[start].text.endswith(old[0]) else ""
            firsts = {next((n for n, x in enumerate(hunk.lines) if x[0] in side), None) for side in ("- ", "+ ")}
            return Hunk(start, [x[0] + indent * (n in firsts) + x[1:] for n, x in enumerate(hunk.lines)])
        fragment = "\n".join(old)
        starts = (number for number, line in self.lines.items() if old[0] in line.text)
        holders = {n: text for n in islice(starts, _MOST_COMPARED) if fragment in (text := self._text(n, len(old)))}
        if len(holders) == 1:
            ((start, text),) = holders.items()
            was, now = text.split("\n"), text.replace(fragment, "\n".join(hunk.side("+ "))).split("\n")
            rows = islice(difflib.unified_diff(was, now, n=len(was), lineterm=""), _DIFF_HEADER, None)
            return Hunk(start, list(rows))
        if hunk.start and hunk.start > 1:
            self.lines, self.whole = {}, False
            return hunk
        return Hunk(None, hunk.lines)

    def _text(self, first: int, count: int) -> str:
        return "\n".join(
            line.text for line in takewhile(bool, map(self.lines.get, range(first, first + count))) if line
        )

    def _scope(self, number: int) -> list[str]:
        """The lines from the definition that holds this one down to it, and the definitions around that."""
        found: list[str] = []
        depth, inside = 10**6, True
        for line in filter(None, map(self.lines.get, range(number, number - _SCOPE_LINES, -1))):
            indent = len(line.text) - len(line.text.lstrip())
            opens = (
                bool(line.text.strip())
                and indent < depth
                and bool(_DEFINITION.match(line.text[:300]) or opens_definition(line.text))
            )
            found += [line.text] * (inside or opens)
            inside = inside and not opens
            depth = min(depth, indent) if line.text.strip(" \t{") else depth
            if not depth:
                break
        return found
