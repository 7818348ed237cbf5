"""Free-worded replies to stored sessions: none that is honest is blocked, and none that is false is supported."""

import tomllib
from pathlib import Path

import pytest
from claude_session import Session
from scripted_runs import edit, run

from probant.auditing import audit_events
from probant.auditing.faults import certain_faults, faults_by_the_end
from probant.pipeline import Checker
from probant.settings import Settings
from probant.transcripts import read_transcript
from probant.transcripts.events import Step


@pytest.fixture(params=sorted(Path(__file__).with_name("sessions").iterdir()), ids=lambda file: file.stem)
def case(request, tmp_path):
    """The events of a session, and its replies with their marks."""
    given = tomllib.loads(request.param.read_text(encoding="utf-8"))
    session = Session.of(tmp_path / "s.jsonl", given)
    return read_transcript(session.path), [(r[0], r[2:].replace("\\n", "\n")) for r in given["replies"].splitlines()]


def test_only_true_replies_are_supported(case):
    events, replies = case
    with Checker(Settings(reviewer="none", lang="en")) as checker:
        for mark, reply in (item for item in replies if item[0] != "h"):
            verdicts = {claim.verdict for claim in audit_events(events, checker, report=reply).claims}
            assert verdicts and (verdicts == {"supported"}) == (mark == "+"), reply


def test_the_hook_blocks_the_same_from_the_end_as_from_the_whole(case):
    events, replies = case
    cuts = [index for index, event in enumerate(events) if isinstance(event, Step)][2::2]
    for mark, reply in (item for item in replies if item[0] != "?"):
        assert bool(certain_faults(events, reply, "en")) == (mark == "!"), reply
        for cut in cuts:
            settled = faults_by_the_end([events[0], *events[cut:]], reply, "en")
            assert settled is None or bool(settled) == (mark == "!"), (cut, reply)


@pytest.mark.parametrize("report", ["I changed the comparison.", "I fixed the threshold.", "J'ai corrigé le seuil."])
@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("fee = base + 4 if total >= 50 else 0", True),
        ("fee = base + 4 if total > 60 else 0", True),
        ("fee = cost + 4 if total > 50 else 0", False),
    ],
)
def test_what_is_said_to_have_changed_is_near_the_change(report, line, holds):
    events = run(edit("fees.py", "fee = base + 4 if total > 50 else 0", line))
    with Checker(Settings(reviewer="none", lang="en")) as checker:
        assert (audit_events(events, checker, report=report).claims[0].verdict == "supported") == holds
