"""`probant serve` as a real process, on loopback."""

import base64
import http.client
import json
import os
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import jsonschema
import pytest
from batch_cases import PROBANT, REPORTS, SOURCES
from hypothesis import given, settings
from hypothesis import strategies as st

from probant.cli import main

CASE = {"id": "a", "report": REPORTS["f"], "sources": SOURCES}
JSON = {"Content-Type": "application/json"}
BEARER = {"Authorization": "Bearer sesame"}


@contextmanager
def serving(*options, token=""):
    command = [*PROBANT, "serve", "--port", "0", "--reviewer", "none", "--lang", "en", *options]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"PROBANT_TOKEN": token}
    ) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


@pytest.fixture(scope="module")
def port():
    with serving("--max-megabytes", "0.2") as port:
        yield port


@pytest.fixture(scope="module")
def guarded_port():
    with serving("--max-queue", "1", token="sesame") as port:
        yield port


def send(port, path, body=None, headers=JSON):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        content = reply.read()
        return reply.status, json.loads(content) if "json" in reply.getheader("content-type") else content


def test_a_result_follows_the_published_schema(port):
    status, result = send(port, "/check", CASE)
    assert (status, result["id"], result["claims"][0]["verdict"]) == (200, "a", "contradicted")
    document = send(port, "/openapi.json")[1]
    jsonschema.validate(result, {"$ref": "#/components/schemas/Result", "components": document["components"]})
    assert send(port, "/health")[1] == {"status": "ok", "versions": result["versions"]}


def test_the_openapi_page_needs_nothing_from_elsewhere(port):
    page = send(port, "/docs")[1].decode()
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(links) == 3
    assert all(link.startswith("/static") and send(port, link)[0] == 200 for link in links)


def test_concurrent_clients_each_get_their_own_result(port):
    cases = [CASE | {"id": n, "report": REPORTS["tf"[n % 2]]} for n in range(96)]
    with ThreadPoolExecutor(32) as clients:
        replies = list(clients.map(lambda case: send(port, "/check", case)[1], cases))
    assert [(reply["id"], reply["summary"]["contradicted"]) for reply in replies] == [(n, n % 2) for n in range(96)]


def test_a_document_is_sent_as_content(port):
    documents = {"s1.txt": base64.encodebytes(SOURCES["s1"].encode("cp1252") * 3).decode()}
    _, result = send(port, "/check", {"report": REPORTS["f"], "documents": documents})
    assert result["claims"][0]["verdict"] == "contradicted"


def test_no_file_of_the_server_is_read(port, tmp_path):
    path = tmp_path / "private.txt"
    path.write_text("The code is 4821.")
    report = f"The code is 4821 [{path}]."
    for more in ({}, {"sources": [str(path)]}, {"sources": str(path)}, {"documents": {str(path): ""}}):
        status, reply = send(port, "/check", {"report": report} | more)
        assert status == 422 or (reply["summary"]["supported"], reply["claims"][0]["evidence"]) == (0, [])


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (CASE | {"reviewer": "local"}, JSON, 422),
        (CASE | {"documents": {"a.pdf": "é"}}, JSON, 422),
        (CASE | {"documents": {"s1": ""}}, JSON, 422),
        (CASE | {"report": " "}, JSON, 422),
        (b"\xff{", JSON, 422),
        (b"[" * 100_000, JSON, 422),
        (CASE, {"Content-Type": "text/plain"}, 415),
        (CASE, JSON | {"Origin": "https://site.invalid"}, 403),
        (CASE, JSON | {"Origin": "null"}, 403),
        (CASE, JSON | {"Host": "site.invalid", "Origin": "http://site.invalid"}, 403),
        (CASE | {"report": "x" * 200_000}, JSON, 413),
        ([b" " * 100_000] * 3, JSON, 413),
        ({"claims": ["It rained."] * 2001}, JSON, 413),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_refusal_has_its_status_and_a_sentence(port, body, headers, status):
    got, reply = send(port, "/check", body, headers)
    assert (got, reply["error"][-1]) == (status, ".")


@pytest.mark.parametrize(("headers", "status"), [(JSON, 401), (JSON | BEARER, 413)])
def test_a_client_that_sends_all_before_it_reads_gets_its_refusal(guarded_port, headers, status):
    assert send(guarded_port, "/check", b" " * 30_000_000, headers | {"Connection": "close"})[0] == status


def test_a_refusal_waits_for_no_body_and_leaves_the_connection_usable(port):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        for body, more, status in [("{}", {}, 422), (" " * 200_001, {}, 413), (None, {"Content-Length": 10**9}, 413)]:
            connection.request("POST", "/check", body, JSON | more)
            reply = connection.getresponse()
            assert (reply.status, json.load(reply)["format"]) == (status, 1)


def test_one_endless_sentence_is_too_much(guarded_port):
    assert send(guarded_port, "/check", CASE | {"report": "word " * 100_001}, JSON | BEARER)[0] == 413


def test_the_servers_own_page_may_call_it(port):
    assert send(port, "/check", CASE, JSON | {"Origin": f"http://127.0.0.1:{port}"})[0] == 200


VALUES = st.recursive(
    st.none() | st.integers() | st.text(st.characters(), max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "cites", "", "a.pdf"]), inner),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(["id", "report", "claims", "sources", "documents", "question"]), VALUES))
def test_no_body_is_a_server_error(port, body):
    assert send(port, "/check", body)[0] in (200, 422)


def test_a_token_guards_checks_but_not_health(guarded_port):
    tries = [{}, {"Authorization": "Bearer sésame"}, {"Authorization": "sesame"}, BEARER]
    assert [send(guarded_port, "/check", CASE, JSON | headers)[0] for headers in tries] == [401, 401, 401, 200]
    assert send(guarded_port, "/health")[0] == 200


def test_a_full_queue_gives_429_until_a_place_is_free(guarded_port):
    body = json.dumps(CASE).encode()
    with closing(http.client.HTTPConnection("127.0.0.1", guarded_port, timeout=60)) as slow:
        slow.request("POST", "/check", None, JSON | BEARER | {"Content-Length": len(body), "Expect": "100-continue"})
        assert b"100 Continue" in slow.sock.recv(100)
        assert send(guarded_port, "/check", CASE, JSON | BEARER)[0] == 429
        assert send(guarded_port, "/health")[0] == 200
        slow.send(body)
        assert slow.getresponse().status == 200
    assert send(guarded_port, "/check", CASE, JSON | BEARER)[0] == 200


def test_any_other_address_needs_a_token(capsys, monkeypatch):
    monkeypatch.setenv("PROBANT_TOKEN", " ")
    assert main(["serve", "--host", "0.0.0.0", "--reviewer", "no such reviewer"]) == 2
    assert "PROBANT_TOKEN" in capsys.readouterr().err


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "another --port" in capsys.readouterr().err
