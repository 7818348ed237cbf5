import pytest


@pytest.fixture(autouse=True)
def english_locale(monkeypatch):
    """Messages must not depend on the language of whoever runs the tests."""
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
