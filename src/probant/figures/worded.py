"""Quantities that are idioms rather than numbers: "a third", « un sur quatre », "half an hour", « une vingtaine »."""

import re
from collections.abc import Iterator
from dataclasses import replace

from probant.figures.bounds import with_bound
from probant.figures.numerals import word_value
from probant.figures.quantity import Quantity
from probant.figures.units import DAY, HOUR, PERCENT, RANK, TIMES, YEAR, unit_of

_PARTS = {"third": 3, "tiers": 3, "quarter": 4, "quart": 4, "fifth": 5, "cinquième": 5, "tenth": 10, "dixième": 10}
_RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_FRENCH_RANKS = "premi(?:er|ère) deuxième troisième quatrième cinquième sixième septième huitième neuvième dixième"
_TENS = {
    "huit": 8, "diz": 10, "douz": 12, "quinz": 15, "vingt": 20, "trent": 30, "quarant": 40, "cinquant": 50,
    "soixant": 60, "cent": 100,
}  # fmt: skip
_MULTIPLES = {"twi": 2.0, "dou": 2.0, "tri": 3.0, "qua": 4.0}
_FEW = "two|three|four|five|six|seven|eight|nine|deux|trois|quatre|cinq|sept|huit|neuf"
_PERIOD = "hour|day|week|month|year|decade|century"
_LASTS = "|".join(f"(?<={word} )" for word in ("for", "fter", "hin", "than", "bout", "most", "arly", "asts", "akes"))
_IDIOM = (
    rf"\b(?:(?P<portion>half an? |(?:a )?quarter of an? |three[- ]quarters of an? |une? demi-"
    rf"|(?:un|trois) quarts? d(?:['’]|e ))(?P<of>{_PERIOD}|million|heure|journée|siècle)"
    rf"|(?:{_LASTS}|(?=an? \w+ (?:later|earlier|ago|and a half)))an? (?P<period>{_PERIOD})(?P<and_half> and a half)?"
    r"|(?P<next_year>the (?:following|next|previous) year|l['’]année (?:suivante|précédente|d['’]après))"
    r"|(?P<fortnight>a fortnight)"
    rf"|(?:(?P<past>half past|(?:a )?quarter (?:past|to)) |(?=\w+ o['’]clock))(?P<hour>one|{_FEW}|ten|eleven|twelve)"
    rf"|(?<!first )(?<!last )(?P<count>an?|one|un|{_FEW}"
    rf"|(?<=\b[ld][eu] )(?=(?:tiers|quart) d(?!e finale)))[- ]?(?P<part>{'|'.join(_PARTS)})s?"
    r"(?:(?<=[dht]s)|(?<=x tiers)|(?= of| des?\b| du\b|[.,;]|$"
    r"| (?:more|less|higher|lower|over|since|in|en|as)\b| d['’]))"
    r"|(?<!first )(?<!second )(?P<half>half(?= of| the| as)|(?:(?<=by )|(?<=than )|(?<=about ))half(?!-)"
    r"|(?<=la |de )moitié(?<!ère moitié)(?<!nde moitié))"
    rf"|(?P<some>one|une?|[1-9]|{_FEW})(?: in| out of| [^\W\d][\w-]* sur| sur|(?<=one)(?: [a-z]+){{1,2}} in) "
    rf"(?P<whole>[2-9]|10|{_FEW}|ten|dix|twenty|vingt|fifty|cinquante)"
    rf"(?![.,]\d|[ -]?(?:{_PERIOD}|min|heure|jour|semaine|mois|ans\b|%|k?m\b)|-| (?:hundred|thousand|cents?|mill))"
    r"|(?P<multiple>twice|(?:doubl|tripl|quadrupl)(?:ed?|é))|(?P<halved>halved)"
    rf"|une (?P<tens>{'|'.join(_TENS)})aine"
    rf"|(?P<rank>{'|'.join(_RANKS.split() + _FRENCH_RANKS.split())}))\b"
)
# Most texts have no idiom, and these few words tell so much sooner than compiling and running the pattern.
_TELLTALE = re.compile(
    r"hal[fv]|quar|demi|moiti|année|fortn|clock|tiers|ième|premi|twice|doubl|tripl|quadr|aine\b|first|second|third"
    rf"|(?:four|fif|six|seven|eigh|nin|ten)th|\ban? (?:{_PERIOD})|(?:wing|next|ious) year"
    rf"| (?:in|of|sur) (?:\d\d?|{_FEW}|ten|dix|twenty|vingt|fifty|cinquante)\b"
)


def worded_quantities(text: str) -> Iterator[Quantity]:
    """Fractions, durations, multiples, ranks and round counts."""
    for match in re.finditer(_IDIOM, text, re.IGNORECASE) if _TELLTALE.search(text.lower()) else ():
        found = Quantity(span=match.span(), text=match[0], values=(1.0,))
        if read := _duration(match, found) or _share(match, found) or _count(match, found):
            yield with_bound(read, text)


def _duration(match: re.Match[str], found: Quantity) -> Quantity | None:
    if portion := (match["portion"] or "").lower():
        size = 0.75 if portion.startswith(("three", "trois")) else 0.25 if "quart" in portion else 0.5
        if match["of"].lower() == "million":
            return replace(found, values=(size * 1e6,), step=5e4)
        return replace(found, values=(size,), step=0.05, unit=unit_of(match["of"]))
    if match["period"]:
        is_exact = bool(match["and_half"])
        return replace(found, values=(1 + is_exact / 2,), step=0.1, unit=unit_of(match["period"]), weak=not is_exact)
    if match["next_year"]:
        return replace(found, unit=YEAR, weak=True)
    if match["fortnight"]:
        return replace(found, values=(14.0,), unit=DAY)
    if match["hour"]:
        past = (match["past"] or "").lower()
        minutes = 0.5 if "half" in past else 0.25 if "past" in past else -0.25 if past else 0
        return replace(found, values=((word_value(match["hour"]) or 0) + minutes,), unit=HOUR, clock=True)
    return None


def _share(match: re.Match[str], found: Quantity) -> Quantity | None:
    found = replace(found, unit=PERCENT, step=3)
    if match["part"]:
        return replace(found, values=(100 * (word_value(match["count"]) or 1) / _PARTS.get(match["part"].lower(), 1),))
    if match["half"] or match["halved"]:
        return replace(found, values=(50.0,), weak=bool(match["halved"]))
    if match["whole"]:
        some, whole = (float(n) if n.isdecimal() else word_value(n) or 1 for n in (match["some"], match["whole"]))
        # "Three out of seven" counts seven things; "four in five" is a rate.
        is_rate = some == 1 or (some < whole and (whole == 10 or " in " in match[0]))
        return replace(found, values=(100 * some / whole,), step=2) if is_rate else None
    return None


def _count(match: re.Match[str], found: Quantity) -> Quantity | None:
    if match["multiple"]:
        return replace(found, values=(_MULTIPLES.get(match[0][:3].lower(), 2),), unit=TIMES, step=0.2, weak=True)
    if match["tens"]:
        return replace(found, values=(_TENS.get(match["tens"].lower(), 0),), bound="about")
    if match["rank"]:
        names = enumerate(zip(_RANKS.split(), _FRENCH_RANKS.split(), strict=True), 1)
        rank = next(n for n, pair in names if re.fullmatch("|".join(pair), match[0], re.IGNORECASE))
        return replace(found, values=(rank,), unit=RANK, weak=True)
    return None
