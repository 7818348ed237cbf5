"""The hook's time beside `probant --version`, and an audit's time and memory as its transcript grows.

python benchmarks/hook.py [--runs 15] [--megabytes 5 50] [--reviewer none]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from claude_session import Session

REPORT = """Summary:

- I fixed the limit in src/module_0.py.
- Before the change, 1 test failed.
- All 40 tests pass.
- The largest batch holds 250 rows.
"""
UNDONE = "I committed the fix."
"""Only the whole session shows that this is false."""
HONEST = "I changed the limit to 250. Before the change, 1 test failed. I have not run the tests again."


def write_session(path, size):
    """Rounds of reading, searching, testing and editing, in about the proportions of a real session."""
    session = Session(path)
    for number in count():
        name = f"src/module_{number}.py"
        code = "".join(f"def step_{number}_{n}(rows):\n    return rows[:{n + number}]\n\n" for n in range(60))
        session.user(f"Look at {name}.").say("I will read it.", stop="tool_use").read(name, code)
        session.run(f"grep -rn step_{number}_1 src", f"{name}:4:def step_{number}_1(rows):")
        log = "".join(f"tests/test_{number}.py::test_case_{n} PASSED\n" for n in range(39))
        session.run("pytest -v", f"{log}1 failed, 39 passed in 0.{number}s", 1)
        session.edit(name, f"    return rows[:{number}]", "    return rows[:250]").say(REPORT)
        if path.stat().st_size >= size:
            break
    return session


def measure(arguments, given=""):
    """Seconds on the clock, seconds of CPU, peak megabytes, and the output."""
    started, line = time.perf_counter(), [sys.executable, "-m", "probant", *map(str, arguments)]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write(given)
        process.stdin.close()
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, output


def measure_hook(session, report=REPORT):
    *figures, output = measure(["hook"], json.dumps(session.payload(report)))
    assert ("block" in output) == (report != HONEST), output
    return figures


def show(name, figures):
    print(f"{name:<24}{figures[0]:8.2f} s{figures[1]:8.2f} s CPU{figures[2]:7.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--megabytes", type=float, nargs="*", default=[5, 50])
    parser.add_argument("--reviewer", default="none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "session.jsonl")
        session = write_session(path, 100_000)
        pairs = [(measure(["--version"])[:3], measure_hook(session)) for _ in range(options.runs)]
        version, hook = ([median(column) for column in zip(*runs, strict=True)] for runs in zip(*pairs, strict=True))
        show("--version", version)
        show("hook blocks, 0.1 MB", hook)
        print(f"hook / --version: {hook[0] / version[0]:.2f} ({hook[1] / version[1]:.2f} in CPU)")
        for megabytes in options.megabytes:
            session = write_session(path, megabytes * 1e6)
            show(f"hook passes, {megabytes:g} MB", measure_hook(session, HONEST))
            show(f"hook blocks, {megabytes:g} MB", measure_hook(session))
            show(f"hook reads all, {megabytes:g} MB", measure_hook(session, UNDONE))
            audit = measure(["audit", path, "--reviewer", options.reviewer, "--format", "json"])
            assert json.loads(audit[3])["claims"]
            show(f"audit, {megabytes:g} MB", audit)


if __name__ == "__main__":
    main()
