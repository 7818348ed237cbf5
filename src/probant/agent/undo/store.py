"""The state of a workspace's files, and the folder that keeps their contents and each run's record."""

import hashlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec
from msgspec import Struct

from probant.agent.undo.fingerprint import fingerprint
from probant.agent.workspace import Workspace
from probant.agent.workspace.files import open_regular, opened_folder
from probant.agent.workspace.sensitive import CACHES, is_installed
from probant.errors import ProbantError
from probant.messages import Message
from probant.state import state_root

LARGEST_FILE = 100_000_000
LARGEST_TOTAL = 1_000_000_000
RUNS_KEPT = 10
# A file that changed more recently than the coarsest file clock can tell is read again.
_SETTLED_NS = 2_000_000_000


class Entry(Struct, frozen=True, array_like=True):
    """What is at a path. `content` is a file's SHA-256 or a link's target.

    Of an `uncopied` file (secret, too large, unreadable) or an `installed` folder, only a fingerprint is kept, and
    of a `cache`, nothing. `unknown` stands for what a crashed run left, where that has changed since.
    """

    kind: Literal["file", "link", "folder", "uncopied", "installed", "cache", "unknown"]
    mode: int = 0
    content: bytes = b""


class Scan(Struct):
    """Keys are relative paths, as bytes since a name need not be UTF-8."""

    entries: dict[bytes, Entry] = {}
    stamps: dict[bytes, tuple[int, int, int]] = {}
    """Change time, inode and size."""
    time: int = 0

    def entry_if_unchanged(self, name: bytes, later: "Scan") -> Entry | None:
        stamp = later.stamps[name]
        return self.entries.get(name) if self.stamps.get(name) == stamp and self.time - stamp[0] > _SETTLED_NS else None


class Run(Struct, kw_only=True):
    """An unfinished run has all of `before`; a finished one has `changes`, each a pair of before and after."""

    format: Literal[1]
    before: Scan
    changes: dict[bytes, tuple[Entry | None, Entry | None]] | None = None


class Store:
    """One workspace's folder: `runs/TIME`, `contents/SHA256`, and `index`, the last scan."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.folder = state_root() / "undo" / hashlib.sha256(os.fsencode(workspace.root)).hexdigest()[:16]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Raises ProbantError if the folder cannot be used."""
        import fcntl

        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for name in ("runs", "contents"):
                (self.folder / name).mkdir(exist_ok=True)
            with (self.folder / "lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                yield
        except OSError as error:
            raise ProbantError(Message("undo.no_store", folder=self.folder, cause=error.strerror)) from error

    def runs(self) -> list[Path]:
        """Oldest first."""
        return sorted(path for path in (self.folder / "runs").glob("*") if path.name.isdigit())

    def load(self, path: Path) -> Run:
        try:
            return msgspec.msgpack.decode(path.read_bytes(), type=Run)
        except msgspec.DecodeError as error:
            raise ProbantError(Message("undo.unreadable", path=path)) from error

    def save(self, path: Path, record: Run) -> None:
        with tempfile.NamedTemporaryFile(dir=self.folder / "contents", delete=False) as draft:
            draft.write(msgspec.msgpack.encode(record))
        Path(draft.name).replace(path)

    def forget(self, run: Path) -> None:
        for path in (run, run.with_suffix(".alive")):
            path.unlink(missing_ok=True)

    def copy_of(self, entry: Entry) -> Path:
        return self.folder / "contents" / entry.content.hex()

    def snapshot(self) -> Scan:
        """The workspace now, with a copy of each file. What has not changed since the last one is not read again."""
        known, scan, room = self._index(), Scan(time=time.time_ns()), LARGEST_TOTAL
        copies = {copy.name for copy in (self.folder / "contents").iterdir()}
        # Small files first: where room runs out, data is left out and not source.
        for name, status in sorted(self._walk(scan, {}), key=lambda file: file[1].st_size):
            room -= status.st_size
            entry = known.entry_if_unchanged(name, scan)
            if not entry or entry.content.hex() not in copies or self._is_secret(name):
                entry = self._read(name, status, wanted=room >= 0 and not self._is_secret(name), copying=True)
            scan.entries[name] = entry
        self.save(self.folder / "index", Run(format=1, before=scan))
        return scan

    def rescan(self, known: Scan, only: Collection[bytes] | None = None) -> Scan:
        """The workspace now, or `only` some paths, seen as in `known` so that the two can be compared."""
        scan, kinds = Scan(), {name: entry.kind for name, entry in known.entries.items()}
        for name in only or ():
            kinds |= dict.fromkeys(map(os.fsencode, Path(os.fsdecode(name)).parents), "folder")
        for name, status in self._walk(scan, kinds):
            if only is None or name in only:
                wanted = kinds[name] != "uncopied" if name in kinds else not self._is_secret(name)
                entry = known.entry_if_unchanged(name, scan)
                scan.entries[name] = entry or self._read(name, status, wanted=wanted, copying=False)
        return scan

    def prune(self) -> None:
        """Drop the oldest runs, and the contents that nothing refers to."""
        for run in self.runs()[:-RUNS_KEPT]:
            self.forget(run)
        entries: list[Entry | None] = [*self._index().entries.values()]
        with suppress(ProbantError):
            for record in map(self.load, self.runs()):
                entries += [*record.before.entries.values(), *(old for old, _ in (record.changes or {}).values())]
            needed = {entry.content.hex() for entry in entries if entry}
            for copy in (self.folder / "contents").iterdir():
                if copy.name not in needed:
                    copy.unlink()

    def _index(self) -> Scan:
        with suppress(OSError, ProbantError):
            return self.load(self.folder / "index").before
        return Scan()

    def _is_secret(self, name: bytes) -> bool:
        return self.workspace.hides(self.workspace.root / os.fsdecode(name))

    def _walk(self, scan: Scan, kinds: Mapping[bytes, str]) -> list[tuple[bytes, os.stat_result]]:
        """The regular files. Links and folders go into `scan`; a folder keeps the kind that it has in `kinds`."""
        files, pending, state = [], [b""], state_root().resolve()
        root = os.fsencode(self.workspace.root) + b"/"
        while pending:
            folder, names = pending.pop(), []
            with suppress(OSError):
                names = [folder + name for name in os.listdir(root + folder)]  # noqa: PTH208 (names are bytes)
            for name in names:
                with suppress(OSError):
                    status = os.lstat(root + name)
                    scan.stamps[name] = (status.st_ctime_ns, status.st_ino, status.st_size)
                    if stat.S_ISREG(status.st_mode):
                        files.append((name, status))
                    elif stat.S_ISLNK(status.st_mode):
                        scan.entries[name] = Entry("link", content=os.readlink(root + name))  # noqa: PTH115
                    elif stat.S_ISDIR(status.st_mode) and (path := Path(os.fsdecode(root + name))) != state:
                        scan.entries[name] = self._folder(path, status, kinds.get(name))
                        pending += [name + b"/"] if scan.entries[name].kind == "folder" else []
        return files

    def _folder(self, path: Path, status: os.stat_result, known_as: str | None) -> Entry:
        if path.name in CACHES:
            return Entry("cache")
        if known_as == "installed" or (known_as != "folder" and (is_installed(path) or self.workspace.hides(path))):
            return Entry("installed", content=fingerprint(path))
        return Entry("folder", stat.S_IMODE(status.st_mode))

    def _read(self, name: bytes, status: os.stat_result, *, wanted: bool, copying: bool) -> Entry:
        mode, relative = stat.S_IMODE(status.st_mode), Path(os.fsdecode(name))
        uncopied = Entry("uncopied", mode, f"{status.st_size} {status.st_mtime_ns}".encode())
        if not wanted or status.st_size > LARGEST_FILE:
            return uncopied
        try:
            with opened_folder(self.workspace.root, relative.parts[:-1]) as folder:
                file = open_regular(folder, relative.name)
        except OSError:
            return uncopied
        with file:
            entry = Entry("file", mode, hashlib.file_digest(file, "sha256").digest())
            if copying and not self.copy_of(entry).exists():
                self._copy(file, entry)
        return entry

    def _copy(self, file: BinaryIO, entry: Entry) -> None:
        file.seek(0)
        draft = self.folder / "contents" / "draft"
        with draft.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        draft.replace(self.copy_of(entry))
