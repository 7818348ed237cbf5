"""What one command may reach, in terms that both sandboxes can enforce."""

import os
import re
import shutil
import stat
import subprocess
import tempfile
import weakref
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from probant.agent.sandbox.toolchain import at_home, trusted_program


class Scratch:
    """The temporary and home folders of one run's commands. Removed at the latest when Python exits."""

    def __init__(self, root: Path) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="probant-")).resolve()
        self.remove = weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.temp, self.settings = self.folder / "tmp", self.folder / "settings"
        self.temp.mkdir()
        self.settings.mkdir()
        settings = f"[safe]\ndirectory = *\n[core]\nexcludesFile = {_quoted(str(self.settings / 'ignore'))}\n"
        settings += _git_identity(root)
        # Filled now and never again: once a command has run, any path in a home folder may be a link.
        for network in (False, True):
            home = self.home(network)
            home.mkdir()
            for name in at_home(network):
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).symlink_to(Path.home() / name)
            (home / ".gitconfig").write_text(settings, encoding="utf-8")

    def home(self, network: bool) -> Path:
        return self.folder / ("home-online" if network else "home")

    def stand_in(self, path: Path) -> Path:
        """An unreadable file of the same size and date, which git takes for the unchanged original."""
        status = path.stat()
        stand_in = self.settings / f"{status.st_ino}-{status.st_ctime_ns}"
        with suppress(FileExistsError), stand_in.open("xb") as file:
            file.truncate(status.st_size)
            os.utime(stand_in, ns=(status.st_atime_ns, status.st_mtime_ns))
            stand_in.chmod(status.st_mode & stat.S_IXUSR)
        return stand_in

    def keep_from_git(self, names: Iterable[str]) -> None:
        """`git add -A` would fail on a masked file that the project does not ignore."""
        lines = ["/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", name) for name in names]
        with suppress(OSError, ValueError):
            lines += (Path.home() / ".config/git/ignore").read_text(encoding="utf-8").splitlines()
        with tempfile.NamedTemporaryFile(dir=self.settings, delete=False) as draft:
            draft.write(os.fsencode("\n".join(lines) + "\n"))
        Path(draft.name).replace(self.settings / "ignore")


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Every path is real and absolute, but for `readable`, which has each link beside its target."""

    root: Path
    scratch: Scratch
    read_only: bool
    network: bool
    readable: list[Path]
    hidden: list[Path]
    protected: list[Path]
    pinned: list[Path]
    committed: list[Path]
    """The hidden files that git tracks."""


def _git_identity(root: Path) -> str:
    """The user's name for commits, without the rest of their settings, which may hold tokens."""
    if not (git := trusted_program("git", root)):
        return ""
    query = [git, "config", "--global", "--includes", "--get-regexp", r"^user\.(name|email)$"]
    try:
        found = subprocess.run(query, cwd=root, capture_output=True, timeout=10, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    pairs = (line.removeprefix("user.").partition(" ") for line in found.decode(errors="replace").splitlines())
    return "[user]\n" + "".join(f"{key} = {_quoted(value)}\n" for key, _, value in pairs)


def _quoted(value: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'
