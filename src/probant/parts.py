"""Cutting a statement into the parts that can each be true or false."""

import re
from collections.abc import Callable

_JOINTS = (
    re.compile(r"(?<=[.!?;])\s+"),
    re.compile(
        r",?\s+(?=(?:and|but|while|whereas|because|although|et|mais|tandis qu\w*|alors qu\w*|parce qu\w*|car)\b)"
    ),
    re.compile(r",\s+"),
    re.compile(r"\s+"),
    re.compile(r"(?<=.)(?=.)", re.DOTALL),
)
_CLAUSE_JOINT = re.compile(
    rf"{_JOINTS[0].pattern}|{_JOINTS[1].pattern}|,\s+(?=(?:which|who|where|with|after|including|qui|dont|où|après|avec|\w+ing)\b)"
)
_LEAST_CLAUSE_WORDS = 3


def pieces(text: str, fits: Callable[[str], bool]) -> list[str]:
    """The whole text in pieces that each fit, cut at the most natural joints."""
    if fits(text):
        return [text]
    middle = len(text) // 2
    for joint in _JOINTS:
        if cuts := list(joint.finditer(text, len(text) // 5, len(text) - len(text) // 5)):
            cut = min(cuts, key=lambda match: abs(match.start() - middle))
            return pieces(text[: cut.start()], fits) + pieces(text[cut.end() :], fits)
    return [text]


def clauses(statement: str) -> list[str]:
    """The clauses of a compound statement. A scrap such as "and Spain" stays with the clause before it."""
    found: list[str] = []
    start = 0
    for joint in _CLAUSE_JOINT.finditer(statement):
        before, after = statement[start : joint.start()], statement[joint.end() :]
        if len(before.split()) >= _LEAST_CLAUSE_WORDS and len(after.split()) > _LEAST_CLAUSE_WORDS:
            found.append(before)
            start = joint.end()
    return [*found, statement[start:]]
