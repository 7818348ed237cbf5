import pytest
from claude_session import Session

from probant.transcripts import ending, final_report, read_transcript
from probant.transcripts.events import Change, Command, Prompt, Read, Step

SAVED = "<persisted-output>\nToo large. Full output saved to: {}\n\nPreview:\nrow 1\n</persisted-output>"


@pytest.fixture
def session(tmp_path):
    return Session(tmp_path / "runs" / "s1.jsonl").user("Fix it.")


def steps(session):
    return [event for event in read_transcript(session.path) if isinstance(event, Step)]


def test_saved_output_is_read_from_beside_the_transcript(session):
    folder = session.path.with_suffix("") / "tool-results"
    folder.mkdir(parents=True)
    (folder / "b1.txt").write_text("row 1\n9 passed")
    (step,) = steps(session.run("pytest", SAVED.format("/gone/tool-results/b1.txt")))
    assert (step.output, step.truncated) == ("row 1\n9 passed", False)


def test_a_path_that_the_transcript_names_is_not_followed(session, tmp_path):
    (elsewhere := tmp_path / "private.txt").write_text("private")
    folder = session.path.with_suffix("") / "tool-results"
    folder.mkdir(parents=True)
    (folder / "private.txt").symlink_to(elsewhere)
    (step,) = steps(session.run("pytest", SAVED.format(elsewhere)))
    assert (step.output, step.truncated) == ("row 1\n", True)


def test_a_sub_agents_steps_take_their_place_in_time(session):
    session.call("Agent", prompt="Test it").result("launched", agentId="a1")
    Session(session.path.with_suffix("") / "subagents" / "agent-a1.jsonl", "a1").user("Test it").run("pytest")
    session.edit("a.py", "x", "y")
    assert [(step.agent, step.tool) for step in steps(session)] == [("", "Agent"), ("a1", "Bash"), ("", "Edit")]


def test_a_background_command_ends_where_it_began(session):
    session.tool(
        "Bash", "Command running in background with ID: b7. Output is being written to: b7.output", command="pytest"
    )
    assert (steps(session)[0].action.exit_code, steps(session)[0].truncated) == (None, True)
    summary = 'Background command "exit code 0" failed with exit code 1'
    session.edit("a.py", "x", "y")
    session.user(f"<task-notification><task-id>b7</task-id><summary>{summary}</summary></task-notification>")
    tests, edit = steps(session.read("tasks/b7.output", "1 failed"))
    assert (tests.action.exit_code, tests.output, tests.truncated, edit.tool) == (1, "1 failed", False, "Edit")


def test_a_refused_command_never_ran_and_an_unanswered_one_may_have(session):
    session.call("Bash", command="git push").result("Permission to use Bash has been denied.", failed=True)
    refused, unanswered = steps(session.call("Bash", command="pytest"))
    assert (refused.action, unanswered.action, unanswered.truncated) == (None, Command(command="pytest"), True)


def test_the_agents_own_words_do_not_come_back_as_results(session):
    session.tool("TaskCreate", "Task created: all tests pass").tool("TaskOutput", "<output>all tests pass</output>")
    session.call("Edit", file_path="a.py", old_string="all tests pass", new_string="")
    session.result("<tool_use_error>String not found.\nString: all tests pass</tool_use_error>", failed=True)
    assert [step.output for step in steps(session)] == ["", "", "String not found."]


def test_reads_and_writes(session):
    session.tool(
        "Read", "    12→a = 1\n    13→b = 2\n\n<system-reminder>\n14\tBe careful.\n</system-reminder>", file_path="a.py"
    )
    read, write = steps(session.tool("Write", "The file has been updated.", file_path="a.py", content="c = 3\n"))
    assert (read.action, read.output) == (Read(path="a.py", first_line=12), "a = 1\nb = 2")
    assert write.action == Change(path="a.py", text="c = 3\n")


def test_only_the_users_own_words_are_theirs(session):
    session.user("Stop hook feedback:\nx").user("Earlier, tests passed.", isCompactSummary=True)
    session.user("<task-notification>x</task-notification>").user("<b>Thanks</b>")
    prompts = [event for event in read_transcript(session.path) if isinstance(event, Prompt)]
    assert [prompt.text for prompt in prompts if prompt.from_user] == ["Fix it.", "<b>Thanks</b>"]


def test_a_command_that_the_user_typed_is_a_step(session):
    session.user("<bash-input>pytest</bash-input>").user(
        "<bash-stdout>4 passed</bash-stdout><bash-stderr></bash-stderr>"
    )
    assert [(step.action.command, step.output.strip()) for step in steps(session)] == [("pytest", "4 passed")]


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        (
            lambda s: s.user("<command-name>/exit</command-name>").user(
                "<local-command-stdout>Bye</local-command-stdout>"
            ),
            "finished",
        ),
        (lambda s: s.user("And now?"), "interrupted"),
        (lambda s: s.user("More.").run("ls"), "interrupted"),
        (lambda s: s.user("More.").say("Done.", stop="max_tokens"), "length"),
        (lambda s: s.record("assistant", isApiErrorMessage=True, message={"content": "API Error"}), "error"),
        (lambda s: s.record("result", subtype="error_max_turns"), "turns"),
    ],
)
def test_endings(session, then, expected):
    events = read_transcript(then(session.say("Done.")).path)
    assert (ending(events), final_report(events)) == (expected, "Done.")
