"""CPU time and memory of checking a report on a long run: python benchmarks/long_audits.py [MEGABYTES ...]."""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator

from probant.auditing import audit_events, certain_faults
from probant.pipeline import Checker
from probant.settings import Settings
from probant.transcripts.events import Change, Command, Event, Prompt, Read, Speech, Step

REPORT = (
    "I fixed `load_3` in src/part_3.py. All 40 tests pass. Ruff is clean. `LIMIT_7` is 7. "
    "The loader skips empty rows. I could not find `TIMEOUT`. I committed the change."
)


def long_run(megabytes: float) -> Iterator[Event]:
    """Each turn reads a file, edits it, searches and runs the tests: about 20 kB."""
    for n in range(int(megabytes * 50)):
        path = f"src/part_{n}.py"
        body = "".join(f"def step_{n}_{i}(rows):\n    return [row for row in rows if row[{i}]]\n" for i in range(200))
        diff = f"@@ -3,1 +3,2 @@\n-    return {n}\n+    # Count the header of part {n} too.\n+    return {n + 1}\n"
        log = "".join(f"tests/test_part.py::test_case_{i} PASSED{' ' * 40}[ {i}%]\n" for i in range(40))
        matches = "".join(f"{path}:{2 * i + 4}:def step_{n}_{i}(rows):\n" for i in range(70))
        yield Prompt(text=f"Fix part {n}.")
        for output, action in (
            (f"LIMIT_{n} = {n}\ndef load_{n}():\n    return {n}\n{body}", Read(path=path)),
            (matches, Command(command=f"grep -rn step_{n}_ src", exit_code=0)),
            ("Done.", Change(path=path, diff=diff)),
            (f"{log}40 passed in 0.2s\n", Command(command="python -m pytest -v 2>&1 | tail -50", exit_code=0)),
        ):
            yield Step(call_id="", tool="tool", output=output, action=action)
    yield Speech(text=REPORT)


def measure(name: str, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    tracemalloc.start()
    work()
    print(f"  {name}: {seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at the peak")
    tracemalloc.stop()


def report_on(megabytes: float, checker: Checker) -> None:
    events = list(long_run(megabytes))
    print(f"{sum(len(event.output) for event in events if isinstance(event, Step)) / 1e6:.1f} MB of tool output")
    measure("certain faults", lambda: certain_faults(events, "en"))
    measure("audit without a reviewer", lambda: audit_events(events, checker))


if __name__ == "__main__":
    with Checker(Settings(reviewer="none")) as shared:
        for size in sys.argv[1:] or (5, 50):
            report_on(float(size), shared)
