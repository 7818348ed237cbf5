"""The files of a folder, as git would list them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from probant.decoding import read_text
from probant.errors import ProbantError
from probant.messages import Message

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_SOURCES = {".git", ".hg", ".svn", "node_modules", "__pycache__", ".DS_Store"}
_MAX_GITIGNORE_BYTES = 1_000_000

_Rules = tuple[tuple[Path, "GitIgnoreSpec"], ...]
"""Each .gitignore in force with its folder, the nearest first."""


class Entry(NamedTuple):
    """A file to read, or the reason not to."""

    origin: str
    relative: str
    """From the folder that was named, with forward slashes."""
    problem: Message | None = None


def walk(folder: str) -> Iterator[Entry]:
    """Each folder's files by name, then its subfolders'. Links that leave `folder` and pipes come with a problem."""
    root = Path(folder).resolve()

    def entry(path: Path, code: str | None = None, **values: object) -> Entry:
        relative = path.relative_to(root)
        origin = str(Path(folder, relative))
        return Entry(origin, relative.as_posix(), Message(code, path=origin, **values) if code else None)

    pending = [(root, _inherited_rules(root))]
    while pending:
        directory, rules = pending.pop()
        try:
            with os.scandir(directory) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError as error:
            yield entry(directory, "source.unreadable", cause=error.strerror)
            continue
        if directory != root and any(child.name in ("pyvenv.cfg", "conda-meta") for child in children):
            continue
        rules = _rules_of(directory) + rules
        subfolders = []
        for child in children:
            path, is_folder = Path(child.path), child.is_dir(follow_symlinks=False)
            if child.name in _NEVER_SOURCES or _ignored(path, is_folder, rules):
                continue
            # Resolving also reveals Windows junctions, which pass for folders.
            target = path if child.is_file(follow_symlinks=False) else Path(os.path.realpath(path))
            if not target.is_relative_to(root):
                yield entry(path, "source.link_outside")
            elif is_folder and target == path:
                subfolders.append((path, rules))
            elif os.path.isfile(target):  # noqa: PTH113 (pathlib's raises where access is denied)
                yield entry(path)
            elif not os.path.isdir(target):  # noqa: PTH112
                yield entry(path, "source.special")
        pending += reversed(subfolders)


def _inherited_rules(root: Path) -> _Rules:
    """The rules of the folders above, up to the top of the repository; none if they ignore `root` itself."""
    top = next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
    rules: _Rules = ()
    for name in root.relative_to(top).parts:
        rules = _rules_of(top) + rules
        top /= name
        # Whoever names an ignored folder, such as `logs`, wants its files.
        if _ignored(top, True, rules):
            return ()
    return rules


def _rules_of(folder: Path) -> _Rules:
    file = folder / ".gitignore"
    try:
        lines = read_text(file, _MAX_GITIGNORE_BYTES).splitlines() if file.is_file() else []
    except (ProbantError, OSError):
        return ()
    return _parsed(folder, lines) if lines else ()


def _parsed(folder: Path, lines: list[str]) -> _Rules:
    from pathspec import GitIgnoreSpec

    valid = []
    for line in lines:
        # git skips a malformed pattern; pathspec refuses the whole file.
        with suppress(ValueError):
            GitIgnoreSpec.from_lines([line])
            valid.append(line)
    return ((folder, GitIgnoreSpec.from_lines(valid)),) if valid else ()


def _ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    for folder, spec in rules:
        ignored = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if ignored is not None:
            return ignored
    return False
