"""The latest run made in a folder, and the transcripts that a folder holds."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from platformdirs import user_config_path

from probant.errors import ProbantError
from probant.messages import Message
from probant.transcripts.beside import files_in, head
from probant.transcripts.homes import claude_home, codex_home, opencode_data
from probant.transcripts.opencode_store import last_used
from probant.transcripts.own import own_transcripts
from probant.transcripts.records import Records, parsed, text

# Claude Code cuts a longer folder name, and adds a hash.
_LONGEST_PROJECT_NAME = 200
_FIRST_LINES = 50
_A_RESULT = '{"format":'
_SUB_AGENT = re.compile(
    r'[^\n]*"session_meta"[^\n]*"(?:parent_thread_id": ?"|subagent": ?[{"])|[^\n]{0,200}"isSidechain": ?true'
    r'|\s*\{\s*"info":\s*\{[^{}]*"parentID":\s*"'
)
_STREAM = re.compile(
    r'\{"type": ?"(?:system|thread\.started|step_start)"[^\n]*?"(?:session_id|thread_id|sessionID)": ?"(.+?)"'
)
_STORED = re.compile(r'"(?:sessionId|id)":\s*"(.+?)"')


def latest_transcript(folder: Path) -> Path:
    """Of any client. From a subfolder of a repository, the runs made higher up in it count too."""
    folder = folder.resolve()
    upwards = [folder, *folder.parents]
    depth = next((n for n, place in enumerate(upwards) if (place / ".git").exists()), 0)
    for place in upwards[: depth + 1]:
        if runs := list(_latest_of_each_client(place)):
            return max(runs)[1]
    raise ProbantError(Message("transcript.none_here", folder=folder))


def transcripts_in(folder: Path) -> list[Path]:
    """The files that may be runs. A sub-agent is read with its parent; a run both stored and streamed counts once."""
    heads = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in ("subagents", "tool-results", "node_modules", ".git")]
        for path in (Path(parent, name) for name in names if name.lower().endswith((".json", ".jsonl", ".ndjson"))):
            if path.is_file() and not _SUB_AGENT.match(start := head(path)) and not start.startswith(_A_RESULT):
                streamed, stored = _STREAM.match(start), _STORED.search(start)
                heads[path] = (streamed and streamed[1], not streamed and stored and stored[1])
    stored_runs = {(path.parent, stored) for path, (_, stored) in heads.items() if stored}
    return sorted(path for path, (streamed, _) in heads.items() if (path.parent, streamed) not in stored_runs)


def _latest_of_each_client(folder: Path) -> Iterator[tuple[float, Path]]:
    project = re.sub(r"[^a-zA-Z0-9]", "-", str(folder))
    pattern = project if len(project) <= _LONGEST_PROJECT_NAME else f"{project[:_LONGEST_PROJECT_NAME]}*"
    claude = files_in(claude_home() / "projects", f"{pattern}/*.jsonl")
    codex = files_in(codex_home() / "sessions", "*/*/*/rollout-*.jsonl")
    for paths in (claude, codex):
        yield from islice(((time, path) for time, path in _latest_first(paths) if _ran_in(path, folder)), 1)
    yield from _latest_first(own_transcripts(folder)[:1])
    for database in files_in(opencode_data(), "opencode*.db"):
        with suppress(ProbantError):
            if time := last_used(database, folder):
                yield time, database
    # mini-swe-agent's own copy of its last run says where it ran only if that was set.
    last = files_in(user_config_path("mini-swe-agent"), "last_mini_run.traj.json")
    with suppress(ProbantError):
        last = [
            p for p in last if text(next(iter(Records(p)), {}), "info", "config", "environment", "cwd") == str(folder)
        ]
        yield from _latest_first(last)
    yield from _latest_first(files_in(folder, "*.traj.json"))


def _latest_first(paths: Iterable[Path]) -> list[tuple[float, Path]]:
    return sorted(((path.stat().st_mtime, path) for path in paths), reverse=True)


def _ran_in(path: Path, folder: Path) -> bool:
    """Two folders can share one of Claude Code's project names, and Codex files all its runs together."""
    if _SUB_AGENT.match(head(path)):
        return False
    with suppress(OSError, ValueError), path.open(encoding="utf-8", errors="replace") as file:
        for record in map(parsed, islice(file, _FIRST_LINES)):
            if cwd := text(record, "cwd") or text(record, "payload", "cwd"):
                return Path(cwd).resolve() == folder
    return False
