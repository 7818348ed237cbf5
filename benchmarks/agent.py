"""How soon `probant run` makes its first request, beside mini-swe-agent, and how long its later turns take.

    python -m venv mini && mini/bin/pip install mini-swe-agent
    python benchmarks/agent.py --mini mini/bin/mini

The model is the tests' scripted loopback server, so only the agent's own time counts.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from processes import STOPPED_CODES, measure

import probant.llm.served
from probant import run

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from chat_server import HANG, ChatServer, call

MINI_SETTINGS = {
    "MSWEA_CONFIGURED": "true",
    "MSWEA_COST_TRACKING": "ignore_errors",
    # Otherwise it would first download a price list.
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OPENAI_API_KEY": "none",
}
AROUND = 10


def first_request(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds on the clock and of CPU."""
    asked = threading.Event()

    def stop_when_asked(process: subprocess.Popen[str]) -> None:
        if not asked.wait(120):
            sys.exit(f"No request came from {command}")
        process.terminate()

    with ChatServer(lambda request: asked.set() or HANG) as server:
        addresses = dict.fromkeys(("OPENAI_API_BASE", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"), server.base_url)
        environment = os.environ | MINI_SETTINGS | addresses | {"MSWEA_GLOBAL_CONFIG_DIR": str(folder)}
        timed = measure(command, passing=STOPPED_CODES, client=stop_when_asked, cwd=folder, env=environment)
    return timed.seconds, timed.processor_seconds


def turn_times(folder: Path, turns: int) -> tuple[list[float], list[float]]:
    """Each turn's seconds outside the request, and inside it: encoding, and the server's own work."""
    (folder / "page.txt").write_text("A line of the page, of a usual length.\n" * 40)
    marks: list[float] = []
    reply = probant.llm.served.ServedChat.reply

    def timed(*arguments, **options):
        marks.append(time.perf_counter())
        try:
            return reply(*arguments, **options)
        finally:
            marks.append(time.perf_counter())

    probant.llm.served.ServedChat.reply = timed
    with ChatServer(lambda request: call("read_file", path="page.txt")) as server:
        run("Read", model="openai:m", base_url=server.base_url, workspace=folder, max_turns=turns)
    gaps = [later - earlier for earlier, later in pairwise(marks)]
    return gaps[1::2], gaps[::2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mini", type=Path, help="mini-swe-agent's `mini` command")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    commands = {
        f"probant, {provider}": [sys.executable, "-m", "probant", "run", "Hello", "--model", f"{provider}:m"]
        for provider in ("openai", "anthropic")
    }
    if options.mini:
        commands["mini-swe-agent"] = [str(options.mini.absolute()), "-m", "openai/m", "-y", "-t", "Hello"]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PROBANT_STATE"] = f"{scratch}/state"
        folder = Path(scratch, "project")
        folder.mkdir()
        rounds = [[first_request(line, folder) for line in commands.values()] for _ in range(options.repeats)]
        print("Start to first request, median seconds: clock, CPU")
        for name, samples in zip(commands, zip(*rounds, strict=True), strict=True):
            print(f"  {name:20} {median(s[0] for s in samples):6.2f} {median(s[1] for s in samples):6.2f}")
        own, requests = turn_times(folder, 200 + AROUND)
    print("A turn that reads a file, median milliseconds: outside the request, inside it")
    for turn in (20, 200):
        near = slice(turn - AROUND, turn + AROUND)
        print(f"  turn {turn:<15} {1000 * median(own[near]):6.2f} {1000 * median(requests[near]):6.2f}")


if __name__ == "__main__":
    main()
