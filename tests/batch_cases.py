"""Cases whose verdicts need no model, and a batch as a real process."""

import json
import subprocess
import sys
import time
from pathlib import Path

SOURCES = {"s1": "Saturday had 310 visits. The café closes at noon."}
REPORTS = {
    "t": "The café closes at noon [s1].",
    "f": "Saturday had 410 visits [s1].",
    "o": "At noon, the café closes [s1].",
    "n": "I could not find this in the sources.",
    "h": "Hello!",
    "b": " ",
}
PROBANT = [sys.executable, "-m", "probant"]


def write_cases(kinds, path="cases.jsonl"):
    """One case a letter: true, false, open, not found, no claim, or bad."""
    cases = ({"id": f"c{n}", "sources": SOURCES, "report": REPORTS[kind]} for n, kind in enumerate(kinds))
    Path(path).write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")


def start_batch(*arguments):
    """Returns once out.jsonl holds a few results."""
    process = subprocess.Popen(
        [*PROBANT, "batch", "cases.jsonl", "--reviewer", "none", "-o", "out.jsonl", *arguments], stderr=subprocess.PIPE
    )
    output = Path("out.jsonl")
    while not (output.exists() and output.stat().st_size > 5000):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    return process
