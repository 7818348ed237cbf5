import os

import pytest

from probant.agent.sandbox import Shell
from probant.agent.workspace import Workspace


@pytest.fixture(autouse=True)
def english_locale(monkeypatch):
    """Messages must not depend on the language of whoever runs the tests."""
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture(autouse=True)
def own_state(tmp_path_factory, monkeypatch):
    """Runs and checkpoints must not land among the user's own."""
    monkeypatch.setenv("PROBANT_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def sandbox(tmp_path_factory):
    """Skips where no sandbox can start, as on a machine with only Python. `.ci/run` makes that a failure."""
    shell = Shell(Workspace(tmp_path_factory.mktemp("probe")))
    problem = None if shell.confined else shell.problem.say("en")
    shell.close()
    if problem:
        (pytest.fail if os.environ.get("REQUIRE_SANDBOX") else pytest.skip)(problem)
