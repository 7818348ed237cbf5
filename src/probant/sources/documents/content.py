"""What a reader finds in a document, whatever its format."""

import re
from typing import Literal

from msgspec import Struct

from probant.messages import Message

MAX_CHARACTERS = 50_000_000
MAX_CELLS = 5_000_000

SPANNED = "\x07"
"""The value of a cell that is merged into the one on its left."""
PAGE_NUMBER = re.compile(r"[-–— ]*(?:(?:page|p\.) ?)?(\d{1,5}|[ivx]{1,6})(?: ?(?:/|of|sur) ?\d+)?[-–— ]*", re.I)

Row = tuple[int, dict[int, str]]
"""A row's number, and the cells that hold something by column. Both count from 1."""


class Unreadable(Exception):
    """A file is refused. `code` names the entry of `document.toml` that says why."""

    def __init__(self, code: str, **values: object) -> None:
        super().__init__(code)
        self.code, self.values = code, values

    def about(self, path: str) -> Message:
        return Message(f"document.{self.code}", path=path, **self.values)


class Block(Struct):
    """A paragraph, a heading or a table. Texts may hold the marks of `inline.py`."""

    kind: Literal["text", "heading", "item", "note", "margin", "code", "table"]
    """A `margin` is a running header or the like: evidence in a source, but no claim in a report."""
    text: str = ""
    unit: int = 0
    """The position of its page, slide or sheet."""
    label: str = ""
    """A note's mark, or the number of an item."""
    glue: str | None = None
    """What joins it to the block before, if it is the rest of that paragraph on a new page."""
    rows: list[Row] = []
    header_rows: int = 0
    """How many of the first rows the document itself calls headers."""


class Identity(Struct):
    """What a document says of itself, by which a reference may name it."""

    titles: list[str] = []
    authors: list[str] = []
    dates: list[str] = []
    addresses: list[str] = []
    """Its own URLs and DOIs."""
    opening: str = ""
    """Its first lines."""


class Content(Struct):
    """A document in reading order."""

    blocks: list[Block] = []
    unit: Literal["page", "slide", "sheet"] | None = None
    labels: list[str] = []
    """Each unit's printed number or name."""
    identity: Identity | None = None
    scanned: list[int] = []
    """The units that are pictures without text."""
    paywalled: bool = False
    """A web page asks its reader to pay or to sign in."""

    @property
    def scanned_pages(self) -> str:
        return ", ".join(str(unit + 1) for unit in self.scanned[:10]) + "…" * (len(self.scanned) > 10)


class CellBudget:
    """Merged and repeated cells let a few bytes ask for any number of cells."""

    def __init__(self) -> None:
        self._left = MAX_CELLS

    def spend(self, cells: int) -> None:
        self.require(cells)
        self._left -= cells

    def require(self, cells: int) -> None:
        if cells > self._left:
            raise Unreadable("too_many_cells", millions=MAX_CELLS // 10**6)


def too_long() -> Unreadable:
    return Unreadable("too_long", millions=MAX_CHARACTERS // 10**6)
