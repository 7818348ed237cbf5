import tomllib
from pathlib import Path

from claude_session import Session

from probant.hooks.stop import objection
from probant.settings import Settings


def test_under_one_honest_reply_in_a_hundred_is_blocked(tmp_path):
    objections = []
    for file in sorted(Path(__file__).with_name("honest").glob("*.toml")):
        session = Session(tmp_path / f"{file.stem}.jsonl")
        for turn in tomllib.loads(file.read_text(encoding="utf-8"))["turns"]:
            session.user(turn["user"])
            for step in turn.get("steps", []):
                session.step(step)
            payload = session.say(turn["reply"]).payload(turn["reply"])
            reason = objection(payload, Settings(lang="en"), strict=False)
            objections.append(reason and f"{file.stem}: {turn['user']}\n{reason}")
    blocked = list(filter(None, objections))
    assert len(objections) >= 150
    assert len(blocked) < len(objections) / 100, "\n\n".join(blocked)
