"""Asking at the terminal whether a call may run."""

import os
import select
import sys
from collections.abc import Callable
from dataclasses import dataclass

from probant.agent.permissions import Answer, Request
from probant.messages import Language, Message
from probant.render.live import LiveView

_ANSWERS: dict[str, Answer] = {
    **dict.fromkeys(("y", "yes", "o", "oui"), "once"),
    **dict.fromkeys(("a", "always", "t", "toujours"), "always"),
}
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class TerminalApprover:
    """Anything but a plain yes is a no. The question is dropped once the run is `halted`."""

    view: LiveView
    lang: Language
    halted: Callable[[], bool]

    def __call__(self, request: Request) -> Answer:
        if self.halted():
            return "no"
        question = Message("live.allow_always" if request.repeatable else "live.allow").say(self.lang)
        with self.view.paused():
            print(f"\n{request.say(self.lang)}\n{question} ", end="", file=sys.stderr, flush=True)
            return _ANSWERS.get(self._read_line().strip().lower(), "no")

    def _read_line(self) -> str:
        if sys.platform == "win32":
            return sys.stdin.readline()
        # Not `input`: this thread never sees Ctrl-C, and would go on to swallow the user's next line.
        while not self.halted():
            if select.select([sys.stdin], [], [], _POLL_SECONDS)[0]:
                return os.read(sys.stdin.fileno(), 4096).decode(errors="replace")
        print(file=sys.stderr)
        return ""
