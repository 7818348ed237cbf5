"""Anthropic's Messages API, with prompt caching."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any
from urllib.parse import quote

import anthropic
import msgspec
from msgspec import Struct, field

from probant.llm import sdk
from probant.llm.chat import ChatMessage, Reply, Stop, ToolCall, json_object
from probant.llm.endpoint import Endpoint
from probant.llm.failures import Failure
from probant.llm.served import Request

_REPLY_TOKENS = 32_000
_REPLY_LIMIT = re.compile(r"max_tokens: \d+ > (\d+)")
_CACHED = {"cache_control": {"type": "ephemeral"}}
_STOPS: dict[str, Stop] = {
    "end_turn": "finished",
    "stop_sequence": "finished",
    "tool_use": "finished",
    "refusal": "refused",
}


class _Block(Struct):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: object = {}
    partial_json: str = ""
    thinking: str = ""
    signature: str = ""
    data: str = ""


class _Delta(Struct):
    text: str = ""
    partial_json: str = ""
    thinking: str = ""
    signature: str = ""
    stop_reason: str | None = None


class _Event(Struct):
    """An event of a stream, or a whole message."""

    type: str = ""
    index: int = 0
    message: "_Event | None" = None
    content: list[_Block] = []
    content_block: _Block | None = None
    delta: _Delta = field(default_factory=_Delta)
    stop_reason: str | None = None
    usage: dict[str, Any] | None = None


class _ModelInfo(Struct):
    max_input_tokens: int | None = None


class AnthropicApi:
    def __init__(self, endpoint: Endpoint) -> None:
        self._model = endpoint.model
        self._reply_tokens = _REPLY_TOKENS
        self._returns_thinking = True
        self._client = anthropic.Anthropic(
            base_url=endpoint.url, api_key=endpoint.key or "none", max_retries=0, http_client=sdk.http_client(endpoint)
        )

    @cached_property
    def context_tokens(self) -> int | None:
        path = f"/v1/models/{quote(self._model, safe='')}"
        try:
            info = self._client.get(path, cast_to=object, options={"timeout": sdk.PROBE_SECONDS})
            return msgspec.convert(info, _ModelInfo).max_input_tokens or None
        except (anthropic.AnthropicError, ValueError):
            return None

    def ask(self, request: Request, seconds: float, on_text: Callable[[str], None], streams: ExitStack) -> Reply:
        with sdk.as_failures(anthropic.AnthropicError):
            stream = self._client.post(
                "/v1/messages",
                content=sdk.encode(self._body(request)),
                options={"timeout": sdk.time_limit(seconds)},
                cast_to=object,
                stream=True,
                stream_cls=anthropic.Stream[object],
            )
            streams.callback(stream.close)
            return _read(sdk.events(stream.response, _Event(type="message_stop")), on_text)

    def adapt(self, failure: Failure) -> bool:
        if limit := _REPLY_LIMIT.search(failure.detail):
            self._reply_tokens = int(limit[1])
            return True
        # Signed thinking may be refused once earlier turns have changed, as when old tool output is dropped.
        if rejected := failure.status == 400 and "thinking" in failure.detail:
            self._returns_thinking = False
        return rejected

    def _body(self, request: Request) -> dict[str, Any]:
        turns = _turns(request.messages, self._returns_thinking)
        body = {"model": self._model, "max_tokens": self._reply_tokens, "messages": turns, "stream": True}
        if request.system:
            body["system"] = [{"type": "text", "text": request.system, **_CACHED}]
        if request.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in request.tools
            ]
            # Writing to the cache costs extra, so only a conversation that will go on does it. The mark of the
            # request before is kept, since the server looks only twenty blocks back for a match.
            for turn in [turn for turn in turns if turn["role"] == "user"][-2:]:
                turn["content"][-1].update(_CACHED)
        return body


def _turns(messages: Sequence[ChatMessage], with_thinking: bool) -> list[dict[str, Any]]:
    """The results of a turn's calls must share one message, and no message or text may be empty."""
    turns: list[dict[str, Any]] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        blocks = _blocks(message, with_thinking)
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        elif blocks:
            turns.append({"role": role, "content": blocks})
    return turns


def _blocks(message: ChatMessage, with_thinking: bool) -> list[dict[str, Any]]:
    if message.role == "tool":
        result = {"type": "tool_result", "tool_use_id": _id(message.call_id or ""), "is_error": message.is_error}
        return [result | {"content": message.text if message.text.strip() else "(empty)"}]
    echoes = [json.loads(call.echo) for call in message.calls if call.echo and with_thinking]
    return [
        *(block for echo in echoes for block in echo.get("thinking", ())),
        *([{"type": "text", "text": message.text}] if message.text.strip() else []),
        *(
            {"type": "tool_use", "id": _id(call.id), "name": call.name, "input": json_object(call.arguments) or {}}
            for call in message.calls
        ),
    ]


def _id(call_id: str) -> str:
    """A resumed run may hold another provider's ids, such as `functions.bash:0`."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call_id)


def _read(events: Iterable[_Event], on_text: Callable[[str], None]) -> Reply:
    blocks: dict[int, _Block] = {}
    usage: dict[str, int] = {}
    stop_reason = None
    for event in events:
        whole = event.message or event
        # Counts are running totals, and the first event's count of output is only a start.
        counts = {name: count for name, count in (whole.usage or {}).items() if isinstance(count, int)}
        usage |= {name: count for name, count in counts.items() if not (event.message and name == "output_tokens")}
        stop_reason = event.delta.stop_reason or whole.stop_reason or stop_reason
        opened = {event.index: event.content_block} if event.content_block else dict(enumerate(whole.content))
        blocks |= opened
        if event.type == "message_stop" and blocks:
            stop_reason = stop_reason or "end_turn"
        on_text("".join(block.text for block in opened.values()) + event.delta.text)
        if block := blocks.get(event.index):
            block.text += event.delta.text
            block.partial_json += event.delta.partial_json
            block.thinking += event.delta.thinking
            block.signature += event.delta.signature
    if stop_reason is None:
        raise Failure("dropped" if usage or blocks else "garbled")
    read = sum(usage.get(f"{kind}input_tokens", 0) for kind in ("", "cache_creation_", "cache_read_"))
    return Reply(
        "".join(block.text for block in blocks.values()),
        _calls(list(blocks.values())),
        _STOPS.get(stop_reason, "length"),
        read or None,
        usage.get("output_tokens"),
    )


def _calls(blocks: list[_Block]) -> tuple[ToolCall, ...]:
    """The first call carries the turn's thinking, which the model needs back in order to go on from it."""
    thinking = [
        {"type": b.type, **({"data": b.data} if b.data else {"thinking": b.thinking, "signature": b.signature})}
        for b in blocks
        if b.type in ("thinking", "redacted_thinking")
    ]
    echo = json.dumps({"thinking": thinking}) if thinking else ""
    return tuple(
        ToolCall(block.id, block.name, block.partial_json or json.dumps(block.input), "" if position else echo)
        for position, block in enumerate(block for block in blocks if block.type == "tool_use")
    )
