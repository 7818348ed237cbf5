"""A model behind a server: one deadline, retries, and replies that can be trusted to be whole."""

import random
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from probant.llm.chat import ChatError, ChatMessage, Reply, ToolSchema
from probant.llm.endpoint import Endpoint
from probant.llm.failures import Failure
from probant.messages import Message

DEFAULT_SECONDS = 600.0
DEFAULT_LOCAL_SECONDS = 1800.0
_ATTEMPTS = 4
_FIRST_PAUSE = 0.5
# Windows delivers Ctrl-C only between waits.
_LONGEST_WAIT = 0.25


class Request(NamedTuple):
    system: str
    messages: Sequence[ChatMessage]
    tools: Sequence[ToolSchema]


class Api(Protocol):
    """One provider's protocol."""

    @property
    def context_tokens(self) -> int | None: ...

    def ask(self, request: Request, seconds: float, on_text: Callable[[str], None], streams: ExitStack) -> Reply:
        """One attempt, which raises Failure. Its stream goes on `streams`, so that the caller can hang up."""

    def adapt(self, failure: Failure) -> bool:
        """Change an optional part of the request that the server rejected. False if it is no such failure."""


class ServedChat:
    """A ChatModel over an Api."""

    recorded = False

    def __init__(self, endpoint: Endpoint, api: Api, timeout: float | None) -> None:
        self.name = endpoint.name
        self.local = endpoint.local
        self._endpoint = endpoint
        self._api = api
        self._timeout = timeout or (DEFAULT_LOCAL_SECONDS if self.local else DEFAULT_SECONDS)

    @property
    def context_tokens(self) -> int | None:
        return self._api.context_tokens

    def reply(
        self,
        system: str,
        messages: Sequence[ChatMessage],
        tools: Sequence[ToolSchema] = (),
        *,
        on_text: Callable[[str], None] | None = None,
        seconds: float | None = None,
    ) -> Reply:
        limit = min(self._timeout, threading.TIMEOUT_MAX if seconds is None else seconds)
        deadline = time.monotonic() + limit
        request = Request(system, tuple(messages), tools)
        display = _Display(on_text or (lambda text: None))
        attempts = 0
        while (left := deadline - time.monotonic()) > 0:
            attempts += 1
            try:
                return _with_unique_ids(self._attempt(request, left, display), messages)
            except Failure as failure:
                display.restart()
                if failure.kind == "timeout" or (attempts < _ATTEMPTS and self._api.adapt(failure)):
                    continue
                pause = max(_FIRST_PAUSE * 2 ** (attempts - 1) * random.uniform(0.75, 1), failure.retry_after)
                # A closed port on this machine is a server that was not started: waiting will not help.
                hopeless = not failure.transient or (failure.kind == "unreachable" and self.local)
                if hopeless or attempts >= _ATTEMPTS or time.monotonic() + pause >= deadline:
                    raise failure.explain(self._endpoint) from None
                time.sleep(pause)
        raise ChatError(Message("llm.timed_out", model=self.name, seconds=f"{round(max(limit, 0), 1):g}"))

    def _attempt(self, request: Request, seconds: float, display: "_Display") -> Reply:
        """Read in another thread: a socket's time-out starts afresh at each byte, so it never stops a trickle."""
        deadline = time.monotonic() + seconds
        news = SimpleQueue[str | Reply | Exception]()
        streams = ExitStack()

        def read() -> None:
            try:
                news.put(self._api.ask(request, seconds, news.put, streams))
            except Exception as error:
                news.put(error)

        threading.Thread(target=read, name="probant-chat", daemon=True).start()
        with streams:
            while (left := deadline - time.monotonic()) > 0:
                try:
                    item = news.get(timeout=min(left, _LONGEST_WAIT))
                except Empty:
                    continue
                if isinstance(item, Exception):
                    raise item
                if isinstance(item, Reply):
                    return item
                display.add(item)
        raise Failure("timeout")


class _Display:
    """Shows streamed text once. A retry that says the same carries on; one that differs starts a new line."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._shown: list[str] = []
        self._expected = ""
        self._repeated = 0

    def restart(self) -> None:
        self._expected, self._repeated = "".join(self._shown), 0

    def add(self, text: str) -> None:
        if self._repeated < len(self._expected):
            overlap = self._expected[self._repeated : self._repeated + len(text)]
            if text.startswith(overlap):
                self._repeated += len(overlap)
                text = text[len(overlap) :]
            else:
                text = self._expected[: self._repeated] + text
                self._shown, self._expected = [], ""
                self._show("\n")
        if text:
            self._shown.append(text)
            self._show(text)


def _with_unique_ids(reply: Reply, messages: Sequence[ChatMessage]) -> Reply:
    """Some servers give no id, or `call_0` at every turn, and a result must name its own call."""
    taken = {"", *(call.id for message in messages for call in message.calls)}
    calls = []
    for call in reply.calls:
        # Mistral's templates take nine letters or digits and nothing else.
        calls.append(replace(call, id=secrets.token_hex(5)[:9]) if call.id in taken else call)
        taken.add(call.id)
    return replace(reply, calls=tuple(calls))
