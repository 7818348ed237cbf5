"""The catalogue of all that probant says to people, in English and French.

The code `reason.no_source` is the table `[no_source]` of `reason.toml` in this folder.
"""

import locale
import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "fr"]


class Message:
    """A catalogue entry with its values, put into words once the reader's language is known."""

    __slots__ = ("code", "values")

    def __init__(self, code: str, /, **values: object) -> None:
        self.code = code
        self.values = values

    def say(self, lang: Language) -> str:
        """A value may itself be a message. `count` picks the entry's singular (`en_one`), where it has one."""
        subject, name = self.code.split(".")
        entry = _entries(subject)[name]
        singular = self.values.get("count") in ((0, 1) if lang == "fr" else (1,))
        template = entry.get(f"{lang}_one", entry[lang]) if singular else entry[lang]
        return template.format_map({k: v.say(lang) if isinstance(v, Message) else v for k, v in self.values.items()})

    def __repr__(self) -> str:
        return f"Message({self.code!r}, **{self.values!r})"


def locale_language() -> Language:
    """The user's language, by the usual variables, else by the system's setting."""
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "fr" if name.lower().startswith("fr") else "en"


@cache
def _entries(subject: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name(f"{subject}.toml").read_text(encoding="utf-8"))
