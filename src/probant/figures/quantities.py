"""Finding quantities in a text: numbers with their scales, units and bounds, and times of day."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from probant.figures.bounds import with_bound
from probant.figures.numerals import DIGITS, GAP, SCALES, WORDS, digit_readings, word_value
from probant.figures.quantity import Quantity
from probant.figures.units import CURRENCY_BEFORE, HOUR, RANK, UNIT, Unit, unit_of

_SCALE = (
    r"[- \u00a0\u202f](?i:dozen|douzaines?|hundred|thousand|mille|milliers?|lakhs?|crores?|(?:m|b|tr)illions?"
    rf"|milliards?)\b|{GAP}?(?:[kKM]|[mMb]n|Mds?|Mrd|tn)(?![\w/²³])|B\b|(?(currency)[mb]\b|(?!))"
    rf"|{GAP}?[×x*·]{GAP}?10(?P<power>(?:\^|\*\*)[-−]?\d\d?(?![.,]?\d)|⁻?[⁰¹²³⁴-⁹]{{1,2}})"
)
_QUANTITY = re.compile(
    rf"(?<![^\W_])(?P<sign>(?<![^\s(\[:=|,~≈])[-−](?=[$€£\d]))?(?:(?P<currency>{CURRENCY_BEFORE}){GAP}?)?"
    rf"(?:(?P<digits>{DIGITS})|(?P<words>{WORDS}|(?i:a(?= dozen))))(?P<half> and a half)?(?P<scale>{_SCALE})?"
    rf"(?:(?P<rank>(?:st|nd|rd|th|er|re|ère|e|ème)\b)|(?:{GAP}|-|(?<=[sdn]) d(?:e |['’]))?(?P<unit>{UNIT}))?"
    r"(?P<half_after>(?<=[a-z]) (?:and a half|et demie?)\b)?"
)
_CLOCK = re.compile(
    r"(?<![\w:.,])(?P<hour>[01]?\d|2[0-4]|[2-5]\d(?=:[0-5]\d))(?:(?::(?P<minute>[0-5]?\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?"
    rf"|\.(?P<dotted>[0-5]\d)(?= ?[ap]\.?m)"
    rf"|{GAP}?h(?:eures?)?{GAP}?(?P<french>[0-5]\d)(?: ?min(?:utes)?)?)(?![\d:]|\.\d)"
    rf"|(?= ?[ap]\.?m\b))(?:{GAP}?(?P<half>[ap])(?:\.m\.?|m\b))?|\b(?P<noon>noon|midday|midi|midnight|minuit)\b",
    re.IGNORECASE,
)
_ALSO_WORDS = re.compile(r"one|une?|neuf|seize|cents?|sept|[mb]illions?|milliards?", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"\b(?:the|these|those|all|both|other|les|des|aux|ces|tous|toutes|eux|elles) $", re.IGNORECASE
)
_RECURS = re.compile(r"\btou(?:te)?s les $", re.IGNORECASE)
_LABELS = re.compile(r"\b(?:passages?|tables?|tableau|figures?|fig\.|sources?|documents?) $|\bnon-$", re.IGNORECASE)
_LIST_MARK = re.compile(r"\d\d?[.)] [A-ZÀ-Ý]")
_NAME_BEFORE = re.compile(r"\b([A-Z][a-z]\w*) $")
_RANGE = re.compile(rf"{GAP}?[-–]{GAP}?| (?:to|through|à|or|ou|and|et) ")


def clock_times(text: str) -> Iterator[Quantity]:
    """Times such as "2:30 pm" and « 14 h 30 », in hours: the French form may also be a duration."""
    for match in _CLOCK.finditer(text):
        if match["noon"]:
            hours = 0.0 if match["noon"].lower() in ("midnight", "minuit") else 12.0
        else:
            hours = float(match["hour"])
            if match["half"]:
                hours = hours % 12 + 12 * (match["half"].lower() == "p")
            minutes = match["minute"] or match["dotted"] or match["french"] or 0
            hours += int(minutes) / 60 + int(match["second"] or 0) / 3600
        yield Quantity(
            span=match.span(), text=match[0], values=(hours,), unit=HOUR, clock=True, weak=bool(match["noon"])
        )


def numbers(text: str, english: bool | None) -> list[Quantity]:
    """Numbers in digits or words. The first of "5 to 10 million" takes the scale and unit of the second."""
    matches = [(match, found) for match in _QUANTITY.finditer(text) if (found := _read(match, english))]
    quantities = [with_bound(found, text) for _, found in matches]
    for index, ((first, low), (second, high)) in enumerate(pairwise(matches)):
        joint = text[first.end() : second.start()]
        if not _RANGE.fullmatch(joint) or low.weak or (low.unit and high.unit and low.dimension != high.dimension):
            continue
        before = text[max(0, first.start() - 10) : first.start()].lower().strip().rpartition(" ")[2].lstrip("(")
        if joint.strip() in ("and", "et") and before not in ("between", "entre"):
            continue
        scale = _scale(second)
        shares_scale = not first["scale"] and low.values[0] * scale <= high.values[0]
        factor = scale if shares_scale else 1
        # "From 10 to 12" gives two values; other pairs give the ends of a range.
        is_range = before not in ("from", "de") and low.values[0] * factor < high.values[0]
        values = tuple(value * factor for value in low.values)
        low = replace(quantities[index], values=values, step=low.step * factor, unit=low.unit or high.unit)
        high = replace(high, unit=high.unit or low.unit)
        quantities[index : index + 2] = [replace(end, bound="range") if is_range else end for end in (low, high)]
    return quantities


def _read(match: re.Match[str], english: bool | None) -> Quantity | None:
    if match["digits"]:
        readings = digit_readings(match["digits"], english)
    elif value := (1.0 if match["words"].lower() == "a" else word_value(match["words"])):
        readings = [(value, 1e6 if value % 1e6 == 0 else 1.0)]
    elif value is None:
        return None
    else:
        readings = [(0.0, 1.0)]
    unit: Unit | None = RANK if match["rank"] else None
    if spelling := match["currency"] or match["unit"]:
        unit = unit_of(spelling)
    # The half of « un million et demi » is half a million.
    half = 0.5 * bool(match["half"] or match["half_after"])
    if match["half_after"] and match["words"] and not unit and readings[0][0] % 1e6 == 0:
        half, readings = 5e5, [(readings[0][0], 1e5)]
    scale = _scale(match) * (-1 if match["sign"] else 1)
    # A currency comes first, so what follows belongs to the next words: "$5 a month", "£3 times".
    end = match.start("unit") if match["currency"] and match["unit"] else match.end()
    text = match.string[match.start() : end].rstrip(" -")
    return Quantity(
        span=(match.start(), match.start() + len(text)),
        text=text,
        values=tuple((value + half) * scale for value, _ in readings),
        step=readings[0][1] * abs(scale),
        unit=unit,
        product=_product(match) if re.fullmatch(r"\d\d?\.\d\d?", text) else None,
        weak=not (match["scale"] or half) and _is_no_measure(match),
    )


def _is_no_measure(match: re.Match[str]) -> bool:
    """ "One" and « neuf » are also plain words, "the two years" only points back, and "Table 2" or "3." is a label."""
    text, start = match.string, match.start()
    if not match["unit"] and (
        _LABELS.search(text, max(0, start - 12), start) or (start == 0 and _LIST_MARK.match(text))
    ):
        return True
    if not match["words"]:
        return False
    points_back = _POINTS_BACK.search(text, max(0, start - 8), start)
    if points_back and match["unit"]:
        is_period = unit_of(match["unit"]).dimension == "time" and "-" not in match[0]
        return is_period and not _RECURS.search(text, max(0, start - 12), start)
    return bool(points_back or (_ALSO_WORDS.fullmatch(match["words"])))


def _product(match: re.Match[str]) -> str | None:
    name = _NAME_BEFORE.search(match.string, max(0, match.start() - 24), match.start())
    return name[1] if name else None


def _scale(match: re.Match[str]) -> float:
    if match["power"]:
        return 10.0 ** int(unicodedata.normalize("NFKC", match["power"]).lstrip("^*").replace("−", "-"))
    return SCALES.get((match["scale"] or "").strip("- \u00a0\u202f\u2009").lower().removesuffix("s"), 1)
