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

from scale import cases, run_batch


def post(port: int, body: str) -> None:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/check", body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        content = reply.read()
    if reply.status != 200:
        sys.exit(f"The server answered {reply.status}: {content!r}")


def serve_seconds(count: int, clients: int, reviewer: str) -> float:
    bodies = [json.dumps(case) for case in cases(count + 1)]
    command = [sys.executable, "-m", "probant", "serve", "--port", "0", "--reviewer", reviewer]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"PROBANT_TOKEN": ""}) as server:
        try:
            send = partial(post, int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1]))
            send(bodies.pop())
            start = time.perf_counter()
            with ThreadPoolExecutor(clients) as pool:
                list(pool.map(send, bodies))
            return time.perf_counter() - start
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=600)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--reviewer", default="local")
    arguments = parser.parse_args()
    count, reviewer = arguments.cases, arguments.reviewer
    start_up = min(run_batch(1, reviewer).seconds for _ in range(2))
    batch = count / (run_batch(count + 1, reviewer).seconds - start_up)
    serve = count / serve_seconds(count, arguments.clients, reviewer)
    print(f"batch: {batch:.1f} cases a second")
    print(f"serve: {serve:.1f} cases a second with {arguments.clients} clients, {serve / batch:.0%} of batch")


if __name__ == "__main__":
    main()
