"""Listing the files that a glob pattern names, without following a link."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from probant.agent.tool import ToolError
from probant.agent.workspace import Workspace
from probant.agent.workspace.files import opened_folder
from probant.agent.workspace.sensitive import CACHES, is_installed

_LONGEST_PATTERN = 1000
_MOST_ALTERNATIVES = 100
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")

_Rest = tuple[str, ...]
"""The segments of a pattern that are still to match."""


def matching(workspace: Workspace, folder: Path, pattern: str) -> Iterator[tuple[Path, bool]]:
    """Each path that fits, and whether it is a folder. `**` enters dependencies and caches only if they are named."""
    pending = [(folder, {_segments(workspace, folder, choice) for choice in _alternatives(pattern)})]
    while pending:
        parent, rests = pending.pop()
        rests |= {rest[1:] for rest in rests if len(rest) > 1 and rest[0] == "**"}
        below = []
        for name, is_folder in _children(workspace, parent):
            path = parent / name
            fitting = {rest for rest in rests if rest[0] == name or fnmatchcase(name, rest[0])}
            if not fitting or workspace.hides(path):
                continue
            if any(len(rest) == 1 for rest in fitting):
                yield path, is_folder
            if is_folder:
                onward = {rest[1:] for rest in fitting if len(rest) > 1 and rest[0] != "**"}
                if name not in CACHES and not is_installed(path):
                    onward |= {rest for rest in fitting if rest[0] == "**"}
                below += [(path, onward)] if onward else []
        pending += reversed(below)


def _children(workspace: Workspace, folder: Path) -> list[tuple[str, bool]]:
    try:
        with (
            opened_folder(workspace.root, folder.relative_to(workspace.root).parts) as opened,
            os.scandir(opened) as it,
        ):
            return sorted((child.name, child.is_dir(follow_symlinks=False)) for child in it)
    except OSError:
        return []


def _alternatives(pattern: str) -> list[str]:
    """`*.{js,ts}` as two patterns."""
    done: list[str] = []
    pending = [pattern]
    while pending:
        choice = pending.pop()
        if len(choice) > _LONGEST_PATTERN or len(done) + len(pending) > _MOST_ALTERNATIVES:
            raise ToolError("The pattern is too long, or has too many alternatives.")
        if braces := _BRACES.search(choice):
            pending += [choice[: braces.start()] + word + choice[braces.end() :] for word in braces[1].split(",")]
        else:
            done.append(choice)
    return done


def _segments(workspace: Workspace, folder: Path, pattern: str) -> _Rest:
    parts = Path(pattern).parts
    # The part before the first wildcard is a path like any other: it may be absolute, or pass through a link.
    fixed = next((rank for rank, part in enumerate(parts) if re.search(r"[*?[]", part)), len(parts))
    if parts[-1:] not in ((), ("..",), ("/",)):
        fixed = min(fixed, len(parts) - 1)
    if pattern.startswith(f"{workspace.root}/"):
        fixed = max(fixed, len(workspace.root.parts))
    start = workspace.resolve(Path(*parts[:fixed]) if pattern.startswith("~/") else folder.joinpath(*parts[:fixed]))
    if ".." in parts[fixed:] or not start.is_relative_to(folder):
        raise ToolError(f"{pattern} leaves the folder that is searched.")
    segments: list[str] = []
    for part in (*start.relative_to(folder).parts, *parts[fixed:]):
        if part != "**" or segments[-1:] != ["**"]:
            segments.append(part)
    return tuple(segments) or ("*",)
