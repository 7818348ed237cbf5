"""The words that make a number a limit or an estimate: "more than", « environ »."""

import re
from dataclasses import replace

from probant.figures.numerals import GAP
from probant.figures.quantity import Bound, Quantity

_DE = r"d(?:es? |u |['’])"
_SLIGHTLY = r"(?:just |well |a little |slightly |un peu )?"
_BOUNDS: dict[Bound, str] = {
    "at_least": rf"at least|no (?:less|fewer) than|a minimum of|au moins|pas moins {_DE}|au minimum|≥|>=",
    "at_most": rf"at most|up to|no more than|a maximum of|au plus|pas plus {_DE}|jusqu['’]à|au maximum|≤|<=",
    "above": rf"{_SLIGHTLY}(?:more than|over|above|greater than|in excess of|upwards of|plus {_DE})"
    r"|exceed(?:s|ed|ing)?|topped|dépass(?:e|ent|é|ait|er|ant)|supérieure?s? à|au-delà de|>",
    "below": rf"{_SLIGHTLY}(?:less than|fewer than|under|below|moins {_DE})|inférieure?s? à|<",
    "nearly": r"nearly|almost|approach(?:es|ed|ing)|near(?:s|ed|ing)|just (?:short|shy) of|presque|quasiment"
    rf"|(?:approch|frôl)(?:e|ent|é|ait|ant)(?: {_DE})?",
    "about": r"about|around|roughly|approximately|approx\.|some|circa|close to|an estimated|environ|env\.|quelque"
    rf"|près {_DE}|autour {_DE}|de l['’]ordre {_DE}|avoisin(?:e|ent|ait|ant)|à peu près|approximativement|[~≈]",
}
_BOUND = re.compile(
    rf"(?<![\w=-])(?:{'|'.join(f'(?P<{bound}>{words})' for bound, words in _BOUNDS.items())}){GAP}?(?:l(?:a|es?) )?$",
    re.IGNORECASE,
)
_AFTER = re.compile(
    rf"\+(?!\d)|{GAP}(?:or more|and (?:above|over)|ou plus|et plus|(?P<about>environ|or so)"
    r"|(?P<at_most>or (?:less|fewer)|ou moins|(?:at most|au plus|(?:au )?maximum)(?=[.,;]|$)))\b"
)
_DENIED = re.compile(r"(?:\b(?:no|not|none|never|cannot|ne|aucune?|sans)\b|n['’]t\b|\bn['’])[^,;:.]*$", re.IGNORECASE)


def with_bound(quantity: Quantity, text: str) -> Quantity:
    """The quantity with the bound that stands before or after it, if one does."""
    start, end = quantity.span
    if before := _BOUND.search(text, max(0, start - 24), start):
        # "Over ten years" is as often a duration as a bound.
        if before[0].strip().lower() == "over" and quantity.dimension == "time":
            return replace(quantity, bound="about")
        bound = next(bound for bound in _BOUNDS if before[bound])
        denied = _DENIED.search(text, max(0, start - 60), before.start()) is not None
        span = before.start(), end
        return replace(quantity, span=span, text=text[span[0] : end], bound=bound, denied=denied)
    if after := _AFTER.match(text, end):
        bound = "about" if after["about"] else "at_most" if after["at_most"] else "at_least"
        return replace(quantity, span=(start, after.end()), text=text[start : after.end()], bound=bound)
    return quantity
