"""Check an agent's report, claim by claim, against the sources it names."""

from importlib import import_module
from typing import TYPE_CHECKING

from probant.version import __version__

if TYPE_CHECKING:
    from probant.api import check
    from probant.errors import ProbantError
    from probant.results import CheckedClaim, Evidence, Result, Verdict

__all__ = ["CheckedClaim", "Evidence", "ProbantError", "Result", "Verdict", "__version__", "check"]

# Each name is imported on first use, so that `import probant` costs nothing.
_HOMES = {
    "CheckedClaim": "results",
    "Evidence": "results",
    "ProbantError": "errors",
    "Result": "results",
    "Verdict": "results",
    "check": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'probant' has no attribute {name!r}")
    return getattr(import_module(f"probant.{_HOMES[name]}"), name)
