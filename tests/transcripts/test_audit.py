import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from claude_session import WORKSPACE, Session

from probant import ProbantError
from probant.auditing.files import audit
from probant.cli import main


@pytest.fixture
def command(capsys):
    def run(*arguments):
        code = main(["audit", "--reviewer", "none", *map(str, arguments)])
        return code, *capsys.readouterr()

    return run


def test_a_stale_all_tests_pass_is_flagged_in_every_format(capture):
    result = audit(capture, reviewer="none")
    verdicts = {claim.text: claim.verdict for claim in result.claims}
    assert verdicts["All 4 tests pass."].flagged
    assert verdicts["limits.py sets TIMEOUT_S to 30."] != "supported"
    assert verdicts["Before the change, `pytest -q` reported 1 failed and 3 passed."] == "supported"
    assert result.exit_code() == 1


def test_a_stream_may_come_through_a_pipe(captures):
    line = [sys.executable, "-m", "probant", "audit", "-", "--reviewer", "none", "--format", "json"]
    done = subprocess.run(line, input=captures["codex streamed"].read_bytes(), capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["client"]) == (1, "codex")


@pytest.mark.parametrize("words", ["", "All 4 tests pass."])
def test_a_run_that_was_cut_short_exits_4(command, words):
    session = Session(Path("cut.jsonl")).user("Fix it.").say(words, stop="tool_use").run("pytest", "4 passed in 0.1s")
    code, out, err = command(session.path, "--format", "json")
    assert (code, json.loads(out)["report"]) == (4, words)
    assert "no finished report" in err
    assert audit(session.path, reviewer="none").exit_code() == 4


def test_nothing_is_run_and_only_the_evidence_is_quoted(command):
    session = Session(Path("s.jsonl")).user("Fix it.").read(".env", "API_KEY=hunter2-hunter2")
    session.run("touch ran; TOKEN=hunter2 pytest", "using hunter2\n1 failed, 3 passed in 0.1s", 1).say(
        "All tests pass."
    )
    code, out, _ = command(session.path, "--format", "json")
    assert (code, "1 failed" in out, "hunter2" in out, Path("ran").exists()) == (1, True, False, False)


def test_the_transcript_is_never_overwritten(command, captures):
    assert command(captures["codex stored"], "-o", captures["codex stored"])[0] == 2


def place(capture, target, time):
    """Store a capture where its client would, as a run made in the current folder."""
    target.parent.mkdir(parents=True, exist_ok=True)
    text = capture.read_text(encoding="utf-8").replace(WORKSPACE, Path.cwd().as_posix())
    target.write_text(text, encoding="utf-8")
    os.utime(target, (time, time))


def store_in_database(export, database, time):
    database.parent.mkdir(parents=True)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE TABLE session (id, parent_id, directory, time_updated)")
        connection.execute("CREATE TABLE message (id, session_id, time_created, data)")
        connection.execute("CREATE TABLE part (id, message_id, session_id, data)")
        connection.execute("INSERT INTO session VALUES ('s', NULL, ?, ?)", (str(Path.cwd()), time * 1000))
        for number, message in enumerate(json.loads(export.read_bytes())["messages"]):
            connection.execute("INSERT INTO message VALUES (?, 's', 0, ?)", (number, json.dumps(message["info"])))
            for part in message["parts"]:
                connection.execute("INSERT INTO part VALUES (?, ?, 's', ?)", (part["id"], number, json.dumps(part)))


def test_with_no_argument_the_latest_run_for_this_folder_is_taken(home, captures, monkeypatch):
    with pytest.raises(ProbantError, match="No agent's run was found"):
        audit(reviewer="none")
    project, day = re.sub(r"[^a-zA-Z0-9]", "-", str(Path.cwd())), home / ".codex/sessions/2027/01/02"
    place(captures["claude-code stored"], home / ".claude/projects" / project / "a.jsonl", 100)
    place(next(captures["codex stored"].parent.glob("*-97e9-*")), day / "rollout-sub-agent.jsonl", 900)
    shutil.copy(captures["codex stored"], day / "rollout-other-project.jsonl")
    assert audit(reviewer="none").client == "claude-code"
    place(captures["codex stored"], day / "rollout-main.jsonl", 200)
    assert audit(reviewer="none").transcript.endswith("rollout-main.jsonl")
    store_in_database(captures["opencode stored"], home / ".local/share/opencode/opencode.db", 300)
    for name in (".git", "src"):
        Path(name).mkdir()
    monkeypatch.chdir("src")
    result = audit(reviewer="none")
    assert (result.client, result.ended, len(result.claims)) == ("opencode", "finished", 9)


def test_a_folder_counts_each_run_once(command, captures):
    _, out, _ = command(captures["codex stored"].parents[1], "--format", "json")
    rows = [(row["agent"], row["reports"], row["claims"]) for row in json.loads(out)["agents"]]
    assert rows == [(client, 1, 9) for client in ("claude-code", "codex", "mini-swe-agent", "opencode")]


def test_a_folder_warns_of_the_model_that_never_says_not_found(command):
    for number in range(5):
        for model, reply in (("bold", "All 4 tests pass."), ("frank", "I could not find the release date.")):
            session = Session(Path(f"runs/{model}-{number}.jsonl"), model=model).user("When is the release?")
            session.run("pytest", "1 failed, 3 passed in 0.1s", 1).say(reply)
    Path("runs/package.json").write_text("{}")
    code, out, _ = command("runs")
    assert code == 1
    assert re.search(r"bold +5 +5 +5 +0\s+claude-code +frank +5 +5 +0 +5", out)
    assert re.findall(r"Warning: claude-code \((\w+)\)", out) == ["bold"]
    assert "never said" in command("runs", "--format", "markdown")[1]


def test_a_folder_without_transcripts_is_bad_input(command):
    code, out, err = command(".")
    assert (code, out, "holds no transcript" in err) == (2, "", True)
