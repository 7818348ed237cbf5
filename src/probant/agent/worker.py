"""One agent, the orchestrator or an executor: its model, its tools and its share of the transcript."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from probant.agent import prompts
from probant.agent.context import Context, size_of
from probant.agent.limits import Budget
from probant.agent.toolbox import Toolbox, for_model
from probant.llm.chat import ChatMessage, ChatModel, ContextFull, Reply, ToolCall
from probant.transcripts.events import Delegation, End, Ending, Event, Prompt, Speech, Step
from probant.transcripts.own import Transcript

# For a server that does not say. If it reads less, it refuses a request, and the window shrinks.
_USUAL_WINDOW = 128_000
_SHRINKING = 0.75


class Halted(Exception):
    """Unwinds a loop whose agent has been stopped."""


@dataclass(eq=False, kw_only=True)
class Worker:
    """Takes up whatever the transcript already holds under its `name`, which is empty for the orchestrator."""

    name: str = ""
    system: str
    chat: ChatModel
    toolbox: Toolbox
    transcript: Transcript
    budget: Budget
    max_turns: int | None = None
    on_text: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        self.turns = 0
        self.last_words = ""
        self._context = Context(self.system, self.toolbox.schemas)
        self._window = self.budget.limits.context_tokens
        self._open_calls: list[ToolCall] = []
        self._events_read = self._steps_read = 0
        self._ended = False
        self._lock = threading.RLock()
        self._catch_up()

    @property
    def has_turns(self) -> bool:
        return self.turns != self.max_turns and not self.budget.exhausted

    def limit_reached(self) -> Ending | None:
        """Why the agent must stop. Otherwise its next turn is counted."""
        return "turns" if self.turns == self.max_turns else self.budget.take_turn()

    def begin(self, prompt: Prompt | None) -> None:
        """Get ready to work, on new words or on what was cut short."""
        self._ended = False
        self._close_calls()
        if prompt or self._context.messages[-1].role == "assistant":
            self.note(prompt or Prompt(text=prompts.GO_ON, from_user=False))

    def ask(self) -> Reply:
        """Ask the model for its next reply, and note it. Raises ChatError."""
        reply = self._reply()
        self._context.measured(reply.input_tokens)
        written = reply.output_tokens or size_of(ChatMessage("assistant", reply.text, reply.calls))
        self.budget.spend((reply.input_tokens or self._context.tokens) + written)
        self.note(
            Speech(
                text=reply.text, calls=reply.calls, input_tokens=reply.input_tokens, output_tokens=reply.output_tokens
            )
        )
        self.turns += 1
        return reply

    def note(self, event: Event) -> None:
        with self._lock:
            if self._ended:
                raise Halted
            self.transcript.add(replace(event, agent=self.name))
            self._catch_up()

    def end(self, reason: Ending) -> None:
        """Nothing more is noted, even by a call that outlives its agent."""
        with self._lock:
            self._close_calls()
            self.note(End(reason=reason))
            self._ended = True

    def _reply(self) -> Reply:
        context = self._context
        # With nothing to drop yet, the first request need not wait for the server to tell its size.
        if len(context.messages) > 1:
            self._window = self._window or self.chat.context_tokens or _USUAL_WINDOW
            context.fit(self._window)
        while True:
            try:
                seconds = self.budget.seconds_left
                return self.chat.reply(
                    self.system, context.messages, self.toolbox.schemas, on_text=self._hear, seconds=seconds
                )
            except ContextFull:
                self._window = int(_SHRINKING * context.tokens)
                if not context.fit(self._window):
                    raise

    def _hear(self, text: str) -> None:
        if self._ended or self.budget.halted:
            raise Halted
        if self.on_text:
            self.on_text(text)

    def _close_calls(self) -> None:
        """No API takes a conversation in which a call has no result."""
        for call in list(self._open_calls):
            self.note(Step(call_id=call.id, tool=call.name, output=prompts.UNFINISHED_CALL, failed=True))

    def _catch_up(self) -> None:
        """The context is made from the transcript alone, so a resumed run sees what an unbroken one would."""
        for event in self.transcript.events[self._events_read :]:
            self._events_read += 1
            self._steps_read += isinstance(event, Step)
            if event.agent == self.name:
                self._take(event)

    def _take(self, event: Event) -> None:
        match event:
            case Prompt():
                self._context.add(ChatMessage("user", event.text))
            case Speech():
                self._context.add(ChatMessage("assistant", event.text, event.calls))
                self._open_calls, self.last_words = list(event.calls), event.text
            case Step():
                citable = event.action is not None or not event.failed
                label = f"[step {self._steps_read}]\n" if citable and not isinstance(event.action, Delegation) else ""
                text = label + for_model(event)
                self._context.add(ChatMessage("tool", text, call_id=event.call_id, is_error=event.failed))
                self._open_calls = [call for call in self._open_calls if call.id != event.call_id]
