"""One HTML, Markdown or JUnit document, for one result or for a batch of any size."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO, Literal, Protocol, TextIO

from probant.messages import Language, Message
from probant.render.html import Html
from probant.render.junit import JUnit
from probant.render.markdown import Markdown
from probant.render.totals import Totals
from probant.results import Result

DocumentFormat = Literal["html", "markdown", "junit"]

_KEPT_IN_MEMORY = 8_000_000
_CHUNK = 1 << 16


class Markup(Protocol):
    """The parts of a document in one format. Every text comes to it unescaped."""

    def head(self, totals: Totals, unusable: int, notes: Sequence[str]) -> Iterable[str]: ...
    def result(self, result: Result, title: str, first: int) -> Iterable[str]: ...
    def error(self, title: str, problem: str) -> Iterable[str]: ...
    def tail(self) -> Iterable[str]: ...


class Document:
    """Takes results one by one. Claims are numbered through the whole document, as `review` numbers them."""

    def __init__(self, markup: Markup, body: IO[str], lang: Language) -> None:
        self.notes: list[str] = []
        """Sentences that stand under the totals."""
        self._markup, self._body, self._lang = markup, body, lang
        self._totals, self._unusable = Totals(), 0

    def add(self, result: Result, title: str = "") -> None:
        """A result, under a title if it is one of several."""
        self._body.writelines(self._markup.result(result, title, self._totals.counts.total() + 1))
        self._totals.add(result.claims)

    def add_error(self, title: str, problem: str) -> None:
        """A case that could not be checked."""
        self._body.writelines(self._markup.error(title, problem))
        self._unusable += 1

    def parts(self) -> Iterator[str]:
        """The whole text, once everything has been added."""
        self._body.seek(0)
        notes = [*self._totals.by_tier(self._lang)]
        if self._unusable:
            notes.append(Message("page.unusable", count=self._unusable))
        head = self._markup.head(self._totals, self._unusable, [note.say(self._lang) for note in notes] + self.notes)
        return chain(head, iter(partial(self._body.read, _CHUNK), ""), self._markup.tail())


@contextmanager
def open_document(stream: TextIO, output_format: DocumentFormat, lang: Language) -> Iterator[Document]:
    """A document that is written when the block ends well: its totals come first, so the rest waits on disk."""
    markups: dict[DocumentFormat, Markup] = {"html": Html(lang), "markdown": Markdown(lang), "junit": JUnit(lang)}
    with SpooledTemporaryFile(_KEPT_IN_MEMORY, "w+", encoding="utf-8", newline="") as body:
        document = Document(markups[output_format], body, lang)
        yield document
        unicode = (stream.encoding or "utf-8").lower().replace("-", "") == "utf8"
        for part in document.parts():
            # All three formats read character references, which survive a pipe in any encoding.
            stream.write(part if unicode else part.encode("ascii", "xmlcharrefreplace").decode())
    stream.flush()
