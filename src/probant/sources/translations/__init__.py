"""What French and English call the same thing, where the spelling does not tell.

`names.txt` has the equal names of days, months, places and bodies. `words.txt` has common words, French first: they
only help to find evidence, and are never shown as a translation.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from probant.words import stems

_WORD = re.compile(r"\w+")


def other_names(statement: str) -> Iterator[tuple[str, list[str]]]:
    """Each known name in the statement, with the other names of the same thing."""
    for word in dict.fromkeys(_WORD.findall(statement)):
        for name, names in _names().get(word, ()):
            if spelled(name).search(statement):
                yield name, [other for other in names if _singular(other) != _singular(name)]


@cache
def spelled(name: str) -> re.Pattern[str]:
    """Finds the name where it is no part of a longer one."""
    return re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")


@cache
def translations(into_english: bool) -> dict[str, list[str]]:
    """For a stem, those that it may become in the other language."""
    found: dict[str, list[str]] = defaultdict(list)
    for entry in _read("words").split():
        french, english = map(stems, entry.split(":"))
        for stem in french if into_english else english:
            found[stem] += english if into_english else french
    return dict(found)


@cache
def _names() -> dict[str, list[tuple[str, list[str]]]]:
    """By their longest word. An abbreviated day or month is only looked for in a source: « Mon » is also a word."""
    found = defaultdict(list)
    for entry in re.split(r"; |\n", _read("names").strip()):
        names = entry.split("=")
        if names[1].islower() and " " not in names[1]:
            own = [names[0], f"{names[0]}s", names[1], f"{names[1]}s", names[1].title()]
            names = [*own, *names[2:]]
        else:
            own = names
        for name in own:
            found[max(_WORD.findall(name), key=len)].append((name, names))
    return dict(found)


def _singular(name: str) -> str:
    return name.lower().removesuffix("s")


def _read(name: str) -> str:
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
