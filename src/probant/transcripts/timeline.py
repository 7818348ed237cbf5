"""Events as a reader finds them, to be put in order of time with those of sub-agents."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from probant.transcripts.events import Command, Delegation, End, Ending, Event, Start, Step

_Timed = tuple[float, Event]


class Timeline:
    """One file's events. A step keeps the place where it began: a slow test run proves nothing of a later edit."""

    def __init__(self, client: str, agent: str = "") -> None:
        self.client = client
        self.agent = agent
        self.model = ""
        self.workspace = ""
        self.ending: Ending = "interrupted"
        self.damaged = False
        self.children: dict[str, Timeline] = {}
        self._now = 0.0
        self._events: list[_Timed] = []

    def tick(self, stamp: object) -> None:
        """Move on to a time given in ISO 8601, or in milliseconds."""
        with suppress(ValueError, OverflowError, OSError):
            if isinstance(stamp, str):
                self._now = max(self._now, datetime.fromisoformat(stamp).timestamp())
            elif isinstance(stamp, int):
                self._now = max(self._now, stamp / 1000)

    def add(self, event: Event) -> int:
        """Returns the event's place, for `amend`."""
        self._events.append((self._now, event))
        return len(self._events) - 1

    def __getitem__(self, place: int) -> Event:
        return self._events[place][1]

    def amend(self, place: int, event: Event) -> None:
        self._events[place] = (self._events[place][0], event)

    def command(self, command: str, exit_code: int | None, folder: str) -> Command:
        return Command(
            command=command, exit_code=exit_code, folder=folder if folder not in ("", self.workspace) else None
        )

    def events(self) -> list[Event]:
        """Sub-agents' events stand where their clocks put them, or else where they were delegated to."""
        timed, now = [], 0.0
        for time, event in self._woven():
            now = time or now
            timed.append((now, event))
        timed.sort(key=lambda pair: pair[0] if self._now else 0)
        return [self._start(), *(event for _, event in timed), End(agent=self.agent, reason=self.ending)]

    def _start(self) -> Start:
        return Start(
            format=1,
            agent=self.agent,
            client=self.client,
            model=self.model or None,
            workspace=self.workspace or None,
            damaged=self.damaged or any(child.damaged for child in self.children.values()),
        )

    def _woven(self) -> Iterator[_Timed]:
        waiting = dict(self.children)
        for time, event in self._events:
            delegated = isinstance(event, Step) and isinstance(event.action, Delegation) and event.action.executor
            if delegated and delegated in waiting:
                yield from waiting.pop(delegated)._whole()
            yield time, replace(event, agent=self.agent) if self.agent and not event.agent else event
        for child in waiting.values():
            yield from child._whole()

    def _whole(self) -> Iterator[_Timed]:
        yield self._events[0][0] if self._events else 0, self._start()
        yield from self._woven()
        yield self._now, End(agent=self.agent, reason=self.ending)
