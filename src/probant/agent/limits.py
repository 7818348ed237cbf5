"""What a task may spend, its executors included."""

import threading
import time

from msgspec import Struct
from msgspec.structs import asdict

from probant.errors import ProbantError
from probant.messages import Message
from probant.transcripts.events import Ending


class Limits(Struct, frozen=True, kw_only=True):
    """A turn is one request to a model. Tokens are those read and written, summed over the turns."""

    max_turns: int = 250
    max_tokens: int = 10_000_000
    max_seconds: float = 7200
    context_tokens: int | None = None
    """The most that the model reads, in place of what its server says."""

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value is not None and not value > 0:
                raise ProbantError(Message("run.bad_limit", option=f"--{name.replace('_', '-')}", value=value))


DEFAULT_LIMITS = Limits()


class Budget:
    """What is left of the limits. Shared between threads."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.interrupted = False
        self._deadline = time.monotonic() + limits.max_seconds
        self._turns = self._tokens = 0
        self._lock = threading.Lock()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @property
    def halted(self) -> Ending | None:
        """Why even what is under way must stop, if it must."""
        if self.interrupted:
            return "interrupted"
        return "time" if self.seconds_left <= 0 else None

    @property
    def exhausted(self) -> Ending | None:
        """Why no other turn may begin, if none may."""
        if self._tokens >= self.limits.max_tokens:
            return self.halted or "tokens"
        return self.halted or ("turns" if self._turns >= self.limits.max_turns else None)

    def take_turn(self) -> Ending | None:
        """Count a turn, or say why there is none left."""
        with self._lock:
            reason = self.exhausted
            self._turns += reason is None
            return reason

    def spend(self, tokens: int) -> None:
        with self._lock:
            self._tokens += tokens
