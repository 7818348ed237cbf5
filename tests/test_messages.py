import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest

import probant
from probant.messages import Message, locale_language

PACKAGE = Path(probant.__file__).parent
CATALOGUE = {
    f"{path.stem}.{name}": entry
    for path in (PACKAGE / "messages").glob("*.toml")
    for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
CODE = "\n".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_both_languages_take_the_same_values():
    assert [code for code, entry in CATALOGUE.items() if fields(entry["en"]) != fields(entry["fr"])] == []


def test_every_message_in_the_code_is_in_the_catalogue():
    assert set(re.findall(r'Message\(\s*"(\w+\.\w+)"', CODE)) - set(CATALOGUE) == set()


def test_a_value_is_never_read_as_a_template():
    assert "{x.__class__}" in Message("reason.no_source", source="{x.__class__}").say("fr")


@pytest.mark.parametrize(
    ("lc_all", "lang", "expected"), [("", "fr_CA.UTF-8", "fr"), ("C", "fr_FR", "en"), ("", "de_DE", "en")]
)
def test_language_follows_the_locale(monkeypatch, lc_all, lang, expected):
    monkeypatch.setenv("LC_ALL", lc_all)
    monkeypatch.setenv("LANG", lang)
    monkeypatch.delenv("LC_MESSAGES", raising=False)
    assert locale_language() == expected
