"""Markdown's structure, from pyromark, with offsets in characters."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from probant.claims import Span


class Event(NamedTuple):
    """A step through the document. An element's `Start` and `End` both span all of it."""

    kind: str
    """`Start`, `End`, `Text`, `Code`, `InlineHtml`, `SoftBreak`..."""
    tag: str
    """What starts or ends: `Paragraph`, `Heading`, `Item`, `TableCell`... Empty for other kinds."""
    value: Any
    """The text, or the element's details, such as a list's first number."""
    span: Span


def markdown_events(text: str) -> Iterator[Event]:
    """Parse CommonMark with GitHub's tables, task lists and alerts."""
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_GFM
    events = tuple(pyromark.events_with_range(text, options=options))
    data = text.encode()
    characters, before = {0: 0}, 0
    for offset in sorted({offset for _, at in events for offset in (at["start"], at["end"])}):
        characters[offset] = characters[before] + len(data[before:offset].decode())
        before = offset
    for event, at in events:
        kind, value = _variant(event)
        tag, value = _variant(value) if kind in ("Start", "End") else ("", value)
        yield Event(kind, tag, value, (characters[at["start"]], characters[at["end"]]))


def _variant(item: Any) -> tuple[str, Any]:
    """pyromark gives a Rust enum as its name alone, or as a mapping of its name to its fields."""
    return (item, None) if isinstance(item, str) else next(iter(item.items()))
