"""A PDF's pieces and pages, and what passes between probant and the processes that read them."""

import re
from typing import IO

import msgspec
from msgspec import Struct

from probant.sources.documents.content import Block

MAX_PAGES = 20_000
PAGE_SECONDS = 30
MEMORY_BYTES = 1_000_000_000
STOPS = (".", "!", "?", ":", '."', ".”", "»", ".)")
_OPEN_END = re.compile(r"\s(?:[a-zà-ÿ]+|\S+,)$")


class Piece(Struct, gc=False):
    """Words on one line with no wide gap between them. `y` is the baseline, and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    gaps: tuple[tuple[int, float, float], ...] = ()
    """Spaces that might part cells after all: the position of each in `text`, and its left and right."""
    is_cell: bool = False
    """It is known to be a cell of its own, however near its neighbour."""


class Page(Struct):
    """What is read of a page before its neighbours are known."""

    label: str = ""
    blocks: list[Block] = []
    above: list[str] = []
    """Lines set apart at the top, which may be a running header."""
    below: list[str] = []
    is_picture: bool = False
    """It shows something, but holds no text that can be read."""


class Request(Struct):
    """Asks for a PDF's pages from `first` up to `last`, counted from 0."""

    data: bytes
    first: int
    last: int


class Reply(Struct):
    """Those of the pages that exist, or the code of a refusal."""

    pages: list[Page] = []
    count: int = 0
    metadata: dict[str, str] = {}
    refusal: str = ""


def runs_on(text: str, following: str) -> bool:
    """Whether a sentence that is cut by the end of a column or page goes on in `following`."""
    if text.endswith(STOPS):
        return False
    return text.endswith("\ufffe") or following[0].islower() or (len(text) > 30 and bool(_OPEN_END.search(text[-30:])))


def send(stream: IO[bytes], value: Request | Reply) -> None:
    message = msgspec.msgpack.encode(value)
    stream.write(len(message).to_bytes(8))
    stream.write(message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """The next message; empty if the other side has ended."""
    size = int.from_bytes(stream.read(8))
    message = stream.read(size)
    return message if len(message) == size else b""
