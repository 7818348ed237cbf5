"""Settings that stand in `probant.toml`.

The user's own file is read first. Over it goes the file that they name, else the one in the current folder.
That last one may have come with someone else's project, so it may not say where the user's text is sent.
"""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from platformdirs import user_config_path

from probant.decoding import read_text
from probant.errors import ProbantError
from probant.messages import Language, Message

FILE_NAME = "probant.toml"
SIZE_LIMIT = 1_000_000
ON_THIS_MACHINE = ("local", "none")


class Config(Struct, frozen=True, kw_only=True):
    """Every key of `probant.toml`, with its default. A new key or table is a new field."""

    reviewer: str = "local"
    base_url: str | None = None
    require_citations: bool = False
    allow_uncertain: bool = False
    lang: Language | None = None


def load_config(named: Path | None = None, **given: object) -> Config:
    """The settings in force. Those of `given` that are not None win over every file."""
    given = {key: value for key, value in given.items() if value is not None}
    own, nearby = user_config_path("probant", appauthor=False) / FILE_NAME, Path(FILE_NAME)
    values = _read(own) if own.is_file() else {}
    if named is not None:
        values |= _read(named)
    elif nearby.is_file() and nearby.resolve() != own.resolve():
        values |= _without_destination(_read(nearby), given)
    values.update(given)
    return Config(**values)


def _without_destination(values: dict[str, Any], given: Mapping[str, object]) -> dict[str, Any]:
    """Drop the keys that would send text elsewhere; refuse them unless the user's own choice makes them idle."""
    harmless = {"reviewer": (None, *ON_THIS_MACHINE), "base_url": (None,)}
    sending = [key for key, allowed in harmless.items() if values.get(key) not in allowed]
    for key in sending:
        if key not in given and given.get("reviewer") not in ON_THIS_MACHINE:
            raise ProbantError(Message("config.destination", key=key, value=values[key]))
    return {key: value for key, value in values.items() if key not in sending}


def _read(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_text(path, SIZE_LIMIT))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ProbantError(Message("config.malformed", path=path, detail=error)) from error
    types = {field.name: field.type for field in msgspec.structs.fields(Config)}
    values = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in types:
            raise ProbantError(Message("config.unknown_key", path=path, key=written, keys=", ".join(types)))
        try:
            values[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            raise ProbantError(Message("config.bad_value", path=path, key=written, detail=error)) from error
    return values
