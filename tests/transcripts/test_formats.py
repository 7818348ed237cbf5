import json
import random

import pytest

from probant.errors import ProbantError
from probant.transcripts import ending, final_report, read_transcript
from probant.transcripts.events import Change, Command, End, Prompt, Speech, Step


def steps(path):
    return [event for event in read_transcript(path) if isinstance(event, Step)]


def test_every_client_gives_the_same_run(capture):
    events = read_transcript(capture)
    (tests,) = [s for s in steps(capture) if isinstance(s.action, Command) and s.action.command == "pytest -q"]
    later = steps(capture)[steps(capture).index(tests) + 1 :]
    assert (events[0].client, ending(events)) == (capture.parent.name, "finished")
    assert tests.action.exit_code == 1
    assert tests.output.startswith(".F..")
    assert isinstance(later[0].action, Change) or later[0].action.command.startswith("sed -i")
    assert "MAX_ITEMS = 250" in "".join(step.output for step in later)
    assert final_report(events).startswith("Summary:\n\n- Before the change")


def test_a_sub_agents_words_are_neither_a_result_nor_the_users(capture):
    told = [event.text for event in read_transcript(capture) if isinstance(event, Prompt) and event.from_user]
    assert all("One test fails" in text for text in told)
    assert "TIMEOUT_S" not in "".join(step.output for step in steps(capture))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\n\n")])
def test_a_file_saved_another_way_reads_the_same(capture, encoding, newline):
    clean = read_transcript(capture)
    capture.write_bytes(capture.read_text(encoding="utf-8").replace("\n", newline).encode(encoding))
    assert read_transcript(capture) == clean


def test_noise_unknown_records_and_a_half_written_last_line_change_nothing(capture):
    clean, text = read_transcript(capture), capture.read_bytes()
    capture.write_bytes(b'Reading input...\n{"type": "novelty"}\n' + text + b'{"type": "user", "text": "caf\xc3')
    assert read_transcript(capture) == clean


def test_a_damaged_line_in_the_middle_is_noted(captures):
    path = captures["codex stored"]
    first, *rest = path.read_bytes().splitlines()
    path.write_bytes(b"\n".join([first, first[:50], *rest]))
    assert read_transcript(path)[0].damaged


def test_an_export_that_a_pipe_cut_is_named_as_such(captures):
    path = captures["opencode stored"]
    clean, indented = read_transcript(path), json.dumps(json.loads(path.read_bytes()), indent=2)
    path.write_text(indented)
    assert read_transcript(path) == clean
    path.write_text(indented[:5000])
    with pytest.raises(ProbantError, match="straight to a file"):
        read_transcript(path)


@pytest.mark.parametrize("content", [b"", b"# Notes\n", b'{"a": 1}\n', b"[1, 2]", b"\x89PNG\0\0", b'{"a":' * 100_000])
def test_an_unknown_format_is_named_as_such(tmp_path, content):
    (tmp_path / "x.jsonl").write_bytes(content)
    with pytest.raises(ProbantError, match=r"x\.jsonl is in an unknown format"):
        read_transcript(tmp_path / "x.jsonl")


def test_fields_of_any_type_give_events_or_a_sentence(capture):
    chance = random.Random(5)

    def mangled(value):
        if chance.random() < 0.03:
            return chance.choice([None, 7, -(10**30), 1.5, True, "", "\ud83d", [], [[]], {}, {"type": []}])
        if isinstance(value, dict):
            return {key: mangled(item) for key, item in value.items()}
        return [mangled(item) for item in value] if isinstance(value, list) else value

    records, read = [json.loads(line) for line in capture.read_bytes().splitlines()], 0
    for _ in range(40):
        capture.write_text("".join(f"{json.dumps(mangled(record))}\n" for record in records))
        try:
            read += isinstance(final_report(read_transcript(capture)).encode(), bytes)
        except ProbantError as error:
            assert error.message.code == "transcript.unknown"
    assert read > 25


def test_an_ending_may_name_the_report_that_stands_until_the_agent_speaks_again():
    events = [Speech(text="Sorry."), End(reason="finished", report="Tests pass."), Speech(agent="a", text="Done.")]
    assert (final_report(events), final_report([*events, Speech(text="More.")])) == ("Tests pass.", "More.")
