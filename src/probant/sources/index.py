"""Finding, among thousands of files, the few that bear on a statement. The index is kept between runs."""

import hashlib
import os
import sqlite3
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary, finalize

from probant.nli.cache import cache_root
from probant.sources.document import Document
from probant.sources.library import Library
from probant.sources.retrieval import terms
from probant.sources.source import Source

FEW_FILES = 64
"""Up to this many, every passage of every file is searched."""

_FORMAT = 2
"""Raise it whenever the tables, the readers or `terms` change."""
_SOURCES_KEPT = 12
_STRETCHES_RANKED = 200
_STRETCH = 120
"""Terms ranked together, so that a long file does not win by having every word somewhere."""
_RAREST_TERMS = 10
_UNREAD = "unreadpart"
"""Marks a document that could not all be read. No word gives so long a term."""
_LOCK_SECONDS = 600
_TABLES = """
    CREATE VIRTUAL TABLE IF NOT EXISTS stretch USING fts5(terms, content='', tokenize='ascii');
    CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(stretch, row);
    CREATE TABLE IF NOT EXISTS owner (stretch INTEGER PRIMARY KEY, sha256 TEXT);
    CREATE TEMP TABLE present (sha256 TEXT PRIMARY KEY);
"""

_indexes: WeakKeyDictionary[Library, "_Index | None"] = WeakKeyDictionary()
_lock = threading.Lock()


def narrowed(library: Library, statement: str) -> Library:
    """The library itself if it is small; else those of its files that have most of the statement's rare words."""
    if len(library) <= FEW_FILES:
        return library
    with _lock:
        if library not in _indexes:
            # Text that was not given as files leaves nothing on the disk.
            files = [source for source in library if source.sha256]
            _indexes[library] = _open(files) if files and all(source.origin for source in files) else None
        index = _indexes[library]
        return Library(index.best(statement)) if index else library


class _Index:
    """Files are known by their content, so one that moves is not read again, and one that changes is."""

    def __init__(self, file: Path | str, sources: list[Source]) -> None:
        self._sources: dict[str, list[Source]] = defaultdict(list)
        for source in sources:
            self._sources[source.sha256].append(source)
        self._counts: dict[str, tuple[int, str] | None] = {}
        self._database = sqlite3.connect(file, timeout=_LOCK_SECONDS, check_same_thread=False)
        self.close = finalize(self, self._database.close)
        try:
            self._database.executescript(_TABLES)
            with self._database:
                self._update()
        except BaseException:
            self.close()
            raise

    def best(self, statement: str) -> list[Source]:
        counts = filter(None, map(self._counted, set(terms(statement))))
        query = " OR ".join(f'"{term}"' for _, term in sorted(counts)[:_RAREST_TERMS])
        # With no word in common, any files will do to show that.
        found = (self._holding(query or '""') or list(self._sources))[:_SOURCES_KEPT]
        # A scanned file may hold any statement.
        return [self._sources[sha256][0] for sha256 in dict.fromkeys(found + self._holding(_UNREAD)[:1])]

    def _counted(self, term: str) -> tuple[int, str] | None:
        """How many stretches hold a term, and the term. SQLite walks them all to tell."""
        if term not in self._counts:
            found = self._database.execute("SELECT doc, term FROM vocabulary WHERE term = ?", [term])
            self._counts[term] = found.fetchone()
        return self._counts[term]

    def _holding(self, query: str) -> list[str]:
        ranked = self._database.execute(
            "SELECT sha256 FROM stretch JOIN owner ON owner.stretch = stretch.rowid JOIN present USING (sha256)"
            " WHERE stretch.terms MATCH ? ORDER BY rank, sha256 LIMIT ?",
            [query, _STRETCHES_RANKED],
        )
        return list(dict.fromkeys(sha256 for (sha256,) in ranked))

    def _update(self) -> None:
        run = self._database.execute
        run("BEGIN IMMEDIATE")
        self._database.executemany("INSERT INTO present VALUES (?)", ([sha256] for sha256 in self._sources))
        known = {sha256 for (sha256,) in run("SELECT DISTINCT sha256 FROM owner")}
        # An index that keeps no text cannot forget one file, so it starts again once most of it is out of date.
        if 2 * len(known - self._sources.keys()) > len(known):
            run("INSERT INTO stretch (stretch) VALUES ('delete-all')")
            run("DELETE FROM owner")
            known = set()
        for sha256, (source, *_) in self._sources.items():
            if sha256 in known:
                continue
            found = terms(f"{Path(source.id).stem} {source.text}") if source.text else []
            if isinstance(source, Document) and (source.problem or source.content.scanned):
                found.append(_UNREAD)
            for start in range(0, len(found) or 1, _STRETCH * 3 // 4):
                row = run("INSERT INTO owner (sha256) VALUES (?)", [sha256]).lastrowid
                run(
                    "INSERT INTO stretch (rowid, terms) VALUES (?, ?)", [row, " ".join(found[start : start + _STRETCH])]
                )


def _open(files: list[Source]) -> _Index:
    folders = sorted({os.path.dirname(os.path.abspath(source.origin or "")) for source in files})  # noqa: PTH100, PTH120
    place = hashlib.sha256(os.fsencode(os.path.commonprefix(folders))).hexdigest()[:16]  # noqa: RUF071
    file = cache_root() / "indexes" / f"{place}-{_FORMAT}.sqlite"
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _Index(file, files)
    except (OSError, sqlite3.DatabaseError):
        # A damaged index is built again by the next run; a cache that cannot be written only costs time.
        with suppress(OSError):
            file.unlink()
        return _Index(":memory:", files)
