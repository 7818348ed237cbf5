"""One record as a case, under probant's key names or those of RAGAS and DeepEval."""

import json
import math
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from probant.cases.contexts import CONTEXT_KEYS, sources_of
from probant.errors import ProbantError
from probant.messages import Message
from probant.reports import ListedClaim

Record = dict[str, Any]
Row = tuple[int, Callable[[], Record]]
"""A line's number, and what parses it or raises ProbantError."""

# RAGAS, RAGAS before 0.2, then DeepEval.
_ANSWER_KEYS = ("response", "answer", "actual_output")
_QUESTION_KEYS = ("question", "user_input", "input")
REPORT_KEYS = ("report", "claims", *_ANSWER_KEYS)
SOURCE_KEYS = ("sources", *CONTEXT_KEYS)
KEYS = ("id", "name", "retrieved_context_ids", *REPORT_KEYS, *SOURCE_KEYS, *_QUESTION_KEYS)

_LABELS = {"supported": True, "unsupported": False, "contradicted": False}


class Case(Struct, frozen=True):
    """A usable line. `labels` has an entry for each listed claim when labels were asked for: is it supported?"""

    line: int
    id: str | int | None
    report: str | list[ListedClaim]
    sources: dict[str, str]
    labels: tuple[bool | None, ...] = ()
    question: str | None = None


class BadCase(Struct, frozen=True):
    """A line that cannot be checked, and why."""

    line: int
    id: str | int | None
    problem: Message

    def message(self, name: str) -> Message:
        """One sentence that names the file, the line and the remedy."""
        return Message("cases.at_line", name=name, line=self.line, problem=self.problem)


def key_for(written: str) -> str:
    """`actual_output` for "Actual Output"."""
    return "_".join(written.lower().replace("-", " ").split())


def normalised(record: Record) -> Record:
    """With each key also as `key_for` spells it."""
    return {key_for(key): value for key, value in record.items()} | record


def case_from(record: Record, line: int = 1, *, labelled: bool = False) -> Case | BadCase:
    """The case that a record holds. Keys that are not known are ignored."""
    record = normalised(record)
    case_id = None
    try:
        case_id = _id(record)
        report = _report(record, labelled)
        labels = tuple(map(_label, record["claims"])) if labelled else ()
        question = next((record[key] for key in _QUESTION_KEYS if isinstance(record.get(key), str)), None)
        return Case(line, case_id, report, sources_of(record), labels, question)
    except ProbantError as error:
        return BadCase(line, case_id, error.message)


def _id(record: Record) -> str | int | None:
    if record.get("id") is None and "actual_output" in record and isinstance(record.get("name"), str):
        return str(record["name"])
    # To pandas, a column of numbers with a gap holds 1.0 and NaN.
    if isinstance(number := record.get("id"), float):
        return None if math.isnan(number) else int(number) if number.is_integer() else str(number)
    case_id: str | int | None = _converted(record.get("id"), str | int | None, Message("cases.bad_id"))
    return case_id


def _report(record: Record, labelled: bool) -> str | list[ListedClaim]:
    if not labelled and record.get("report") is not None:
        return str(_converted(record["report"], str, Message("cases.bad_report", key="report")))
    if record.get("claims") is not None:
        items = _converted(record["claims"], list[ListedClaim | str], Message("cases.bad_claims"))
        return [ListedClaim(item) if isinstance(item, str) else item for item in items]
    key = next((key for key in _ANSWER_KEYS if record.get(key) is not None), None)
    if labelled or key is None:
        raise ProbantError(Message("cases.no_claims") if labelled else Message("cases.no_report"))
    if record.keys().isdisjoint(SOURCE_KEYS):
        raise ProbantError(Message("cases.no_sources"))
    return str(_converted(record[key], str | int, Message("cases.bad_report", key=key)))


def _converted(value: object, kind: Any, problem: Message) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ProbantError(problem) from error


def _label(claim: object) -> bool | None:
    written = claim.get("label") if isinstance(claim, dict) else None
    if written is None:
        return None
    label = str(written).strip().lower()
    if label not in _LABELS:
        raise ProbantError(Message("cases.bad_label", label=json.dumps(written, ensure_ascii=False)[:40]))
    return _LABELS[label]
