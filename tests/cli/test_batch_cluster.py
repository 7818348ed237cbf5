"""A real Dask scheduler and workers, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from batch_cases import start_batch, write_cases

pytest.importorskip("distributed")
OUT = Path("out.jsonl")


@pytest.fixture
def dask():
    with ExitStack() as running:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        yield start


def address_of(scheduler):
    while True:
        assert scheduler.poll() is None
        try:
            return json.loads(Path("scheduler.json").read_text())["address"]
        except (FileNotFoundError, ValueError):
            time.sleep(0.05)


def test_a_worker_killed_midway_changes_no_result(probant, dask):
    from distributed import Client

    write_cases("tfbon" * 80)
    scheduler = dask("scheduler", "--port", "0")
    workers = [dask("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    expected = probant("batch cases.jsonl --reviewer none").out
    address = address_of(scheduler)
    with Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    with start_batch("--scheduler", address) as batch:
        workers[0].kill()
        assert OUT.read_bytes().count(b"\n") < 400
        assert b"Traceback" not in batch.stderr.read()
    assert (batch.returncode, OUT.read_text(encoding="utf-8")) == (2, expected)


def test_an_absent_scheduler_gets_one_sentence(probant, monkeypatch):
    monkeypatch.setattr("probant.batch.cluster.CONNECT_SECONDS", 0.2)
    write_cases("t")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        code, _, err = probant(f"batch cases.jsonl -o out.jsonl --scheduler {address}")
    assert (code, err.count("\n"), OUT.exists()) == (2, 1, False)
    assert address in err


@pytest.mark.parametrize("address", ["127.0.0.1", "http://127.0.0.1:8787/status"])
def test_what_is_no_schedulers_address_is_refused(probant, address):
    write_cases("t")
    code, _, err = probant(f"batch cases.jsonl --scheduler {address}")
    assert code == 2
    assert "tcp://HOST:8786" in err
