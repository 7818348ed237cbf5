import http.client
import json
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from made_results import HOSTILE, claim, every_kind, result

from probant.render.plain import plain
from probant.spotcheck.review import Review
from probant.spotcheck.sitting import Sitting
from probant.spotcheck.stored import Stored
from probant.spotcheck.web import ReviewServer

PHONE = {"width": 360, "height": 700}
OVERFLOWS = "document.documentElement.scrollWidth > innerWidth"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("There is no chromium on PATH.")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """Fails the test if a script breaks, the page's policy is breached, or anything is fetched from elsewhere."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text) if "Policy" in message.text else None)
    page.on("request", lambda sent: sent.url.startswith(("file:", "http://127.0.0.1:")) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def serve():
    servers = []

    def serve(*numbers, lang="en"):
        servers.append(ReviewServer(Sitting(Review(Stored(Path("r.json"))), list(numbers)), lang))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return servers[-1]

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def ask(server, path, body=None, **headers):
    connection = http.client.HTTPConnection(*server.server_address)
    headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
    connection.request("POST" if body else "GET", path.format(urlsplit(server.url).path), body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_the_whole_flow_by_keyboard(checked, page):
    command = [sys.executable, "-m", "probant", "review", "r.json", "--every", "2", "--web", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            page.goto(next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line))))
            page.get_by_role("group", name="Claim 1 of 3 Saturday had 410 visits.").wait_for()
            assert page.evaluate("document.activeElement.id") == "claim"
            assert page.locator("#evidence mark").all_inner_texts() == ["Saturday had 310 visits."]
            assert "claim says" not in page.content()

            page.keyboard.press("v")
            assert "Loans last three weeks." in page.get_by_role("dialog", name="Whole source").inner_text()
            page.keyboard.press("y")
            page.keyboard.press("Escape")
            page.keyboard.press("c")
            page.keyboard.type("no, 310\n")
            page.get_by_text("Note: no, 310").wait_for()
            for key, then in [("y", "machine disagrees"), ("u", "1 of 3"), ("n", "machine agrees"), ("s", "3 of 3")]:
                page.keyboard.press(key)
                page.get_by_text(then).wait_for()
            page.get_by_role("button", name="Supported", exact=True).click()
            page.get_by_text("You found 1 of 2 read not supported").wait_for()
            page.get_by_role("button", name="Finish").click()
            page.get_by_text("You can close this page.").wait_for()
            found = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
    labels = [(item["claim"], item["label"], item["note"]) for item in found["labels"]]
    assert labels == [(1, "unsupported", "no, 310"), (3, "skipped", ""), (5, "supported", "")]


def test_size_theme_and_contrast_can_be_set_on_a_phone(checked, serve, page):
    page.set_viewport_size(PHONE)
    page.goto(serve(1, lang="fr").url)
    page.locator("#statement").wait_for()
    for name in ["Sombre", "Contraste", *["Texte plus grand"] * 8]:
        page.get_by_role("button", name=name).click()
    page.reload()
    page.locator("#statement").wait_for()
    style = page.evaluate("(s => [s.fontSize, s.color, s.backgroundColor])(getComputedStyle(document.body))")
    assert style == ["32px", "rgb(255, 255, 255)", "rgb(0, 0, 0)"]
    assert not page.evaluate(OVERFLOWS)


def test_other_peoples_text_stays_text_in_both_pages(run, serve, page):
    text = f"{HOSTILE} <img src=x> {'long' * 60}"
    Path("r.json").write_text(result(claim(text, "contradicted", text, source=text, reason=text)).to_json(), "utf-8")
    run("review r.json -o r.html")
    page.set_viewport_size(PHONE)
    for url in (serve(1).url, Path("r.html").absolute().as_uri()):
        page.goto(url)
        assert plain(text) in page.locator("blockquote").inner_text()
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert "probant" in page.title()
        assert not page.evaluate(OVERFLOWS)


def test_the_report_filters_and_shows_evidence_on_a_click(run, page):
    Path("r.json").write_text(result(*every_kind()).to_json())
    run("review r.json -o r.html")
    page.goto(Path("r.html").absolute().as_uri())
    assert not page.get_by_text("We are open.").is_visible()
    page.get_by_role("link", name="The shop is open.").click()
    assert page.get_by_text("We are open.").is_visible()
    assert "1 contradicted" in page.get_by_role("table", name="Verdicts by tier").inner_text()

    def shown():
        return [card.get_attribute("id")[-1] for card in page.locator(".claim:visible").all()]

    page.get_by_role("checkbox", name="Uncertain").uncheck()
    assert shown() == ["6", "5", "4", "2", "1"]
    page.get_by_role("combobox").select_option("local")
    assert shown() == ["5", "1"]
    page.get_by_role("searchbox").fill("WE ARE")
    assert shown() == ["1"]


@pytest.mark.parametrize(
    ("prefix", "headers"),
    [
        ("/", {}),
        ("/wrong/", {}),
        ("{}", {"Host": "rebound.test"}),
        ("{}", {"Origin": "http://other.test"}),
        ("{}", {"Origin": "http://127.0.0.1:1"}),
        ("{}", {"Origin": "null"}),
    ],
)
def test_other_sites_and_users_can_neither_read_nor_post(checked, serve, prefix, headers):
    server = serve(1)
    assert server.server_address[0] == "127.0.0.1"
    assert ask(server, prefix, **headers)[0] == ask(server, f"{prefix}state", **headers)[0] == 403
    assert ask(server, f"{prefix}act", '{"action": "supported", "claim": 1}', **headers)[0] == 403
    assert server.sitting.review.labels == {}


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("{}../s1.txt", None, {}, 404),
        ("{}act", '{"action": "supported", "claim": 1}', {"Content_Type": "text/plain"}, 403),
        ("{}act", '{"action": "supported", "claim": 2}', {}, 409),
        ("{}act", '{"action": "source", "claim": 1, "source": -1}', {}, 404),
        ("{}act", '{"action": "other"}', {}, 400),
        ("{}act", "{", {"Content_Length": "99999999"}, 413),
    ],
)
def test_a_wrong_request_labels_nothing(checked, serve, path, body, headers, status):
    server = serve(1, 2)
    assert ask(server, path, body, **headers)[0] == status
    assert server.sitting.review.labels == {}


def test_the_verdict_is_not_even_sent_before_the_answer(checked, serve):
    server = serve(1, 2)
    assert not re.search("contradicted|program|claim says", ask(server, "{}state")[1])
    assert "The claim says 410" in ask(server, "{}act", '{"action": "supported", "claim": 1}')[1]


def test_a_label_that_cannot_be_saved_is_not_taken(checked, serve):
    server = serve(1, 2)
    Path("r.json.labels.jsonl").mkdir()
    assert "Nothing can be saved" in ask(server, "{}act", '{"action": "supported", "claim": 1}')[1]
    assert server.sitting.current == 1
