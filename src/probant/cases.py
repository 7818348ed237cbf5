"""Case files: JSON Lines in which each line holds a report, or a list of claims, with its sources."""

import io
import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, TextIO

import msgspec
from msgspec import Struct

from probant.decoding import decode
from probant.errors import ProbantError
from probant.messages import Message
from probant.reports import ListedClaim

LINE_LIMIT = 50_000_000
"""Characters in one case."""

_LABELS = {"supported": True, "unsupported": False, "contradicted": False}
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Case(Struct, frozen=True):
    """A usable line. `labels` has an entry for each listed claim when labels were asked for: is it supported?"""

    line: int
    id: str | int | None
    report: str | list[ListedClaim]
    sources: dict[str, str]
    labels: tuple[bool | None, ...] = ()


class BadCase(Struct, frozen=True):
    """A line that cannot be checked, and why."""

    line: int
    id: str | int | None
    problem: Message

    def message(self, name: str) -> Message:
        """One sentence that names the file, the line and the remedy."""
        return Message("cases.at_line", name=name, line=self.line, problem=self.problem)


def read_cases(stream: io.BufferedReader, name: str, *, labelled: bool = False) -> Iterator[Case | BadCase]:
    """One entry for each line that is not blank, read as it is needed. `stream` is closed at the end.

    A line that has both `report` and `claims` is read as its report, unless `labelled`.
    Raises ProbantError if the file as a whole is empty or is not text.
    """
    head = stream.peek(4)
    encoding = json.detect_encoding(head)
    if encoding == "utf-8" and b"\0" in head and not head.startswith(b"{"):
        stream.close()
        raise ProbantError(Message("cases.not_text", name=name))
    empty = True
    # Bytes that are not UTF-8 are carried through as they are, for `decode` to read line by line.
    with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
        try:
            for number, line in _lines(text):
                empty = False
                yield _case(number, line, labelled)
        except UnicodeError as error:
            raise ProbantError(Message("cases.not_text", name=name)) from error
    if empty:
        raise ProbantError(Message("cases.empty", name=name))


def _lines(text: TextIO) -> Iterator[tuple[int, str]]:
    """Numbered lines that are not blank. One that is over the limit is cut just past it."""
    for number in count(1):
        line = rest = text.readline(LINE_LIMIT + 1)
        if not line:
            return
        while rest and not rest.endswith("\n"):
            rest = text.readline(io.DEFAULT_BUFFER_SIZE)
        if line.strip() or len(line) > LINE_LIMIT:
            yield number, line.removesuffix("\n")


def _case(number: int, line: str, labelled: bool) -> Case | BadCase:
    case_id = None
    try:
        record = _record(line)
        case_id = _field(record, "id", str | int | None)
        sources = _field(record, "sources", dict[str, str] | None) or {}
        if not labelled and record.get("report") is not None:
            return Case(number, case_id, _field(record, "report", str), sources)
        if record.get("claims") is None:
            raise ProbantError(Message("cases.no_claims") if labelled else Message("cases.no_report"))
        if isinstance(record["claims"], list):
            record["claims"] = [{"text": claim} if isinstance(claim, str) else claim for claim in record["claims"]]
        claims = _field(record, "claims", list[ListedClaim])
        labels = tuple(_label(claim.get("label")) for claim in record["claims"]) if labelled else ()
        return Case(number, case_id, claims, sources, labels)
    except ProbantError as error:
        return BadCase(number, case_id, error.message)


def _record(line: str) -> dict[str, Any]:
    if len(line) > LINE_LIMIT:
        raise ProbantError(Message("cases.too_long", millions=LINE_LIMIT // 1_000_000))
    text = decode(line.encode(errors="surrogateescape")) or ""
    try:
        record = json.loads(text)
        if _SURROGATE_ESCAPE.search(text):
            # Text cut in the middle of an emoji leaves half a pair, which no UTF-8 output can hold.
            record = json.loads(_SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise ProbantError(Message("cases.malformed", column=error.colno)) from error
    except (ValueError, RecursionError) as error:
        raise ProbantError(Message("cases.too_deep")) from error
    if not isinstance(record, dict):
        raise ProbantError(Message("cases.not_object"))
    return record


def _field(record: dict[str, Any], key: str, kind: Any) -> Any:
    try:
        return msgspec.convert(record.get(key), kind)
    except msgspec.ValidationError as error:
        raise ProbantError(Message(f"cases.bad_{key}")) from error


def _label(written: object) -> bool | None:
    if written is None:
        return None
    label = str(written).strip().lower()
    if label not in _LABELS:
        raise ProbantError(Message("cases.bad_label", label=json.dumps(written, ensure_ascii=False)[:40]))
    return _LABELS[label]
