"""A plan as arguments of bubblewrap, for Linux."""

import os
import stat
from contextlib import ExitStack, suppress
from pathlib import Path

from probant.agent.sandbox.plan import Plan
from probant.agent.workspace.files import opened_folder

_TEMP = Path("/tmp")
_GIT_BY_SIZE_AND_DATE = {
    "GIT_CONFIG_COUNT": "2",
    "GIT_CONFIG_KEY_0": "core.checkStat",
    "GIT_CONFIG_VALUE_0": "minimal",
    "GIT_CONFIG_KEY_1": "core.trustctime",
    "GIT_CONFIG_VALUE_1": "false",
}


def arguments(plan: Plan, resources: ExitStack, *, with_proc: bool) -> tuple[list[str], list[int]]:
    """The options, and the descriptors that they name, which `resources` closes.

    The file system starts empty: a read-only view of `/` would show every outside file and Unix socket.
    """
    scratch, descriptors = plan.scratch, []
    mounts: list[tuple[Path, list[str]]] = [(Path("/dev"), ["--dev"]), (_TEMP, ["--bind", str(scratch.temp)])]
    if with_proc:
        mounts.append((Path("/proc"), ["--proc"]))
    home = scratch.home(plan.network)
    # So that a write beside the workspace fails under /tmp too, and does not seem to succeed.
    sealed = {Path(*path.parts[:3]) for path in (plan.root, home, *plan.readable) if _TEMP in path.parent.parents} - {
        plan.root,
        *plan.readable,
    }
    sealed = {folder for folder in sealed if not folder.is_relative_to(plan.root)} | {scratch.folder}
    mounts += [(path, ["--ro-bind", str(path)]) for path in (*plan.readable, scratch.settings)]
    # TMPDIR is not /tmp, where a sealed folder may have a name that a program needs, such as pytest-of-NAME.
    mounts += [(path, ["--bind", str(path)]) for path in (home, scratch.temp)]

    def bind(path: Path, writable: bool) -> None:
        # By descriptor: another command could swap the path for a link before bubblewrap opens it.
        *parents, name = path.relative_to(plan.root).parts or (".",)
        with opened_folder(plan.root, parents) as folder:
            descriptor = os.open(name, getattr(os, "O_PATH", 0) | os.O_NOFOLLOW, dir_fd=folder)
        resources.callback(os.close, descriptor)
        if not stat.S_ISLNK(os.fstat(descriptor).st_mode):
            descriptors.append(descriptor)
            mounts.append((path, ["--bind-fd" if writable else "--ro-bind-fd", str(descriptor)]))

    bind(plan.root, not plan.read_only)
    if not plan.read_only:
        # A mount point cannot be renamed, so the repository cannot be swapped for one with other hooks.
        for path in (*plan.pinned, *plan.protected):
            with suppress(FileNotFoundError):
                bind(path, path in plan.pinned)
    for path in plan.hidden:
        if os.path.isdir(path):  # noqa: PTH112 (pathlib's may raise)
            sealed.add(path)
        elif path in plan.committed:
            # `git diff` would stop at a device.
            mounts.append((path, ["--ro-bind", str(scratch.stand_in(path))]))
        else:
            # A device on a mount that allows none: opening it is denied, and dotenv loaders pass over it.
            mounts.append((path, ["--ro-bind", os.devnull]))
    mounts += [(folder, ["--tmpfs"]) for folder in sealed]

    options = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", *["--share-net"] * plan.network]
    for path, option in sorted(mounts, key=lambda mount: len(mount[0].parts)):
        options += [*option, str(path)]
    for name, value in _GIT_BY_SIZE_AND_DATE.items() if plan.committed else ():
        options += ["--setenv", name, value]
    for folder in (*sealed, Path("/")):
        options += ["--remount-ro", str(folder)]
    return [*options, "--chdir", str(plan.root), "--"], descriptors
