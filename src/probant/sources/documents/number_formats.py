"""A cell's number as a spreadsheet shows it: 0.53 under `0%` is 53%.

Dates are written year first and digits are not grouped, since both depend on the reader's language.
"""

import re
from collections.abc import Callable
from datetime import date, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?P<code>General|.)', re.I
)
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])*+;?')
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def displayed(value: object, code: str) -> str:
    """A cell's `value` under the format `code`."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _formatter(code[:255], value < 0)(float(value)) if abs(value) < 1e300 else str(value)
    if isinstance(value, timedelta):
        return _duration(value, "s" in code.lower())
    if isinstance(value, date | time):
        return _moment(value, _codes(code))
    return str(value)


@lru_cache(maxsize=512)
def _codes(code: str) -> str:
    """A format without its literal text."""
    return "".join(token["code"] or "" for token in _TOKEN.finditer(code)).lower().replace("general", "@")


@lru_cache(maxsize=512)
def _formatter(code: str, is_negative: bool) -> Callable[[float], str]:
    sections = [section.rstrip(";") for section in _SECTION.findall(code) if section]
    is_conditional = bool(re.search(r"\[[<>=]", code))
    section = "General" if is_conditional or not sections else sections[is_negative and len(sections) > 1]
    tokens, codes = list(_TOKEN.finditer(section)), _codes(section)
    digits = [
        index for index, token in enumerate(tokens) if (token["code"] or " ").lower() in ("0", "#", "?", "@", "general")
    ]
    if not digits or re.search(r"e[-+]|/", codes):
        return _general

    def literal(part: list[re.Match[str]]) -> str:
        text = "".join(t["quoted"] or t["escaped"] or t["currency"] or (t["code"] or "").strip(",.") for t in part)
        return re.sub(r"[-()]", "", text) if is_negative else text

    places = len(found[1]) if (found := re.search(r"\.([0#?]+)", codes)) else 0
    thousands = len(found[1]) if (found := re.search(r"[0#?](,+)(?![0#?,])", codes)) else 0
    before, after = (
        "-" * is_negative + literal(tokens[: digits[0]]).lstrip(),
        literal(tokens[digits[-1] + 1 :]).rstrip(),
    )
    width = codes.partition(".")[0].count("0")

    def show(value: float) -> str:
        if "@" in codes:
            return f"{before}{_general(abs(value))}{after}"
        exact = Decimal(f"{abs(value):.15g}").scaleb(2 * codes.count("%") - 3 * thousands)
        number = f"{_EXACT.quantize(exact, Decimal(1).scaleb(-places)):f}"
        return before + (number.rstrip("0").rstrip(".") if ".#" in codes else number).zfill(width) + after

    return show


def _general(value: float) -> str:
    text = f"{value:.15g}" if value.is_integer() or abs(value) > 1e6 else f"{value:.11g}"
    return f"{Decimal(text):f}" if "e" in text and 1e-12 < abs(value) < 1e21 else text


def _duration(duration: timedelta, has_seconds: bool) -> str:
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    return f"{'-' * (duration.days < 0)}{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * has_seconds


def _moment(moment: date | time, codes: str) -> str:
    clock = f"{moment:%H:%M:%S}"[: 8 if "s" in codes else 5] if re.search("[hs]", codes) else ""
    if isinstance(moment, time):
        return clock or moment.isoformat("minutes")
    if "d" in codes or not re.search("[ymh]", codes):
        return f"{moment.isoformat()[:10]} {clock}".strip()
    if "y" in codes:
        return f"{_MONTHS[moment.month - 1]} {moment.year}" if "m" in codes else str(moment.year)
    return clock or _MONTHS[moment.month - 1]
