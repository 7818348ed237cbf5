"""probant's own agent: one loop, dispatched tools, a guarded workspace."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from probant.agent.runner import run

__all__ = ["run"]


def __getattr__(name: str) -> object:
    # On first use: declaring a tool should not import the whole agent.
    if name != "run":
        raise AttributeError(f"module 'probant.agent' has no attribute {name!r}")
    return import_module("probant.agent.runner").run
