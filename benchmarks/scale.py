"""Time `probant batch` and take its peak memory, on more and more generated cases.

    python benchmarks/scale.py [--sizes 1000 10000] [--reviewer none|local]

Peak memory is that of the largest process.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inputs import PLACES, write_lines
from processes import Run, probant


def cases(count: int) -> Iterator[dict[str, Any]]:
    """Cases of two claims, one of which needs the reviewer. No two are alike, so no cache can help."""
    draw = random.Random(0)
    for number in range(1, count + 1):
        place, visits, year = draw.choice(PLACES), 1000 + number, draw.randrange(1900, 2020)
        source = (
            f"The {place} opened in {year}, on the site of warehouse {number}. It had {visits} visits in March. "
            f"Entry is free for children, and {draw.randrange(5, 90)} volunteers help at weekends."
        )
        report = f"The {place} had {visits + draw.choice([0, 0, 250])} visits in March [s1]. "
        report += f"Children do not pay to enter the {place} [s1]."
        yield {"id": number, "sources": {"s1": source}, "report": report}


def run_batch(path: Path, count: int, reviewer: str, cores: int = 0) -> Run:
    """One whole process, which must write a result for each of the cases, whose ids run from 1 to `count`."""
    with tempfile.TemporaryDirectory() as folder:
        written = Path(folder, "results.jsonl")
        run = probant("batch", path, "-o", written, "--reviewer", reviewer, cores=cores)
        with written.open("rb") as results:
            if [json.loads(line)["id"] for line in results] != list(range(1, count + 1)):
                sys.exit("probant batch did not give each result once and in order.")
    return run


def generated_batch(count: int, reviewer: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        return run_batch(write_lines(Path(folder, "cases.jsonl"), cases(count)), count, reviewer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--reviewer", default="none")
    arguments = parser.parse_args()
    generated_batch(1, arguments.reviewer)
    print(f"{'cases':>8} {'seconds':>8} {'ms a case':>10} {'processor ms a case':>20} {'peak MB':>8}")
    for size in arguments.sizes:
        seconds, processor, megabytes, _ = generated_batch(size, arguments.reviewer)
        print(f"{size:8} {seconds:8.1f} {1000 * seconds / size:10.2f} {1000 * processor / size:20.2f} {megabytes:8.0f}")


if __name__ == "__main__":
    main()
