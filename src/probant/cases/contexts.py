"""A case's sources: texts by id, or retrieved contexts in the shapes in which evaluation tools save them."""

import ast
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from probant.decoding import well_formed
from probant.errors import ProbantError
from probant.messages import Message

# What was retrieved comes before DeepEval's `context`, which is what should have been.
CONTEXT_KEYS = ("retrieved_contexts", "contexts", "retrieval_context", "context")

_TEXT_KEYS = ("text", "content", "page_content", "context")
_NAME_KEYS = ("id", "source", "name")
_STRING = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
# NumPy prints a list with no commas, which Python would read as one long string.
_STRING_LIST = re.compile(rf"\[\s*+(?:{_STRING}\s*+,?\s*+)*+\]", re.S)
_CUT_LIST = re.compile(rf"""\[\s*+(?=['"])(?:{_STRING}\s*+,?\s*+)*+(?:['"].*)?""", re.S)
_DEEPEVAL_NAMED = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.S)
_TABLE_ROW = re.compile(r"^[ \t]*\||-[ :]*\|[ :]*-", re.M)


def sources_of(record: Mapping[str, Any]) -> dict[str, str]:
    """The record's texts by id. Contexts that have no name are numbered from 1."""
    key = next((key for key in CONTEXT_KEYS if record.get(key) is not None), "sources")
    # Beside contexts, a list called `sources` is a list of links.
    if isinstance(record.get("sources"), Mapping):
        key = "sources"
    value = record.get(key)
    if value is None:
        return {}
    if key != "sources" and isinstance(value, str):
        value = _unflattened(value, joined="actual_output" in record)
    if isinstance(value, Mapping) and all(isinstance(text, str) for text in value.values()):
        return {str(id): text for id, text in value.items()}
    if isinstance(value, list | tuple) and not (key == "sources" and _names_files(value)):
        return _numbered(value, record.get("retrieved_context_ids"), key)
    raise ProbantError(Message("cases.bad_sources", key=key))


def literal(cell: str) -> object:
    """The list or mapping that a cell spells in JSON or as Python prints it; None if it spells neither."""
    cell = cell.strip()
    if not cell.startswith(("[", "{")):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(well_formed(json.dumps(json.loads(cell, strict=False), ensure_ascii=False)))
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if _STRING_LIST.fullmatch(cell):
            return [ast.literal_eval(item.replace("\n", "\\n")) for item in re.findall(_STRING, cell, re.S)]
        return ast.literal_eval(cell)
    return None


def _unflattened(cell: str, *, joined: bool) -> object:
    """The contexts held in one string. DeepEval has `joined` them with a bar, which also draws Markdown tables."""
    value = literal(cell)
    if isinstance(value, list) and all(isinstance(item, str | dict) for item in value):
        return value
    if value is None and _CUT_LIST.fullmatch(cell):
        raise ProbantError(Message("cases.cut_list"))
    # Any other JSON is the context itself, such as a tool's reply.
    return cell.split("|") if joined and value is None and not _TABLE_ROW.search(cell) else [cell]


def _names_files(items: Sequence[object]) -> bool:
    return bool(items) and all(isinstance(item, str) and len(item.split()) == 1 for item in items)


def _numbered(items: Sequence[object], ids: object, key: str) -> dict[str, str]:
    ids = literal(ids) if isinstance(ids, str) else ids
    names = ids if isinstance(ids, list) and len(ids) == len(items) else range(1, len(items) + 1)
    chunks = defaultdict(list)
    for name, item in zip(names, items, strict=True):
        if isinstance(item, dict):
            name = next((item[field] for field in _NAME_KEYS if item.get(field) is not None), name)
            item = next((item[field] for field in _TEXT_KEYS if field in item), None)
        elif isinstance(item, str) and (named := _DEEPEVAL_NAMED.fullmatch(item)):
            name, item = named.groups()
        if not isinstance(item, str):
            raise ProbantError(Message("cases.bad_sources", key=key))
        chunks[well_formed(str(name))].append(item)
    return {name: "\n\n".join(texts) for name, texts in chunks.items()}
