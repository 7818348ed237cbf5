import json
from pathlib import Path

import pytest

from probant.transcripts import ending, final_report, read_transcript
from probant.transcripts.events import Change, Command, Step

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-x\n+y\n*** End Patch\n"


def read(*records):
    Path("run.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return read_transcript(Path("run.jsonl"))


def steps(*records):
    return [event for event in read(*records) if isinstance(event, Step)]


def response(kind, **payload):
    return {"type": "response_item", "payload": {"type": kind, "call_id": "c", **payload}}


def script(source, output, *items):
    call, result = (
        response("custom_tool_call", name="exec", input=source),
        response("custom_tool_call_output", output=output),
    )
    return [call, *items, result]


def item(kind, **fields):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": kind, **fields}}}


def test_what_a_codex_script_prints_is_no_result():
    assert steps(*script('text("4 passed")', "Script completed\nOutput:\n4 passed")) == []


@pytest.mark.parametrize("literal", [json.dumps(PATCH), f"`{PATCH}`"])
def test_a_rejected_codex_patch_is_a_failed_edit(literal):
    (step,) = steps(
        *script(f"await tools.apply_patch({literal})", "Script error:\napply_patch verification failed: no")
    )
    assert (step.action, step.failed) == (Change(path="a.py", diff="@@\n-x\n+y\n"), True)


def test_a_slow_codex_command_stays_before_a_later_edit():
    tests, edit = steps(
        *script('text(await tools.exec_command({cmd: "pytest"}))', '{"session_id":42,"output":""}'),
        item("FileChange", changes={"a.py": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-x\n+y"}}),
        item(
            "CommandExecution", process_id="42", command=["bash", "-lc", "pytest"], exit_code=0, aggregated_output="ok"
        ),
    )
    assert (tests.action, tests.output, edit.action.path) == (Command(command="pytest", exit_code=0), "ok", "a.py")


@pytest.mark.parametrize(
    "output", ["Process exited with code 1\nOutput:\n1 failed", '{"output": "1 failed", "metadata": {"exit_code": 1}}']
)
def test_a_codex_rollout_without_items_is_read_from_its_calls(output):
    call = response("function_call", name="shell", arguments='{"command": ["bash", "-lc", "pytest"]}')
    (step,) = steps(call, response("function_call_output", output=output))
    assert (step.action, step.output) == (Command(command="pytest", exit_code=1), "1 failed")


def test_a_failed_codex_turn_has_no_finished_report():
    said = {"type": "item.completed", "item": {"type": "agent_message", "text": "Looking."}}
    assert ending(read({"type": "thread.started"}, said, {"type": "turn.failed"})) == "error"


def opencode_tool(tool, output="", **state):
    return {"type": "tool_use", "part": {"type": "tool", "tool": tool, "state": {"output": output, **state}}}


def test_opencode_grep_reads_as_greps_own_output():
    (step,) = steps(opencode_tool("grep", "Found 1 matches\n/p/a.py:\n  Line 8: def f():\n", input={"pattern": "f"}))
    assert step.output == "Found 1 matches\n/p/a.py:8:def f():"


def test_opencode_output_is_cut_unless_its_file_is_beside():
    details = {"exit": 0, "truncated": True, "outputPath": "/gone/tool_1"}
    part = opencode_tool(
        "bash", "...output truncated...\n\nFull output saved to: /gone/tool_1\n\nend", metadata=details
    )
    assert [(step.output, step.truncated) for step in steps(part)] == [("end", True)]
    Path("tool_1").write_text("start, end")
    assert [(step.output, step.truncated) for step in steps(part)] == [("start, end", False)]


def test_mini_swe_agent_with_commands_in_code_blocks():
    messages = [
        {"role": "assistant", "content": "THOUGHT: Test.\n```bash\npytest\n```"},
        {"role": "user", "content": "<returncode>1</returncode>\n<output>\n1 failed\n</output>"},
        {"role": "assistant", "content": "THOUGHT: One test fails.\n```bash\necho more\n```"},
    ]
    run = {"trajectory_format": "mini-swe-agent-1", "info": {"exit_status": "LimitsExceeded"}, "messages": messages}
    assert [(step.action, step.output) for step in steps(run)] == [
        (Command(command="pytest", exit_code=1), "1 failed\n")
    ]
    assert (final_report(read(run)), ending(read(run))) == ("One test fails.", "turns")
