import pytest

from probant.llm.endpoint import PROVIDERS


@pytest.fixture(autouse=True)
def no_provider_settings(monkeypatch):
    for provider in PROVIDERS.values():
        monkeypatch.delenv(provider.url_variable, raising=False)
        monkeypatch.delenv(provider.key_variable, raising=False)
