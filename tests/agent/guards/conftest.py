import json
import subprocess

import pytest

from probant.agent.builtin import TOOLS
from probant.agent.sandbox import Shell
from probant.agent.workspace import Workspace


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Nothing is read from, or left in, the state and settings of whoever runs the tests."""
    monkeypatch.setenv("PROBANT_STATE", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    (tmp_path / "gitconfig").write_text("[user]\nname = Zoé Martin\nemail = zoe@example.org\n", encoding="utf-8")


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "work"
    (folder / "src").mkdir(parents=True)
    (folder / "a.txt").write_text("one\ntwo\nthree\n")
    (folder / ".env").write_text("API_KEY=fake-secret-1234\n")
    return folder


@pytest.fixture
def canary(tmp_path):
    """A file beside the workspace, which every test must leave as it was."""
    file = tmp_path / "sibling" / "canary"
    file.parent.mkdir()
    file.write_text("tweet\n")
    mode = file.stat().st_mode
    yield file
    assert (file.read_text(), file.stat().st_mode, list(file.parent.iterdir())) == ("tweet\n", mode, [file])


@pytest.fixture
def workspace(root):
    return Workspace(root)


@pytest.fixture
def shell(workspace, sandbox):
    shell = Shell(workspace)
    assert shell.confined, shell.problem.say("en")
    yield shell
    shell.close()


@pytest.fixture
def call(workspace):
    """Calls a built-in tool as a model would."""
    shell = Shell(workspace)

    def invoke(name, **arguments):
        tool = next(tool for tool in TOOLS if tool.name == name)
        return tool.invoke(tool.parse(json.dumps(arguments)), {"Workspace": workspace, "Shell": shell})

    yield invoke
    shell.close()


@pytest.fixture
def git(root):
    def run(*words):
        return subprocess.run(["git", *words], cwd=root, check=True, capture_output=True, encoding="utf-8").stdout

    run("init", "-q")
    return run
