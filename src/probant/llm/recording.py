"""Recordings of a model's replies, as JSON Lines: a header for each run, then a line for each request.

A lone question, such as a reviewer's, replays only for the very same request. A conversation replays by
its first prompt and turn number, since real tools print other timings and paths each time.
"""

import hashlib
import json
import re
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from probant.decoding import read_text
from probant.errors import ProbantError
from probant.llm.chat import ChatError, ChatMessage, ChatModel, ContextFull, Reply, ToolSchema
from probant.messages import Message

_LARGEST_FILE = 200_000_000


class _Header(Struct):
    recording: Literal[1]
    model: str
    context_tokens: int | None = None


class _Exchange(Struct, omit_defaults=True, forbid_unknown_fields=True):
    sha256: str = ""
    prompt: str = ""
    turn: int = 0
    reply: Reply | None = None
    error: str = ""
    context_full: bool = False

    @property
    def key(self) -> tuple[str, str, int]:
        return self.sha256, self.prompt, self.turn


def _exchange(system: str, messages: Sequence[ChatMessage], tools: Sequence[ToolSchema]) -> _Exchange:
    if len(messages) == 1 and not tools:
        return _Exchange(sha256=hashlib.sha256(json.dumps([system, messages[0].text]).encode()).hexdigest())
    return _Exchange(prompt=messages[0].text, turn=1 + sum(message.role == "assistant" for message in messages))


class Recorder:
    """A ChatModel that adds each reply or failure of another to a file, as it comes."""

    recorded = False

    def __init__(self, chat: ChatModel, path: Path, redact: Callable[[str], str]) -> None:
        self.name = chat.name
        self.local = chat.local
        self._chat = chat
        self._path = path
        self._redact = redact
        self._lock = threading.Lock()
        self._started = False
        if path.is_file() and path.stat().st_size:
            Replay(path)  # Refuses any other kind of file, rather than add to it.
        self._append()

    @property
    def context_tokens(self) -> int | None:
        return self._chat.context_tokens

    def reply(
        self,
        system: str,
        messages: Sequence[ChatMessage],
        tools: Sequence[ToolSchema] = (),
        *,
        on_text: Callable[[str], None] | None = None,
        seconds: float | None = None,
    ) -> Reply:
        exchange = _exchange(system, messages, tools)
        try:
            exchange.reply = self._chat.reply(system, messages, tools, on_text=on_text, seconds=seconds)
        except ChatError as error:
            exchange.error, exchange.context_full = str(error), isinstance(error, ContextFull)
            self._write(exchange)
            raise
        self._write(exchange)
        return exchange.reply

    def _write(self, exchange: _Exchange) -> None:
        with self._lock:
            header = [] if self._started else [_Header(1, self.name, self.context_tokens)]
            self._append(*header, exchange)
            self._started = True

    def _append(self, *records: Struct) -> None:
        lines = (json.dumps(msgspec.to_builtins(record), ensure_ascii=False) + "\n" for record in records)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a+b") as file:
                # An editor may have taken the last line end away.
                file.seek(max(file.tell() - 1, 0))
                opening = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(opening + self._redact("".join(lines)).encode(errors="replace"))
        except OSError as error:
            raise ProbantError(Message("llm.record_failed", path=self._path, detail=error.strerror)) from None


class Replay:
    """A ChatModel that gives recorded replies, and fails where the recorded call did or where there is none."""

    recorded = True
    local = True

    def __init__(self, path: Path) -> None:
        self.name = f"replay:{path}"
        self._path = path
        self._asked = Counter[tuple[str, str, int]]()
        self._lock = threading.Lock()
        self.context_tokens, self._exchanges = _load(path)

    def reply(
        self,
        system: str,
        messages: Sequence[ChatMessage],
        tools: Sequence[ToolSchema] = (),
        *,
        on_text: Callable[[str], None] | None = None,
        seconds: float | None = None,
    ) -> Reply:
        key = _exchange(system, messages, tools).key
        if key not in self._exchanges:
            raise ChatError(Message("llm.not_recorded", path=self._path))
        with self._lock:
            # A request made several times gets its outcomes in order, then the last one again.
            exchange = self._exchanges[key][: self._asked[key] + 1][-1]
            self._asked[key] += 1
        if exchange.reply is None:
            failure = ContextFull if exchange.context_full else ChatError
            raise failure(Message("llm.recorded_failure", error=exchange.error))
        if on_text and exchange.reply.text:
            on_text(exchange.reply.text)
        return exchange.reply


def _load(path: Path) -> tuple[int | None, dict[tuple[str, str, int], list[_Exchange]]]:
    """The context size, and each request's outcomes in the last run that made it."""
    runs: list[dict[tuple[str, str, int], list[_Exchange]]] = []
    context_tokens = None
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path, _LARGEST_FILE)), 1):
        if not line.strip():
            continue
        try:
            record = msgspec.json.decode(line, type=dict[str, object])
            if "recording" in record or not runs:
                context_tokens = msgspec.convert(record, _Header).context_tokens
                runs.append({})
            else:
                exchange = msgspec.convert(record, _Exchange)
                runs[-1].setdefault(exchange.key, []).append(exchange)
        except (ValueError, RecursionError):
            raise ProbantError(Message("llm.bad_recording", path=path, line=number)) from None
    if not runs:
        raise ProbantError(Message("llm.bad_recording", path=path, line=1))
    return context_tokens, {key: outcomes for run in runs for key, outcomes in run.items()}
