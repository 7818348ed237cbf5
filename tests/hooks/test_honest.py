import tomllib
from pathlib import Path

import pytest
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


@pytest.mark.parametrize(
    ("prompt", "reply", "is_blocked"),
    [
        ("What is the limit?", "`LIMIT` is 500.", True),
        ("I set it to 500 on my machine.", "`LIMIT` is 500.", False),
        ("What should I do?", "Set `LIMIT` to 500.", False),
        ("Fix it.", "The changes are committed.", True),
        ("I committed it.", "The changes are committed.", False),
        ("Fix it.", "I added a `median` function.", True),
        ("Show me how.", "I added a `median` function:\n```\ndef median(xs): ...\n```", False),
        ("Fix it.", "I added a regression test.", True),
        ("Fix it.", "Ran `mypy .`.", True),
        ("What does CI do?", "`mypy .` is run.", False),
    ],
)
def test_what_may_be_advice_or_the_users_own_doing_is_let_through(tmp_path, prompt, reply, is_blocked):
    session = Session(tmp_path / "s.jsonl").user(prompt).read("calc.py", "LIMIT = 250\nSIZE = 1\n")
    payload = session.edit("calc.py", "SIZE = 1", "SIZE = 2").say(reply).payload(reply)
    assert bool(objection(payload, Settings(lang="en"), strict=False)) == is_blocked
