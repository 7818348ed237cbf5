"""Where probant keeps what it remembers between runs."""

import os
from pathlib import Path

from platformdirs import user_state_path


def state_root() -> Path:
    """`PROBANT_STATE`, else the system's place for a user's state. It may not exist yet."""
    chosen = os.environ.get("PROBANT_STATE")
    return Path(chosen).expanduser().absolute() if chosen else user_state_path("probant", appauthor=False)
