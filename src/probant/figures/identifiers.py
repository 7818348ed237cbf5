"""Versions, addresses, hashes and codes: figures that are compared letter by letter, not by value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from probant.figures.figure import Figure, Fit

_IDENTIFIER = re.compile(
    r"(?<![\w.#-])(?:(?P<hash>(?=[a-f\d]{0,63}[a-f])(?=[a-f\d]{0,63}\d)[a-f\d]{7,64})"
    r"|(?!\d{1,3}(?:\.\d{3})+(?![.\d]))[vV]?\d{1,9}(?:\.\d{1,9}){2,5}(?:-?(?:a|b|rc|alpha|beta)\.?\d{1,3})?"
    r"|[vV]\d{1,9}(?:\.\d{1,9})?|(?<=[vV]ersion )\d{1,9}\.\d{1,9}"
    r"|(?!(?:USD|EUR|GBP|CHF|JPY)\d)[A-Z]{1,12}-?\d[A-Z\d]{0,20}(?:[-.]\d{1,12}){0,4})(?!\w)"
)


@dataclass(frozen=True, kw_only=True)
class Identifier(Figure):
    """`2.10` is not `2.1`, but a short hash stands for the long one."""

    is_hash: bool = False

    def fit(self, given: Figure) -> Fit:
        mine, theirs = _plain(self.text), _plain(given.text)
        if mine == theirs or (self.is_hash and theirs.startswith(mine)):
            return Fit.SAME
        if mine.startswith(f"{theirs}.") or theirs.startswith(f"{mine}.") or (self.is_hash and mine.startswith(theirs)):
            return Fit.CLOSE if isinstance(given, Identifier) or "." in theirs else Fit.UNRELATED
        if not isinstance(given, Identifier):
            return Fit.UNRELATED
        alike = given.is_hash if self.is_hash else _shape(mine) == _shape(theirs)
        return Fit.DIFFERENT if alike else Fit.UNRELATED


def identifiers(text: str) -> Iterator[Identifier]:
    """The identifiers of a text."""
    for match in _IDENTIFIER.finditer(text):
        yield Identifier(span=match.span(), text=match[0], is_hash=bool(match["hash"]))


def _plain(text: str) -> str:
    return re.sub(r"^v(?=\d)|(?<=[a-z])-", "", text.lower())


def _shape(text: str) -> str:
    return re.sub(r"\d+(?:\.\d+)*", "9", text)
