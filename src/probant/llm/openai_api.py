"""Chat Completions, as spoken by OpenAI and by the servers that imitate it."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import msgspec
import openai
from msgspec import Struct

from probant.llm import sdk
from probant.llm.chat import ChatMessage, Reply, Stop, ToolCall, json_object
from probant.llm.endpoint import Endpoint
from probant.llm.failures import Failure
from probant.llm.served import Request

T = TypeVar("T")

_STOPS: dict[str, Stop] = {
    "length": "length",
    "max_tokens": "length",
    "model_length": "length",
    "content_filter": "refused",
}
_CHANGES: dict[str, dict[str, object]] = {
    "stream_options": {"stream_options": None},
    "include_usage": {"stream_options": None},
    "must be verified to stream": {"stream": False, "stream_options": None},
    # OpenAI's recent models reason by default, and cannot also call tools on this endpoint.
    "set reasoning_effort to 'none'": {"reasoning_effort": "none"},
}
"""What to change in the request when a refusal has these words. None leaves an option out."""
_BROKEN_OFF = ("", "error", "abort", "insufficient_system_resource")
# A server with no parser for it leaves the model's reasoning in the text.
_REASONING = re.compile(r"\A\s*<think>.*?</think>\s*", re.DOTALL)


class _Function(Struct):
    name: str | None = None
    arguments: object = None


class _CallDelta(Struct):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    extra_content: dict[str, Any] | None = None


class _Part(Struct):
    text: str = ""


class _Delta(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[_CallDelta] | None = None


class _Choice(Struct):
    delta: _Delta | None = None
    message: _Delta | None = None
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


_END = _Chunk()


class _ListedModel(Struct):
    """vLLM, OpenRouter and Groq each have their own name for the context size."""

    id: str
    max_model_len: int | None = None
    context_length: int | None = None
    context_window: int | None = None


class _Listing(Struct):
    data: list[_ListedModel]


class _LlamaSettings(Struct):
    n_ctx: int


class _LlamaProperties(Struct):
    default_generation_settings: _LlamaSettings


class OpenAiApi:
    def __init__(self, endpoint: Endpoint, path: str = "") -> None:
        self.endpoint = endpoint
        self._options: dict[str, Any] = {"stream": True, "stream_options": {"include_usage": True}}
        self._client = openai.OpenAI(
            base_url=endpoint.url + path,
            api_key=endpoint.key or "none",
            max_retries=0,
            http_client=sdk.http_client(endpoint),
        )

    @cached_property
    def context_tokens(self) -> int | None:
        if self.endpoint.hosted:
            return None
        listing = self.probe(f"{self.endpoint.url}/models", _Listing)
        for model in listing.data if listing else ():
            size = model.max_model_len or model.context_length or model.context_window
            if size and model.id == self.endpoint.model:
                return size
        llama = self.probe(f"{self.endpoint.url.removesuffix('/v1')}/props", _LlamaProperties) if listing else None
        return (llama.default_generation_settings.n_ctx or None) if llama else None

    def ask(self, request: Request, seconds: float, on_text: Callable[[str], None], streams: ExitStack) -> Reply:
        with sdk.as_failures(openai.OpenAIError):
            stream = self._client.post(
                "/chat/completions",
                content=sdk.encode(self.body(request)),
                options={"timeout": sdk.time_limit(seconds), "security": {"bearer_auth": True}},
                cast_to=object,
                stream=True,
                stream_cls=openai.Stream[object],
            )
            streams.callback(stream.close)
            return _read(sdk.events(stream.response, _END), on_text)

    def adapt(self, failure: Failure) -> bool:
        found = [change for words, change in _CHANGES.items() if words in failure.detail]
        for change in found:
            self._options = self._options | change
        return bool(found)

    def body(self, request: Request) -> dict[str, Any]:
        system = [{"role": "system", "content": request.system}] if request.system else []
        body = {"model": self.endpoint.model, "messages": [*system, *_messages(request.messages)]}
        if request.tools:
            body["tools"] = [{"type": "function", "function": msgspec.structs.asdict(tool)} for tool in request.tools]
        return body | {name: value for name, value in self._options.items() if value is not None}

    def probe(self, url: str, shape: type[T], body: object = None, seconds: float = sdk.PROBE_SECONDS) -> T | None:
        """What an optional endpoint says, or None. A real fault is left for the chat request to explain."""
        options: openai.RequestOptions = {"timeout": seconds, "security": {"bearer_auth": True}}
        try:
            if body is None:
                return msgspec.convert(self._client.get(url, cast_to=object, options=options), shape)
            return msgspec.convert(self._client.post(url, body=body, cast_to=object, options=options), shape)
        except (openai.OpenAIError, ValueError):
            return None


def _messages(messages: Iterable[ChatMessage]) -> list[dict[str, Any]]:
    """Several chat templates refuse two turns of the user in a row, as after an interruption."""
    wire: list[dict[str, Any]] = []
    for message in messages:
        if wire and message.role == wire[-1]["role"] == "user":
            wire[-1]["content"] += f"\n\n{message.text}"
        else:
            wire.append(_message(message))
    return wire


def _message(message: ChatMessage) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        wire["tool_call_id"] = message.call_id
    for call in message.calls:
        # Servers parse past arguments to fill their template, and fail on those that the model got wrong.
        function = {"name": call.name, "arguments": call.arguments if json_object(call.arguments) else "{}"}
        entry = {"id": call.id, "type": "function", "function": function}
        echo = json.loads(call.echo or "{}")
        wire.update(echo.get("message", {}))
        wire.setdefault("tool_calls", []).append(entry | echo.get("call", {}))
    return wire


@dataclass
class _Draft:
    """A tool call as it arrives."""

    index: int | None
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    echo: dict[str, Any] = field(default_factory=dict)

    def is_followed_by(self, delta: _CallDelta) -> bool:
        """Whether the delta opens another call: some servers give them all the same index, or none."""
        if not (delta.function and delta.function.name and self.name):
            return False
        if delta.id and delta.id != self.id:
            return True
        # With an index, a name and no arguments may be the last piece of the same call.
        opens = bool(delta.function.arguments) or delta.index is None or delta.function.name != self.name
        return opens and json_object("".join(self.arguments)) is not None

    def add(self, delta: _CallDelta) -> None:
        function = delta.function or _Function()
        self.id = self.id or delta.id or ""
        self.name = self.name or function.name or ""
        given = function.arguments
        self.arguments.append(given or "" if isinstance(given, str | None) else json.dumps(given))
        if delta.extra_content:
            self.echo["call"] = {"extra_content": delta.extra_content}

    def call(self) -> ToolCall:
        return ToolCall(self.id, self.name, "".join(self.arguments) or "{}", json.dumps(self.echo) if self.echo else "")


def _read(chunks: Iterable[_Chunk], on_text: Callable[[str], None]) -> Reply:
    text: list[str] = []
    reasoning: list[str] = []
    drafts: list[_Draft] = []
    usage, finish, refused = _Usage(), "", False
    for chunk in chunks:
        if chunk is _END and text:
            finish = finish or "stop"
        usage = chunk.usage if chunk.usage and chunk.usage.prompt_tokens else usage
        for choice in (chunk.choices or [])[:1]:
            delta = choice.delta or choice.message or _Delta()
            content = "".join(p.text for p in delta.content) if isinstance(delta.content, list) else delta.content
            text.append(content or delta.refusal or "")
            on_text(text[-1])
            reasoning.append(delta.reasoning_content or "")
            for piece in delta.tool_calls or ():
                draft = next((d for d in reversed(drafts) if piece.index in (d.index, None)), None)
                if draft is None or draft.is_followed_by(piece):
                    drafts.append(draft := _Draft(piece.index))
                draft.add(piece)
            refused = refused or bool(delta.refusal)
            finish = choice.finish_reason or finish
    if finish in _BROKEN_OFF:
        raise Failure("dropped" if text else "garbled")
    if drafts and any(reasoning):
        drafts[0].echo["message"] = {"reasoning_content": "".join(reasoning)}
    stop: Stop = "refused" if refused else _STOPS.get(finish, "finished")
    words = _REASONING.sub("", "".join(text))
    return Reply(words, tuple(d.call() for d in drafts), stop, usage.prompt_tokens, usage.completion_tokens)
