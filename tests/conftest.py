import pytest


@pytest.fixture(autouse=True)
def english_locale(monkeypatch):
    """Messages must not depend on the language of whoever runs the tests."""
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture(autouse=True)
def own_state(tmp_path_factory, monkeypatch):
    """Runs and checkpoints must not land among the user's own."""
    monkeypatch.setenv("PROBANT_STATE", str(tmp_path_factory.mktemp("state")))
