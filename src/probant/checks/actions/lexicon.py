"""The wordings of `lexicon.toml`, and numbers in words."""

import re
import tomllib
from functools import cache
from pathlib import Path

from probant.reports.grammar import any_of
from probant.words import fold

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

TOOLS: str = _DATA["tools"]
ADVICE: str = _DATA["advice"]
BEHAVIOURS: str = _DATA["behaviours"]
CAPABILITIES: str = _DATA["capabilities"]
COMPLAINTS = re.compile(any_of(_DATA["complaints"]))
WITNESSED = re.compile(rf"\b{any_of(_DATA['witnessed'])}\b", re.IGNORECASE)
NAMING = re.compile(any_of(_DATA["naming"]), re.IGNORECASE)
MENTIONS = re.compile(any_of(_DATA["mentions"]), re.IGNORECASE)
NOWHERE = re.compile(any_of(_DATA["nowhere"]), re.IGNORECASE)
LANGUAGES: dict[str, str] = _DATA["languages"]
QUALIFIERS = re.compile(any_of(_DATA["qualifiers"]), re.IGNORECASE)
REQUESTS: str = _DATA["requests"]
FILE_KINDS = re.compile(any_of(_DATA["file_kinds"]))
HARMLESS = re.compile(any_of(_DATA["harmless"]), re.IGNORECASE)
TROUBLE = re.compile(rf"\b{any_of(_DATA['trouble'])}\b", re.IGNORECASE)
ACHIEVEMENTS = re.compile(any_of(_DATA["achievements"]))
MEANINGS: dict[str, str] = {
    tag: re.sub(r"@(\w+)", lambda part: _DATA["parts"][part[1]], words) for tag, words in _DATA["meanings"].items()
}
_SIGNS: dict[str, str] = {sign["words"]: sign["code"] for sign in _DATA["signs"]}
NEEDED_SIGNS = {sign["code"] for sign in _DATA["signs"] if sign.get("needed")}
VISIBLE_SIGNS = {sign["code"] for sign in _DATA["signs"] if sign.get("visible")}
NUMBERS = {
    word: value
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
        "single deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    )
    for value, word in enumerate(words.split(), 1)
} | {"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "vingt": 20, "thirty": 30, "trente": 30}


@cache
def sign_of(word: str) -> str | None:
    """A pattern that code must hold to be so described: empty if any will do, None if the word is not known."""
    return next((sign for words, sign in _SIGNS.items() if re.fullmatch(any_of(words), word)), None)


def is_shown_by(code: str, word: str) -> bool:
    """Whether the word fits any code, or this code holds its sign."""
    sign = sign_of(in_english(word))
    return sign is not None and bool(re.search(sign, code))


def in_english(word: str) -> str:
    """The word without case or accents, and as code would have it if it is French."""
    word = fold(word)
    return str(_DATA["in_english"].get(word.removesuffix("s"), word))
