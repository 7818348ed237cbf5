"""Dates in any English or French spelling, down to a year, a decade or a century."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from probant.figures.figure import Figure, Fit
from probant.figures.numerals import word_value
from probant.figures.quantity import Quantity
from probant.figures.units import UNIT
from probant.words import fold

_MONTHS = (
    "january janvier jan janv|february fevrier feb fevr fev|march mars mar|april avril apr avr|may mai|june juin jun"
    "|july juillet jul juil|august aout aug|september septembre sept sep|october octobre oct|november novembre nov"
    "|december decembre dec"
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS.split("|"), 1) for name in names.split()}
_MONTH = (
    "|".join(sorted(_MONTH_NUMBERS, key=len, reverse=True))
    .replace("fev", "f[eé]v")
    .replace("aou", "ao[uû]")
    .replace("dec", "d[eé]c")
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = r"(?:st|nd|rd|th|er)?"
_YEAR = r"(?:1\d|2[01])\d\d"
_FRENCH = ("mars", "avril", "mai", "juin", "août")
_CENTURIES = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi"
_DATE = re.compile(
    rf"(?<![\w.,/$€£#])(?<!(?-i:[A-Z])-)(?:(?P<iso>{_YEAR})(?P<dash>[-/])(?P<iso_month>0?[1-9]|1[0-2])(?P=dash)(?P<iso_day>{_DAY})(?:T(?=\d)|(?!\d))"
    rf"|(?P<first>{_DAY})(?P<mark>[-/.])(?P<second>{_DAY})(?P=mark)(?P<last>{_YEAR}|(?<=/)\d\d)\b"
    rf"|(?:(?P<day>{_DAY}){_NTH}(?:\s+of\s+|\s+|-))?(?P<month>{_MONTH})\b(?:\.(?=\s\d))?"
    rf"(?(day)|(?:\s+(?:the\s)?(?P<day_after>{_DAY}){_NTH}\b(?![.,:]\d)(?!\s?(?:%|h\b)))?)(?:(?:\s?,?\s+(?:of\s)?|-)(?P<year>{_YEAR})\b)?"
    rf"|(?:(?P<stage>early|mid|late)[- ])?(?P<decade>(?:1\d|20)\d0)['’]?s\b"
    r"|années (?P<annees>(?:1\d|20)?\d0|vingt|trente|(?:quar|cinqu|soix)ante(?:-dix)?|quatre-vingts?(?:-dix)?)\b"
    rf"|(?P<century>\d\d?|[ivx]{{1,5}})(?:st|nd|rd|th|e|ème|er)[- ](?:century|siècle)"
    rf"|(?P<bare>{_YEAR})(?![.,]?\d|\w|[\s-]?(?:(?-i:{UNIT})|[mb]illion)))",
    re.IGNORECASE,
)
_BEFORE_DATE = re.compile(
    r"\b(?:(?P<surely>in|since|until|during|en|depuis|dès)|of|by|for|from|to|between|and|last|next|early|late|mid|the"
    r"|de|fin|début|mi|à|entre|et)[ -]$",
    re.IGNORECASE,
)
_FIRST_DAY = re.compile(rf"(?<![\w.,:/-])(?P<end>(?P<day>{_DAY}){_NTH})(?: ?[-–] ?| (?:to|and|au|et) )$")
_LAST_YEAR = re.compile(r"[-–/](\d\d)\b(?![-/.:]\d)")
_COUNTED = re.compile(r" (?!was\b|is\b|has\b|as\b|its\b|dans\b|[ldcs]es\b|sans\b|après\b|puis\b|mais\b)[a-zà-ÿ]+s\b")

Reading = tuple[int | None, int | None]
"""A month and a day."""


@dataclass(frozen=True, kw_only=True)
class Date(Figure):
    """`years` is a first and a last year. `days` has two readings for 01/02/2025 in an unknown convention."""

    years: tuple[int, int] | None = None
    days: tuple[Reading, ...] = ((None, None),)

    def fit(self, given: Figure) -> Fit:
        if not isinstance(given, Date):
            same = isinstance(given, Quantity) and self.text.isdecimal() and int(self.text) in given.values
            return Fit.SAME if same else Fit.UNRELATED
        fit = max(self._fit_reading(mine, theirs, given) for mine in self.days for theirs in given.days)
        is_guess = len(self.days) != len(given.days) and all(date.days[0][1] for date in (self, given))
        return Fit.CLOSE if fit is Fit.SAME and is_guess else fit

    def _fit_reading(self, mine: Reading, theirs: Reading, given: "Date") -> Fit:
        parts = [_fit_part(a, b) for a, b in zip(mine, theirs, strict=True) if a]
        if self.years:
            parts.append(_fit_years(self.years, given.years))
        if Fit.DIFFERENT in parts:
            return Fit.DIFFERENT
        if all(part is Fit.UNRELATED for part in parts):
            return Fit.UNRELATED
        return Fit.SAME if all(part is Fit.SAME for part in parts) else Fit.CLOSE


def _fit_part(mine: int, theirs: int | None) -> Fit:
    return Fit.UNRELATED if theirs is None else Fit.SAME if mine == theirs else Fit.DIFFERENT


def _fit_years(mine: tuple[int, int], theirs: tuple[int, int] | None) -> Fit:
    if theirs is None:
        return Fit.UNRELATED
    if mine[0] <= theirs[0] and theirs[1] <= mine[1]:
        return Fit.SAME
    return Fit.CLOSE if mine[0] <= theirs[1] and theirs[0] <= mine[1] else Fit.DIFFERENT


def dates(text: str, english: bool | None) -> Iterator[Date]:
    """The dates of a text. French puts the day first; English may put either first."""
    for match in _DATE.finditer(text):
        years, days = _years(match), _days(match, english)
        if days and ((is_date := _is_date(match)) or (match["month"] or "").istitle() or match["month"] in _FRENCH):
            yield Date(span=match.span(), text=match[0].removesuffix("T"), years=years, days=days, weak=not is_date)
            yield from _other_end(match, years, days[0]) if is_date else ()


def _other_end(match: re.Match[str], years: tuple[int, int] | None, reading: Reading) -> Iterator[Date]:
    """The end of a range that is cut short: the 3 of "3-5 May", the 18 of "1914-18"."""
    start, end = match.span()
    if match["day"] and (first := _FIRST_DAY.search(match.string, max(0, start - 12), start)):
        if int(first["day"]) < int(match["day"]):
            yield Date(span=first.span("end"), text=first["end"], years=years, days=((reading[0], int(first["day"])),))
    elif match["bare"] and years and (last := _LAST_YEAR.match(match.string, end)):
        year = years[0] // 100 * 100 + int(last[1])
        if year > years[0] and (int(last[1]) > 12 or year == years[0] + 1):
            yield Date(span=last.span(1), text=last[1], years=(year, year))


def _is_date(match: re.Match[str]) -> bool:
    """A lone "may" or "march" is often a verb, and "1200 visitors" is a count."""
    announced = _BEFORE_DATE.search(match.string, max(0, match.start() - 12), match.start())
    if match["bare"]:
        if _COUNTED.match(match.string, match.end()):
            return bool(announced and (announced["surely"] or announced[0].lower() == "the "))
        return bool(announced) or int(match["bare"]) >= 1700
    if not match["month"]:
        return True
    month = match["month"]
    if month in ("may", "march", "mar", "sept") and not match["year"]:
        return bool(match["day"]) and month != "may"
    is_short = len(month) <= 4 and fold(month) not in ("may", "mai", "june", "juin", "july", "mars", "aout")
    is_plain = len(month) > 6 or (announced and not is_short and month != "Mars")
    return bool(match["day"] or match["day_after"] or match["year"] or is_plain)


def _years(match: re.Match[str]) -> tuple[int, int] | None:
    if year := match["iso"] or match["last"] or match["year"] or match["bare"]:
        value = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)
        return value, value
    if decade := match["decade"] or match["annees"]:
        decade = decade if decade.isdecimal() else f"{word_value(decade) or 0:.0f}"
        start = int(decade) if len(decade) == 4 else 1900 + int(decade)
        first, last = {"early": (0, 4), "mid": (3, 7), "late": (5, 9)}.get((match["stage"] or "").lower(), (0, 9))
        return start + first, start + (99 if start % 100 == 0 and start < 2000 else last)
    if century := match["century"]:
        numerals = _CENTURIES.split()
        number = (
            int(century)
            if century.isdecimal()
            else numerals.index(century.lower()) + 1
            if century.lower() in numerals
            else 0
        )
        return number * 100 - 100, number * 100
    return None


def _days(match: re.Match[str], english: bool | None) -> tuple[Reading, ...]:
    if match["iso"]:
        return ((int(match["iso_month"]), int(match["iso_day"])),)
    if match["first"]:
        first, second = int(match["first"]), int(match["second"])
        readings = tuple(dict.fromkeys(pair for pair in ((second, first), (first, second)) if pair[0] <= 12))
        return readings[:1] if english is False else readings
    if match["month"]:
        day = match["day"] or match["day_after"]
        return ((_MONTH_NUMBERS.get(fold(match["month"])), int(day) if day else None),)
    return ((None, None),)
