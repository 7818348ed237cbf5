"""Telling whether a run changed a folder that is not copied, so that undo can say so."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from probant.agent.workspace.sensitive import CACHES

# Running the tests or a build rewrites these, and nothing is lost.
_REBUILT = CACHES | {".cache", ".tmp", ".vite", ".vite-temp", ".vitest"}
_HISTORY = ("HEAD", "packed-refs", "refs")


def fingerprint(folder: Path) -> bytes:
    """A digest of its files' names, sizes and dates. In `.git`, only branches and tags count."""
    if _is_build_output(folder):
        return b""
    digest, pending = hashlib.sha256(), [str(folder)]
    while pending:
        only_history = (current := pending.pop()) == str(folder) and folder.name == ".git"
        with suppress(OSError), os.scandir(current) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name in _REBUILT or (only_history and entry.name not in _HISTORY):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                else:
                    status = entry.stat(follow_symlinks=False)
                    digest.update(os.fsencode(f"{entry.path} {status.st_size} {status.st_mtime_ns}\0"))
    return digest.digest()


def _is_build_output(folder: Path) -> bool:
    """Such as Cargo's `target`. uv gives its virtualenvs the same tag."""
    tagged, virtualenv = (os.path.lexists(folder / name) for name in ("CACHEDIR.TAG", "pyvenv.cfg"))
    return folder.name in (".tox", ".nox") or (tagged and not virtualenv)
