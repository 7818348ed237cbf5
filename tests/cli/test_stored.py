"""Files that a release wrote, kept as they were, must open whole."""

import json
import shutil
from pathlib import Path

import pytest

from probant.llm import open_chat
from probant.llm.chat import ChatMessage, ToolSchema


@pytest.fixture(autouse=True, params=sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda path: path.name)
def release(request, folder):
    shutil.copytree(request.param, folder, dirs_exist_ok=True)


def test_a_result_keeps_every_claim(probant):
    assert probant("review result.json -o report.md").code == 0
    shown = Path("report.md").read_text(encoding="utf-8").replace("\\", "")
    claims = json.loads(Path("result.json").read_bytes())["claims"]
    assert len(claims) == 6
    assert all(claim["text"].partition(" [")[0] in shown for claim in claims)


def test_labels_still_give_their_estimate(probant):
    Path("again.csv").write_text("claim,label\n3,supported\n")
    found = json.loads(probant("review result.json --labels again.csv --format json").out)
    assert (found["drawn"], found["estimate"]["labelled"], found["estimate"]["rate"]) == ([3, 4, 5, 6], 4, 0.5)
    assert not any(label["stale"] for label in found["labels"])


def test_a_transcript_is_audited(probant):
    found = json.loads(probant("audit transcript.jsonl --reviewer none --format json").out)
    assert [claim["verdict"] for claim in found["claims"]] == ["supported"] * 3


def test_a_recording_replays():
    task, tools = [ChatMessage("user", "Fix the failing test")], [ToolSchema("bash", "", {})]
    assert "unittest" in open_chat("replay:recording.jsonl").reply("", task, tools).calls[0].arguments
