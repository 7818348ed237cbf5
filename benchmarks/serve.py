"""Compare the throughput of `probant serve` under concurrent clients with that of `probant batch`.

    python benchmarks/serve.py [--cases 600] [--clients 32] [--reviewer local|none]

Start-up is left out of both. The clients run on this machine, and their work counts against the server.
"""

import argparse
import http.client
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any

from processes import PROBANT, STOPPED_CODES, Run, measure
from scale import cases, generated_batch


def post(port: int, body: str) -> None:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/check", body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        content = reply.read()
    if reply.status != 200:
        sys.exit(f"The server answered {reply.status}: {content!r}")


def serve(sent: list[dict[str, Any]], clients: int, reviewer: str) -> tuple[Run, float]:
    """The server's whole life, and the seconds that it took to answer once it was ready."""
    marks = []

    def send_all(server: subprocess.Popen[str]) -> None:
        send = partial(post, int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1]))
        marks.append(time.perf_counter())
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(send, map(json.dumps, sent)))
        marks.append(time.perf_counter())
        server.terminate()

    command = [*PROBANT, "serve", "--port", "0", "--reviewer", reviewer]
    run = measure(command, passing=STOPPED_CODES, client=send_all, env=os.environ | {"PROBANT_TOKEN": ""})
    return run, marks[1] - marks[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=600)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--reviewer", default="local")
    arguments = parser.parse_args()
    count, reviewer = arguments.cases, arguments.reviewer
    start_up = min(generated_batch(1, reviewer).seconds for _ in range(2))
    batch = count / (generated_batch(count + 1, reviewer).seconds - start_up)
    served = count / serve(list(cases(count)), arguments.clients, reviewer)[1]
    print(f"batch: {batch:.1f} cases a second")
    print(f"serve: {served:.1f} cases a second with {arguments.clients} clients, {served / batch:.0%} of batch")


if __name__ == "__main__":
    main()
