from pathlib import Path
from typing import NamedTuple

import pytest

from probant.cli import main


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty current folder, and none of the user's own settings or terminal."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    for name in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return work


@pytest.fixture
def probant(capsys):
    """Runs a command line, given as words separated by spaces."""

    def run(line):
        code = main(line.split())
        return Run(code, *capsys.readouterr())

    return run


@pytest.fixture
def visits():
    """One source, and a report for each way in which a check can end."""
    files = {
        "s1.txt": "Saturday had 310 visits.\nThe café closes at noon.\n",
        "true.md": "The café closes at noon [s1].\n",
        "false.md": "The café closes at noon [s1]. Saturday had 410 visits [s1].\n",
        "open.md": "At noon, the café closes [s1].\n",
        "chat.md": "Hello! Let me know if you need anything else.\n",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
