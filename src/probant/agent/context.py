"""What the model is shown of a conversation. When that fills its context, the oldest and bulkiest parts go."""

import json
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from probant.agent import prompts
from probant.llm.chat import ChatMessage, ToolCall, ToolSchema, json_object
from probant.llm.tokens import estimate_tokens

# Room is made in one go and seldom, since each change to old turns voids the server's cache of the prompt.
_FULL = 0.8
_ROOMY = 0.5
_TEMPLATE_TOKENS = 8
_SHORT_TEXT = 300
_WORST_ESTIMATE = 3.0


class Context:
    """The messages of the next request. The transcript keeps whatever is dropped here."""

    def __init__(self, system: str, tools: Sequence[ToolSchema]) -> None:
        self.messages: list[ChatMessage] = []
        self._sizes: list[int] = []
        self._estimate = estimate_tokens(system) + estimate_tokens(msgspec.json.encode(tools).decode())
        self._scale = 1.0
        self._thinned = 0
        """The messages before this one have nothing left to drop."""

    @property
    def tokens(self) -> int:
        """The size of the prompt, on the high side."""
        return round(self._estimate * self._scale)

    def add(self, message: ChatMessage) -> None:
        self.messages.append(message)
        self._sizes.append(size_of(message))
        self._estimate += self._sizes[-1]

    def measured(self, tokens: int | None) -> None:
        """Learn from the server's count of the prompt as it now stands."""
        if tokens:
            self._scale = min(max(tokens / self._estimate, 1.0), _WORST_ESTIMATE)

    def fit(self, window: int) -> bool:
        """Leave room for a reply in a context of `window` tokens. True if anything was dropped."""
        before = self._estimate
        if self.tokens > _FULL * window:
            self._drop_old_output(_ROOMY * window)
        if self.tokens > _FULL * window:
            self._drop_old_turns(_ROOMY * window)
        while self.tokens > _FULL * window and self._halve_longest_output():
            pass
        return self._estimate < before

    @property
    def _last_turn(self) -> int:
        """Where the latest reply is: the model has yet to read what follows it."""
        return next((i for i in reversed(range(len(self.messages))) if self.messages[i].role == "assistant"), 0)

    def _drop_old_output(self, target: float) -> None:
        end = self._last_turn
        while self._thinned < end and self.tokens > target:
            message = self.messages[self._thinned]
            if message.role == "tool" and len(message.text) > len(prompts.DROPPED):
                self._set(self._thinned, replace(message, text=prompts.DROPPED))
            elif message.calls:
                self._set(self._thinned, replace(message, calls=tuple(map(_abridged, message.calls))))
            self._thinned += 1

    def _drop_old_turns(self, target: float) -> None:
        """Whole turns go, a reply with its results. The user's words stay."""
        end = self._last_turn
        # Old turns say what was done: they are worth more than the middle of a long new output.
        unread = sum(size for m, size in zip(self.messages[end:], self._sizes[end:], strict=True) if m.role == "tool")
        target += unread * self._scale
        kept, dropping = [], False
        for index, message in enumerate(self.messages):
            if message.role != "tool":
                dropping = message.role == "assistant" and index < end and self.tokens > target
            if dropping:
                self._estimate -= self._sizes[index]
            else:
                kept.append(index)
        self.messages, self._sizes = [self.messages[i] for i in kept], [self._sizes[i] for i in kept]
        self._thinned = self._last_turn

    def _halve_longest_output(self) -> bool:
        latest = [i for i in range(self._last_turn, len(self.messages)) if self.messages[i].role == "tool"]
        index = max(latest, key=lambda i: len(self.messages[i].text), default=None)
        if index is None or len(text := self.messages[index].text) < 4 * _SHORT_TEXT:
            return False
        quarter = len(text) // 4
        self._set(index, replace(self.messages[index], text=f"{text[:quarter]}\n{prompts.CUT}\n{text[-quarter:]}"))
        return True

    def _set(self, index: int, message: ChatMessage) -> None:
        size = size_of(message)
        self._estimate += size - self._sizes[index]
        self.messages[index], self._sizes[index] = message, size


def size_of(message: ChatMessage) -> int:
    calls = sum(estimate_tokens(call.name + call.arguments) + _TEMPLATE_TOKENS for call in message.calls)
    return estimate_tokens(message.text) + calls + _TEMPLATE_TOKENS


def _abridged(call: ToolCall) -> ToolCall:
    """The call without its long arguments, such as the content of a file that it wrote."""
    if len(call.arguments) <= _SHORT_TEXT:
        return call
    arguments = json_object(call.arguments) or {}
    short = {name: prompts.DROPPED if len(str(value)) > _SHORT_TEXT else value for name, value in arguments.items()}
    return replace(call, arguments=json.dumps(short, ensure_ascii=False))
