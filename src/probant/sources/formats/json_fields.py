"""JSON and JSON Lines: a few `key: value.` sentences a passage.

The json module gives no positions, so values are found here and only their escapes are left to it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from probant.claims import Span
from probant.decoding import well_formed
from probant.sentences import sentence_spans
from probant.sources.formats.pieces import Field, as_name, batches, hide_escapes, readable, short_spans, with_stop
from probant.sources.passage import Passage

_MAX_DEPTH = 40
_LONGEST_INLINE = 150
_NAMING_KEYS = ("name", "nom", "title", "titre", "label", "id")

_OPENING = re.compile(r'\s*+(?:[\[{]\s*+){1,8}(?:"|-?[\d.]++\s*+,)')
_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_MEMBER = re.compile(
    rf"\s*+(?P<member>(?:(?P<key>{_STRING})\s*+:\s*+)?"
    rf"(?:(?P<scalar>{_STRING}|-?\d[\d.eE+-]*+|true|false|null|NaN|-?Infinity)|(?P<bracket>[\[{{])))"
)
_AFTER_MEMBER = re.compile(r"\s*+(?P<comma>,)?\s*+(?P<bracket>[\]}])?")
_LINE_END = re.compile(r"[ \t,]*+(?:\r\n?|\n|\Z)")
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_ESCAPE = re.compile(r"\\.")
_WORD_JOINT = re.compile(r"_+|(?<=[a-zé]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class _TooDeepError(Exception):
    """Such a value is read as plain lines."""


class _Node(NamedTuple):
    key: str
    span: Span
    """From the key to the end of the value."""
    content: "str | list[_Node]"
    """A scalar as it is written, or the members."""
    is_array: bool = False


def read_json(text: str, start: int, groups: Iterator[int]) -> tuple[list[Passage], int] | None:
    """The passages of the JSON values that follow one another from `start`, and where they end; None without any.

    Of a value that is cut short, as tools' output often is, the members that are whole are read.
    """
    records = []
    with suppress(_TooDeepError):
        while _OPENING.match(text, start) and (record := _parse(text, start, 0)):
            line_end = _LINE_END.match(text, record.span[1])
            # A line of prose may well start with "[1, 2]".
            if not line_end and text.find('":', *record.span) < 0:
                break
            records.append(record)
            start = line_end.end() if line_end else record.span[1]
    if not records:
        return None
    return list(_passages(records, (), None, len(records) > 1, next(groups), groups)), start


def _parse(text: str, start: int, depth: int) -> _Node | None:
    member = _MEMBER.match(text, start)
    if depth > _MAX_DEPTH:
        raise _TooDeepError
    if not member:
        return None
    key = _key_words(member["key"] or "")
    if member["scalar"]:
        return _Node(key, member.span("member"), member["scalar"])
    children: list[_Node] = []
    position = member.end()
    while (after := _AFTER_MEMBER.match(text, position)) and not after["bracket"]:
        child = _parse(text, after.end(), depth + 1) if after["comma"] or not children else None
        if not child:
            break
        children.append(child)
        position = child.span[1]
    if after and after["bracket"]:
        position = after.end()
    elif not children:
        return None
    span = member.start("member"), position
    is_array = member["bracket"] == "["
    if not children:
        return _Node(key, span, "[]" if is_array else "{}")
    scalars = [child.content for child in children if isinstance(child.content, str)]
    if is_array and len(scalars) == len(children) and len(", ".join(scalars)) <= _LONGEST_INLINE:
        return _Node(key, span, '"' + ", ".join(map(_unquoted, scalars)) + '"')
    return _Node(key, span, children, is_array)


def _passages(
    nodes: list[_Node], parents: tuple[str, ...], label: Field | None, in_array: bool, group: int, groups: Iterator[int]
) -> Iterator[Passage]:
    """`label` names the record that the nodes belong to, in the passages that would otherwise lose it."""
    path = as_name(" ".join(parents[-4:]))
    for is_short, run in groupby(nodes, _is_short):
        if is_short:
            for batch in batches(map(_field, run), f"{path} {label.value if label else ''}"):
                yield _passage(batch, path, label, group)
            continue
        for node in run:
            if isinstance(node.content, str):
                yield from (_passage([sentence], path, label, group) for sentence in _sentences(node, node.content))
            else:
                inner = (*parents, node.key) if node.key else parents
                name = (_name_of(node.content) if in_array else None) or label
                inner_group = next(groups) if node.is_array and not in_array else group
                yield from _passages(node.content, inner, name, node.is_array, inner_group, groups)


def _passage(fields: list[Field], path: str, label: Field | None, group: int) -> Passage:
    span = fields[0].span[0], fields[-1].span[1]
    said = " ".join(with_stop(f"{name}: {value}" if name else value) for name, value, _ in fields)
    cells = tuple((f"{path} {name}".strip(), value) for name, value, _ in fields)
    if path:
        said = f"{path}{',' if fields[0].name else ':'} {said}"
    if label and label not in fields:
        said, cells = f"{label.name}: {label.value}. {said}", ((label.name, label.value), *cells)
    return Passage(span, said, "fields", cells, group)


def _is_short(node: _Node) -> bool:
    return isinstance(node.content, str) and len(node.content) <= _LONGEST_INLINE + 2


def _field(node: _Node) -> Field:
    assert isinstance(node.content, str)
    return Field(node.key, _unescaped(_unquoted(node.content)) or '""', node.span)


def _name_of(members: list[_Node]) -> Field | None:
    names = {node.key.lower(): node for node in members if _is_short(node)}
    return next((_field(names[key]) for key in _NAMING_KEYS if key in names), None)


def _sentences(node: _Node, written: str) -> Iterator[Field]:
    offset = node.span[1] - len(written)
    # Escapes give way to as many characters, so that positions hold.
    spaced = _ESCAPE.sub(lambda escape: "\n\n" if escape[0] in (r"\n", r"\r") else escape[0], written)
    spaced = f" {spaced[1:-1]}" if written[0] == '"' else spaced
    for sentence in sentence_spans(spaced):
        for start, end in short_spans(spaced, *sentence):
            yield Field(node.key, _unescaped(written[start:end]), (offset + start, offset + end))


def _unquoted(scalar: str) -> str:
    return scalar[1:-1] if scalar.startswith('"') else scalar


def _unescaped(written: str) -> str:
    if "\\" in written:
        decoded = _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), written)
        written = hide_escapes(well_formed(decoded))
    return readable(written)


@lru_cache(maxsize=1024)
def _key_words(written: str) -> str:
    """`takeOut` and `take_out` as "take out". A key that is a path or a phrase stays as it is."""
    key = _unescaped(_unquoted(written))
    words = _WORD_JOINT.sub(" ", key).split() if key.isidentifier() else []
    return as_name(" ".join(word.lower() if word.istitle() else word for word in words) if len(words) > 1 else key)
