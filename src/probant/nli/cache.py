"""Folders that are built once for each user, and are either whole or absent."""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

from probant.errors import ModelError
from probant.messages import Message

_INVENTORY = "inventory.json"


def cache_root() -> Path:
    """`PROBANT_CACHE`, else the system's place for a user's caches."""
    from platformdirs import user_cache_path

    chosen = os.environ.get("PROBANT_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("probant", appauthor=False)


def cached_folder(key: str, fill: Callable[[Path], None]) -> Path:
    """The folder named `key`, which `fill` writes if it is missing or damaged. An intact one is only read."""
    folder = cache_root() / key
    if not _is_intact(folder):
        try:
            _build(folder, fill)
        except OSError as error:
            raise ModelError(Message("model.cache", folder=folder.parent, cause=error.strerror or error)) from error
    return folder


def _build(folder: Path, fill: Callable[[Path], None]) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if _is_intact(folder):  # another process built it while this one waited
            return
        draft = Path(f"{folder}.draft")
        for leftover in (draft, folder):
            shutil.rmtree(leftover, ignore_errors=True)
        draft.mkdir()
        try:
            fill(draft)
            files = {file.name: [*_stamp(file), _checksum(file)] for file in draft.iterdir() if file.is_file()}
            (draft / _INVENTORY).write_text(json.dumps(files), encoding="utf-8")
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _is_intact(folder: Path) -> bool:
    """Only files whose size or date has changed are read through, so the usual start costs nothing."""
    try:
        files = json.loads((folder / _INVENTORY).read_bytes())
        return bool(files) and all(
            _stamp(folder / name) == stamp or _checksum(folder / name) == checksum
            for name, (*stamp, checksum) in files.items()
        )
    except (OSError, ValueError):
        return False


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
