"""What the passages around one tell of it: its table's title, its header, whether it is in force."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from probant.sources.passage import Passage

_DISABLED_CODE = re.compile(
    r"(?:\S+\.\w+: )?(?:#|//|--|;)\s*(?:(?:export|const|let|var|return|await) )?@?[\w.\[\]\"'-]+(?:\s*=[^=]|\(.*\);?$)"
)
_LONGEST_OUTPUT = 200
_LOGGED = re.compile(r".{0,24}?\d\d[:h]\d\d|\W{0,2}(?:\d{4}-\d\d-\d\d|(?:INFO|WARN|WARNING|ERROR|DEBUG)\b)")


def title_position(passages: Sequence[Passage], row: int) -> int | None:
    """Where the title of a row's table stands, if it has one."""
    first = bisect_left(passages, passages[row].group, hi=row, key=lambda passage: passage.group)
    return None if passages[first].kind == "row" or is_header(passages, first) else first


def command_position(passages: Sequence[Passage], line: int) -> int | None:
    """Where the command stands that printed a line of a log. "0 errors" does not say which tool found none."""
    above = range(line, max(-1, line - _LONGEST_OUTPUT), -1)
    return next((position for position in above if passages[position].text.startswith("$ ")), None)


def is_header(passages: Sequence[Passage], position: int) -> bool:
    """A table's header line, which each row repeats."""
    line = passages[position]
    if line.kind != "heading":
        return False
    return any(after.kind == "row" and after.group == line.group for after in passages[position + 1 : position + 2])


def is_disabled_code(passage: Passage) -> bool:
    """`# TIMEOUT = 600` has all the words of a claim about the time-out, and sets nothing."""
    return passage.kind == "line" and _DISABLED_CODE.match(passage.text, len(passage.label)) is not None


def is_logged(passage: Passage) -> bool:
    """A line of a log, which a later line may undo."""
    return passage.kind == "line" and _LOGGED.match(passage.text, len(passage.label)) is not None
