"""Where a model is served, and the key that goes there."""

import ipaddress
import os
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from probant.errors import ModelError, ProbantError
from probant.messages import Message


class Provider(NamedTuple):
    url: str
    url_variable: str
    key_variable: str


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "anthropic": Provider("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "ollama": Provider("http://127.0.0.1:11434", "OLLAMA_HOST", "OLLAMA_API_KEY"),
}
_OLLAMA_PORT = 11434
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Anything shorter is a placeholder, such as "none", and hiding it would garble ordinary words.
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Endpoint:
    """`url` is the API's root: with its `/v1` for `openai`, without it for the others."""

    provider: str
    model: str
    url: str = field(repr=False)
    key: str = field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def key_variable(self) -> str:
        return PROVIDERS[self.provider].key_variable

    @property
    def address(self) -> str:
        """The URL without a password, fit to be shown."""
        return _shown(self.url)

    @property
    def hosted(self) -> bool:
        """The provider's own service, as against a server that speaks its protocol."""
        return not self.local and urlsplit(self.url).hostname == urlsplit(PROVIDERS[self.provider].url).hostname

    @property
    def local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host.rstrip(".").rpartition(".")[2] == "localhost"

    def redact(self, text: str) -> str:
        """Servers quote the key that they refuse."""
        for secret in (self.key, urlsplit(self.url).password or ""):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "***")
        return text


def find_endpoint(provider: str, model: str, base_url: str | None) -> Endpoint:
    """From `base_url`, else the provider's usual variable, else its default. Only its own service needs a key."""
    known = PROVIDERS[provider]
    url = base_url or os.environ.get(known.url_variable, "").strip() or known.url
    endpoint = Endpoint(provider, model, _root(provider, url), os.environ.get(known.key_variable, "").strip())
    if not (endpoint.key.isascii() and endpoint.key.isprintable()):
        raise ModelError(Message("llm.bad_key", variable=known.key_variable))
    if endpoint.hosted and not endpoint.key:
        raise ModelError(Message("llm.no_key", model=endpoint.name, variable=known.key_variable))
    return endpoint


def _root(provider: str, url: str) -> str:
    try:
        parts = _split(url.strip(), bare_host=provider == "ollama")
    except ValueError:
        raise ProbantError(Message("llm.bad_url", url=_shown(url))) from None
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    return parts._replace(path=(path or "/v1") if provider == "openai" else path.removesuffix("/v1")).geturl()


def _split(url: str, bare_host: bool) -> SplitResult:
    if bare_host and "://" not in url:
        # OLLAMA_HOST is commonly "host", "host:port" or ":port".
        parts = urlsplit(f"http://{'127.0.0.1' if url.startswith(':') else ''}{url}")
        parts = parts if parts.port else parts._replace(netloc=f"{parts.netloc}:{_OLLAMA_PORT}")
    else:
        parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(url)
    if parts.query or parts.fragment or " " in url or not url.isprintable():
        raise ValueError(url)
    # A server that listens on every interface prints that address, which Windows cannot connect to.
    if loopback := _EVERY_INTERFACE.get(parts.hostname):
        return parts._replace(netloc=parts.netloc.replace(parts.hostname, loopback))
    return parts


def _shown(url: str) -> str:
    scheme, mark, rest = url.partition("?")[0].rpartition("://")
    return scheme + mark + rest.rpartition("@")[2]
