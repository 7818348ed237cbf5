"""Specs, addresses and keys. Nothing here sends a request."""

import pytest

from probant.errors import ModelError, ProbantError
from probant.llm import open_chat
from probant.llm.endpoint import find_endpoint


@pytest.mark.parametrize("spec", ["gpt-5", "openai:", "qwen3:8b", ""])
def test_a_bad_spec_lists_the_good_ones(spec):
    with pytest.raises(ProbantError, match="ollama:MODEL"):
        open_chat(spec)


def test_a_model_keeps_its_tag_and_ollama_is_local():
    chat = open_chat("Ollama: qwen3:8b")
    assert (chat.name, chat.local, chat.recorded) == ("ollama:qwen3:8b", True, False)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("key", ["", " \n", "sk-“pasted”"])
def test_a_hosted_model_needs_a_key(monkeypatch, provider, key):
    variable = f"{provider.upper()}_API_KEY"
    monkeypatch.setenv(variable, key)
    with pytest.raises(ModelError, match=variable) as raised:
        open_chat(f"{provider}:m")
    assert "pasted" not in str(raised.value)


@pytest.mark.parametrize(
    ("provider", "given", "url", "local"),
    [
        ("openai", "http://localhost:8080", "http://localhost:8080/v1", True),
        ("openai", "http://[::1]:8080/v1/chat/completions", "http://[::1]:8080/v1", True),
        ("openai", "https://localhost.example/api/v4/", "https://localhost.example/api/v4", False),
        ("anthropic", "http://0.0.0.0:8080/v1", "http://127.0.0.1:8080", True),
        ("ollama", "0.0.0.0", "http://127.0.0.1:11434", True),
        ("ollama", ":9000", "http://127.0.0.1:9000", True),
        ("ollama", "http://gpu.example:11434/v1", "http://gpu.example:11434", False),
    ],
)
def test_addresses_as_people_write_them(provider, given, url, local):
    endpoint = find_endpoint(provider, "m", given)
    assert (endpoint.url, endpoint.local) == (url, local)


def test_the_option_wins_over_the_variable(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "localhost:1")
    assert find_endpoint("ollama", "m", None).url == "http://localhost:1"
    assert find_endpoint("ollama", "m", "localhost:2").url == "http://localhost:2"


@pytest.mark.parametrize(
    "url",
    ["localhost:8080", "ftp://a", "http://", "http://a:port", "http://[", "http://a b", "http://a/v1?key=hunter2"],
)
def test_a_bad_address_is_refused(url):
    with pytest.raises(ProbantError, match="not a server's address") as raised:
        open_chat("openai:m", base_url=url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_time_out_is_positive(timeout):
    with pytest.raises(ProbantError, match="above 0"):
        open_chat("ollama:m", timeout=timeout)
