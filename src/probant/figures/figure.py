"""What all figures share: a place in a text, and a way to be compared."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum

from probant.claims import Span


class Fit(IntEnum):
    """How a source's figure bears on a claim's, from worst to best."""

    UNRELATED = 0
    """Another sort of thing: a price against a date."""
    DIFFERENT = 1
    CLOSE = 2
    """A loose rounding or a vaguer value: a program can neither confirm nor deny it."""
    SAME = 3
    """The source's value makes the claim's true, however each is written."""


@dataclass(frozen=True, kw_only=True)
class Figure(ABC):
    """A quantity, date or identifier. `text` is how it is written at `span`, with its bound and unit."""

    span: Span
    text: str
    weak: bool = False
    """It may be no figure at all ("one", "un", "second"): it can match, but never count against a claim."""

    @abstractmethod
    def fit(self, given: "Figure") -> Fit:
        """How far the source's figure `given` bears out this one."""
