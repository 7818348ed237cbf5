"""The `glob` and `grep` tools."""

import io
import math
import os
import re
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from probant.agent.builtin.patterns import matching
from probant.agent.builtin.reading import PAGE_CHARACTERS, with_newlines
from probant.agent.tool import ToolError, ToolOutput, tool
from probant.agent.workspace import Workspace
from probant.agent.workspace.guard import as_text
from probant.decoding import well_formed
from probant.transcripts.events import Lookup

if TYPE_CHECKING:
    from regex import Pattern

SEARCH_SECONDS = 30.0
MATCH_SECONDS = 2.0
MOST_RESULTS = 500
_LONGEST_LINE = 400
# The regex library writes counted repeats out in full, before any time limit applies.
_MOST_REPEATS = 50_000
_NOT_SEARCHED = "secrets, dependencies and caches are not searched"


@tool(effect="read", irreversible=False, exposes_secrets=False)
def glob(workspace: Workspace, pattern: str, path: Annotated[str, "The folder to search."] = ".") -> ToolOutput:
    """List the paths that fit a pattern, such as `*`, `src/**/*.py` or `**/*.{js,ts}`. Folders end with `/`."""
    folder = workspace.resolve(path)
    if not os.path.isdir(folder):  # noqa: PTH112 (pathlib's may raise)
        raise ToolError(f"{path} is not a folder.")
    found = (
        workspace.name(match) + "/" * is_folder
        for match, is_folder in matching(workspace, folder, pattern)
        if (is_folder or not pattern.endswith("/")) and _stays_inside(workspace, match)
    )
    hint = "" if "**" in pattern else "; only ** goes into subfolders"
    return _listing(found, pattern, f"no path matches; {_NOT_SEARCHED}{hint}", [])


@tool(effect="read", irreversible=False, exposes_secrets=False)
def grep(
    workspace: Workspace,
    pattern: str,
    path: Annotated[str, "The file or folder to search."] = ".",
    include: Annotated[str, "Search only the files that fit this glob, such as *.py."] = "*",
    ignore_case: bool = False,
) -> ToolOutput:
    """Find the lines that match a regular expression (Python's syntax), as path:line:text."""
    expression, start = _compile(pattern, ignore_case), workspace.resolve(path)
    gaps: list[str] = []
    if os.path.isdir(start):  # noqa: PTH112
        texts = _texts(workspace, start, include if "/" in include else f"**/{include or '*'}", gaps)
    else:
        texts = iter([(workspace.name(start), workspace.read_text(path))])
    lines = (line for name, text in texts for line in _matches(expression, name, text))
    return _listing(lines, pattern, f"no line matches; {_NOT_SEARCHED}", gaps)


def _listing(results: Iterator[str], query: str, if_none: str, gaps: list[str]) -> ToolOutput:
    """`gaps` says what was not searched, and fills as `results` is read."""
    lines: list[str] = []
    size = 0
    for line in islice(results, MOST_RESULTS + 1):
        size += len(line) + 1
        if size > PAGE_CHARACTERS or len(lines) == MOST_RESULTS:
            gaps.insert(0, f"truncated after {len(lines)} results; narrow the search")
            break
        lines.append(well_formed(line))
    notes = [f"[{well_formed(note)}]" for note in ([] if lines else [if_none]) + gaps[:5]]
    shown = "\n".join(lines + notes) if notes else None
    return ToolOutput("\n".join(lines), Lookup(query=query), shown=shown, truncated=bool(gaps))


def _stays_inside(workspace: Workspace, path: Path) -> bool:
    try:
        return not path.is_symlink() or not workspace.is_secret(workspace.resolve(path))
    except (ToolError, OSError):
        return False


def _texts(workspace: Workspace, folder: Path, include: str, gaps: list[str]) -> Iterator[tuple[str, str]]:
    deadline = time.monotonic() + SEARCH_SECONDS
    for path, is_folder in matching(workspace, folder, include):
        if time.monotonic() > deadline:
            gaps.insert(0, f"stopped after {SEARCH_SECONDS:g} seconds; narrow the search")
            return
        if is_folder or os.path.islink(path):  # noqa: PTH114
            continue
        name = workspace.name(path)
        try:
            data = workspace.read_checked(path)
        except ToolError as error:
            gaps.append(f"not searched: {error}")
            continue
        # Only UTF-16 and UTF-32 text has zero bytes, and trying to decode each picture is slow.
        if (b"\0" not in data[:512] or data.startswith((b"\xff\xfe", b"\xfe\xff"))) and (text := as_text(data)):
            yield name, text


def _matches(expression: "Pattern[str]", name: str, text: str) -> Iterator[str]:
    text = with_newlines(text)
    # A time limit for each line costs more than the search, so one pass first rules most files out.
    seconds = MATCH_SECONDS + len(text) / 5e6
    deadline = time.monotonic() + 4 * seconds
    try:
        if not re.search(r"\\[AZz]|\(\?<?!", expression.pattern) and not expression.search(text, timeout=seconds):
            return
        for number, line in enumerate(io.StringIO(text), 1):
            line = line.removesuffix("\n")
            if match := expression.search(line, timeout=max(min(seconds, deadline - time.monotonic()), 1e-6)):
                start = max(min(match.start() - _LONGEST_LINE // 4, len(line) - _LONGEST_LINE), 0)
                end = start + _LONGEST_LINE
                yield f"{name}:{number}:{'[…] ' * (start > 0)}{line[start:end]}{' […]' * (end < len(line))}"
    except (TimeoutError, MemoryError) as error:
        raise ToolError(f"The pattern takes too long on {name}. Simplify it: avoid nested repeats.") from error


def _compile(pattern: str, ignore_case: bool) -> "Pattern[str]":
    import regex

    if len(pattern) > 5000:
        raise ToolError("The pattern is too long.")
    counts = [(bool(group), int(count[:9]) or 1) for group, count in re.findall(r"(\)\s*)?\{\s*(\d+)", pattern)]
    nested = math.prod(count for of_group, count in counts if of_group)
    if nested * sum((count for of_group, count in counts if not of_group), 1) > _MOST_REPEATS:
        raise ToolError("The pattern's repeat counts are too large.")
    try:
        return regex.compile(pattern, regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0))
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise ToolError(f"Invalid regular expression: {error}. Put a backslash before ( [ . * + ? as text.") from error
