"""The web pages that a report cites, as sources. Nothing here runs unless the user asks for it."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from probant.decoding import read_bytes
from probant.errors import ProbantError
from probant.messages import Message
from probant.nli.cache import cache_root
from probant.sources.document import Document
from probant.sources.files import MAX_DOCUMENT_BYTES, with_content
from probant.sources.source import Source
from probant.sources.web.addresses import is_public
from probant.sources.web.copies import store, stored
from probant.sources.web.download import Download, Limits, download

MAX_URLS = 500
WEB_ADDRESS = re.compile(r"https?://|www\.", re.I)

_AT_ONCE = 8
_FEWEST_WORDS = 3
_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "text/csv": ".csv", "application/json": ".json"}
_TEXT_SUFFIXES = (".md", ".csv", ".tsv", ".log", ".py", ".toml", ".yaml", ".yml")
_SIGNATURES = {b"%PDF-": ".pdf", b"PK\x03\x04": ".zip"}


@dataclass(frozen=True, kw_only=True)
class Fetch:
    """How cited URLs are fetched."""

    allow_private: bool = False
    """Also connect to this machine and to private networks."""
    seconds: float = Limits.seconds
    pages: Path | None = None
    """A folder of copies, used in place of the web where it has one. By default, each run fetches anew."""

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= 3600:
            raise ProbantError(Message("fetch.bad_timeout"))

    def sources(self, urls: Iterable[str]) -> list[Source]:
        """One source a URL. A page that could not be had becomes a source with a `problem`."""
        wanted = list(dict.fromkeys(url.partition("#")[0] for url in urls))
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            fetched = list(pool.map(self._source, wanted[:MAX_URLS]))
        excess = [
            Source(url, "", problem=Message("fetch.too_many", url=url, most=MAX_URLS)) for url in wanted[MAX_URLS:]
        ]
        return fetched + excess

    def _source(self, url: str) -> Source:
        try:
            copy = (stored(self.pages, url) if self.pages else None) or self._download(url)
            load = partial(read_bytes, copy, MAX_DOCUMENT_BYTES)
            source = with_content(Source(url, "", str(copy)), load(), load)
        except ProbantError as error:
            return Source(url, "", problem=error.message)
        if source.problem or len(source.text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS:
            return source
        code = "fetch.paywall" if isinstance(source, Document) and source.content.paywalled else "fetch.no_text"
        return Source(url, "", str(copy), source.sha256, Message(code, url=url))

    def _download(self, url: str) -> Path:
        limits = Limits(seconds=self.seconds, allows=(lambda _: True) if self.allow_private else is_public)
        page = download(f"https://{url}" if url.lower().startswith("www.") else url, limits)
        return store(self.pages or cache_root() / "pages", url, page.url, *_as_file(page))


def _as_file(page: Download) -> tuple[str, bytes]:
    """A suffix and bytes that read the same without the server's headers."""
    data, own = page.data, PurePosixPath(page.url.partition("?")[0]).suffix.lower()
    if suffix := next((suffix for start, suffix in _SIGNATURES.items() if page.data.startswith(start)), None):
        return own if suffix == ".zip" and own in (".docx", ".xlsx", ".pptx", ".ods", ".odt") else suffix, data
    with suppress(LookupError, ValueError):
        # Many servers say Latin-1 whatever they send, and that is told from the bytes anyway.
        if page.charset and page.charset not in ("iso-8859-1", "us-ascii"):
            data = data.decode(page.charset).encode()
    return _SUFFIXES.get(page.media_type) or (own if own in _TEXT_SUFFIXES else ".txt"), data
