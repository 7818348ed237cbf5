"""The real hub client against a loopback hub."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "a" * 40
CONFIG = {
    "model_type": "deberta-v2", "relative_attention": True, "share_att_key": True, "position_biased_input": False,
    "norm_rel_ebd": "layer_norm", "hidden_act": "gelu", "type_vocab_size": 0, "pos_att_type": ["p2c", "c2p"],
    "num_hidden_layers": 2, "num_attention_heads": 2, "hidden_size": 32, "layer_norm_eps": 1e-7,
    "max_position_embeddings": 512, "position_buckets": 256,
}  # fmt: skip
FILES = {"config.json": json.dumps(CONFIG).encode(), "tokenizer.json": b"{}", "model.safetensors": b"weights" * 1000}
# By the model's name: the status, the headers, and what the user is told.
REFUSALS = {
    "gated": (401, {"X-Error-Code": "GatedRepo"}, "accept its terms"),
    "unapproved": (403, {"X-Error-Code": "GatedRepo"}, "accept its terms"),
    "absent": (401, {"X-Error-Code": "RepoNotFound"}, "check its name"),
    "empty": (404, {"X-Error-Code": "EntryNotFound"}, "lacks a readable"),
    "limited": (429, {}, "busy (HTTP 429)"),
    "down": (503, {}, "busy (HTTP 503)"),
    "firewalled": (403, {}, "HTTPS_PROXY"),
    "portal": (200, {}, "sign in to your network"),
}
# The client reads its variables as it is imported, so each setting needs a process.
SCRIPT = """
import sys
from functools import partial
from probant.errors import ModelError
from probant.nli.cache import cached_folder
from probant.nli.download import download
for name in sys.argv[1:]:
    try:
        folder = cached_folder(name, partial(download, f"org/{name}", None))
        print((folder / "revision.txt").read_text(), (folder / "model.safetensors").stat().st_size)
    except ModelError as error:
        print(error)
"""
WHOLE = f"{COMMIT} 7000"


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_HEAD(self):
        self.server.requests.append(self.headers)
        _, _, name, *_, file = self.path.split("/")
        body = FILES.get(file, b"")
        status, headers, _ = REFUSALS.get(name, (200 if body else 404, {"X-Repo-Commit": COMMIT, "ETag": "b" * 40}, ""))
        if self.headers["Authorization"]:
            status, headers = 401, {"X-Error-Message": "Invalid credentials in Authorization header"}
        self.send_response(status)
        for header, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(header, value)
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        is_cut = "/flaky/" in self.path and body == FILES["model.safetensors"] and not self.server.has_cut
        self.server.has_cut |= is_cut
        self.wfile.write(body[:100] if is_cut else body)


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.has_cut = [], False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(hub, tmp_path):
    def run(*names, **variables):
        environment = {k: v for k, v in os.environ.items() if "proxy" not in k.lower() and not k.startswith("HF_")}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "hf")}
        environment |= {"PROBANT_CACHE": str(tmp_path / "cache"), "LC_ALL": "C.UTF-8", **variables}
        return subprocess.check_output([sys.executable, "-c", SCRIPT, *names], env=environment, text=True).splitlines()

    return run


def test_each_refusal_names_its_own_remedy(fetch):
    for line, (_, _, remedy) in zip(fetch(*REFUSALS), REFUSALS.values(), strict=True):
        assert remedy in line


def test_a_public_model_comes_whole_despite_an_expired_token_or_a_cut(fetch, hub):
    assert fetch("public", "flaky", HF_TOKEN="hf_expired") == [WHOLE, WHOLE]
    assert hub.has_cut


def test_offline_uses_the_hubs_own_cache_and_sends_nothing(fetch, hub, tmp_path):
    cached = tmp_path / "hf/hub/models--org--kept"
    for path, content in {
        "refs/main": COMMIT.encode(),
        **{f"snapshots/{COMMIT}/{n}": b for n, b in FILES.items()},
    }.items():
        (cached / path).parent.mkdir(parents=True, exist_ok=True)
        (cached / path).write_bytes(content)
    kept, other = fetch("kept", "public", HF_HUB_OFFLINE="1")
    assert (kept, hub.requests) == (WHOLE, [])
    assert "HF_HUB_OFFLINE" in other


@pytest.mark.parametrize(("variable", "value"), [("ALL_PROXY", "socks://127.0.0.1:9"), ("SSL_CERT_FILE", "none.pem")])
def test_a_network_setting_that_cannot_be_used_is_named(fetch, variable, value):
    assert variable in fetch("public", **{variable: value})[0]
