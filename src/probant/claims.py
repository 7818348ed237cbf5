"""What a report says, before any check."""

from msgspec import Struct

Span = tuple[int, int]
"""Start and end in characters: `text[start:end]`."""


class Citation(Struct, frozen=True, omit_defaults=True):
    """A claim's pointer to a source."""

    source: str
    """The source's id if the name fits exactly one, else the name as written."""
    lines: tuple[int, int] | None = None
    """First and last cited line, from 1."""
    page: str | None = None
    """Or a slide; as written, so perhaps a range."""
    sheet: str | None = None
    cells: str | None = None
    """`B7`, `B7:C9`, or rows alone: `7`."""
    external: bool = False
    """A URL or a publication, which may well exist although it was not supplied."""


class Claim(Struct, frozen=True):
    """One statement of a report."""

    text: str
    """The report's own characters at `span`."""
    span: Span
    statement: str
    """What is checked: the text without markup or citations, with its lead-in or its table's headers."""
    citations: tuple[Citation, ...] = ()
    context: str = ""
    """The statement before, which gives a pronoun its sense."""
    not_found: bool = False
    """The author says here that they found no answer."""
