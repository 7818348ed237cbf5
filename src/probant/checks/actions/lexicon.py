"""The wordings of `lexicon.toml`, and numbers in words."""

import re
import tomllib
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

TOOLS: str = _DATA["tools"]
ADVICE: str = _DATA["advice"]
MEANINGS: dict[str, str] = {
    tag: re.sub(r"@(\w+)", lambda part: _DATA["parts"][part[1]], words) for tag, words in _DATA["meanings"].items()
}
SIGNS_IN_CODE: dict[str, str] = {sign["words"]: sign["code"] for sign in _DATA["signs"]}
IN_ENGLISH: dict[str, str] = _DATA["in_english"]
NUMBERS = {
    word: value
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
        "single deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    )
    for value, word in enumerate(words.split(), 1)
} | {"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "vingt": 20, "thirty": 30, "trente": 30}
