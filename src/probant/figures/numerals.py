"""Numbers in digits and in words, English or French."""

import re

from text_to_num import text2num

GAP = r"[ \u00a0\u202f\u2009]"
DIGITS = (
    r"(?<![a-z]/)\d{1,3}(?:(?P<group>[ \u00a0\u202f\u2009'’_])\d{3}(?!\d))"
    r"(?:(?P=group)\d{3}(?!\d)){0,6}(?:[.,]\d{1,20})?"
    r"|\d{1,3}(?:,\d{3}(?!\d)){1,7}(?:\.\d{1,20})?"
    r"|\d{1,3}(?:\.\d{3}(?!\d)){1,7},\d{1,20}|\d{1,3}(?:\.\d{3}(?!\d)){2,7}"
    r"|\d{1,30}(?:[.,]\d{1,20})?(?:[eE][-+]?\d{1,2}(?!\w))?"
    r"|(?<![\w.)])\.\d{1,20}"
)

_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
    zéro un une deux trois quatre cinq sept huit neuf dix onze douze treize quatorze quinze seize vingt vingts trente
    quarante cinquante soixante septante huitante nonante cent cents mille millions milliard milliards"""
_NUMBER_WORD = "(?:{})".format("|".join(sorted(_NUMBER_WORDS.split(), key=len, reverse=True)))
_JOINT = r"(?:[- ]|(?<=hundred) and |(?<=thousand) and |[- ]et[- ](?=une?\b|onze))"
WORDS = rf"(?i:(?:a (?=hundred|thousand|million|billion))?{_NUMBER_WORD}\b(?:{_JOINT}{_NUMBER_WORD}\b){{0,14}})"

SCALES = {
    "dozen": 12, "douzaine": 12, "hundred": 1e2, "centaine": 1e2, "thousand": 1e3, "mille": 1e3, "millier": 1e3,
    "k": 1e3, "lakh": 1e5, "million": 1e6, "m": 1e6, "mn": 1e6, "mio": 1e6, "crore": 1e7, "billion": 1e9,
    "milliard": 1e9, "b": 1e9, "bn": 1e9, "md": 1e9, "mrd": 1e9, "trillion": 1e12, "tn": 1e12,
}  # fmt: skip


def digit_readings(digits: str, english: bool | None) -> list[tuple[float, float]]:
    """Each (value, size of its last digit) that digits may mean: `1,200` is 1200, and in French also 1.2.

    `english` is None where the language is not known, as in a table.
    """
    digits = re.sub(r"[ \u00a0\u202f\u2009'’_]", "", digits)
    if "e" in digits.lower():
        return [(float(digits.replace(",", ".")), 0.0)]
    marks = re.findall(r"[.,]", digits)
    if not marks:
        return [(float(digits), 1.0)]
    whole, _, tail = digits.rpartition(marks[-1])
    grouped = (float(re.sub(r"[.,]", "", digits)), 1.0)
    if marks.count(marks[-1]) > 1:
        return [grouped]
    decimal = (float(f"{re.sub(r'[.,]', '', whole)}.{tail}"), 10.0 ** -len(tail))
    if len(marks) > 1 or len(tail) != 3 or not 0 < len(whole) <= 3 or whole.startswith("0"):
        return [decimal]
    if marks == [","]:
        return {True: [grouped], None: [grouped, decimal], False: [decimal, grouped]}[english]
    return {True: [decimal], None: [decimal, grouped], False: [grouped, decimal]}[english]


def word_value(words: str) -> float | None:
    """The value of "twelve hundred" or « quatre-vingt-dix », or None if the words are not one number."""
    words = re.sub(r"^a ", "one ", words.lower()).replace(" and ", " ")
    for language in ("en", "fr"):
        try:
            return float(text2num(words, language))
        except ValueError:
            continue
    return None
