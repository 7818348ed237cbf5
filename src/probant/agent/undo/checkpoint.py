"""Recording a run, so that it can be undone even if it crashes."""

import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from probant.agent.undo.store import Entry, Run, Scan, Store
from probant.agent.workspace import Workspace
from probant.errors import ProbantError

# Waits for this process to end, however it ends, and dates that moment. It holds the run's lock until then.
_WITNESS = 'read line; echo > "$0"'


class Checkpoint:
    """The workspace as it was before a run's first write. Threads may share it."""

    def __init__(self, workspace: Workspace) -> None:
        self._store = Store(workspace)
        self._lock = threading.Lock()
        self._open: tuple[Path, subprocess.Popen[bytes]] | None = None

    def begin(self) -> None:
        """Call before anything that may write. Only the first call copies. Raises ProbantError if it cannot."""
        import fcntl

        with self._lock:
            if self._open:
                # The last sign of life, should the witness die with this process.
                with suppress(OSError):
                    self._open[0].with_suffix(".alive").touch()
                return
            with self._store.locked():
                for earlier in self._store.runs():
                    with suppress(ProbantError):
                        close_if_crashed(self._store, earlier)
                before = self._store.snapshot()
                run = self._store.folder / "runs" / f"{before.time:020}"
                with run.with_suffix(".alive").open("w") as alive:
                    fcntl.flock(alive, fcntl.LOCK_EX)
                    command = ["/bin/sh", "-c", _WITNESS, alive.name]
                    witness = subprocess.Popen(
                        command, stdin=subprocess.PIPE, stdout=alive, stderr=alive, env={}, start_new_session=True
                    )
                self._store.save(run, Run(format=1, before=before))
                self._open = run, witness

    def finish(self) -> int:
        """Record what changed since `begin`, and return how many paths did. A later `begin` starts another run."""
        with self._lock:
            if not self._open:
                return 0
            (run, witness), self._open = self._open, None
            with self._store.locked():
                witness.communicate()
                changed = _close(self._store, run, None) if run.exists() else 0
                self._store.prune()
            return changed


def is_running(run: Path) -> bool:
    import fcntl

    try:
        with run.with_suffix(".alive").open() as alive:
            fcntl.flock(alive, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


def close_if_crashed(store: Store, run: Path) -> None:
    """Finish the record of a run that could not: what changed after its last sign of life is not its doing."""
    alive = run.with_suffix(".alive")
    if alive.exists() and not is_running(run):
        _close(store, run, alive.stat().st_mtime_ns)


def _close(store: Store, run: Path, ended: int | None) -> int:
    record = store.load(run)
    changes = record.changes
    if changes is None:
        before, after, changes = record.before, store.rescan(record.before), {}
        for name in before.entries.keys() | after.entries.keys():
            old, new = before.entries.get(name), after.entries.get(name)
            if old != new:
                is_later = ended and new and new.kind in ("file", "link") and after.stamps[name][0] > ended
                changes[name] = old, Entry("unknown") if is_later else new
    count = sum(not is_cache(*pair) for pair in changes.values())
    if count:
        store.save(run, Run(format=1, before=Scan(time=record.before.time), changes=changes))
        run.with_suffix(".alive").unlink(missing_ok=True)
    else:
        store.forget(run)
    return count


def is_cache(old: Entry | None, new: Entry | None) -> bool:
    return all(entry is None or entry.kind == "cache" for entry in (old, new))
