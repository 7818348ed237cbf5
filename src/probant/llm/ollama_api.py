"""Ollama: Chat Completions, and a guard, since it cuts a prompt to its context size without a word."""

import json
import re
from typing import Any

from msgspec import Struct

from probant.llm.chat import ContextFull
from probant.llm.endpoint import Endpoint
from probant.llm.openai_api import OpenAiApi
from probant.llm.served import Request
from probant.llm.tokens import estimate_tokens
from probant.messages import Message

_DEFAULT_CONTEXT = 4096
_LOAD_SECONDS = 120.0
_TEMPLATE_TOKENS = 8
_LEAST_REPLY = 128


class _Loaded(Struct):
    name: str
    context_length: int | None = None


class _Running(Struct):
    models: list[_Loaded]


class _Details(Struct):
    parameters: str = ""
    model_info: dict[str, Any] = {}
    remote_host: str = ""


class OllamaApi(OpenAiApi):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint, "/v1")
        self._size: int | None = None

    @property
    def context_tokens(self) -> int:
        """The size in force, which depends on the server's settings and memory, and is seldom the model's own."""
        # A guess is not kept: the user may start the server, or pull the model, in the middle of a conversation.
        self._size = self._size or self._asked_size()
        return self._size or _DEFAULT_CONTEXT

    def _asked_size(self) -> int | None:
        url, named = self.endpoint.url, {"model": self.endpoint.model}
        details = self.probe(f"{url}/api/show", _Details, named)
        if details is None:
            return self._loaded_size()
        # An empty prompt loads the model as our requests will, even if another client had it at another size.
        self.probe(f"{url}/api/generate", object, named | {"stream": False}, _LOAD_SECONDS)
        return self._loaded_size() or _configured_size(details)

    def body(self, request: Request) -> dict[str, Any]:
        body = super().body(request)
        texts = [request.system, json.dumps(body.get("tools", []), ensure_ascii=False)]
        for message in request.messages:
            texts += [message.text, *(call.name + call.arguments for call in message.calls)]
        needed = sum(estimate_tokens(text) + _TEMPLATE_TOKENS for text in texts)
        size = self.context_tokens
        room = size - needed
        if room < _LEAST_REPLY:
            raise ContextFull(Message("llm.ollama_context", model=self.endpoint.model, needed=needed, size=size))
        # Past this, Ollama would forget the start of the prompt in order to go on writing.
        return body | {"max_tokens": room}

    def _loaded_size(self) -> int | None:
        running = self.probe(f"{self.endpoint.url}/api/ps", _Running)
        names = (self.endpoint.model.lower(), f"{self.endpoint.model.lower()}:latest")
        return next((m.context_length for m in running.models if m.name.lower() in names), None) if running else None


def _configured_size(details: _Details) -> int:
    """For a server that does not list the size: an old one, or one that relays to a cloud model."""
    sizes = (size for key, size in details.model_info.items() if key.endswith(".context_length"))
    trained = next((size for size in sizes if isinstance(size, int)), None)
    if details.remote_host and trained:
        return trained
    setting = re.search(r"^num_ctx\s+(\d+)", details.parameters, re.MULTILINE)
    size = int(setting[1]) if setting else _DEFAULT_CONTEXT
    return min(size, trained or size)
