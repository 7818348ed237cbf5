"""Units and currencies, with what converts them."""

import re
from typing import NamedTuple


class Unit(NamedTuple):
    """A value in this unit is `value * factor + offset` in its dimension's base unit."""

    dimension: str
    factor: float = 1.0
    offset: float = 0.0


PERCENT = Unit("percent")
POINTS = Unit("points")
TIMES = Unit("times")
RANK = Unit("rank")
HOUR = Unit("time", 3600)
DAY = Unit("time", 86400)
YEAR = Unit("time", 365.25 * 86400)

POUND = Unit("pound")
"""A weight or a sum of money, whichever it is compared with."""
POUNDS = {unit.dimension: unit for unit in (Unit("currency GBP"), Unit("mass", 453.592))}

# Before the bar, symbols, whose case matters; after it, names, which also take a plural s.
_SPELLINGS = {
    PERCENT: "% | percent, per cent, pour cent, pourcent, pct",
    POINTS: "pp | percentage point, point de pourcentage, points de pourcentage",
    Unit("points", 0.01): "bp, bps | basis point, point de base, points de base",
    TIMES: "×, x | times, fois, fold",
    Unit("currency EUR"): "€, EUR | euro",
    Unit("currency USD"): "$, US$, USD | dollar, US dollar",
    Unit("currency USD", 0.01): "¢ | cent",
    Unit("currency GBP"): "£, GBP | livre sterling, livres sterling, pounds sterling",
    POUND: "| pound",
    Unit("currency JPY"): "¥, JPY | yen",
    Unit("currency CHF"): "CHF | franc suisse, francs suisse, Swiss franc",
    Unit("currency INR"): "₹, INR | rupee, roupie",
    Unit("time", 1e-9): "ns | nanosecond, nanoseconde",
    Unit("time", 1e-6): "µs, μs | microsecond, microseconde",
    Unit("time", 1e-3): "ms | millisecond, milliseconde",
    Unit("time", 1): "s | sec, second, seconde",
    Unit("time", 60): "| min, minute",
    HOUR: "h | hr, hour, heure",
    DAY: "| day, jour, journée",
    Unit("time", 7 * 86400): "| week, semaine",
    Unit("time", YEAR.factor / 12): "| month, mois",
    YEAR: "an | yr, year, ans, année",
    Unit("time", YEAR.factor * 10): "| decade, décennie",
    Unit("time", YEAR.factor * 100): "| century, centuries, siècle",
    Unit("length", 1e-9): "nm | nanometre, nanometer, nanomètre",
    Unit("length", 1e-6): "µm, μm | micron, micrometre, micrometer, micromètre",
    Unit("length", 1e-3): "mm | millimetre, millimeter, millimètre",
    Unit("length", 1e-2): "cm | centimetre, centimeter, centimètre",
    Unit("length", 1): "m | metre, meter, mètre",
    Unit("length", 1e3): "| km, kilometre, kilometer, kilomètre",
    Unit("length", 0.0254): "| inch, inches, pouce",
    Unit("length", 0.3048): "ft | foot, feet, pied",
    Unit("length", 0.9144): "yd | yard",
    Unit("length", 1609.344): "mi | mile",
    Unit("area", 1): "m², m2 | square metre, square meter, mètre carré, mètres carré",
    Unit("area", 0.09290304): "sq ft | square foot, square feet",
    Unit("area", 4046.856): "| acre",
    Unit("area", 1e4): "ha | hectare",
    Unit("area", 1e6): "km², km2, sq km | square kilometre, square kilometer, kilomètre carré, kilomètres carré",
    Unit("area", 2589988.1): "sq mi | square mile",
    Unit("volume", 1e-3): "ml, mL | millilitre, milliliter",
    Unit("volume", 1e-2): "cl, cL | centilitre",
    Unit("volume", 1): "l, L | litre, liter",
    Unit("volume", 3.78541): "| gallon",
    Unit("volume", 100): "hl | hectolitre",
    Unit("volume", 1e3): "m³, m3 | cubic metre, cubic meter, mètre cube, mètres cube",
    Unit("mass", 1e-6): "µg, μg, mcg | microgram, microgramme",
    Unit("mass", 1e-3): "mg | milligram, milligramme",
    Unit("mass", 1): "g | gram, gramme",
    Unit("mass", 28.3495): "oz | ounce",
    Unit("mass", 453.592): "| lb",
    Unit("mass", 1e3): "| kg, kilo, kilogram, kilogramme",
    Unit("mass", 1e6): "t | tonne, ton, metric ton",
    Unit("speed", 1): "km/h, kph | kilometres per hour, kilometers per hour",
    Unit("speed", 1.609344): "mph | miles per hour, miles an hour",
    Unit("speed", 3.6): "m/s |",
    Unit("temperature", 1): "°C, ° C, ºC, ℃ | degrees Celsius, degrés Celsius, degrees C",
    Unit("temperature", 5 / 9, -160 / 9): "°F, ° F, ºF, ℉ | degrees Fahrenheit, degrés Fahrenheit, degrees F",
    Unit("data", 1): "| byte, octet",
    Unit("data", 1e3): "kB, KB, ko, Ko | kilobyte, kilooctet",
    Unit("data", 1e6): "MB, Mo | megabyte, mégaoctet",
    Unit("data", 1e9): "GB, Go | gigabyte, gigaoctet",
    Unit("data", 1e12): "TB, To | terabyte, téraoctet",
    Unit("data", 2**10): "KiB, Kio |",
    Unit("data", 2**20): "MiB, Mio |",
    Unit("data", 2**30): "GiB, Gio |",
    Unit("bit rate", 1e6): "Mbps, Mbit/s, Mb/s |",
    Unit("bit rate", 1e9): "Gbps, Gbit/s, Gb/s |",
    Unit("power", 1): "W | watt",
    Unit("power", 1e3): "kW | kilowatt",
    Unit("power", 1e6): "MW | megawatt, mégawatt",
    Unit("power", 1e9): "GW | gigawatt",
    Unit("energy", 1): "Wh |",
    Unit("energy", 1e3): "kWh | kilowatt-hour, kilowattheure",
    Unit("energy", 1e6): "MWh | megawatt-hour, mégawattheure",
    Unit("energy", 1e9): "GWh |",
    Unit("energy", 1e12): "TWh |",
    Unit("frequency", 1): "Hz | hertz",
    Unit("frequency", 1e3): "kHz |",
    Unit("frequency", 1e6): "MHz |",
    Unit("frequency", 1e9): "GHz |",
}


def _column(side: int) -> dict[str, Unit]:
    return {
        spelling.strip(): unit
        for unit, spellings in _SPELLINGS.items()
        for spelling in spellings.split("|")[side].split(",")
        if spelling.strip()
    }


def _any_of(spellings: dict[str, Unit]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_SYMBOLS = _column(0)
_NAMES = {name.lower(): unit for name, unit in _column(1).items()}

# An apostrophe ends no unit: « en 2020 l'usine » has no litres.
UNIT = (
    rf"(?:km/h|km[²2]|(?i:(?:{_any_of(_NAMES)})s?)|{_any_of(_SYMBOLS)})"
    r"(?!(?<=\w)(?:\w|['’]\w\w))(?:(?<! an)|(?<=[uU]n an)|(?<=\b1 an))"
)
CURRENCY_BEFORE = r"US\$|[$€£¥₹]|(?:USD|EUR|GBP|CHF|JPY)(?=[ \u00a0]?\d)"


def unit_of(spelling: str) -> Unit:
    """The unit for a text that `UNIT` or `CURRENCY_BEFORE` matched."""
    name = spelling.casefold().replace("ı", "i").replace("i̇", "i")
    return _SYMBOLS.get(spelling) or _NAMES.get(name) or _NAMES[name.removesuffix("s")]
