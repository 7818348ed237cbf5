"""Taking back what a run changed, from copies kept in the user's state folder. Git is not involved."""

from probant.agent.undo.checkpoint import Checkpoint
from probant.agent.undo.restore import Undone, undo_last_run

__all__ = ["Checkpoint", "Undone", "undo_last_run"]
