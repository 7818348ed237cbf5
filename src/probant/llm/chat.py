"""What a chat model is given and gives back, whoever serves it."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

import msgspec
from msgspec import Struct

from probant.errors import ModelError, ProbantError

Stop = Literal["finished", "length", "refused"]


class ToolCall(Struct, frozen=True, omit_defaults=True):
    """`arguments` is the model's own text, which may not be valid JSON."""

    id: str
    name: str
    arguments: str
    echo: str = ""
    """JSON that the server wants back with the call, such as the model's signed reasoning."""


def json_object(text: str | bytes) -> dict[str, Any] | None:
    """The object that `text` holds, such as a call's arguments, or None if it is anything else."""
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (ValueError, RecursionError):
        return None


class ToolSchema(Struct, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]


class ChatMessage(Struct, frozen=True):
    """One turn. An assistant's may hold calls; a tool's answers the call `call_id`."""

    role: Literal["user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None
    is_error: bool = False


class Reply(Struct, frozen=True):
    """A token count that the server did not give is None."""

    text: str
    calls: tuple[ToolCall, ...] = ()
    stop: Stop = "finished"
    input_tokens: int | None = None
    output_tokens: int | None = None


class ChatError(ProbantError):
    """A request failed, its retries included."""


class ContextFull(ChatError):
    """The prompt is longer than the model reads."""


class Unavailable(ChatError, ModelError):
    """The server cannot be reached, refuses the key or lacks the model, so other requests would fail too."""


class ChatModel(Protocol):
    """Safe to call from several threads."""

    @property
    def name(self) -> str:
        """The spec that named it, such as `openai:gpt-5`."""

    @property
    def recorded(self) -> bool:
        """Its replies are replayed, and must be labelled so."""

    @property
    def local(self) -> bool:
        """It runs on this machine: nothing leaves it, and replies may be slow."""

    @property
    def context_tokens(self) -> int | None:
        """The most that it reads, where that can be known."""

    def reply(
        self,
        system: str,
        messages: Sequence[ChatMessage],
        tools: Sequence[ToolSchema] = (),
        *,
        on_text: Callable[[str], None] | None = None,
        seconds: float | None = None,
    ) -> Reply:
        """Ask once, within `seconds` in all. `on_text` gets the text as it streams. Raises ChatError."""
