"""The sources of one check, and the names that they answer to."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from probant.errors import ProbantError
from probant.messages import Message
from probant.sources.document import Document
from probant.sources.files import read_sources
from probant.sources.source import Source
from probant.sources.works import Works, tokens

PathName = str | os.PathLike[str]
Sources = Mapping[str, str] | PathName | Iterable[PathName]
"""Texts by id, or the paths of files and folders."""

_URL = re.compile(r"(https?://[^/?#]*)([^?#]*)([^#]*)", re.IGNORECASE)
_FILE_URL = re.compile(r"^file://(?:localhost)?(?:/(?=[a-z]:))?", re.IGNORECASE)
_SUFFIX = re.compile(r"(?<=[^/])\.[A-Za-z]\w{0,7}$")
_CLIMB = re.compile(r"^(?:\.\./)+(?=[^/]+/)")
_DEEPEST_NAME = 32


class Library:
    """All that a report may cite. Looking a name up opens nothing but these sources."""

    def __init__(self, sources: Iterable[Source] = (), references: Mapping[str, str] | None = None) -> None:
        """`references` says which source a reference names, such as `{"INSEE (2024)": "emploi.pdf"}`."""
        self._sources = list(sources)
        self._by_id = {source.id: source for source in self._sources}
        self._references = dict(references or {})
        self._mapped: dict[tuple[str, ...], list[Source]] = {}
        for reference, name in self._references.items():
            if len(found := self._by_name(os.fspath(name))) != 1:
                raise ProbantError(Message("source.map_target", reference=reference, name=name))
            self._mapped[tokens(reference)] = found

    @classmethod
    def load(
        cls, sources: Sources, exclude: Path | None = None, references: Mapping[str, str] | None = None
    ) -> "Library":
        """Take texts by id, or read files and folders, leaving out `exclude` (the report).

        A missing path raises ProbantError. What exists but cannot be read becomes a source with a `problem`.
        """
        if isinstance(sources, Mapping):
            for id, text in sources.items():
                if not isinstance(text, str):
                    raise ProbantError(Message("source.not_text", id=id))
            return cls((Source.from_text(str(id), text) for id, text in sources.items()), references)
        paths = [sources] if isinstance(sources, str | os.PathLike) else sources
        return cls(read_sources((os.fspath(path) for path in paths), exclude), references)

    def extended(self, sources: Iterable[Source]) -> "Library":
        """The same with more sources."""
        return Library([*self, *sources], self._references)

    def __iter__(self) -> Iterator[Source]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)

    def ids(self, name: str) -> list[str]:
        """The ids of the sources that `find` gives."""
        return [source.id for source in self.find(name)]

    def find(self, name: str) -> list[Source]:
        """The sources that fit `name` best: none, one, or several if it is ambiguous.

        An id comes first, then a reference that the user mapped, a file's name, and the work that a reference
        names. `Budget!` gives the workbooks that have a sheet of that name.
        """
        if name in self._by_id:
            return [self._by_id[name]]
        if name.endswith("!"):
            return [source for source in self if isinstance(source, Document) and source.has_sheet(name[:-1])]
        mapped = self._mapped.get(tokens(name)) if self._mapped else None
        return mapped or self._by_name(name) or self._works.named(name)

    @cached_property
    def _works(self) -> Works:
        return Works(self._sources)

    def _by_name(self, name: str) -> list[Source]:
        """In order: an id, a whole path or URL, the end of a path, the same without its suffix; then all
        these again whatever the letter case, Unicode form and percent-encoding; then `s3` for `3`.
        """
        if name in self._by_id:
            return [self._by_id[name]]
        # A link from a report in a neighbouring folder, `../sources/a.md`, still names its folder.
        for key in (_plain(name), _CLIMB.sub("", _plain(name))):
            if found := _first_hit(self._exact, key) or _first_hit(self._loose, _folded(key)):
                return found
        return self._by_name(f"s{name}") if name.isdecimal() else []

    @cached_property
    def _exact(self) -> list[dict[str, list[Source]]]:
        return self._indexes(str)

    @cached_property
    def _loose(self) -> list[dict[str, list[Source]]]:
        return self._indexes(_folded)

    def _indexes(self, spell: Callable[[str], str]) -> list[dict[str, list[Source]]]:
        """Sources by name: one index for each kind of name, the best kind first."""
        indexes: list[dict[str, list[Source]]] = [defaultdict(list) for _ in range(3)]
        for source in self._sources:
            for index, names in zip(indexes, _names(source), strict=True):
                for name in set(map(spell, names)):
                    index[name].append(source)
        return indexes


def _first_hit(indexes: list[dict[str, list[Source]]], name: str) -> list[Source]:
    return next((list(index[name]) for index in indexes if name in index), [])


def _names(source: Source) -> tuple[set[str], set[str], set[str]]:
    """A source's whole names, the ends of its paths, and those without their suffix."""
    whole = {_plain(name) for name in (source.id, source.origin, *source.paths) if name}
    paths = [name.strip("/").split("/")[-_DEEPEST_NAME:] for name in whole if not _URL.match(name)]
    ends = {"/".join(parts[start:]) for parts in paths for start in range(len(parts))}
    return whole, ends, {_SUFFIX.sub("", end) for end in ends}


def _plain(name: str) -> str:
    """One spelling for the ways of writing the same path or URL."""
    name = name.strip()
    if url := _URL.match(name):
        return url[1].lower() + url[2].rstrip("/") + url[3]
    return posixpath.normpath(_FILE_URL.sub("", name).replace("\\", "/"))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", unquote(name)).casefold().replace("’", "'")
