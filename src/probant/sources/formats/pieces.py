"""What every format needs: lines, readable text, and pieces short enough for a reviewer."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from probant.claims import Span
from probant.sentences import trimmed

MAX_WORDS = 60
MAX_CHARACTERS = 600

# Editors and grep do not end a line at a form feed or U+2028, as str.splitlines does.
LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
RULE = re.compile(r"[ \t|+:]*+[-=_*~\u2500-\u257f][-=_*~\u2500-\u257f \t|+:]*")
"""A line that only draws: under a heading, or around a table's cells."""

_UNSEEN = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?|\ufeff")
_MARKUP = re.compile(
    r"!?\[(?P<label>[^\[\]]+)\]\((?:[^()\s]|\([^()\s]*\))+(?: \"[^\"]{0,200}\")?\)"
    r"|`(?P<code>[^`]+)`"
    r"|(?<![\w*])\*{1,3}(?=[^\s*])(?P<stressed>[^*]+)(?<=\S)\*{1,3}(?![\w*])"
    r"|(?P<entity>&#?\w{2,8};)|<br ?/?>"
)
_MARKUP_SIGN = re.compile(r"[\]`*&<]")
_WINDOW = re.compile(rf"(?:\S++\s++){{{MAX_WORDS - 8}}}")
# From the most natural place for a cut to the least.
_BREAKS = [
    re.compile(rf".*(?:{pattern})", re.DOTALL)
    for pattern in (
        r"[^\W\d_]{3}[.!?][\"”»)]?\s(?=[^a-z\d])",
        r"[;:•|]\s|\s[-–—]\s",
        r",\s(?=(?:and|but|which|while|et|mais|qui|dont)\s)",
        r"\D,\s",
        r"\s(?=(?:and|but|which|that|et|mais|qui|que)\s)",
        r"\s(?=\D)",
        r"[;}]|\D,",
        r"[\s,。，]",
    )
]


class Field(NamedTuple):
    """A table's cell or a JSON value, with the name that it stands under."""

    name: str
    value: str
    span: Span


def hide_escapes(text: str) -> str:
    """The text with NULs in place of terminal escapes, so that positions hold. `readable` drops them."""
    return _UNSEEN.sub(lambda unseen: "\0" * len(unseen[0]), text) if "\x1b" in text or "\ufeff" in text else text


def readable(text: str) -> str:
    """On one line, with single spaces. No-break spaces stay, as they hold a figure's digits together."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return re.sub(r"[^\S\u00a0\u202f]+", " ", text.replace("\0", "")).strip()


def without_markup(text: str) -> str:
    """Readable text as Markdown would show it."""
    return readable(_MARKUP.sub(_shown, text) if _MARKUP_SIGN.search(text) else text)


def _shown(markup: re.Match[str]) -> str:
    if markup["entity"]:
        return html.unescape(markup[0])
    return markup["code"] or without_markup(markup["label"] or markup["stressed"] or "") or " "


def is_long(text: str) -> bool:
    """Whether `text` is too much for one passage."""
    return len(text) > MAX_CHARACTERS or (len(text) > 2 * MAX_WORDS and len(text.split()) > MAX_WORDS)


def short_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """The trimmed span, cut at natural breaks if it is long."""
    start, end = trimmed(text, start, end)
    while is_long(text[start : min(end, start + MAX_CHARACTERS + 1)]):
        limit = min(end, start + MAX_CHARACTERS - 50)
        if window := _WINDOW.match(text, start, limit):
            limit = window.end()
        earliest = start + (limit - start) // 3
        cut = next((found.end() for pattern in _BREAKS if (found := pattern.match(text, earliest, limit))), limit)
        yield trimmed(text, start, cut)
        start = cut
        while text[start].isspace():
            start += 1
    if start < end:
        yield start, end


def batches(fields: Iterable[Field], label: str) -> Iterator[list[Field]]:
    """Neighbouring fields, as many at a time as fit in one passage after `label`."""
    batch: list[Field] = []
    words = characters = 0
    for field in fields:
        said = f"{field.name} is {field.value}, "
        words, characters = words + said.count(" "), characters + len(said)
        if batch and (words + label.count(" ") >= MAX_WORDS or characters + len(label) > MAX_CHARACTERS):
            yield batch
            batch, words, characters = [], said.count(" "), len(said)
        batch.append(field)
    if batch:
        yield batch


def as_name(text: str) -> str:
    """A header, key or label, kept to a length that can be repeated in every passage."""
    return text if len(text) <= 150 else text[:150].rsplit(" ", 1)[0] + "…"


def with_stop(text: str) -> str:
    """The text, ending as a sentence does."""
    return text if text.endswith((".", "!", "?")) else f"{text}."
