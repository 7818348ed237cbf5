"""Each client's way to describe an edit, as a `Change`."""

import re
from collections.abc import Iterable
from typing import Literal

from probant.transcripts.events import Change

Kind = Literal["created", "edited", "deleted"]

KINDS: dict[str, Kind] = {"add": "created", "delete": "deleted"}
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.MULTILINE)


def written(path: str, content: str, *, created: bool, diff: str | None = None) -> Change:
    """A file that was written whole."""
    if created:
        lines = content.splitlines()
        diff = "\n".join([f"@@ -0,0 +1,{len(lines)} @@", *(f"+{line}" for line in lines)])
    return Change(path=path, kind="created" if created else "edited", diff=diff or None, text=content)


def replaced(path: str, pairs: Iterable[tuple[str, str]]) -> Change:
    """Old text gave way to new, at lines that are not known."""
    from difflib import unified_diff

    rows = [
        "@@" if row.startswith("@@") else row
        for old, new in pairs
        for row in list(unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=len(old) + 1))[2:]
    ]
    return Change(path=path, diff="\n".join(rows) or None)


def patched(patch: str) -> list[Change]:
    """What a text in the format of `apply_patch` asks for."""
    parts = _PATCHED_FILE.split(patch.partition("*** End Patch")[0])
    return [
        Change(path=path.strip(), kind=KINDS.get(verb.lower(), "edited"), diff=body or None)
        for verb, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]
