"""The functions and settings that a run has shown, each with its body."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from probant.checks.actions.code import bare_name, defined_by, defines, holds, is_comment, opens_definition
from probant.checks.actions.files import File, Line
from probant.checks.actions.history import History

LONGEST_BODY = 60
_MOST_USED = 8


class Definition(NamedTuple):
    """Lines of a file, as it is or as it was before its first edit."""

    file: File
    lines: dict[int, Line]
    past: bool

    @property
    def name(self) -> str:
        return defined_by(self.lines[min(self.lines)].text)

    @property
    def is_function(self) -> bool:
        first = self.lines[min(self.lines)].text
        return bool(re.search(r"\(|=>|\b(?:defp?|sub) ", first)) and (opens_definition(first) or "=>" in first)

    @property
    def text(self) -> str:
        """Its code, without comments."""
        return "\n".join(line.text for line in self.lines.values() if not is_comment(line.text))

    @property
    def is_whole(self) -> bool:
        """Whether it was seen to its end."""
        lines, last = self.file.version(self.past), max(self.lines)
        is_ended = last + 1 in lines or (self.file.whole and last == max(lines))
        return is_ended and len(self.lines) <= LONGEST_BODY


def definitions(name: str, files: Iterable[File], past: bool = False) -> list[Definition]:
    """Each place that gives this name, in the files whose lines are known."""
    bare = bare_name(name)
    return [
        Definition(file, body_at(file.version(past), number), past)
        for file in files
        if bare and (past or not file.outdated)
        for number, line in file.version(past).items()
        if bare in line.text and defines(line.text, bare)
    ]


def definitions_around(file: File, numbers: Iterable[int]) -> list[Definition]:
    """The innermost function that now holds each of these lines."""
    found: dict[int, Definition] = {}
    for number in sorted(numbers)[:LONGEST_BODY]:
        above = (n for n in range(number, number - LONGEST_BODY, -1) if n in file.lines)
        bodies = (
            Definition(file, body_at(file.lines, n), False) for n in above if opens_definition(file.lines[n].text)
        )
        if around := next((body for body in bodies if number in body.lines and body.is_function), None):
            found[min(around.lines)] = around
    return list(found.values())


def used_by(found: Sequence[Definition]) -> list[Definition]:
    """The constants and functions of their own files that these definitions name."""
    used = []
    for file, lines, past in found:
        names = set(re.findall(r"\w+\b(?![.:]\w)", "\n".join(line.text for line in lines.values())))
        depth = _indent(lines[min(lines)].text)
        used += [
            Definition(file, body_at(file.version(past), number), past)
            for number, line in file.version(past).items()
            if number not in lines and _indent(line.text) <= depth and defined_by(line.text) in names
        ]
    return used[:_MOST_USED]


def is_out_of_reach(name: str, history: History) -> bool:
    """Whether its body was seen, and names nothing that an edit touched."""
    edits = history.lasting_edits
    touched = {defined_by(line) for edit in edits for line in (*edit.added, *edit.removed, *edit.around)} - {""}
    found = definitions(name, history.unauthored_files)
    body = "\n".join(definition.text for definition in found)
    is_placed = all(edit.numbers or not edit.added for edit in edits if edit.path in {d.file.path for d in found})
    return (
        bool(body)
        and is_placed
        and all(edit.known or edit.kind == "deleted" for edit in edits)
        and not any(holds(body, other) for other in touched)
    )


def body_at(lines: dict[int, Line], start: int) -> dict[int, Line]:
    """The line at `start`, and those after it that are indented deeper or only open its body."""
    depth = _indent(lines[start].text)

    def is_inside(number: int) -> bool:
        text = lines[number].text if number in lines else None
        return text is not None and (text.strip()[:1] in ("", "{", ")") or _indent(text) > depth)

    return {n: lines[n] for n in (start, *takewhile(is_inside, range(start + 1, start + LONGEST_BODY + 1)))}


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
