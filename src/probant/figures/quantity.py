"""A number with its unit and bound, and when two of them agree."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from probant.figures.figure import Figure, Fit
from probant.figures.units import PERCENT, POINTS, POUND, POUNDS, Unit

Bound = Literal["exact", "about", "nearly", "above", "below", "at_least", "at_most", "range"]

_ABOUT = 0.1  # "About 5,000" holds from 4,500 to 5,500.
_CONVERSION = 0.08  # Months, tons and megabytes have several definitions, this far apart.
_HALF_DAY = 12 * 3600
_SIDES = {"above": 1, "at_least": 1, "below": -1, "at_most": -1}


@dataclass(frozen=True, kw_only=True)
class Quantity(Figure):
    """`values` are its possible readings, the likeliest first; `step` is the size of its last digit."""

    values: tuple[float, ...]
    step: float = 1.0
    unit: Unit | None = None
    bound: Bound = "exact"
    denied: bool = False
    """A denial may turn the bound round: "no file may exceed 2 GB"."""
    clock: bool = False
    """A time of day, counted from midnight."""
    product: str | None = None
    """The name before what may be a version: Python 3.10 is not Python 3.1."""

    @property
    def value(self) -> float:
        """The likeliest reading, in the base unit."""
        return self.values[0] * self.unit.factor + self.unit.offset if self.unit else self.values[0]

    @property
    def dimension(self) -> str | None:
        return self.unit.dimension if self.unit else None

    def fit(self, given: Figure) -> Fit:
        if not isinstance(given, Quantity):
            # A year or a version may have been read as a plain number on one side only.
            is_year = given.text[-4:].isdecimal() and float(given.text[-4:]) in self.values
            return Fit.SAME if self.text == given.text or is_year else Fit.UNRELATED
        if self.clock or given.clock:
            return self._fit_clock(given)
        if self.unit == POUND and given.dimension in POUNDS:
            return replace(self, unit=POUNDS[given.dimension]).fit(given)
        if given.unit == POUND and self.dimension in POUNDS:
            return self.fit(replace(given, unit=POUNDS[self.dimension]))
        if self.product and self.product == given.product:
            return Fit.SAME if self.text == given.text else Fit.DIFFERENT
        if self.unit and given.unit and self.dimension != given.dimension:
            return Fit.DIFFERENT if self._is_swapped_unit(given) else Fit.UNRELATED
        theirs = [self._in_my_unit(value, given) for value in given.values]
        # A less likely reading counts only where it is equal: 5,000 is no rounding of 4.987.
        equal = any(math.isclose(a, b, rel_tol=1e-9) for a in self.values for b in theirs)
        fit = self._fit_equal(given.bound) if equal else self._fit_unequal(self.values[0], theirs[0], given)
        if fit is Fit.DIFFERENT and equal and (self.denied or given.denied):
            return Fit.CLOSE
        if fit is Fit.DIFFERENT and (self.unit is None or given.unit is None) and self._is_rescaled(given):
            return Fit.CLOSE
        return fit

    def tolerance(self) -> float:
        """How far, in its own unit, a value may be from this one and still be rightly written so."""
        size = abs(self.values[0])
        if self.bound in ("about", "nearly"):
            return max(size * _ABOUT, self.step / 2) if size < 10 or size % 5 == 0 else max(size * 0.03, self.step / 2)
        # One significant digit is too coarse a rounding to trust: "4" for 4.4.
        return self.step / 2 if size >= 10 * self.step else min(self.step / 2, size * 0.03)

    def _in_my_unit(self, value: float, given: "Quantity") -> float:
        if not (self.unit and given.unit):
            return value
        return (value * given.unit.factor + given.unit.offset - self.unit.offset) / self.unit.factor

    def _fit_unequal(self, mine: float, theirs: float, given: "Quantity") -> Fit:
        if mine * theirs < 0:
            # "Fell by 3%" and "-3%" say the same.
            return Fit.CLOSE if math.isclose(mine, -theirs) else Fit.DIFFERENT
        side, given_side = _side(self.bound), _side(given.bound)
        if side:
            if (theirs - mine) * side < 0:
                return Fit.CLOSE if given_side == side and self.step > abs(theirs - mine) else Fit.DIFFERENT
            # Any larger number is "more than 100": only a near one is likely to be the one meant.
            near = 0.66 * abs(mine) <= abs(theirs) <= 1.5 * abs(mine)
            return Fit.SAME if near and given_side != -side and given.bound != "range" else Fit.CLOSE
        if self.bound == "range" and given.bound != "range":
            return Fit.CLOSE
        gap = abs(mine - theirs)
        if gap <= self.tolerance() * (1 + 1e-9):
            too_high = self.bound == "nearly" and abs(theirs) > abs(mine)
            return Fit.CLOSE if too_high or (given_side and self.bound == "exact") else Fit.SAME
        slack = max(
            2 * self.tolerance() if self.bound in ("about", "nearly") else self.step / 2,
            _CONVERSION * abs(mine) if self.unit and given.unit and self.unit != given.unit else 0,
            min(round_step(mine) / 2, 0.02 * abs(mine)),
        )
        return Fit.CLOSE if gap <= slack else Fit.DIFFERENT

    def _fit_equal(self, given: Bound) -> Fit:
        side, given_side = _side(self.bound), _side(given)
        if side * given_side < 0:
            return Fit.DIFFERENT
        strict = self.bound in ("above", "below")
        if strict and given == "exact":
            return Fit.DIFFERENT
        return Fit.CLOSE if (strict or given_side) and side != given_side else Fit.SAME

    def _fit_clock(self, given: "Quantity") -> Fit:
        if self.dimension != given.dimension:
            hour, bare = (self, given) if self.clock else (given, self)
            return Fit.CLOSE if bare.unit is None and hour.values[0] % 12 == bare.values[0] % 12 else Fit.UNRELATED
        gap = round(abs(self.value - given.value))
        if gap % (2 * _HALF_DAY) == 0:
            return Fit.SAME
        if self.unit != given.unit or (self.clock != given.clock and ":" in self.text + given.text):
            return Fit.UNRELATED
        # "6:30" may be morning or evening, and "09:15" stands for any of its seconds.
        unmarked = any(
            not figure.text.lower().rstrip(". ").endswith("m") and 1 <= figure.values[0] < 13
            for figure in (self, given)
        )
        return Fit.CLOSE if gap < 60 or (gap == _HALF_DAY and unmarked) or self.bound != "exact" else Fit.DIFFERENT

    def _is_swapped_unit(self, given: "Quantity") -> bool:
        """The same number in another currency, or percent for points."""
        currencies = all((figure.dimension or "").startswith("currency") for figure in (self, given))
        return self.values[0] == given.values[0] and (currencies or {self.unit, given.unit} == {PERCENT, POINTS})

    def _is_rescaled(self, given: "Quantity") -> bool:
        """A bare number may be a share (0.53 for 53%), or count in a unit that its text does not name."""
        if PERCENT in (self.unit, given.unit):
            factors = [100.0]
        else:
            factors = [1e3, 1e6, 1e9, 2.0**10, 2.0**20, 60, 3600] if self.unit or given.unit else []
        small, large = sorted((abs(self.values[0]), abs(given.values[0])))
        return any(math.isclose(small * factor, large, rel_tol=0.01) for factor in factors)


def _side(bound: Bound) -> int:
    return _SIDES.get(bound, 0)


def round_step(value: float) -> float:
    """1,000 for 5,000: the coarsest rounding that may have given a whole number."""
    digits = f"{abs(value):.0f}"
    return 0.0 if value % 1 else 10.0 ** (len(digits) - len(digits.rstrip("0")))
