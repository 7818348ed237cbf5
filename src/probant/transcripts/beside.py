"""The files that belong to a transcript. A path that it names is never followed: only its last part is used."""

import re
from collections.abc import Iterable
from pathlib import Path

from probant.decoding import read_bytes
from probant.errors import ProbantError
from probant.transcripts.records import LARGEST_FILE

_PLAIN_NAME = re.compile(r"\w[\w.-]{0,200}")
_HEAD_BYTES = 4096


def is_plain_name(name: str) -> bool:
    """Whether a name from a transcript is safe in a path or a glob."""
    return bool(_PLAIN_NAME.fullmatch(name))


def files_in(folder: Path, pattern: str) -> list[Path]:
    """The regular files that match, less those that a link leads out of the folder."""
    try:
        root = folder.resolve()
        return sorted(path for path in folder.glob(pattern) if path.is_file() and path.resolve().is_relative_to(root))
    except OSError:
        return []


def head(path: Path) -> str:
    """Enough of a file to tell whose it is."""
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES).replace(b"\0", b"").decode(errors="replace")
    except OSError:
        return ""


def saved_output(folder: Path, inside: Iterable[str], named: str) -> str | None:
    """A long output that the client put in a file of that name, in one of these subfolders."""
    name = re.split(r"[/\\]", named)[-1]
    if not is_plain_name(name):
        return None
    try:
        for place in inside:
            for path in files_in(folder, f"{place}/{name}"):
                return read_bytes(path, LARGEST_FILE).decode(errors="replace")
    except ProbantError:
        pass
    return None
