"""A client's settings, with probant's hook put in or taken out and all else left as it was."""

import json
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from probant.decoding import read_text
from probant.errors import ProbantError
from probant.messages import Message
from probant.transcripts.homes import claude_home, codex_home, opencode_settings

CLIENTS = ("claude-code", "codex", "opencode")
_EVENTS = ("Stop", "SubagentStop")
_SIZE_LIMIT = 10_000_000
# A command in which the user has joined it to something else is theirs.
_OURS = re.compile(r"""(?:[^;&|<>]*[\s/\\'"])?probant(?:\.exe)?['"]? hook(?: [^;&|<>]*)?""")
_PLUGIN = Path(__file__).with_name("opencode.js")
_PLUGIN_COMMAND = '["probant", "hook"]'


def client_named(name: str) -> str:
    spelt = re.sub(r"[\s_]", "-", name.lower())
    client = {"claude": "claude-code", "claudecode": "claude-code"}.get(spelt, spelt)
    if client not in CLIENTS:
        raise ProbantError(Message("hook.which_client", clients=", ".join(CLIENTS)))
    return client


def settings_file(client: str, project: Path | None) -> Path:
    """The user's own, or that of one project."""
    if client == "claude-code":
        # The command holds a path on this machine, so it stays out of the file that a team shares.
        return project / ".claude" / "settings.local.json" if project else claude_home() / "settings.json"
    if client == "codex":
        return (project / ".codex" if project else codex_home()) / "hooks.json"
    return (project / ".opencode" if project else opencode_settings()) / "plugins" / "probant.js"


def hook_command(options: Sequence[str]) -> list[str]:
    """A client's PATH may lack probant. `-P` keeps the agent's project from shadowing Python's modules."""
    return [Path(sys.executable).as_posix(), "-P", "-m", "probant", "hook", *options]


def current_text(path: Path) -> str | None:
    if not path.exists():
        return None
    return read_text(path, _SIZE_LIMIT) if path.stat().st_size else ""


def edited(path: Path, old: str | None, command: Sequence[str] | None) -> str | None:
    """The file's text with the hook running `command`, or without the hook. None stands for no file."""
    if path.suffix != ".js":
        return _edited_settings(path, old, command)
    plugin = _PLUGIN.read_text(encoding="utf-8")
    if old and not old.startswith(plugin.partition(":")[0]):
        raise ProbantError(Message("hook.not_our_plugin", path=path))
    return plugin.replace(_PLUGIN_COMMAND, json.dumps(command)) if command else None


def _edited_settings(path: Path, old: str | None, command: Sequence[str] | None) -> str | None:
    settings = _parsed(path, old)
    hooks = settings.setdefault("hooks", {})
    before = json.dumps(hooks)
    for event in _EVENTS:
        groups = hooks.get(event, [])
        ours = [(group, hook) for group in groups for hook in group.get("hooks", []) if _is_ours(hook)]
        if command and ours:
            ours.pop(0)[1]["command"] = _shell_line(command)
        elif command:
            hooks[event] = [*groups, {"hooks": [{"type": "command", "command": _shell_line(command)}]}]
        for group, hook in ours:
            group["hooks"] = [other for other in group["hooks"] if other is not hook]
            hooks[event] = [other for other in hooks[event] if other is not group or group["hooks"]]
        if ours and not hooks[event]:
            del hooks[event]
    if json.dumps(hooks) == before:
        return old
    if not hooks:
        del settings["hooks"]
    indent = re.search(r'\n([ \t]+)"', old or "")
    new = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    return new.replace("\n", "\r\n") if "\r\n" in (old or "") else new


def _parsed(path: Path, old: str | None) -> dict[str, Any]:
    try:
        settings = json.loads(old) if old and old.strip() else {}
    except (ValueError, RecursionError) as error:
        raise ProbantError(Message("hook.bad_settings", path=path, detail=error)) from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    lists = [hooks.get(event, []) for event in _EVENTS] if isinstance(hooks, dict) else [None]
    if not all(isinstance(groups, list) and all(map(_is_group, groups)) for groups in lists):
        raise ProbantError(Message("hook.odd_settings", path=path))
    return dict(settings)


def _is_group(group: object) -> bool:
    return isinstance(group, dict) and isinstance(group.get("hooks", []), list)


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and bool(_OURS.fullmatch(str(hook.get("command"))))


def _shell_line(command: Sequence[str]) -> str:
    if sys.platform == "win32":
        return " ".join(f'"{word}"' if re.search(r"[\s\\]", word) else word for word in command)
    return shlex.join(command)
