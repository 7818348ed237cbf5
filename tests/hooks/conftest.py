import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each client's settings in an empty folder, which is also the current one."""
    monkeypatch.chdir(tmp_path)
    for name, folder in (("CLAUDE_CONFIG_DIR", "claude"), ("CODEX_HOME", "codex"), ("XDG_CONFIG_HOME", "config")):
        monkeypatch.setenv(name, str(tmp_path / folder))
    return tmp_path
