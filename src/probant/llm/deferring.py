"""A quicker start for a process that probant owns.

Each SDK's packages import thousands of typed models as they load: one to two seconds, for types that probant
never uses. Here a package's `__init__` waits. A name that it would import is fetched from its own module,
and anything else runs the real `__init__`, so nothing goes missing.
"""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_DEFERRED = re.compile(r"(?:openai|anthropic)(?:\.(?:types|lib)(?:\..+)?)?")
_IMPORT = re.compile(r"^from (\.[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_NAME = re.compile(r"#.*|(\w+)(?: as (\w+))?")


def defer_sdk_packages() -> None:
    """Takes effect on the SDKs that are not imported yet."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if _DEFERRED.fullmatch(name) else None
        if spec and spec.submodule_search_locations and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        load = super().exec_module
        homes = {
            alias or name: (home, name)
            for home, names in _IMPORT.findall(self.get_source(self.name) or "")
            for name, alias in _NAME.findall(names)
            if name
        }
        # Importing a submodule would hide a value of the same name.
        if any(home.split(".")[1] in homes for home, _ in homes.values()):
            load(module)
            return

        def fetch(name: str) -> object:
            if name in homes:
                home, original = homes[name]
                return getattr(import_module(home, self.name), original)
            if PathFinder.find_spec(name, module.__path__):
                return import_module(f".{name}", self.name)
            if vars(module).pop("__getattr__", None):
                load(module)
            return getattr(module, name)

        vars(module)["__getattr__"] = fetch
