"""How many threads can really compute at once."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """The cores that this process may run on, within its container's quota. `root` holds `proc` and `sys`."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *_quotas(root)])


def _quotas(root: Path) -> Iterator[int]:
    for group in _control_groups(root):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # cgroup v2, then v1
            with suppress(OSError, ValueError):  # no such file, or "max"
                quota, period = map(int, " ".join((group / file).read_text() for file in files).split())
                if quota > 0:
                    yield math.ceil(quota / period)


def _control_groups(root: Path) -> Iterator[Path]:
    """The process's groups and their ancestors, since a quota on any of them applies."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            if not controllers or "cpu" in controllers.split(","):
                yield from (root / "sys/fs/cgroup" / controllers / level for level in (group, *group.parents))
