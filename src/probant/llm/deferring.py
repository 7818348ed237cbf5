"""A quicker start for a process that probant owns.

Each SDK's packages import thousands of typed models as they load: one to two seconds, for types that probant
never uses. Here a package's `__init__` waits. A name that it would import is fetched from its own module,
and anything else runs the real `__init__`, so nothing goes missing.
"""

import re
import sys
import threading
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T")

_PACKAGES = re.compile(r"(?:openai|anthropic)(?:\.(?:types|lib)(?:\..+)?)?")
# The client imports one function of each, for a failed or a traced request. These modules wait for its call.
_FUNCTIONS = {
    "anthropic._error_classes": "make_status_error",
    "anthropic.lib._tracing._api_call": "finish_api_call_span",
}
_IMPORT = re.compile(r"^from (\.[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_NAME = re.compile(r"#.*|(\w+)(?: as (\w+))?")
_LOADING = threading.RLock()


def defer_sdk_packages() -> None:
    """Takes effect on the SDKs that are not imported yet."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)


def deferred_or_not(build: Callable[[], T], *modules: str) -> T:
    """Another version of an SDK may rely on the order of its imports: then `modules` load again, in the usual way."""
    try:
        return build()
    except Exception:
        if _FINDER not in sys.meta_path:
            raise
    sys.meta_path.remove(_FINDER)
    for name in list(sys.modules):
        if name in modules or name.partition(".")[0] in modules:
            del sys.modules[name]
    return build()


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _FUNCTIONS or _PACKAGES.fullmatch(name) else None
        if (
            spec
            and isinstance(spec.loader, SourceFileLoader)
            and (spec.submodule_search_locations or name in _FUNCTIONS)
        ):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        source = self.get_source(self.name) or ""
        if function := _FUNCTIONS.get(self.name):
            self._defer_module(module, source, function)
        else:
            self._defer_package(module, source)

    def _defer_module(self, module: ModuleType, source: str, function: str) -> None:
        def call(*arguments: object, **options: object) -> object:
            return self._loaded(module, function)(*arguments, **options)

        def fetch(name: str) -> object:
            # The import system asks whether the module is a package.
            if name == "__path__":
                raise AttributeError(name)
            return call if name == function and f"\ndef {name}(" in source else self._loaded(module, name)

        self._wait(module, fetch)

    def _defer_package(self, module: ModuleType, source: str) -> None:
        homes = {
            alias or name: (home, name)
            for home, names in _IMPORT.findall(source)
            for name, alias in _NAME.findall(names)
            if name
        }

        def fetch(name: str) -> object:
            if name in homes:
                home, original = homes[name]
                return getattr(import_module(home, self.name), original)
            if PathFinder.find_spec(name, module.__path__):
                return import_module(f".{name}", self.name)
            return self._loaded(module, name)

        # Importing a submodule would hide a value of the same name.
        if any(home.split(".")[1] in homes for home, _ in homes.values()):
            super().exec_module(module)
        else:
            self._wait(module, fetch)

    def _wait(self, module: ModuleType, fetch: Callable[[str], object]) -> None:
        self._waiting = True
        self._fetch = vars(module)["__getattr__"] = fetch

    def _loaded(self, module: ModuleType, name: str) -> Any:
        """A name of the module, once its code has really run. Other threads wait for that."""
        with _LOADING:
            if self._waiting:
                self._waiting = False
                try:
                    super().exec_module(module)
                except BaseException:
                    self._waiting = True
                    raise
            if name not in vars(module) and vars(module)["__getattr__"] is self._fetch:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
        return getattr(module, name)


_FINDER = _Finder()
