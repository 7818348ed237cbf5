"""What a run has shown of each file, kept up to date through its edits."""

import difflib
import posixpath
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from probant.checks.actions.patches import Hunk, Kind, Patch
from probant.checks.actions.records import Record
from probant.checks.actions.sed import sed_hunks

_CODE = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|rb|php|[ch](?:pp|xx)?|cc|cs|swift|dart|exs?|lua|sql|zig)$"
)
_SETTINGS = re.compile(
    r"\.(?:toml|ya?ml|ini|cfg|conf|xml|gradle|properties|mod|sh|s?css|html?|env|tf|mk)$"
    r"|(?:^|/)(?:Makefile|Dockerfile|Gemfile|CMakeLists\.txt|requirements[\w-]*\.txt|(?:package|[\w.]*config[\w.]*)\.json|\.\w+rc[\w.]*)$"
)
_COMMENT = re.compile(r"\s*(?:#(?![\[!]|include|define)|//|/\*|\* |\"\"\"|<!--|-- )")
_DEFINITION = re.compile(r"\s*(?:[a-z]+ ){0,3}(?:def|class|fn|func|function|impl|void)\b|[A-Za-z].*[{:]\s*$")
_SCOPE_LINES = 80
_MOST_COMPARED = 2000


def is_code(path: str) -> bool:
    """Whether the file is a program's source."""
    return bool(_CODE.search(path))


def is_prose(path: str, line: str) -> bool:
    """Whether a line merely tells something, as notes, data and comments do, where code and settings take effect."""
    return not (is_code(path) or _SETTINGS.search(path)) or bool(_COMMENT.match(line))


def is_named(path: str, name: str) -> bool:
    """Whether `name`, as an author would write it, fits this path or a folder above it."""
    name = posixpath.normpath(name.replace("\\", "/")).strip("/")
    return bool(path) and (f"/{name}/" in f"/{path}/" or f"/{name}".endswith(f"/{path}"))


class Line(NamedTuple):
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

    def show(self, lines: dict[int, str], whole: bool, record: Record) -> None:
        if whole or self.outdated:
            self.lines, self.unplaced, self.whole, self.outdated = {}, [], whole, False
        self.lines.update((number, Line(text, record)) for number, text in lines.items())

    def change(self, patch: Patch, edit: Edit) -> None:
        """Apply the patch, and note in `edit` what it did."""
        self.before = self.before or dict(self.lines)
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
        number, changed = start, []
        for line in hunk.lines:
            changed += [number] * (line[0] != " ")
            number += line[0] != "-"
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
            return Hunk(start, hunk.lines)
        holders = [number for number, line in self.lines.items() if old[0] in line.text] if len(old) == 1 else []
        if len(holders) == 1:
            line = self.lines[holders[0]].text
            added = line.replace(old[0], "\n".join(hunk.side("+ "))).split("\n")
            return Hunk(holders[0], [f"-{line}", *(f"+{text}" for text in added)])
        if hunk.start and hunk.start > 1:
            self.lines, self.whole = {}, False
            return hunk
        return Hunk(None, hunk.lines)

    def _scope(self, number: int) -> list[str]:
        """The lines from the definition that holds this one down to it, and the definitions around that."""
        found: list[str] = []
        depth, inside = 10**6, True
        for line in filter(None, map(self.lines.get, range(number, number - _SCOPE_LINES, -1))):
            indent = len(line.text) - len(line.text.lstrip())
            opens = bool(line.text.strip()) and indent < depth and bool(_DEFINITION.match(line.text[:300]))
            found += [line.text] * (inside or opens)
            inside = inside and not opens
            depth = min(depth, indent) if line.text.strip() else depth
            if not depth:
                break
        return found
