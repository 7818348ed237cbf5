"""Where each client keeps its settings and its runs."""

import os
from pathlib import Path


def claude_home() -> Path:
    return _named("CLAUDE_CONFIG_DIR", ".claude")


def codex_home() -> Path:
    return _named("CODEX_HOME", ".codex")


def opencode_settings() -> Path:
    """opencode follows the XDG layout on every system."""
    return _named("XDG_CONFIG_HOME", ".config") / "opencode"


def opencode_data() -> Path:
    return _named("XDG_DATA_HOME", ".local/share") / "opencode"


def _named(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()
