"""`probant doctor`: which guards are in force, and the remedy for the others."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from cyclopts import Parameter
from platformdirs import user_config_path

from probant.agent.sandbox import Shell
from probant.agent.sandbox.shell import PROGRAM
from probant.agent.workspace import Workspace
from probant.config import FILE_NAME, ON_THIS_MACHINE, Config, load_config
from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language
from probant.render.plain import json_text, plain
from probant.state import state_root


class Finding(NamedTuple):
    subject: str
    status: Literal["ok", "note", "problem"]
    message: Message


def doctor(
    *,
    workspace: Annotated[Path, Parameter(help="undo.workspace_help", metavar="DIR")] = Path(),
    format: Annotated[Literal["text", "json"], Parameter(help="doctor.format_help")] = "text",
    config: Annotated[Path | None, Parameter(help="help.config", metavar="FILE")] = None,
    lang: Annotated[Language | None, Parameter(help="help.lang")] = None,
) -> int:
    """Returns 1 if something needs mending. It uses no network."""
    if not workspace.is_dir():
        raise ProbantError(Message("sandbox.no_workspace", path=workspace))
    try:
        settings = load_config(config, workspace=workspace)
        findings = list(_settings(settings, config, workspace))
    except ProbantError as error:
        settings, findings = Config(), [Finding("settings", "problem", error.message)]
    findings = [*_sandbox(settings, workspace), *findings, *_reviewer(settings), _state()]
    lang = lang or settings.lang or locale_language()
    if format == "json":
        rows = [
            {"subject": subject, "status": status, "code": message.code, "text": message.say(lang)}
            for subject, status, message in findings
        ]
        print(json_text({"format": 1, "findings": rows}, "ascii"))
    else:
        for _, status, message in findings:
            print(f"{Message(f'doctor.{status}').say(lang):9}{plain(message.say(lang))}")
    return int(any(finding.status == "problem" for finding in findings))


def _sandbox(settings: Config, workspace: Path) -> Iterator[Finding]:
    try:
        shell = Shell(Workspace(workspace), sandbox=settings.sandbox)
    except ProbantError as error:
        yield Finding("sandbox", "problem", error.message)
        return
    if shell.confined:
        yield Finding("sandbox", "ok", Message("doctor.confined", program=PROGRAM, path=shell.workspace.root))
        yield Finding("network", "ok", Message("doctor.offline"))
        if repository := shell.repository_above:
            yield Finding("git", "note", Message("sandbox.repository_above", path=repository))
    elif shell.problem:
        yield Finding("sandbox", "problem", shell.problem)
        yield Finding("network", "note", Message("doctor.each_asks"))
    else:
        yield Finding("sandbox", "note", Message("doctor.turned_off"))
    shell.close()


def _settings(settings: Config, named: Path | None, workspace: Path) -> Iterator[Finding]:
    own = user_config_path("probant", appauthor=False) / FILE_NAME
    candidates = dict.fromkeys(path.resolve() for path in (own, named or Path(FILE_NAME), workspace / FILE_NAME))
    if files := [str(path) for path in candidates if path.is_file()]:
        yield Finding("settings", "ok", Message("doctor.settings", files=", ".join(files), mode=settings.mode))
    else:
        yield Finding("settings", "ok", Message("doctor.no_settings", path=own, mode=settings.mode))
    yield from (Finding("settings", "note", message) for message in settings.ignored)


def _reviewer(settings: Config) -> Iterator[Finding]:
    from probant.nli.cache import cache_root
    from probant.nli.load import DEFAULT_MODEL

    if settings.reviewer not in ON_THIS_MACHINE:
        yield Finding("reviewer", "note", Message("doctor.llm_reviewer", reviewer=settings.reviewer))
    if settings.reviewer == "none":
        yield Finding("model", "note", Message("doctor.no_reviewer"))
        return
    name, cache = settings.local_model or DEFAULT_MODEL, cache_root()
    start = re.sub(r"[^A-Za-z0-9]+", "-", Path(name).name)[:40]
    if Path(name).expanduser().is_dir() or any(cache.glob(f"{start}-*/inventory.json")):
        yield Finding("model", "ok", Message("doctor.model_cached", name=name, folder=cache))
    elif _can_write(cache):
        yield Finding("model", "note", Message("doctor.model_missing", name=name, folder=cache))
    else:
        yield Finding("model", "problem", Message("doctor.unwritable", folder=cache, variable="PROBANT_CACHE"))


def _state() -> Finding:
    if _can_write(folder := state_root()):
        return Finding("state", "ok", Message("doctor.state", folder=folder))
    return Finding("state", "problem", Message("doctor.unwritable", folder=folder, variable="PROBANT_STATE"))


def _can_write(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK)
