"""The text of a result's sources, which the result does not hold.

A result may come from anyone, so a path in it proves nothing: a file is used only if it has the recorded hash.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from probant.errors import ProbantError
from probant.results import SourceRecord
from probant.spotcheck.stored import Stored

if TYPE_CHECKING:
    from probant.sources.source import Source

LARGEST_FILE = 500_000_000


class Texts:
    """Finds a source among those that the user gave again, else where the result says that it was."""

    def __init__(self, stored: Stored, given: Iterable["Source"] = ()) -> None:
        wanted = {record.sha256 for result in stored.results for record in result.sources} if given else ()
        self._by_digest = {source.sha256: source for source in given if source.sha256 and source.sha256 in wanted}
        self._digests: dict[Path, str | None] = {}
        self._found: dict[SourceRecord, Source | None] = {}
        # The check may have run here, in the result's folder, or above it, as with `-o out/result.json`.
        self._folders = list(dict.fromkeys([Path.cwd(), *stored.path.absolute().parents]))

    def source(self, record: SourceRecord) -> "Source | None":
        """The source as it was checked, if it can be had and read."""
        if record not in self._found:
            source = self._by_digest.get(record.sha256 or "") or self._reread(record)
            self._found[record] = source if source and not source.problem else None
        return self._found[record]

    def changed(self, record: SourceRecord) -> bool:
        """Whether the file is there with another content, and nowhere as it was checked."""
        if not record.sha256 or record.sha256 in self._by_digest:
            return False
        digests = set(map(self._digest, self._places(record))) - {None}
        return bool(digests) and record.sha256 not in digests

    def _reread(self, record: SourceRecord) -> "Source | None":
        for path in self._places(record):
            if record.sha256 and self._digest(path) == record.sha256:
                from probant.sources.library import Library

                with suppress(ProbantError):
                    return next((source for source in Library.load([path]) if source.sha256 == record.sha256), None)
        return None

    def _places(self, record: SourceRecord) -> Iterator[Path]:
        # A check on Windows writes backslashes. Two in front name another machine, which is not ours to call.
        origin = (record.origin or "").replace("\\", "/")
        if origin and not origin.startswith(("//", "/??/")):
            yield from dict.fromkeys(folder / origin for folder in self._folders)

    def _digest(self, path: Path) -> str | None:
        if path not in self._digests:
            self._digests[path] = None
            with suppress(OSError, ValueError):
                if path.is_file() and (size := path.stat().st_size) <= LARGEST_FILE:
                    with path.open("rb") as file:
                        # No more than its stated size: some of the system's files claim none, and never end.
                        self._digests[path] = hashlib.sha256(file.read(size)).hexdigest()
        return self._digests[path]
