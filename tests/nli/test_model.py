import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from probant.nli import load_model, usable_cores
from probant.nli.reference import softmax

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_bytes())


def test_scores_hold_to_those_of_transformers():
    model = load_model()
    found = softmax(np.array([model.logits(pair["premise"], pair["hypothesis"]) for pair in REFERENCE]))
    errors = np.abs(found - softmax(np.array([pair["logits"] for pair in REFERENCE]))).max(1)
    assert errors.max() < 0.1
    assert errors.mean() < 0.03


def test_tokens_are_those_of_transformers():
    count = load_model().count_tokens
    assert [count(p["premise"]) + count(p["hypothesis"]) + 3 for p in REFERENCE] == [p["tokens"] for p in REFERENCE]


def test_a_pair_that_is_too_long_is_refused_not_cut():
    with pytest.raises(ValueError, match="at most 512"):
        load_model().logits("word " * 600, "A claim.")


def test_a_source_cannot_write_the_separator():
    assert load_model().count_tokens("[SEP]") > 1


def test_threads_share_a_model():
    pairs = [(pair["premise"], pair["hypothesis"]) for pair in REFERENCE[:4]]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda pair: load_model().logits(*pair), pairs))
    assert together == [load_model().logits(*pair) for pair in pairs]


def test_a_later_run_uses_no_network_and_no_hub_library():
    load_model()
    script = """if True:
        import sys
        sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and print(event))
        import probant
        probant.check("The shop is closed on Sundays.", {"s1": "On Sundays the shop does not open."})
        print({"huggingface_hub", "onnx", "torch"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_first_run_without_network_says_so_and_leaves_no_model(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        closed_port = listener.getsockname()[1]
    (tmp_path / "report.md").write_text("The shop is closed.", encoding="utf-8")
    (tmp_path / "s1.txt").write_text("The shop has shut.", encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    environment |= {"PROBANT_CACHE": str(tmp_path / "cache"), "HF_ENDPOINT": f"http://127.0.0.1:{closed_port}"}
    environment["HF_HUB_CACHE"] = str(tmp_path / "hub")
    command = [sys.executable, "-m", "probant", "check", "report.md", "s1.txt"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "could not be downloaded" in run.stderr
    assert not [path for path in (tmp_path / "cache").glob("deberta*") if path.is_dir()]


def test_a_containers_quota_limits_the_cores(tmp_path):
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text("0::/job\n")
    (tmp_path / "sys/fs/cgroup/job").mkdir(parents=True)
    (tmp_path / "sys/fs/cgroup/job/cpu.max").write_text("50000 100000\n")
    assert usable_cores(tmp_path) == 1
