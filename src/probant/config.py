"""Settings that stand in `probant.toml`.

The user's own file is read first, then those of the current folder and the workspace, then the one that they name.
A folder's file may have come with someone else's project: it may tighten the rules, but not loosen them,
load code, choose what judges the claims or say where the user's text is sent. Naming it is consent.
"""

import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct
from platformdirs import user_config_path

from probant.decoding import read_text
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.settings import LlmClaims

FILE_NAME = "probant.toml"
SIZE_LIMIT = 1_000_000
ON_THIS_MACHINE = ("local", "none")

Mode = Literal["auto", "ask", "read-only"]
"""From the loosest to the strictest."""

_Patterns = tuple[Annotated[str, Meta(pattern=r"\S")], ...]


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What one verdict applies to. `paths` covers reading and writing; `network` holds commands."""

    tools: _Patterns = ()
    paths: _Patterns = ()
    writes: _Patterns = ()
    commands: _Patterns = ()
    network: _Patterns = ()

    def __post_init__(self) -> None:
        for pattern in (*self.commands, *self.network):
            shlex.split(pattern)  # Raises on an open quote.
        for pattern in (*self.paths, *self.writes):
            # As in .gitignore, these would match nothing, or undo another file's rule.
            if pattern.lstrip().startswith(("!", "#")) or "\\" in pattern or "\n" in pattern:
                raise ValueError(f"{pattern!r}: ! # \\")

    def __add__(self, other: "Rules") -> "Rules":
        return Rules(**{kind: getattr(self, kind) + getattr(other, kind) for kind in self.__struct_fields__})


class Permissions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[permissions]` table. Those of several files add up."""

    allow: Rules = Rules()
    ask: Rules = Rules()
    deny: Rules = Rules()

    def __add__(self, other: "Permissions") -> "Permissions":
        return Permissions(allow=self.allow + other.allow, ask=self.ask + other.ask, deny=self.deny + other.deny)


class _Keys(Struct, frozen=True, kw_only=True):
    """Every key of `probant.toml`, with its default. A new key or table is a new field."""

    reviewer: str = "local"
    base_url: str | None = None
    require_citations: bool = False
    allow_uncertain: bool = False
    lang: Language | None = None
    local_model: str | None = None
    calibration: str | None = None
    llm_claims: LlmClaims = "uncertain"
    timeout: Annotated[float, Meta(gt=0)] | None = None
    model: str | None = None
    mode: Mode = "auto"
    sandbox: Literal["auto", "none"] = "auto"
    tools: _Patterns = ()
    permissions: Permissions = Permissions()


class Config(_Keys, frozen=True, kw_only=True):
    """The settings in force."""

    ignored: tuple[Message, ...] = ()
    """What a folder's file asked for an agent and did not get. To be told to the user."""
    files: tuple[Path, ...] = ()
    """The files that an agent's settings came from, which it must not rewrite."""


def load_config(named: Path | None = None, *, workspace: Path | None = None, **given: object) -> Config:
    """The settings in force. Those of `given` that are not None win over every file, but `tools` add up.

    Give the `workspace` when an agent is to run there.
    """
    given = {key: value for key, value in given.items() if value is not None}
    own = user_config_path("probant", appauthor=False) / FILE_NAME
    trusted = [path.resolve() for path in (own, named) if path and path.is_file()]
    nearby = [Path(FILE_NAME)] * (named is None) + ([workspace / FILE_NAME] if workspace else [])
    chosen = _over(_read(named), given) if named else given
    values = _read(own) if own.is_file() else {}
    ignored = []
    for resolved, path in {path.resolve(): path for path in nearby if path.is_file()}.items():
        if resolved not in trusted:
            asked = _without_destination(_read(path), path, Config(**values), chosen)
            granted = _tightening(asked, Config(**values))
            refused = [key for key in asked if granted.get(key) != asked[key] and not _replaced(key, chosen)]
            if refused:
                keys = ", ".join(refused).replace("permissions", "permissions.allow")
                ignored.append(Message("config.ignored", path=path, keys=keys))
            values = _over(values, granted)
    if workspace:
        values |= {"ignored": tuple(ignored), "files": tuple(trusted)}
    return Config(**_over(values, chosen))


def _over(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    values = {**lower, **upper}
    if "tools" in values:
        values["tools"] = (*lower.get("tools", ()), *map(str, upper.get("tools", ())))
    if "permissions" in lower and "permissions" in upper:
        values["permissions"] = lower["permissions"] + upper["permissions"]
    return values


def _replaced(key: str, chosen: Mapping[str, object]) -> bool:
    return key in chosen and key not in ("tools", "permissions")


def _without_destination(
    values: dict[str, Any], path: Path, before: Config, chosen: Mapping[str, object]
) -> dict[str, Any]:
    """Drop the keys that would send text elsewhere or change its judge.

    They are refused unless the user's own choice makes them idle: ignoring them would give other verdicts unseen.
    """
    # For each key: its harmless values, the reviewers that make it idle, and the refusal.
    guarded: dict[str, tuple[tuple[object, ...], tuple[str, ...], str]] = {
        "reviewer": (ON_THIS_MACHINE, (), "config.destination"),
        "base_url": ((), ON_THIS_MACHINE, "config.destination"),
        "local_model": ((), ("none",), "config.judge"),
        "calibration": ((), ("none",), "config.judge"),
    }
    kept = dict(values)
    for key, (harmless, idle_with, refusal) in guarded.items():
        if key in values and values[key] not in (*harmless, getattr(before, key)):
            if key not in chosen and chosen.get("reviewer") not in idle_with:
                raise ProbantError(Message(refusal, path=path, key=key, value=values[key]))
            del kept[key]
    return kept


def _tightening(values: Mapping[str, Any], before: Config) -> dict[str, Any]:
    """`values` without what would give an agent more than it had `before`."""
    modes = get_args(Mode)
    harmless = {"model": (before.model,), "mode": modes[modes.index(before.mode) :], "tools": ((),)}
    harmless["sandbox"] = ("auto", before.sandbox)
    kept = {key: value for key, value in values.items() if key not in harmless or value in harmless[key]}
    if "permissions" in kept:
        kept["permissions"] = msgspec.structs.replace(kept["permissions"], allow=Rules())
    return kept


def _read(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_text(path, SIZE_LIMIT))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ProbantError(Message("config.malformed", path=path, detail=error)) from error
    types = {field.name: field.type for field in msgspec.structs.fields(_Keys)}
    values = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in types:
            raise ProbantError(Message("config.unknown_key", path=path, key=written, keys=", ".join(types)))
        try:
            values[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            code = "config.bad_rules" if key == "permissions" else "config.bad_value"
            raise ProbantError(Message(code, path=path, key=written, detail=error)) from error
    if "tools" in values:
        values["tools"] = tuple(str(path.parent / Path(name).expanduser()) for name in values["tools"])
    return values
