"""The unit of evidence."""

from typing import Literal

from msgspec import Struct

from probant.claims import Span


class Passage(Struct, frozen=True):
    """A sentence, a table's row, a few JSON fields or a line of code or log."""

    span: Span
    """Where it stands in the source's text."""
    text: str
    """How a reviewer reads it: on one line, a row's values with their headers, JSON as `key: value`."""
    kind: Literal["sentence", "heading", "row", "fields", "line"] = "sentence"
    cells: tuple[tuple[str, str], ...] = ()
    """For a row or JSON fields, each (header, value)."""
    group: int = 0
    """Shared by the passages of one paragraph, table, JSON array or block of lines."""
    label: str = ""
    """The start of `text` that only names its file or command, and need not be read twice."""
    prominence: float = 0.0
    """How likely a claim is to be about it whatever its words, in the weight of shared terms: a common one has 1."""
