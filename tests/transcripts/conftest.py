import shutil
from pathlib import Path

import pytest

CAPTURES = Path(__file__).with_name("captures")
RUNS = {
    "claude-code stored": "claude-code/7d4*.jsonl",
    "claude-code streamed": "claude-code/stream.jsonl",
    "codex stored": "codex/rollout-*-9435-*.jsonl",
    "codex streamed": "codex/exec.jsonl",
    "opencode stored": "opencode/export.json",
    "opencode streamed": "opencode/run.jsonl",
    "mini-swe-agent stored": "mini-swe-agent/run.traj.json",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, and a project folder as the current one."""
    home = tmp_path / "home"
    (home / "project").mkdir(parents=True)
    monkeypatch.chdir(home / "project")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def captures(tmp_path):
    """Trimmed real transcripts of one run: a test fails, a line is edited, and the tests are never run again."""
    folder = shutil.copytree(CAPTURES, tmp_path / "captures")
    return {name: next(folder.glob(pattern)) for name, pattern in RUNS.items()}


@pytest.fixture(params=RUNS)
def capture(request, captures):
    return captures[request.param]
