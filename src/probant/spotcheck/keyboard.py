"""Single keys from a terminal, on any system."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

END_OF_INPUT = "end_of_input"

if sys.platform == "win32":
    import msvcrt

    _NAMES = {"H": "up", "P": "down", "I": "page_up", "Q": "page_down"}

    @contextmanager
    def key_mode(single_keys: bool = True) -> Iterator[None]:
        """The Windows console gives keys or lines as it is asked."""
        yield

    def read_key() -> str:
        """A character, or the name of an arrow or page key."""
        key = msvcrt.getwch()
        if key == "\3":
            raise KeyboardInterrupt
        return _NAMES.get(msvcrt.getwch(), "") if key in "\0\xe0" else END_OF_INPUT if key == "\x1a" else key.lower()

else:
    import select
    import termios

    _NAMES = {b"A": "up", b"B": "down", b"5~": "page_up", b"6~": "page_down"}
    # The bytes of one key arrive together; Escape alone is followed by silence.
    _SEQUENCE_SECONDS = 0.05

    @contextmanager
    def key_mode(single_keys: bool = True) -> Iterator[None]:
        """Take keys as they are pressed, without echo; or whole lines again. Ctrl-C works in both."""
        before, mode = termios.tcgetattr(0), termios.tcgetattr(0)
        line_flags = termios.ICANON | termios.ECHO
        mode[3] = mode[3] & ~line_flags if single_keys else mode[3] | line_flags
        mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
        termios.tcsetattr(0, termios.TCSANOW, mode)
        try:
            yield
        finally:
            termios.tcsetattr(0, termios.TCSANOW, before)

    def read_key() -> str:
        """A character, or the name of an arrow or page key."""
        key = os.read(0, 1)
        if key in (b"", b"\4"):
            return END_OF_INPUT
        if key != b"\x1b":
            return key.decode(errors="ignore").lower()
        # All of a sequence is taken, lest its last letter pass for an answer.
        sequence = b""
        while select.select([0], [], [], _SEQUENCE_SECONDS)[0] and (byte := os.read(0, 1)):
            sequence += byte
            if len(sequence) > 1 and byte >= b"@":
                break
        return _NAMES.get(sequence[1:], "") if sequence else "\x1b"
