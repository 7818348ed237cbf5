"""What a person sees and types."""

import json
import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest
from chat_server import ChatServer, Say, call

from probant.cli import main

READ = call("read_file", path="visits.txt")
TRUE = "Saturday had 310 visits [visits.txt:1]."


class Screen:
    """A command at a real terminal."""

    def __init__(self, line):
        self.near, far = pty.openpty()
        self.process = subprocess.Popen(line, stdin=far, stdout=far, stderr=far)
        os.close(far)
        self.unread = b""

    def until(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.near], [], [], 60)[0], self.unread
            self.unread += os.read(self.near, 4096)
        seen, _, self.unread = self.unread.partition(text.encode())
        return seen.decode()

    def answer(self, question, text):
        seen = self.until(question)
        os.write(self.near, f"{text}\n".encode())
        return seen


@pytest.fixture
def cli(command, capsys, monkeypatch):
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    return lambda server, *arguments: (main(command(server, *arguments)[3:]), *capsys.readouterr())


def test_a_conversation_with_approvals_and_ctrl_c(command):
    writes = [call("write_file", path=f"{name}.txt", content="x") for name in ("yes", "no", "never")]
    with ChatServer([writes[:2], "Done.", writes[2], READ, TRUE]) as server:
        screen = Screen(command(server, "--mode", "ask"))
        try:
            screen.answer("probant> ", "Write them")
            assert "yes.txt" in screen.answer("[N]o", "y")
            screen.answer("[N]o", "")
            assert "Done." in screen.answer("probant> ", "Write another")
            screen.until("[N]o")
            screen.process.send_signal(2)
            assert "interrupted" in screen.answer("probant> ", "Count")
            assert "SUPPORTED" in screen.answer("probant> ", "exit")
            assert screen.process.wait(60) == 0
        finally:
            screen.process.kill()
            os.close(screen.near)
    assert sorted(path.name for path in Path().iterdir()) == ["visits.txt", "yes.txt"]
    assert server.requests[-1].prompts == ["Write them", "Write another", "Count"]


def test_calls_diffs_and_tokens_go_to_stderr_and_stay_text(cli):
    edit = call("edit_file", path="visits.txt", old_text="noon", new_text="two")
    noisy = call("write_file", path="log.txt", content="\x1b[2J")
    with ChatServer([Say("First \x1b]0;a look.", [READ, edit, noisy]), TRUE]) as server:
        code, out, err = cli(server, "Edit")
    assert (code, out.splitlines()[0]) == (0, TRUE) and "Tokens: 200 in, 20 out" in out
    for words in ("> edit_file visits.txt", "-The café closes at noon.", "+<U+001B>[2J", "100 in"):
        assert words in err
    assert "\x1b" not in out + err


@pytest.mark.usefixtures("sandbox")
def test_json_is_alone_even_if_a_tool_prints(cli, tmp_path):
    tools = tmp_path / "tools.py"
    tools.write_text("from probant import tool\n@tool\ndef noisy() -> None:\n    print('noise')\n")
    with ChatServer([[READ, call("noisy")], TRUE]) as server:
        code, out, err = cli(server, "Count", "--format", "json", "--tools", str(tools))
    assert (code, json.loads(out)["report"], err) == (0, TRUE, "noise\n")


def test_without_a_terminal_ask_is_a_refusal_and_french_is_spoken(cli):
    with ChatServer([call("write_file", path="new.txt", content="x")] * 2) as server:
        code, _, err = cli(server, "Écris", "--mode", "ask", "--max-turns", "2", "--lang", "fr")
    assert (code, "limite de tours" in err, Path("new.txt").exists()) == (4, True, False)
    assert "no terminal" in server.requests[1].results[0]


@pytest.mark.parametrize("page", ["run.html", "run.md", "run.xml"])
def test_a_page_says_that_the_run_was_cut_short(cli, page):
    with ChatServer([READ]) as server:
        assert cli(server, "Count", "--max-turns", "1", "-o", page)[0] == 4
    assert "cut short" in Path(page).read_text(encoding="utf-8")


def test_an_output_that_cannot_be_written_is_refused_before_the_work(cli):
    with ChatServer() as server:
        assert (cli(server, "Count", "-o", "missing/result.json")[0], server.requests) == (2, [])


@pytest.mark.parametrize(("arguments", "prompts"), [([], ["Hello", "Count"]), (["-"], ["Hello\n\nCount\n"])])
def test_piped_lines_are_a_conversation_or_one_task(command, arguments, prompts):
    with ChatServer(lambda r: "Hello!" if "Count" not in r.text else TRUE if r.results else READ) as server:
        done = subprocess.run(command(server, *arguments), input=b"Hello\n\nCount\n", capture_output=True, check=False)
    assert (done.returncode, server.requests[-1].prompts) == (0, prompts)


def test_the_first_request_waits_for_neither_the_checker_nor_the_sdks_types(provider):
    script = f"""
import os, sys
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from chat_server import ChatServer
from probant.cli import main
def first(request):
    late = {{"probant.pipeline", "numpy", "openai.types.responses", "anthropic.resources"}} & sys.modules.keys()
    print(sorted(late), "OpenAIError" in __import__("openai").__all__, file=sys.__stdout__, flush=True)
    os._exit(0)
with ChatServer(first) as server:
    main(["run", "Count", "--model", "{provider}:m", "--base-url", server.base_url])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[] True\n"
