"""The folder that an agent works in, and the guard that keeps file tools inside it."""

from probant.agent.workspace.guard import Workspace
from probant.agent.workspace.sensitive import is_secret

__all__ = ["Workspace", "is_secret"]
