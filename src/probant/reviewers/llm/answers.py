"""Reading the LLM's reply. Wrapping is forgiven; anything that leaves a verdict in doubt is not."""

import re
from collections import defaultdict
from typing import NamedTuple

import msgspec

from probant.results import Verdict

_VERDICTS = {verdict.value: verdict for verdict in (Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.UNSUPPORTED)}
# Innermost objects only, so that lines, an array, a code fence and {"answers": [...]} all read alike.
_OBJECT = re.compile(r'\{(?:[^{}"\\]|"(?:[^"\\\n]|\\.)*+")*+\}')
_CLAIM = re.compile(r'(?<!\\)"claim"\s*+:\s*+"?\[?C?(\d{1,6})\b', re.IGNORECASE)
_NUMBER = re.compile(r"\[?C?\d{1,6}\]?", re.IGNORECASE)
_VERDICT_KEY = re.compile(r'(?<!\\)"verdict"\s*+:')
_EVIDENCE = re.compile(r"\[?E?(\d{1,6})(?: ?[-–] ?E?(\d{1,6}))?\]?", re.IGNORECASE)
_LONGEST_RANGE = 200


class Answer(NamedTuple):
    verdict: Verdict
    evidence: list[int]
    reason: str


class _Written(msgspec.Struct):
    claim: int | str
    verdict: str
    evidence: list[int | str] | int | str | None = None
    reason: str | None = None


def read_answers(reply: str) -> dict[int, list[Answer | None]]:
    """Every attempt at an answer, by claim number. None stands for a malformed one."""
    # Some servers leave a model's reasoning in its reply, drafts of answers included.
    text = reply.rpartition("</think>")[2].partition("<think>")[0]
    answers: dict[int, list[Answer | None]] = defaultdict(list)
    for written in _OBJECT.findall(text):
        numbers = _CLAIM.findall(written)
        for number in numbers:
            answers[int(number)].append(_answer(written) if len(numbers) == 1 else None)
    for number in _CLAIM.findall(_OBJECT.sub("", text)):
        answers[int(number)].append(None)
    # A model that counts from 0 has given each claim its neighbour's verdict.
    return {number: [None] for number in answers} if 0 in answers else dict(answers)


def _answer(text: str) -> Answer | None:
    try:
        written = msgspec.json.decode(text, type=_Written)
    except (ValueError, RecursionError):
        return None
    verdict = _VERDICTS.get(written.verdict.strip().lower())
    evidence = _numbers(written.evidence if isinstance(written.evidence, list) else [written.evidence or ""])
    is_numbered = _NUMBER.fullmatch(str(written.claim).strip())
    if verdict is None or evidence is None or not is_numbered or len(_VERDICT_KEY.findall(text)) > 1:
        return None
    return Answer(verdict, evidence, written.reason or "")


def _numbers(labels: list[int | str]) -> list[int] | None:
    """From 3, "E3", "E3-E5" or "E3, E7"."""
    numbers: list[int] = []
    for label in filter(None, map(str.strip, ",".join(map(str, labels)).split(","))):
        match = _EVIDENCE.fullmatch(label)
        run = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(run) <= _LONGEST_RANGE:
            return None
        numbers += run
    return list(dict.fromkeys(numbers))
