"""Check an agent's report, claim by claim, against the sources it names."""

from importlib import import_module
from typing import TYPE_CHECKING

from probant.version import __version__

if TYPE_CHECKING:
    from probant.agent.results import RunResult
    from probant.agent.runner import run
    from probant.agent.tool import ToolError, tool
    from probant.agent.workspace import Workspace
    from probant.api import check
    from probant.auditing.files import audit
    from probant.errors import ProbantError
    from probant.results import CheckedClaim, Evidence, Result, Verdict

__all__ = [
    "CheckedClaim",
    "Evidence",
    "ProbantError",
    "Result",
    "RunResult",
    "ToolError",
    "Verdict",
    "Workspace",
    "__version__",
    "audit",
    "check",
    "run",
    "tool",
]

# Each name is imported on first use, so that `import probant` costs nothing.
_HOMES = {
    "CheckedClaim": "results",
    "Evidence": "results",
    "ProbantError": "errors",
    "Result": "results",
    "RunResult": "agent.results",
    "ToolError": "agent.tool",
    "Verdict": "results",
    "Workspace": "agent.workspace",
    "audit": "auditing.files",
    "check": "api",
    "run": "agent.runner",
    "tool": "agent.tool",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'probant' has no attribute {name!r}")
    return getattr(import_module(f"probant.{_HOMES[name]}"), name)
