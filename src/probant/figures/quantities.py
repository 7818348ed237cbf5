"""Finding quantities in a text: numbers with their scales, units and bounds, fractions and times of day."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from probant.figures.numerals import DIGITS, SCALES, WORDS, digit_readings, word_value
from probant.figures.quantity import Bound, Quantity
from probant.figures.units import CURRENCY_BEFORE, HOUR, PERCENT, RANK, TIMES, UNIT, Unit, unit_of

_GAP = r"[ \u00a0\u202f\u2009]"
_DE = r"d(?:e |['’])"
_SLIGHTLY = r"(?:just |well |a little |slightly |un peu )?"
_BOUNDS: dict[Bound, str] = {
    "at_least": rf"at least|no (?:less|fewer) than|a minimum of|au moins|pas moins {_DE}|au minimum|≥|>=",
    "at_most": rf"at most|up to|no more than|a maximum of|au plus|pas plus {_DE}|jusqu['’]à|au maximum|≤|<=",
    "above": rf"{_SLIGHTLY}(?:more than|over|above|greater than|in excess of|upwards of|plus {_DE})"
    r"|exceed(?:s|ed|ing)?|supérieure?s? à|au-delà de|>",
    "below": rf"{_SLIGHTLY}(?:less than|fewer than|under|below|moins {_DE})|inférieure?s? à|<",
    "nearly": r"nearly|almost|presque|quasiment",
    "about": r"about|around|roughly|approximately|approx\.|some|circa|close to|an estimated|environ|env\.|quelque"
    rf"|près {_DE}|autour de|à peu près|approximativement|[~≈]",
}
_BOUND = re.compile(
    rf"(?<![\w=-])(?:{'|'.join(f'(?P<{bound}>{words})' for bound, words in _BOUNDS.items())}){_GAP}?$", re.IGNORECASE
)
_OPEN_ENDED = re.compile(rf"\+(?!\d)|{_GAP}(?:or more|and (?:above|over)|ou plus|et plus)\b")
_SCALE = (
    r"[- \u00a0\u202f](?i:dozen|douzaines?|hundred|thousand|mille|milliers?|lakhs?|crores?|(?:m|b|tr)illions?"
    rf"|milliards?)\b|{_GAP}?(?:[kKM]|[mMb]n|Mds?|Mrd|tn)(?![\w/²³])|B\b|(?(currency)[mb]\b|(?!))"
)
_QUANTITY = re.compile(
    rf"(?<![^\W_])(?P<sign>(?<![^\s(\[:=|,~≈])[-−](?=[$€£\d]))?(?:(?P<currency>{CURRENCY_BEFORE}){_GAP}?)?"
    rf"(?:(?P<digits>{DIGITS})|(?P<words>{WORDS}|(?i:a(?= dozen))))(?P<half> and a half)?(?P<scale>{_SCALE})?"
    rf"(?:(?P<rank>(?:st|nd|rd|th|er|re|ère|e|ème)\b)|(?:{_GAP}|-|(?<=[sdn]) {_DE})?(?P<unit>{UNIT}))?"
    r"(?P<half_after>(?<=[a-z]) (?:and a half|et demie?)\b)?"
)
_CLOCK = re.compile(
    r"(?<![\w:.,])(?P<hour>[01]?\d|2[0-4])(?:(?::(?P<minute>[0-5]?\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?"
    rf"|\.(?P<dotted>[0-5]\d)(?= ?[ap]\.?m)|{_GAP}?h{_GAP}?(?P<french>[0-5]\d)(?: ?min)?)(?![\d:]|\.\d)"
    rf"|(?= ?[ap]\.?m\b))(?:{_GAP}?(?P<half>[ap])(?:\.m\.?|m\b))?|\b(?P<noon>noon|midday|midi|midnight|minuit)\b",
    re.IGNORECASE,
)
_PARTS = {"third": 3, "tiers": 3, "quarter": 4, "quart": 4, "fifth": 5, "cinquième": 5, "tenth": 10}
_RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_FRENCH_RANKS = "premi(?:er|ère) deuxième troisième quatrième cinquième sixième septième huitième neuvième dixième"
_TENS = {"diz": 10, "douz": 12, "quinz": 15, "vingt": 20, "trent": 30, "quarant": 40, "cinquant": 50, "cent": 100}
_IDIOM = re.compile(
    rf"\b(?:(?P<count>an?|one|two|three|four|un|deux|trois|quatre)[- ](?P<part>{'|'.join(_PARTS)})s?"
    r"(?= of(?! an hour)| des?\b| du\b|[.,;]|$| (?:more|less|higher|lower|over|since|in|en)\b| d['’](?!heure))"
    r"|(?<!first )(?<!second )(?P<half>half(?= of| the)|(?<=la )moitié)"
    r"|(?:one|un|une|1)(?: in| out of| [^\W\d][\w-]* sur| sur) "
    r"(?P<whole>[2-9]|10|two|three|four|five|six|ten|deux|trois|quatre|cinq|dix)(?![.,]\d)"
    r"|(?P<double>twice|doubled?|doublé)|(?P<triple>tripled?|triplé)"
    rf"|une (?P<tens>{'|'.join(_TENS)})aine"
    rf"|(?P<rank>{'|'.join(_RANKS.split() + _FRENCH_RANKS.split())}))\b",
    re.IGNORECASE,
)
_ALSO_WORDS = re.compile(r"one|une?|neuf|seize|cents?|sept|[mb]illions?|milliards?", re.IGNORECASE)
_POINTS_BACK = re.compile(r"\b(?:the|these|those|all|les|des|ces|tous|toutes|eux|elles) $", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"\b([A-Z][a-z]\w*) $")
_RANGE = re.compile(rf"{_GAP}?[-–]{_GAP}?| (?:to|through|à|or|ou|and|et) ")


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


def worded_quantities(text: str) -> Iterator[Quantity]:
    """Fractions, multiples, ranks and round counts: "a third", « un sur quatre », "twice", « une vingtaine »."""
    for match in _IDIOM.finditer(text):
        found = Quantity(span=match.span(), text=match[0], values=(50.0,), unit=PERCENT, step=3)
        if match["part"]:
            count = word_value(match["count"]) or 1
            found = replace(found, values=(100 * count / _PARTS.get(match["part"].lower(), 1),))
        elif match["whole"]:
            whole = float(match["whole"]) if match["whole"].isdecimal() else word_value(match["whole"])
            found = replace(found, values=(100 / (whole or 1),), step=2)
        elif match["double"] or match["triple"]:
            found = replace(found, values=(2.0 if match["double"] else 3.0,), unit=TIMES, step=0.2, weak=True)
        elif match["tens"]:
            found = replace(found, values=(_TENS.get(match["tens"].lower(), 0),), unit=None, step=1, bound="about")
        elif match["rank"]:
            names = enumerate(zip(_RANKS.split(), _FRENCH_RANKS.split(), strict=True), 1)
            rank = next(n for n, pair in names if re.fullmatch("|".join(pair), match[0], re.IGNORECASE))
            found = replace(found, values=(rank,), unit=RANK, step=1, weak=True)
        yield _with_bound(found, text)


def numbers(text: str, english: bool | None) -> list[Quantity]:
    """Numbers in digits or words. The first of "5 to 10 million" takes the scale and unit of the second."""
    matches = [(match, found) for match in _QUANTITY.finditer(text) if (found := _read(match, english))]
    quantities = [_with_bound(found, text) for _, found in matches]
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
    scale = _scale(match) * (-1 if match["sign"] else 1)
    # A currency comes first, so what follows belongs to the next words: "$5 a month", "£3 times".
    end = match.start("unit") if match["currency"] and match["unit"] else match.end()
    text = match.string[match.start() : end].rstrip(" -")
    return Quantity(
        span=(match.start(), match.start() + len(text)),
        text=text,
        values=tuple((value + 0.5 * bool(match["half"] or match["half_after"])) * scale for value, _ in readings),
        step=readings[0][1] * abs(scale),
        unit=unit,
        product=_product(match) if re.fullmatch(r"\d\d?\.\d\d?", text) else None,
        weak=bool(match["words"]) and not match["scale"] and _is_no_measure(match),
    )


def _is_no_measure(match: re.Match[str]) -> bool:
    """ "One" and « neuf » are also plain words, and "the two" or « tous les trois » only points back."""
    points_back = _POINTS_BACK.search(match.string, max(0, match.start() - 8), match.start())
    return bool(_ALSO_WORDS.fullmatch(match["words"]) or (points_back and not match["unit"]))


def _product(match: re.Match[str]) -> str | None:
    name = _NAME_BEFORE.search(match.string, max(0, match.start() - 24), match.start())
    return name[1] if name else None


def _scale(match: re.Match[str]) -> float:
    return (
        SCALES.get(match["scale"].strip("- \u00a0\u202f\u2009").lower().removesuffix("s"), 1) if match["scale"] else 1
    )


def _with_bound(quantity: Quantity, text: str) -> Quantity:
    start, end = quantity.span
    if before := _BOUND.search(text, max(0, start - 24), start):
        # "Over ten years" is as often a duration as a bound.
        if before[0].strip().lower() == "over" and quantity.dimension == "time":
            return replace(quantity, bound="about")
        bound = next(bound for bound in _BOUNDS if before[bound])
        return replace(quantity, span=(before.start(), end), text=text[before.start() : end], bound=bound)
    if after := _OPEN_ENDED.match(text, end):
        return replace(quantity, span=(start, after.end()), text=text[start : after.end()], bound="at_least")
    return quantity
