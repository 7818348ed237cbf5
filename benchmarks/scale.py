"""Time `probant batch` and take its peak memory, on more and more generated cases.

    python benchmarks/scale.py [--sizes 1000 10000] [--reviewer none|local]

Peak memory is that of the largest process, from `os.wait4`, so this runs on Linux and macOS.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

PLACES = ["museum", "library", "pool", "theatre", "market", "aquarium", "gallery", "stadium"]


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_megabytes: float


def cases(count: int) -> Iterator[dict[str, Any]]:
    """Cases of two claims, one of which needs the reviewer. No two are alike, so no cache can help."""
    draw = random.Random(0)
    for number in range(count):
        place, visits, year = draw.choice(PLACES), 1000 + number, draw.randrange(1900, 2020)
        source = (
            f"The {place} opened in {year}, on the site of warehouse {number}. It had {visits} visits in March. "
            f"Entry is free for children, and {draw.randrange(5, 90)} volunteers help at weekends."
        )
        report = f"The {place} had {visits + draw.choice([0, 0, 250])} visits in March [s1]. "
        report += f"Children do not pay to enter the {place} [s1]."
        yield {"id": number, "sources": {"s1": source}, "report": report}


def run_batch(count: int, reviewer: str) -> Run:
    """One whole process, which must write a result for every case."""
    with tempfile.TemporaryDirectory() as folder:
        given, written = Path(folder, "cases.jsonl"), Path(folder, "results.jsonl")
        with given.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(case) + "\n" for case in cases(count))
        start = time.perf_counter()
        command = [sys.executable, "-m", "probant", "batch", given, "-o", written, "--reviewer", reviewer]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1, 3):
            sys.exit(f"probant batch exited with {process.returncode}.")
        with written.open("rb") as results:
            if [json.loads(line)["id"] for line in results] != list(range(count)):
                sys.exit("probant batch did not give each result once and in order.")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--reviewer", default="none")
    arguments = parser.parse_args()
    run_batch(1, arguments.reviewer)
    print(f"{'cases':>8} {'seconds':>8} {'ms a case':>10} {'processor ms a case':>20} {'peak MB':>8}")
    for size in arguments.sizes:
        seconds, processor, megabytes = run_batch(size, arguments.reviewer)
        print(f"{size:8} {seconds:8.1f} {1000 * seconds / size:10.2f} {1000 * processor / size:20.2f} {megabytes:8.0f}")


if __name__ == "__main__":
    main()
