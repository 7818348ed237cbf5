"""A run as it goes: the model's words, its calls, their results and diffs, and the tokens spent."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from probant.llm.chat import ToolCall, json_object
from probant.messages import Language, Message
from probant.render.plain import plain, plain_lines
from probant.transcripts.events import Change, Command, Delegation, End, Event, Prompt, Read, Speech, Step

MOST_DIFF_LINES = 60
MOST_OUTPUT_LINES = 6
MOST_REPORT_LINES = 30
LONGEST_LINE = 400
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_MAIN_ARGUMENTS = ("command", "task", "pattern", "path")


class _Row(NamedTuple):
    text: str
    style: str = ""


class LiveView:
    """Give it each event. With `streams`, it also shows the orchestrator's text as it comes, its report included."""

    def __init__(self, console: Console, lang: Language, *, streams: bool) -> None:
        self._console, self._lang, self._streams = console, lang, streams
        self._lock = threading.RLock()
        self._held: list[Text] | None = None
        self._mid_line = False
        self._calls: dict[str, dict[str, ToolCall]] = {}
        self._words: dict[str, str] = {}
        self._tokens = 0

    def text(self, piece: str) -> None:
        if self._streams and piece:
            with self._lock:
                self._console.out(plain_lines(piece), end="", highlight=False)
                self._mid_line = not piece.endswith("\n")

    def event(self, event: Event) -> None:
        margin = f"  [{event.agent}] " if event.agent else ""
        with self._lock:
            self._print([Text.assemble((margin, "dim"), (row.text, row.style)) for row in self._rows(event)])

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep other agents' lines from running over a question."""
        with self._lock:
            self._print([])
            self._held = []
        try:
            yield
        finally:
            with self._lock:
                held, self._held = self._held, None
                self._print(held)

    def _print(self, lines: list[Text]) -> None:
        if self._held is not None:
            self._held += lines
            return
        if self._mid_line:
            self._console.line()
            self._mid_line = False
        if lines:
            self._console.print(Text("\n").join(lines), soft_wrap=True)

    def _rows(self, event: Event) -> Iterator[_Row]:
        match event:
            case Speech():
                yield from self._speech(event)
            case Step():
                yield from self._step(event)
            case Prompt(from_user=False) if event.agent in self._calls:
                yield _Row(self._say("live.sent_back" if self._words[event.agent] else "live.empty"), "yellow")
            case End() if event.reason != "finished":
                if event.agent:
                    yield _Row(self._say("live.stopped", why=Message(f"run.stop_{event.reason}")), "red")
                self._calls.pop(event.agent, None)

    def _speech(self, speech: Speech) -> Iterator[_Row]:
        self._calls[speech.agent] = {call.id: call for call in speech.calls}
        self._words[speech.agent] = speech.text.strip()
        if speech.calls and speech.text.strip() and not speech.agent and not self._streams:
            yield _Row(plain_lines(speech.text.strip()))
        if speech.input_tokens is not None and speech.output_tokens is not None:
            self._tokens += speech.input_tokens + speech.output_tokens
            counts = {"read": speech.input_tokens, "written": speech.output_tokens, "total": self._tokens}
            yield _Row(self._say("live.tokens", **counts), "dim")
        for call in speech.calls:
            yield _Row(f"> {_label(call, LONGEST_LINE)}", "bold")

    def _step(self, step: Step) -> Iterator[_Row]:
        calls, action = self._calls.get(step.agent, {}), step.action
        if len(calls) > 1 and step.call_id in calls:
            yield _Row(f"  {_label(calls[step.call_id], 70)}")
        lines = step.output.strip("\n").splitlines()
        if isinstance(action, Change) and action.diff and not step.failed:
            diff = action.diff.splitlines()
            yield from self._excerpt(diff[2:] if diff[0].startswith("--- ") else diff, MOST_DIFF_LINES, None)
        elif isinstance(action, Read) and not step.failed:
            yield _Row(f"    {self._say('live.lines', count=len(lines))}", "dim")
        elif isinstance(action, Delegation):
            yield from self._excerpt(list(filter(None, lines)), MOST_REPORT_LINES, "dim")
        elif isinstance(action, Command):
            yield from self._excerpt(lines, MOST_OUTPUT_LINES, "dim", tail=True)
            if step.failed:
                name = "live.killed" if action.exit_code is None else "live.exit_code"
                yield _Row(f"    {self._say(name, code=action.exit_code)}", "red")
        else:
            yield from self._excerpt(lines, MOST_OUTPUT_LINES, "red" if step.failed else "dim")

    def _excerpt(self, lines: list[str], most: int, style: str | None, *, tail: bool = False) -> list[_Row]:
        """With no `style`, the lines are coloured as a diff's."""
        rows = [
            _Row(f"    {plain_lines(_cut(line, LONGEST_LINE))}", style or _DIFF_COLOURS.get(line[:1], "dim"))
            for line in (lines[-most:] if tail else lines[:most])
        ]
        more = [_Row(f"    {self._say('live.more', count=len(lines) - most)}", "dim")] * (len(lines) > most)
        return more + rows if tail else rows + more

    def _say(self, name: str, /, **values: object) -> str:
        return plain(Message(name, **values).say(self._lang))


def _label(call: ToolCall, longest: int) -> str:
    """The tool and what it acts on."""
    arguments = json_object(call.arguments) or {}
    shown = " ".join(str(arguments[name]) for name in _MAIN_ARGUMENTS if arguments.get(name)) or call.arguments
    return plain(_cut(f"{call.name} {shown}", longest))


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
