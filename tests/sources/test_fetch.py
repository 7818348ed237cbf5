"""Only servers that these tests start on loopback are ever connected to."""

import gzip
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from pdf_writing import lines, pdf

import probant
from probant.cli import main
from probant.fetching import Fetch
from probant.sources.web.addresses import is_public
from probant.sources.web.download import Limits, download

PAGE = b"<html><body><p>Saturday had 310 visits.</p></body></html>"
HTML = {"Content-Type": "text/html"}
ANSWERS = {
    "/page": (200, HTML, PAGE),
    "/paper": (200, {"Content-Type": "application/octet-stream"}, pdf(lines("Saturday had 310 visits."))),
    "/zipped": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(PAGE)),
    "/wide": (200, {"Content-Type": "text/plain; charset=utf-16-le"}, "Saturday had 310 visits.".encode("utf-16-le")),
    "/moved": (301, {"Location": "/page"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/to-file": (302, {"Location": "file:///nowhere"}, b""),
    "/gone": (404, HTML, PAGE),
    "/pay": (402, HTML, PAGE),
    "/down": (503, HTML, PAGE),
    "/challenge": (200, HTML, b"<h1>Just a moment...</h1><p>Enable JavaScript and cookies to continue"),
    "/teaser": (200, HTML, b"<p>The pool had a busy week.<p>Subscribe to continue reading."),
    "/app": (200, HTML, b"<div id=root></div><script>render()</script>"),
    "/cut": (200, HTML | {"Content-Length": "9000"}, PAGE),
    "/huge": (200, HTML | {"Content-Length": "900000000"}, PAGE),
    "/bomb": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(bytes(31_000_000), 1)),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        with suppress(OSError):
            if self.path == "/drip":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + PAGE)
                for _ in range(100):
                    self.wfile.write(b" ")
                    time.sleep(0.05)
                return
            status, headers, body = ANSWERS[self.path]
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def check(tmp_path):
    def run(report, **options):
        fetch = Fetch(**{"allow_private": True, "pages": tmp_path / "pages", **options})
        return probant.check(report, {"s1": "Other."}, reviewer="none", lang="en", fetch=fetch)

    return run


@pytest.mark.parametrize(
    ("path", "verdict", "reason"),
    [
        *((path, "supported", "word for word") for path in ("/page", "/paper", "/zipped", "/wide", "/moved")),
        ("/gone", "unsupported", "404"),
        ("/pay", "unchecked", "paywall"),
        ("/teaser", "unchecked", "subscription"),
        ("/challenge", "unchecked", "login"),
        ("/app", "unchecked", "no text"),
        ("/down", "unchecked", "503"),
        ("/loop", "unchecked", "redirects more than 5"),
        ("/to-file", "unchecked", "not plain HTTP"),
        ("/cut", "unchecked", "could not be fetched"),
        ("/huge", "unchecked", "larger than"),
        ("/bomb", "unchecked", "larger than"),
    ],
)
def test_answers(server, check, path, verdict, reason):
    (claim,) = check(f"Saturday had 310 visits ([source]({server.url}{path})).").claims
    assert claim.verdict == verdict
    assert reason in claim.reason


def test_a_server_that_drips_times_out(server, check):
    (claim,) = check(f"Saturday had 310 visits ({server.url}/drip).", seconds=0.3).claims
    assert (claim.verdict, "timed out" in claim.reason) == ("unchecked", True)


def test_only_the_cited_url_is_sent_and_only_once(server, check):
    result = check(f"Saturday had 310 visits ({server.url}/page#top). Saturday had 410 visits [{server.url}/page].")
    assert [claim.verdict for claim in result.claims] == ["supported", "contradicted"]
    ((path, headers),) = server.requests
    assert (path, set(headers)) == ("/page", {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"})


def test_nothing_is_fetched_unless_asked(server):
    result = probant.check(f"Saturday had 310 visits [{server.url}/page].", {"s1": "Other."}, reviewer="none")
    assert (result.claims[0].verdict, result.unmatched, server.requests) == ("unchecked", [f"{server.url}/page"], [])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_address_gets_no_request(server, check, host):
    (claim,) = check(f"Saturday had 310 visits [http://{host}:{server.server_port}/page].", allow_private=False).claims
    assert (claim.verdict, "private" in claim.reason, server.requests) == ("unchecked", True, [])


def test_each_redirect_is_checked(server):
    answers = iter([True, False])
    with pytest.raises(probant.ProbantError) as refusal:
        download(f"{server.url}/moved", Limits(allows=lambda address: next(answers)))
    assert (refusal.value.message.code, [path for path, _ in server.requests]) == ("fetch.private", ["/moved"])


def test_addresses_as_values():
    private = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
        255.255.255.255 ::1 :: fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1
        64:ff9b::a00:1 2002:a00:1::"""
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_the_copy_is_stored_and_used_again(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("r.md").write_text(f"Saturday had 310 visits [1].\n\n[1]: {server.url}/page\n")
    line = ["check", "r.md", "--fetch", "--allow-private", "--pages", "copies", "--reviewer", "none"]
    for _ in range(2):
        assert main([*line, "--format", "json"]) == 0
        (source,) = json.loads(capsys.readouterr().out)["sources"]
        assert Path(source["origin"]).read_bytes() == PAGE
    assert len(server.requests) == 1
