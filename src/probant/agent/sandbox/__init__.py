"""Shell commands, confined to the workspace by bubblewrap on Linux and by sandbox-exec on macOS."""

from probant.agent.sandbox.process import Outcome
from probant.agent.sandbox.shell import Shell

__all__ = ["Outcome", "Shell"]
