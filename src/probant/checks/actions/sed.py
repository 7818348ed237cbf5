"""What a plain `sed` substitution does to known lines. One that matches nothing still exits with 0."""

import re
from collections.abc import Sequence

from probant.checks.actions.patches import Hunk

_SUBSTITUTION = re.compile(
    r"(?:(?P<first>\d{1,9})(?:,(?P<last>\d{1,9}))?)?s(?P<d>[^\w\s\\])"
    r"(?P<old>(?:\\.|(?!(?P=d))[^\\])++)(?P=d)(?P<new>(?:\\.|(?!(?P=d))[^\\])*+)(?P=d)(?P<all>g?)"
)
# Only patterns that mean the same in every dialect, and that cannot take long to match.
_PIECE = re.compile(r"(?P<kept>^\^|\$$|\.\*|\.)|\\(?P<escaped>[^\w(){}+?|<>])|(?P<plain>[^\\\[*])|(?P<other>.)")
_LONGEST_LINE = 1000


def sed_hunks(scripts: Sequence[str], lines: dict[int, str], whole: bool) -> list[Hunk] | None:
    """The lines that change: none if nothing matches, and None where that cannot be told."""
    changed = dict(lines)
    for script in scripts:
        command = _SUBSTITUTION.fullmatch(script.strip())
        if not command or re.search(r"\\\d|(?<!\\)&", command["new"]) or not (pattern := _pattern(command["old"])):
            return None
        new = re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), command["new"]).replace("\\", r"\\")
        first, last = int(command["first"] or 1), int(command["last"] or command["first"] or 10**9)
        for number, line in changed.items():
            if first <= number <= last and len(line) < _LONGEST_LINE:
                changed[number] = pattern.sub(new, line, count=0 if command["all"] else 1)
    hunks, shift = [], 0
    for number in sorted(number for number, line in lines.items() if changed[number] != line):
        added = changed[number].split("\n")
        hunks.append(Hunk(number + shift, [f"-{lines[number]}", *(f"+{line}" for line in added)]))
        shift += len(added) - 1
    return hunks if hunks or whole else None


def _pattern(old: str) -> re.Pattern[str] | None:
    pieces = list(_PIECE.finditer(old))
    if old.count(".*") > 1 or any(piece["other"] for piece in pieces):
        return None
    return re.compile("".join(piece["kept"] or re.escape(piece["escaped"] or piece["plain"]) for piece in pieces))
