"""Opening files below a folder without following any link, so that a path stays what it was when checked."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO


@contextmanager
def opened_folder(root: Path, parts: Sequence[str], *, create: bool = False) -> Iterator[int]:
    """A descriptor of `root/parts`. Raises OSError if a part is a link."""
    folder = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for part in parts:
            if create:
                with suppress(FileExistsError):
                    os.mkdir(part, dir_fd=folder)
            parent, folder = folder, os.open(part, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=folder)
            os.close(parent)
        yield folder
    finally:
        os.close(folder)


def open_regular(folder: int, name: str) -> BufferedReader:
    """A regular file of `folder`, for reading. Raises OSError for anything else."""
    require_regular(os.lstat(name, dir_fd=folder))
    # Opening a pipe would wait for a writer.
    file = os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder), "rb")
    try:
        require_regular(os.fstat(file.fileno()))
    except OSError:
        file.close()
        raise
    return file


def require_regular(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise OSError(errno.EISDIR, "it is a folder")
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")


@contextmanager
def replacing(folder: int, name: str, mode: int | None = None) -> Iterator[BinaryIO]:
    """A new file that takes the place of `name` once it is whole. Without `mode`, the umask decides."""
    draft = f".probant-{secrets.token_hex(6)}.partial"
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else 0o600, dir_fd=folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            # Under sudo or in a container, the user's file must not become root's.
            with suppress(OSError):
                former = os.lstat(name, dir_fd=folder)
                os.fchown(descriptor, former.st_uid, former.st_gid)
            if mode is not None:
                os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft, dir_fd=folder)
        raise
