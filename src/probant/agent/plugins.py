"""Users' own tools: from Python files, and from installed packages' `probant.tools` entry points."""

import hashlib
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import SourceFileLoader
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from probant.agent.tool import Tool, tool
from probant.errors import ProbantError
from probant.messages import Message

GROUP = "probant.tools"

ToolSource = Tool | Callable[..., Any] | Path | str


def load_tools(sources: Iterable[ToolSource]) -> list[Tool]:
    """The tools of each source: a tool, a plain function or a Python file. Raises ProbantError."""
    distinct = dict.fromkeys(Path(each).resolve() if isinstance(each, str | Path) else each for each in sources)
    return [found for each in distinct for found in (_from_file(each) if isinstance(each, Path) else _tools_of(each))]


def installed_tools(workspace: Path) -> list[Tool]:
    """The tools of installed packages. Installing one is the consent to run its code."""
    found = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        if entry.dist and not _came_with(workspace, Path(str(entry.dist.locate_file(""))).resolve()):
            origin = f"{entry.dist.name} ({entry.value})"
            with _loading(origin):
                tools = _tools_of(entry.load())
            found += _at_least_one(tools, origin)
    return found


def _came_with(workspace: Path, folder: Path) -> bool:
    # `python -m probant` puts the current folder on the path, where a project can pose as an installed package.
    in_project = folder == Path.cwd() or folder.is_relative_to(workspace)
    return in_project and folder.name not in ("site-packages", "dist-packages")


def _from_file(path: Path) -> list[Tool]:
    if not path.is_file():
        raise ProbantError(Message("tool.no_file", path=path))
    name = f"probant_tools_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec
    # Dataclasses and annotations are resolved through `sys.modules`.
    module = sys.modules[name] = module_from_spec(spec)
    module.__file__ = str(path)
    # Only while it loads: a later import must not find what the agent has since written beside it.
    sys.path.append(str(path.parent))
    try:
        with _loading(str(path)):
            # Compiled from its source, never from a cached file that the agent could have replaced.
            exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
    finally:
        sys.path.remove(str(path.parent))
    return _at_least_one(_tools_of(module), str(path))


def _tools_of(source: object) -> list[Tool]:
    if isinstance(source, Tool):
        return [source]
    if isinstance(source, ModuleType):
        return list(dict.fromkeys(value for value in vars(source).values() if isinstance(value, Tool)))
    if isinstance(source, list | tuple):
        return [found for item in source for found in _tools_of(item)]
    if callable(source):
        return [tool(source)]
    raise ProbantError(Message("tool.none_found", origin=repr(source)))


def _at_least_one(tools: list[Tool], origin: str) -> list[Tool]:
    if not tools:
        raise ProbantError(Message("tool.none_found", origin=origin))
    return tools


@contextmanager
def _loading(origin: str) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):
            yield
    except ProbantError:
        raise
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == origin]
        place = f"{origin}:{lines[-1]}" if lines else origin
        raise ProbantError(
            Message("tool.load_failed", origin=place, detail=f"{type(error).__name__}: {error}")
        ) from error
