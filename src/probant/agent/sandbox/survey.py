"""What in the workspace a command may not read or change.

A mount can cover only what exists. A protected file that a command creates is set aside when the command ends.
"""

import os
import re
import secrets
import stat
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from probant.agent.workspace import Workspace
from probant.agent.workspace.files import open_regular, opened_folder
from probant.agent.workspace.sensitive import SECRET_FOLDERS, SETTINGS_FILE, has_secret_name

# By these, a repository makes the user's own git run a program, or take its settings from elsewhere.
GIT_CONTROLS = ("hooks", "config", "config.worktree", "commondir")
_NOTABLE = {".git", SETTINGS_FILE, *GIT_CONTROLS, *SECRET_FOLDERS}
_INNER_REPOSITORY = re.compile(r"/\.git/(?:modules|worktrees)/(?!(?:.*/)?(?:logs|refs)(?:/|$))")
# What `git init`, `git clone` and `git config user.name` write.
_PLAIN_GIT_SETTING = re.compile(
    r"""\s*(?:\[(?:core|user|init|extensions|(?:remote|branch|submodule)\ "[\w./@+-]+")\]
    | (?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf
      |objectformat|refstorage|defaultbranch|name|email|fetch|remote|merge|active)\ =\ [^\\]*
    | url\ =\ (?!.*::)[^\\]*)?""",
    re.VERBOSE | re.IGNORECASE,
)
# A folder that changed more recently than the coarsest file clock can tell is listed again.
_SETTLED_NS = 2_000_000_000


class Place(NamedTuple):
    """Where a file is, in terms that hold when a folder above it is renamed."""

    folder_inode: int
    name: str
    link: str | None


@dataclass
class Survey:
    hidden: list[Path] = field(default_factory=list)
    protected: dict[Place, Path] = field(default_factory=dict)
    pinned: set[Path] = field(default_factory=set)
    """Folders that may not be renamed, since what they hold is covered by its path and not by its name."""


class _Listing(NamedTuple):
    stamp: tuple[int, int]
    folders: list[str]
    notable: list[str]
    sockets: list[str]
    has_head: bool


class Surveyor:
    """Walks the whole workspace before and after each command, listing again only the folders that changed."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._listings: dict[str, _Listing] = {}

    def survey(self) -> Survey:
        found, pending = Survey(), [(str(self.workspace.root), False)]
        while pending:
            folder, read_only = pending.pop()
            try:
                listing = self._list(folder)
            except FileNotFoundError:
                continue
            except OSError:
                # Its owner could make it readable from inside the sandbox.
                found.hidden.append(Path(folder))
                continue
            in_git = folder.endswith("/.git") or (listing.has_head and bool(_INNER_REPOSITORY.search(folder)))
            if in_git:
                found.pinned.add(Path(folder))
            # What listens on a socket here is outside the sandbox.
            found.hidden += [Path(folder, name) for name in listing.sockets]
            covered = {name: self._judge(Path(folder, name), in_git, read_only, found) for name in listing.notable}
            pending += [
                (f"{folder}/{name}", read_only or covered.get(name) == "protected")
                for name in listing.folders
                if covered.get(name) != "hidden"
            ]
        return found

    def set_aside_new(self, before: Survey) -> tuple[str, ...]:
        """Rename the protected files that were not there `before`, and return their names."""
        refused = []
        for place, path in self.survey().protected.items():
            if place in before.protected:
                continue
            parents = path.relative_to(self.workspace.root).parts[:-1]
            with suppress(OSError), opened_folder(self.workspace.root, parents) as folder:
                if ".git" not in parents or not _is_inert(path, folder):
                    os.fchmod(folder, stat.S_IMODE(os.fstat(folder).st_mode) | stat.S_IWUSR)
                    aside = f"{path.name}.{secrets.token_hex(2)}.refused"
                    os.rename(path.name, aside, src_dir_fd=folder, dst_dir_fd=folder)
                    refused.append(self.workspace.name(path))
        return tuple(refused)

    def _judge(self, path: Path, in_git: bool, read_only: bool, found: Survey) -> str | None:
        moved = self.workspace.root / "moved" / path.name
        if self.workspace.hides(path):
            found.hidden.append(path)
            found.pinned.update(() if self.workspace.hides(moved) else path.parents)
            return "hidden"
        is_pointer = path.name == ".git" and (path.is_symlink() or not path.is_dir())
        if not read_only and (
            is_pointer or (in_git and path.name.lower() in GIT_CONTROLS) or self.workspace.protects(path)
        ):
            if self.workspace.protects(path) and not self.workspace.protects(moved):
                found.pinned.update(path.parents)
            with suppress(OSError):
                link = str(path.readlink()) if path.is_symlink() else None
                found.protected[Place(path.parent.stat().st_ino, path.name, link)] = path
            return "protected"
        return None

    def _list(self, folder: str) -> _Listing:
        status = os.lstat(folder)
        stamp = (status.st_ino, status.st_ctime_ns)
        if (known := self._listings.get(folder)) and known.stamp == stamp:
            return known
        with os.scandir(folder) as entries:
            children = list(entries)
        listing = _Listing(
            stamp,
            [child.name for child in children if child.is_dir(follow_symlinks=False)],
            [child.name for child in children if self._is_notable(child)],
            [child.name for child in children if _is_socket(child)],
            any(child.name == "HEAD" for child in children),
        )
        if time.time_ns() - status.st_ctime_ns > _SETTLED_NS:
            self._listings[folder] = listing
        return listing

    def _is_notable(self, child: os.DirEntry[str]) -> bool:
        if child.name.lower() in _NOTABLE or has_secret_name(child.name):
            return True
        return self.workspace.has_rule_for(child.path, child.is_dir(follow_symlinks=False))


def _is_socket(entry: os.DirEntry[str]) -> bool:
    if entry.is_file(follow_symlinks=False) or entry.is_dir(follow_symlinks=False):
        return False
    with suppress(OSError):
        return stat.S_ISSOCK(entry.stat(follow_symlinks=False).st_mode)
    return False


def _is_inert(path: Path, folder: int) -> bool:
    """Whether a new repository's hooks or settings are those that git itself writes."""
    with suppress(OSError):
        if path.name == "hooks" and not path.is_symlink():
            return all(hook.name.endswith(".sample") for hook in path.iterdir())
        with open_regular(folder, path.name) as file:
            text = file.read(100_001).decode(errors="replace")
        if path.name == "commondir":
            return text.strip() == "../.." and path.parent.parent.name == "worktrees"
        return len(text) < 20_000 and all(map(_PLAIN_GIT_SETTING.fullmatch, text.split("\n")))
    return False
