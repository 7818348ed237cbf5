"""Putting back what the last run changed, and nothing that changed after it."""

import errno
import hashlib
import os
import shutil
import stat
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from probant.agent.undo.checkpoint import close_if_crashed, is_cache, is_running
from probant.agent.undo.store import RUNS_KEPT, Entry, Scan, Store
from probant.agent.workspace import Workspace
from probant.agent.workspace.files import opened_folder, replacing
from probant.errors import ProbantError
from probant.messages import Message

Fate = Literal["restored", "removed", "kept", "left", "history", "lost", "failed"]


@dataclass
class Undone:
    """What became of each path.

    `kept` changed after the run; `left` is a new folder of dependencies or history; `history` is a repository
    whose commits stay; `lost` had no copy.
    """

    started: datetime
    paths: dict[str, Fate] = field(default_factory=dict)
    displaced: Path | None = None
    """The folder that has a copy of each file that was replaced or removed."""

    @property
    def unrestored(self) -> int:
        return sum(fate in ("kept", "lost", "failed") for fate in self.paths.values())


def undo_last_run(workspace: Workspace, *, force: bool = False, dry_run: bool = False) -> Undone | None:
    """Undo the last run that changed something; None if there is none. `force` overrides later changes."""
    store = Store(workspace)
    if not store.runs():
        return None
    with store.locked():
        if any(map(is_running, store.runs())):
            raise ProbantError(Message("undo.running", path=workspace.root))
        for run in store.runs():
            close_if_crashed(store, run)
        if not store.runs():
            return None
        run = store.runs()[-1]
        record = store.load(run)
        restorer = _Restorer(store, datetime.fromtimestamp(record.before.time / 1e9), force, dry_run)
        restorer.restore(record.changes or {})
        if not dry_run:
            if {"kept", "failed"}.isdisjoint(restorer.undone.paths.values()):
                store.forget(run)
            for old in sorted((store.folder / "displaced").glob("*"))[:-RUNS_KEPT]:
                shutil.rmtree(old, ignore_errors=True)
        return restorer.undone


class _Restorer:
    def __init__(self, store: Store, started: datetime, force: bool, dry_run: bool) -> None:
        self.store, self.root, self.force, self.dry_run = store, store.workspace.root, force, dry_run
        self.undone = Undone(started)

    def restore(self, changes: dict[bytes, tuple[Entry | None, Entry | None]]) -> None:
        seen = Scan({name: new for name, (_, new) in changes.items() if new})
        now = self.store.rescan(seen, only=changes).entries
        due = {}
        for name, (old, new) in sorted(changes.items()):
            path, present = Path(os.fsdecode(name)), now.get(name)
            if present == old or (old and is_cache(old, new)):
                continue
            if old and present and old.kind == present.kind == "installed" and path.name == ".git":
                self._note(path, "history")
            elif old and old.kind in ("uncopied", "installed"):
                self._note(path, "lost")
            elif present and present.kind == "installed":
                self._note(path, "left")
            elif present != new and not self.force:
                self._note(path, "kept")
            elif old and old.kind == "file" and not self._has_copy(old):
                self._note(path, "lost")
            else:
                due[path] = old, present
                if not is_cache(old, new):
                    self._note(path, "restored" if old else "removed")
        if self.dry_run:
            return
        # Children go before their folder, and come back after it.
        passes = {self._unlock: [*due], self._clear: [*due][::-1], self._put_back: [*due], self._lock: [*due][::-1]}
        steps = [(step, path) for step, paths in passes.items() for path in paths]
        for step, path in steps:
            try:
                if self.undone.paths.get(str(path)) in (None, "restored", "removed"):
                    step(path, *due[path])
            except OSError as error:
                # A new folder may hold something that is not the run's to take away.
                self._note(path, "left" if error.errno == errno.ENOTEMPTY and due[path][0] is None else "failed")

    def _note(self, path: Path, fate: Fate) -> None:
        self.undone.paths[str(path)] = fate

    def _has_copy(self, entry: Entry) -> bool:
        with suppress(OSError), self.store.copy_of(entry).open("rb") as copy:
            return hashlib.file_digest(copy, "sha256").digest() == entry.content
        return False

    def _clear(self, path: Path, old: Entry | None, present: Entry | None) -> None:
        if present is None:
            return
        with opened_folder(self.root, path.parts[:-1]) as folder:
            if present.kind == "cache":
                shutil.rmtree(path.name, dir_fd=folder, ignore_errors=True)
            elif present.kind == "folder":
                if old is None or old.kind != "folder":
                    os.rmdir(path.name, dir_fd=folder)
            else:
                # The user may have edited the file while the run went on.
                self._keep_copy(path)
                if old is None or old.kind != "file":
                    os.unlink(path.name, dir_fd=folder)

    def _put_back(self, path: Path, old: Entry | None, present: Entry | None) -> None:
        if old is None:
            return
        with opened_folder(self.root, path.parts[:-1], create=True) as folder:
            if old.kind == "link":
                os.symlink(os.fsdecode(old.content), path.name, dir_fd=folder)
            elif old.kind == "file":
                with self.store.copy_of(old).open("rb") as copy, replacing(folder, path.name, old.mode) as file:
                    shutil.copyfileobj(copy, file)
            elif present is None or present.kind != "folder":
                with suppress(FileExistsError):
                    os.mkdir(path.name, dir_fd=folder)

    def _unlock(self, path: Path, old: Entry | None, present: Entry | None) -> None:
        """The run may have made a folder read-only."""
        if present and present.kind == "folder" and present.mode & stat.S_IRWXU != stat.S_IRWXU:
            with opened_folder(self.root, path.parts[:-1]) as folder:
                os.chmod(path.name, present.mode | stat.S_IRWXU, dir_fd=folder)

    def _lock(self, path: Path, old: Entry | None, present: Entry | None) -> None:
        if old and old.kind == "folder":
            with opened_folder(self.root, path.parts) as folder:
                os.fchmod(folder, old.mode)

    def _keep_copy(self, path: Path) -> None:
        if self.undone.displaced is None:
            (self.store.folder / "displaced").mkdir(exist_ok=True)
            prefix = f"{datetime.now():%Y%m%d-%H%M%S}-"
            self.undone.displaced = Path(tempfile.mkdtemp(prefix=prefix, dir=self.store.folder / "displaced"))
        copy = self.undone.displaced / path
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(self.root / path, copy, follow_symlinks=False)
