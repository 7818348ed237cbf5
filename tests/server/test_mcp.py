"""`probant mcp`, driven by the official client."""

import json
import os
import sys
import threading

import anyio
import pytest
from batch_cases import REPORTS, SOURCES
from mcp import Client, StdioServerParameters

from probant.cli import main
from probant.pipeline import Checker
from probant.server.folders import Folders
from probant.server.mcp import create_server
from probant.settings import Settings
from probant.tiers import Tiers

SECRET = "The code is 4821."


@pytest.fixture
def allowed(tmp_path):
    for name in ("docs", "docs-private"):
        (tmp_path / name).mkdir()
    (tmp_path / "docs-private/secret.txt").write_text(SECRET)
    (tmp_path / "docs/s1.txt").write_text(SOURCES["s1"], encoding="utf-8")
    (tmp_path / "docs/report.md").write_text("Saturday had 410 visits.")
    return tmp_path / "docs"


def call(folders, **arguments):
    async def talk():
        with Checker(Settings(reviewer="none")) as checker:
            async with Client(create_server(checker, Folders(folders))) as client:
                return await client.call_tool("check", arguments)

    return anyio.run(talk)


def test_a_client_checks_over_stdio_and_goes_on_after_an_error(allowed):
    command = ["-m", "probant", "mcp", str(allowed), "--reviewer", "none"]

    async def talk():
        async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
            (tool,) = (await client.list_tools()).tools
            assert (tool.name, tool.annotations.read_only_hint) == ("check", True)
            assert (await client.call_tool("check", {"report": "It rained.", "sources": ["missing.txt"]})).is_error
            return await client.call_tool("check", {"report": REPORTS["f"], "sources": ["s1.txt"]})

    reply = anyio.run(talk)
    assert not reply.is_error
    assert reply.structured_content == json.loads(reply.content[0].text)
    assert reply.structured_content["claims"][0]["evidence"][0]["quote"] == "Saturday had 310 visits."


def test_a_report_in_the_folder_is_not_its_own_source(allowed):
    assert call([allowed], report_path="report.md").structured_content["summary"]["contradicted"] == 1


@pytest.mark.parametrize("more", [{}, {"sources": "."}, {"sources": [], "report_path": ""}])
def test_a_draft_saved_in_the_folder_does_not_support_its_own_text(allowed, more):
    (allowed / "report.md").write_text("The museum welcomed\r\n900 visitors on Monday.\n")
    result = call([allowed], report="The museum welcomed 900 visitors on Monday.", **more).structured_content
    assert (result["summary"]["supported"], [source["id"] for source in result["sources"]]) == (0, ["s1"])


def test_a_file_named_as_a_source_may_be_repeated_whole(allowed):
    reply = call([allowed], report="Saturday had 410 visits.", sources="report.md")
    assert reply.structured_content["summary"]["supported"] == 1


def test_texts_need_no_folder_and_files_do(allowed, monkeypatch):
    monkeypatch.chdir(allowed)
    assert call([], report=REPORTS["t"], sources=SOURCES).structured_content["summary"]["supported"] == 1
    assert call([], report=REPORTS["t"], sources=["s1.txt"]).is_error
    assert call([], report=REPORTS["t"]).is_error


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_nothing_outside_the_folders_is_read(allowed):
    private = allowed.with_name("docs-private")
    (allowed / "link.txt").symlink_to(private / "secret.txt")
    (allowed / "linked").symlink_to(private)
    os.mkfifo(allowed / "pipe")
    outside = [
        str(private / "secret.txt"),
        "../docs-private/secret.txt",
        "../none.txt",
        "link.txt",
        "linked/secret.txt",
    ]
    for name in [*outside, "..", "a\0b", "pipe", "x" * 5000]:
        for reply in (call([allowed], report=SECRET, sources=[name]), call([allowed], report_path=name)):
            assert reply.is_error
            assert ("outside the allowed" if name in outside else name) in reply.content[0].text
    result = call([allowed], report=f"{SECRET[:-1]} [link.txt]. {SECRET}").structured_content
    assert "4821" not in str([claim["evidence"] for claim in result["claims"]])


def test_a_large_folder_does_not_fill_the_reply(allowed):
    (allowed / "report.md").unlink()
    for number in range(100):
        (allowed / f"a{number}.txt").write_text("It rained.")
    sources = call([allowed], report=REPORTS["f"]).structured_content["sources"]
    assert len(sources) == 21
    assert "s1" in [source["id"] for source in sources]


def test_a_long_call_reports_progress_and_stops_when_cancelled(monkeypatch):
    monkeypatch.setattr("probant.server.mcp._PROGRESS_SECONDS", 0.01)
    monkeypatch.setattr("probant.pipeline.usable_cores", lambda: 1)
    begun, told, release = [], [], threading.Event()

    def judge(tiers, claim, usual=Tiers.judge):
        begun.append(claim.text)
        if len(begun) == 2:
            release.wait(30)
        return usual(tiers, claim)

    monkeypatch.setattr(Tiers, "judge", judge)

    async def talk():
        with Checker(Settings(reviewer="none")) as checker:
            async with Client(create_server(checker, Folders([]))) as client:
                with anyio.CancelScope() as scope:

                    async def give_up(progress, total, message):
                        told.append((progress, total))
                        scope.cancel()

                    report = "It rained. It snowed. It hailed. It froze."
                    await client.call_tool("check", {"report": report, "sources": SOURCES}, progress_callback=give_up)
                await client.list_tools()
                release.set()
                return await client.call_tool("check", {"report": "It thawed.", "sources": SOURCES})

    assert not anyio.run(talk).is_error
    assert (told, begun) == ([(1, 4)], ["It rained.", "It snowed.", "It thawed."])


def test_a_missing_folder_is_named_at_the_start(tmp_path, capsys):
    assert main(["mcp", str(tmp_path / "nowhere")]) == 2
    assert "nowhere is not a folder" in capsys.readouterr().err
