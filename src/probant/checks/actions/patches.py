"""Changes to files as hunks, from unified diffs and from the format of `apply_patch`."""

import re
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["created", "edited", "deleted"]

_HUNK = re.compile(r"@@(?: -(\d{1,9})(?:,(\d+))? \+(\d{1,9}))?")
_FILE = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_KINDS: dict[str, Kind] = {"Add": "created", "Update": "edited", "Delete": "deleted"}


@dataclass
class Hunk:
    """Lines that each begin with `+`, `-` or a space. `start` is the first one's number in the new file, if told."""

    start: int | None = None
    lines: list[str] = field(default_factory=list)

    def side(self, marks: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in marks]

    def changed(self) -> list[int]:
        """The numbers in the new file of the lines that it adds, and of those that follow what it removes."""
        number, changed = self.start or 0, []
        for line in self.lines if self.start else ():
            changed += [number] * (line[0] != " ")
            number += line[0] != "-"
        return changed


@dataclass
class Patch:
    """What was to happen to one file. The path is empty, and `hunks` is None, where they are not known."""

    path: str
    kind: Kind = "edited"
    hunks: list[Hunk] | None = None
    text: str | None = None
    """All that the file now holds, or its new end if it `appends`."""
    appends: bool = False
    scripts: tuple[str, ...] = ()
    """The `sed` commands that were applied."""
    restores: bool = False
    origin: str = ""
    """For both halves of a move, the old path."""
    """It goes back to its committed state."""
    cosmetic: bool = False
    """By a formatter, which leaves behaviour alone."""


def read_patches(diff: str, path: str = "") -> list[Patch]:
    """Each file's patch. Hunks under no heading belong to `path`."""
    patches = [Patch(path)]
    lines = diff.splitlines()
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        patch = patches[-1]
        if heading := _FILE.match(line):
            patches.append(Patch(heading[2].strip(), _KINDS[heading[1]]))
        elif line.startswith("--- ") and after.startswith("+++ "):
            old, new = (re.sub(r"^[ab]/|\t.*", "", name[4:]) for name in (line, after))
            kind: Kind = "created" if old == "/dev/null" else "deleted" if new == "/dev/null" else "edited"
            patches.append(Patch(old if kind == "deleted" else new, kind))
        elif line.startswith("+++ ") and before.startswith("--- "):
            continue
        elif hunk := _HUNK.match(line):
            patch.hunks = patch.hunks or []
            patch.hunks.append(Hunk(max(1, int(hunk[3])) if hunk[3] else None))
        elif line.startswith(("+", "-", " ")) or (not line and patch.hunks and after.startswith(("+", "-", " "))):
            patch.hunks = patch.hunks or [Hunk()]
            patch.hunks[-1].lines.append(line or " ")
    return [patch for patch in patches if patch.hunks or (patch is not patches[0] and patch.path)]
