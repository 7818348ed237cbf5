"""Keeping the workspace's secrets out of a command's output, where a copy escapes the mask: in git history, say."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_LARGEST_FILE = 100_000
_ASSIGNED = re.compile(
    r"""(?i)(?:secret|token|passw|pwd|key|auth|credential)\w{0,40}["']?[ \t]*[=:][ \t]*["']?([^\s"']{8,})"""
    r"|://[^\s:/@]{1,80}:([^\s@/]{8,200})@|^([a-z0-9+/]{60,}=*)\r?$",
    re.MULTILINE,
)


def redacted(output: str, secret_files: Iterable[Path]) -> str:
    """`output` without the passwords, tokens and lines of private keys that those files hold."""
    values = set()
    for path in secret_files if output else ():
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
                values |= {"".join(found) for found in _ASSIGNED.findall(path.read_text("utf-8", errors="replace"))}
    # A password such as "postgres" is also an ordinary word of the output.
    for value in sorted(values, key=len, reverse=True):
        if not value.isalpha() or len(value) >= 16:
            output = output.replace(value, "[secret]")
    return output
