import json
import signal
import stat
import subprocess
import threading
from pathlib import Path

import pytest
from chat_server import HANG, ChatServer, Say, call

from probant.errors import ProbantError
from probant.transcripts.events import End, Prompt, Speech, Start, Step
from probant.transcripts.own import Transcript, own_transcripts, read_own

READ = call("read_file", path="visits.txt")
TRUE = "Saturday had 310 visits [visits.txt:1]."
EVENTS = [Start(format=1, client="probant"), Prompt(text="Où est\u2028le café ?"), Speech(text="À côté.")]


@pytest.fixture
def written(tmp_path):
    with Transcript(tmp_path / "run.jsonl") as transcript:
        for event in EVENTS:
            transcript.add(event)
    return transcript.path


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_stopped_loses_nothing_and_goes_on(project, command, agent, sent):
    waiting = threading.Event()
    with ChatServer(lambda request: READ if request.turn == 1 else waiting.set() or HANG) as server:
        line = command(server, "Count", "--format", "json")
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            assert waiting.wait(60)
            process.send_signal(sent)
            out, err = process.communicate(timeout=60)
    if sent != signal.SIGKILL:
        assert (process.returncode, json.loads(out)["stop"]) == (4, "interrupted")
        assert "--resume" in err and "Traceback" not in err
    with ChatServer([TRUE]) as second:
        result = agent(second, None, resume=True)
    assert second.requests[0].body["messages"] == server.requests[1].body["messages"]
    assert (result.exit_code(), result.usage.calls) == (0, 2)
    assert own_transcripts(project) == [Path(result.transcript)]
    assert stat.S_IMODE(Path(result.transcript).stat().st_mode) == 0o600


def test_a_call_that_was_under_way_is_not_run_again(agent, provider):
    with ChatServer([call("write_file", path="new.txt", content="x")]) as server:
        path = Path(agent(server, "Write", max_turns=1).transcript)
    Path("new.txt").unlink()
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:3]) + lines[3][:30])
    with ChatServer(["Done."]) as server:
        agent(server, "Write", provider, resume=True)
    assert "stopped before this call" in server.requests[0].results[0] and server.requests[0].prompts == ["Write"]
    assert not Path("new.txt").exists()
    assert [type(event) for event in read_own(path)] == [Start, Prompt, Speech, Start, Step, Speech, End]


def test_a_finished_run_is_shown_again_or_given_a_new_task(agent):
    with ChatServer([READ, TRUE, "The café closes at noon [visits.txt:2]."]) as server:
        first = agent(server, "Count")
        assert agent(server, None, resume=True).claims == first.claims
        assert agent(server, "And the café?", resume=True).exit_code() == 0
    assert server.requests[2].prompts == ["Count", "And the café?"]


def test_a_run_does_not_go_on_in_another_workspace(agent, tmp_path):
    (tmp_path / "other").mkdir()
    with ChatServer(["Done."]) as server, pytest.raises(ProbantError, match="--workspace"):
        agent(server, resume=True, transcript=agent(server).transcript, workspace=tmp_path / "other")


def test_a_transcript_cut_at_any_byte_keeps_its_whole_lines(written):
    data = written.read_bytes()
    for end in range(data.index(b"\n"), len(data) + 1):
        written.write_bytes(data[:end])
        whole = EVENTS[: data[: end + 1].count(b"\n")]
        assert read_own(written) == whole
        with Transcript(written, resume=True) as transcript:
            transcript.add(End(reason="finished"))
        assert read_own(written) == [*whole, End(reason="finished")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_saved_by_an_editor_reads_the_same(written, encoding):
    text = written.read_text(encoding="utf-8") + '{"type": "of a later version"}\n'
    written.write_bytes(text.replace("\n", "\r\n\r\n").encode(encoding))
    assert read_own(written) == EVENTS


@pytest.mark.parametrize(
    ("old", "new", "words"), [(b'"format":1', b'"format":2', "upgrade"), (b'"prompt"', b"", "Line 2")]
)
def test_a_newer_or_damaged_transcript_is_named(written, old, new, words):
    written.write_bytes(written.read_bytes().replace(old, new))
    with pytest.raises(ProbantError, match=words):
        read_own(written)


def test_two_runs_cannot_share_a_transcript(written):
    with Transcript(written, resume=True), pytest.raises(ProbantError, match="Another run"):
        Transcript(written, resume=True)


def test_text_that_utf8_cannot_hold_is_still_written(written):
    with Transcript(written, resume=True) as transcript:
        transcript.add(Prompt(text="caf\udce9"))
    assert read_own(written)[-1] == transcript.events[-1] == Prompt(text="caf\ufffd")


def test_a_transcript_in_the_workspace_is_out_of_the_agents_reach(agent):
    calls = [call("grep", pattern="97[7]"), call("bash", command="cat *.jsonl; echo > *.jsonl")]
    with ChatServer([Say("Sunday had 977 visits.", calls), "Done."]) as server:
        result = agent(server, transcript="run [1].jsonl")
    assert "977" not in "".join(server.requests[1].results)
    assert len(read_own(Path(result.transcript))) == 7
