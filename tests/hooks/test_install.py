import json
import shutil
import subprocess
from pathlib import Path

import pytest
from claude_session import Session

from probant.cli import main

FILES = {"claude-code": Path("claude/settings.json"), "codex": Path("codex/hooks.json")}
PLUGIN = Path("config/opencode/plugins/probant.js")
THEIRS = {
    "thème": "sombre",
    "hooks": {"PreToolUse": [], "Stop": [{"hooks": [{"type": "command", "command": "make lint && probant hook"}]}]},
}


def commands(path, event="Stop"):
    return [hook["command"] for group in json.loads(path.read_bytes())["hooks"][event] for hook in group["hooks"]]


@pytest.mark.parametrize("client", FILES)
def test_all_else_is_kept_and_uninstalling_restores_the_file(client, capsys):
    path, before = FILES[client], json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n"
    path.parent.mkdir()
    Path("dotfile").write_text(before, encoding="utf-8")
    Path("dotfile").chmod(0o600)
    path.symlink_to("../dotfile")
    assert main(["hook", "install", client]) == main(["hook", "install", client, "--strict"]) == 0
    assert ("approve" in capsys.readouterr().out) == (client == "codex")
    assert commands(path) == ["make lint && probant hook", *commands(path, "SubagentStop")]
    assert commands(path)[1].endswith("probant hook --strict")
    assert main(["hook", "uninstall", client]) == 0
    assert (path.read_text(encoding="utf-8"), path.is_symlink(), path.stat().st_mode & 0o777) == (before, True, 0o600)


def test_the_installed_command_works_without_a_path_in_a_project_that_shadows_modules(home):
    main(["hook", "install", "claude", "--project"])
    Path("probant.py").write_text("raise SystemExit(2)")
    payload = Session(home / "s.jsonl").run("pytest", "1 failed in 0.1s", 1).payload("All tests pass.")
    (line,) = commands(Path(".claude/settings.local.json"))
    done = subprocess.run(line, shell=True, env={"PATH": ""}, input=json.dumps(payload), capture_output=True, text=True)
    assert json.loads(done.stdout)["decision"] == "block"


@pytest.mark.parametrize(
    ("client", "text"),
    [("codex", '{"hooks": {,}'), ("codex", "[]"), ("codex", '{"hooks": {"Stop": 1}}'), ("opencode", "mine")],
)
def test_a_file_that_is_not_understood_is_left_alone(client, text, capsys):
    path = FILES.get(client, PLUGIN)
    path.parent.mkdir(parents=True)
    path.write_text(text)
    assert main(["hook", "install", client]) == main(["hook", "uninstall", client]) == 1
    assert path.read_text() == text
    assert "left as it is" in capsys.readouterr().err


def test_uninstalling_what_is_not_there_writes_nothing(home):
    assert [main(["hook", "uninstall", client]) for client in (*FILES, "opencode")] == [0, 0, 0]
    assert list(home.iterdir()) == []


DRIVER = """
import { Probant } from "./plugin.mjs"
const state = { status: "completed", input: { command: "pytest" }, output: "1 failed in 0.1s", metadata: { exit: 1 } }
const messages = [
  { info: { id: "1", role: "user", agent: "plan" }, parts: [{ type: "text", text: "Fix it." }] },
  { info: { id: "2", role: "assistant" }, parts: [{ type: "tool", tool: "bash", state }] },
]
const session = {
  get: async () => ({ data: { id: "s" } }),
  messages: async () => ({ data: messages }),
  prompt: async ({ body }) => messages.push({ info: { role: "user", agent: body.agent }, parts: body.parts }),
}
const hooks = await Probant({ client: { session, tui: { showToast: async () => {} } }, directory: "." })
for (const id of ["3", "4"]) {
  messages.push({ info: { id, role: "assistant" }, parts: [] })
  await hooks["experimental.text.complete"]({ sessionID: "s", messageID: id }, { text: "All tests pass." })
}
console.log(JSON.stringify(messages.filter(({ parts }) => parts[0]?.synthetic)))
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_opencode_plugin_sends_a_reply_back_once():
    main(["hook", "install", "opencode"])
    shutil.copy(PLUGIN, "plugin.mjs")
    Path("driver.mjs").write_text(DRIVER)
    (sent,) = json.loads(subprocess.run(["node", "driver.mjs"], capture_output=True, check=True).stdout)
    assert sent["info"]["agent"] == "plan"
    assert "1 failed" in sent["parts"][0]["text"]
    main(["hook", "uninstall", "opencode"])
    assert not PLUGIN.exists()
