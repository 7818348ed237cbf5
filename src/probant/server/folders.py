"""The folders to which the MCP server is confined."""

import os
from collections.abc import Iterable
from pathlib import Path

from probant.errors import ProbantError
from probant.messages import Message


class Folders:
    """With no folder, no file can be read: a client may start the server anywhere, even at the root."""

    def __init__(self, named: Iterable[Path]) -> None:
        self.roots = [Path(os.path.realpath(folder.expanduser())) for folder in named]
        if missing := next((root for root in self.roots if not os.path.isdir(root)), None):  # noqa: PTH112
            raise ProbantError(Message("server.no_folder", path=missing))

    def all(self) -> list[Path]:
        """Raises ProbantError if there is none."""
        if not self.roots:
            raise ProbantError(Message("server.no_folders"))
        return self.roots

    def find(self, name: str) -> Path:
        """The file or folder at an absolute path, or relative to the first folder that has it, with links resolved.

        What lies outside gets the same refusal whether or not it exists.
        """
        # Merely resolving \\host\share would connect to that host.
        is_foreign = "\0" in name or Path(name).drive.lower() not in ("", *(r.drive.lower() for r in self.all()))
        places = [] if is_foreign else [Path(os.path.realpath(root / name)) for root in self.roots]
        inside = [path for path in places if any(map(path.is_relative_to, self.roots))]
        if not inside:
            raise ProbantError(Message("server.outside", path=name, folders=", ".join(map(str, self.roots))))
        for path in inside:
            # Not a pipe or a device, whose reading might never end. Pathlib's tests raise on a name that is too long.
            if os.path.isfile(path) or os.path.isdir(path):  # noqa: PTH112, PTH113
                return path
        raise ProbantError(Message("source.missing", path=name))
