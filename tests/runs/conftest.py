import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from probant import run
from probant.llm.endpoint import PROVIDERS


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """The current folder, with one file; none of the user's own settings, keys or runs."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "visits.txt").write_text("Saturday had 310 visits.\nThe café closes at noon.\n", encoding="utf-8")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PROBANT_STATE", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for provider in PROVIDERS.values():
        monkeypatch.delenv(provider.url_variable, raising=False)
        monkeypatch.delenv(provider.key_variable, raising=False)
    return folder


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def agent():
    """Runs a task against a scripted server, with the program's checks alone."""

    def start(server, task="How many visits?", provider="openai", **options):
        return run(task, model=f"{provider}:m", base_url=server.base_url, **{"reviewer": "none", **options})

    return start


@pytest.fixture
def command():
    """The command line of such a run."""

    def line(server, *arguments, provider="openai"):
        model = ["--model", f"{provider}:m", "--base-url", server.base_url, "--reviewer", "none"]
        return [sys.executable, "-m", "probant", "run", *arguments, *model]

    return line


@pytest.fixture
def run_json(command):
    """The exit code and the result of such a command."""

    def start(server, *arguments, **options):
        line = command(server, *arguments, "--format", "json", **options)
        done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        assert done.stdout, done.stderr
        return done.returncode, json.loads(done.stdout)

    return start
