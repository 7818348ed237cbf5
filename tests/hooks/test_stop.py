import gc
import json
import subprocess
import sys
from pathlib import Path

import pytest
from claude_session import Session

from probant.cli import main
from probant.transcripts.formats import read_end

FALSE = "All 4 tests pass."


@pytest.fixture
def session(home):
    return Session(home / "s.jsonl").user("Fix it.").run("pytest -q", "1 failed, 3 passed in 0.02s", 1)


@pytest.fixture
def hook(capsys, monkeypatch):
    """Gives the hook's answer, once it is known to have exited with 0."""

    def run(payload, *options):
        Path("payload").write_text(payload if isinstance(payload, str) else json.dumps(payload))
        with Path("payload").open() as pipe:
            monkeypatch.setattr(sys, "stdin", pipe)
            assert main(["hook", *options]) == 0
        return json.loads(capsys.readouterr().out or "{}")

    threshold = gc.get_threshold()
    yield run
    gc.set_threshold(*threshold)
    gc.unfreeze()


def test_a_false_claim_is_blocked_without_loading_a_model(session):
    line = [sys.executable, "-X", "importtime", "-m", "probant", "hook"]
    done = subprocess.run(line, input=json.dumps(session.payload(FALSE)), capture_output=True, text=True)
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["decision"]) == (0, "block")
    assert all(part in answer["reason"] for part in (FALSE, "pytest -q", "1 failed", '"not found"'))
    assert not any(heavy in done.stderr for heavy in ("onnxruntime", "numpy", "tokenizers", "openai"))


@pytest.mark.parametrize(
    "fields",
    [
        {"stop_hook_active": True},
        {"background_tasks": [{"type": "subagent", "status": "running"}]},
        {"hook_event_name": "SubagentStop", "agent_type": ""},
        {"last_assistant_message": "One test still fails."},
        {"last_assistant_message": ""},
    ],
)
def test_what_is_let_through(hook, session, fields):
    assert hook({**session.say(FALSE).payload(FALSE), **fields}) == {}


def test_the_transcript_stands_in_for_a_missing_message(hook, session):
    assert hook(session.say(FALSE).payload(None))["decision"] == "block"


def test_a_server_left_running_does_not_turn_the_hook_off(hook, session):
    assert (
        hook(session.payload(FALSE, background_tasks=[{"type": "shell", "status": "running"}]))["decision"] == "block"
    )


def test_a_sub_agent_answers_for_its_own_steps(hook, session, home):
    own = Session(home / "s/subagents/agent-a.jsonl", "a").user("Test it.").run("pytest -q", "4 passed in 0.02s")
    fields = {"hook_event_name": "SubagentStop", "agent_transcript_path": str(own.path)}
    assert hook(session.payload(FALSE, **fields)) == {}
    assert hook(session.payload("All 9 tests pass.", **fields))["decision"] == "block"


def test_strict_also_blocks_on_what_is_not_certain(hook, session):
    payload = session.payload("The museum had 410 visitors.")
    assert hook(payload) == {}
    assert "410" in hook(payload, "--strict", "--reviewer", "none")["reason"]


def test_feedback_is_brief_and_in_the_users_language(hook, session):
    reply = "\n".join(f"- Les {count} tests passent." for count in range(10, 60))
    reason = hook(session.payload(reply), "--lang", "fr")["reason"]
    assert len(reason) < 2500
    assert "introuvable" in reason


@pytest.mark.parametrize(
    "payload", ["", "[]", "{", {"transcript_path": None}, {"transcript_path": "gone"}, {"transcript_path": "\0"}]
)
def test_a_failure_is_shown_and_never_blocks(hook, payload):
    assert list(hook(payload)) == ["systemMessage"]


def test_bad_settings_never_block(hook, session):
    Path("probant.toml").write_text("reviewer = ")
    assert "probant.toml" in hook(session.payload(FALSE))["systemMessage"]


@pytest.mark.parametrize("line", ["hook --nope", "hook --lang de", "hook frobnicate", "--strict hook", "hook install"])
def test_bad_options_exit_1_since_2_would_block(line, capsys):
    assert main(line.split()) == 1
    assert capsys.readouterr().err


def test_a_long_session_is_read_whole_unless_its_end_settles_the_reply(hook, home):
    session = Session(home / "s.jsonl").user("Fix it.").run("ruff check .", "All checks passed!")
    session.write("a.py", "x = 1\n")
    for _ in range(30):
        session.run("cat notes.txt", "Nothing of note.\n" * 3000)
    session.run("pytest -q", "4 passed in 0.02s")
    assert len(read_end(session.path)) < 15
    assert hook(session.payload("All 4 tests pass.")) == {}
    assert hook(session.payload("I created a.py.")) == {}
    assert "step 1," in hook(session.payload("Ruff is clean."))["reason"]
    session.edit("a.py", "x = 1", "x = 2")
    reason = hook(session.payload("I created a.py. All 4 tests pass."))["reason"]
    assert "before the change to a.py" in reason and "I created" not in reason
