"""Run a command, and write down its seconds, processor seconds, peak megabytes and exit code.

    python launcher.py FIGURES.txt CORES COMMAND ...

On Linux a process's peak memory starts at its parent's. Hence this small parent, which imports next to nothing.
"""

import os
import signal
import sys
import time


def main(figures: str, cores: str, *command: str) -> None:
    if int(cores):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
    # An installed package has its bytecode. Without it, every run would time the compiler.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    child = os.posix_spawnp(command[0], command, os.environ)
    # How a stopped command tidies up is not timed.
    signal.signal(signal.SIGTERM, lambda number, frame: os.kill(child, signal.SIGKILL))
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    with open(figures, "w") as file:  # noqa: PTH123
        print(seconds, usage.ru_utime + usage.ru_stime, megabytes, os.waitstatus_to_exitcode(status), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
