"""Paths are resolved, then confined, then opened without following a link."""

import os
import stat
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_config_path

from probant.agent.tool import ToolError
from probant.agent.workspace.files import open_regular, opened_folder, replacing, require_regular
from probant.agent.workspace.sensitive import PRIVATE_AT_HOME, SETTINGS_FILE, STARTUP_AT_HOME, is_secret_below
from probant.decoding import decode
from probant.errors import ProbantError
from probant.messages import Message
from probant.state import state_root

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

LARGEST_FILE = 100_000_000
# pnpm, uv and conda install packages as hard links to their caches.
_HARD_LINKED = {"node_modules", "site-packages"}


class Workspace:
    """A folder that tools cannot leave. It never changes, so threads may share it.

    `secrets` (neither read nor written) and `protected` (not written) are gitignore patterns that go over the
    defaults: the last match wins, and `!.env.test` lifts a default.
    """

    def __init__(self, root: Path | str, *, secrets: Sequence[str] = (), protected: Sequence[str] = ()) -> None:
        if os.open not in os.supports_dir_fd:
            raise ProbantError(Message("sandbox.no_posix"))
        self.root = Path(os.path.realpath(Path(root).expanduser()))
        if not os.path.isdir(self.root):  # noqa: PTH112 (pathlib's may raise)
            raise ProbantError(Message("sandbox.no_workspace", path=root))
        self._secrets, self._protected = _patterns(secrets), _patterns(protected)
        home, settings = Path.home(), user_config_path("probant", appauthor=False)
        # Where `.env` is a link, what it leads to is the secret.
        linked = [path for path in self.root.glob(".env*") if path.is_symlink() and self._is_secret_link(path)]
        self._private = self._within([state_root(), *linked, *(home / name for name in PRIVATE_AT_HOME)])
        self._fixed = self._within([settings, self.root / SETTINGS_FILE, *(home / name for name in STARTUP_AT_HOME)])
        self._placed = {str(path) for path in (*self._private, *self._fixed)}

    def resolve(self, path: str | Path) -> Path:
        """The real, absolute path. Raises ToolError if it is outside the workspace."""
        try:
            given = self.root / os.path.expanduser(path)  # noqa: PTH111 (pathlib's raises on "~draft.txt")
            real = Path(os.path.realpath(given))
        except (ValueError, OSError, RecursionError) as error:
            raise ToolError(f"{str(path)[:200]!r} is not a valid path.") from error
        if not real.is_relative_to(self.root):
            raise ToolError(f"{path} is outside the workspace. Give a path relative to {self.root}.")
        # At a loop, realpath gives up and leaves the remaining links as they are.
        if any(map(os.path.islink, (real, *real.parents))):
            raise ToolError(f"{path} goes through a loop of symbolic links.")
        return real

    def name(self, path: Path) -> str:
        """A resolved path as the model and the transcript know it."""
        return path.relative_to(self.root).as_posix()

    def is_secret(self, path: str | Path) -> bool:
        """Whether a path may be neither read nor changed, under its own name or where it leads."""
        return any(map(self.hides, self._names(path)))

    def is_protected(self, path: str | Path) -> bool:
        """Whether a file tool may not change a path, under its own name or where it leads."""
        return any(self.protects(name) or ".git" in self.name(name).lower().split("/") for name in self._names(path))

    def hides(self, path: Path) -> bool:
        """`is_secret` for an absolute path in the workspace, taken as it stands."""
        if any(map(path.is_relative_to, self._private)):
            return True
        ruled = self._ruling(self._secrets, path)
        return is_secret_below(path, path.relative_to(self.root).parts) if ruled is None else ruled

    def protects(self, path: Path) -> bool:
        """`is_protected` likewise, git's own files aside."""
        ruled = self._ruling(self._protected, path)
        if ruled is not None:
            return ruled
        return path.name.lower() == SETTINGS_FILE or any(map(path.is_relative_to, self._fixed))

    def has_rule_for(self, path: str, is_folder: bool) -> bool:
        """Whether more than its name may make a path secret or protected. Quick enough to ask of every file."""
        if path in self._placed:
            return True
        name = _folded(path.removeprefix(str(self.root)).lstrip("/")) + "/" * is_folder
        return any(patterns.match_file(name) for patterns in (self._secrets, self._protected) if patterns)

    def read_bytes(self, path: str | Path) -> bytes:
        """The content of a regular file that is not secret, else a ToolError."""
        real = self.resolve(path)
        if self.is_secret(path):
            raise ToolError(f"Refused: {path} may hold secrets, and cannot be read.")
        return self.read_checked(real)

    def read_checked(self, real: Path) -> bytes:
        """`read_bytes` for a real path that the caller knows not to be secret."""
        path = self.name(real)
        with self._parent(path, real, "read") as (folder, name), open_regular(folder, name) as file:
            status = os.fstat(file.fileno())
            if status.st_nlink > 1 and _HARD_LINKED.isdisjoint(path.split("/")):
                raise ToolError(f"Refused: {path} is a hard link, and may be a file from outside the workspace.")
            if status.st_size > LARGEST_FILE:
                raise ToolError(f"{path} is over {LARGEST_FILE // 10**6} MB. Take a part of it with a shell command.")
            return file.read()

    def read_text(self, path: str | Path) -> str:
        """The text of a file in any usual encoding, line ends untouched, else a ToolError."""
        text = as_text(self.read_bytes(path))
        if text is None:
            raise ToolError(f"{path} is a binary file.")
        return text

    def write_bytes(self, path: str | Path, data: bytes) -> None:
        """Create or replace a file, whole or not at all, keeping its mode. Raises ToolError."""
        real = self.resolve(path)
        if self.is_secret(path):
            raise ToolError(f"Refused: {path} may hold secrets, and cannot be written.")
        if self.is_protected(path):
            raise ToolError(f"Refused: {path} is protected, and only the user may change it.")
        with self._parent(path, real, "write") as (folder, name):
            mode = None
            with suppress(FileNotFoundError):
                status = os.lstat(name, dir_fd=folder)
                require_regular(status)
                mode = stat.S_IMODE(status.st_mode)
            if mode is not None and not mode & 0o222:
                raise ToolError(f"Cannot write {path}: it is read-only.")
            with replacing(folder, name, mode) as file:
                file.write(data)

    def write_text(self, path: str | Path, text: str) -> None:
        """Write `text` as it is, in UTF-8."""
        self.write_bytes(path, text.encode(errors="replace"))

    @contextmanager
    def _parent(self, path: str | Path, real: Path, verb: str) -> Iterator[tuple[int, str]]:
        *parents, name = real.relative_to(self.root).parts or (".",)
        try:
            with opened_folder(self.root, parents, create=verb == "write") as folder:
                yield folder, name
        except OSError as error:
            raise ToolError(f"Cannot {verb} {path}: {error.strerror}.") from error

    def _names(self, path: str | Path) -> set[Path]:
        names = {Path(os.path.normpath(self.root / path))}
        with suppress(ToolError):
            names.add(self.resolve(path))
        return {name for name in names if name.is_relative_to(self.root)}

    def _is_secret_link(self, path: Path) -> bool:
        return is_secret_below(path, [path.name]) and self._ruling(self._secrets, path) is not False

    def _within(self, paths: Sequence[Path]) -> list[Path]:
        return [real for path in paths if self.root in (real := Path(os.path.realpath(path))).parents]

    def _ruling(self, patterns: "GitIgnoreSpec | None", path: Path) -> bool | None:
        if patterns is None:
            return None
        return patterns.check_file(_folded(self.name(path)) + "/" * os.path.isdir(path)).include  # noqa: PTH112


def as_text(data: bytes) -> str | None:
    """As `decode`, but quick on plain UTF-8, since a search reads thousands of files."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    return decode(data)


def _folded(name: str) -> str:
    """Some file systems ignore case, and the form of accents."""
    return unicodedata.normalize("NFC", name).lower()


def _patterns(lines: Sequence[str]) -> "GitIgnoreSpec | None":
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(map(_folded, lines))
    except ValueError as error:
        raise ProbantError(Message("sandbox.bad_pattern", detail=error)) from error
