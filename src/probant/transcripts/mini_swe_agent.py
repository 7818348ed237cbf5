"""mini-swe-agent's trajectories, whether the model called a tool or wrote its command in a code block."""

import re

from probant.transcripts.events import Command, Ending, Prompt, Speech, Step
from probant.transcripts.records import Json, Records, number, table, tables, text, words
from probant.transcripts.timeline import Timeline

CLIENT = "mini-swe-agent"
_ENDINGS: dict[str, Ending] = {
    "Submitted": "finished",
    "LimitsExceeded": "turns",
    "TimeExceeded": "time",
    "": "interrupted",
}
_FINISH = re.compile(r"COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT")
_BLOCK = re.compile(r"```(?:mswea_bash_command|bash)\s*\n(.*?)\n```", re.DOTALL)
_OBSERVED = re.compile(r"<returncode>(-?\d{1,10})</returncode>\s*(?:<output>\n?)?")
# The client's instructions follow the task, with sample commands and outputs.
_INSTRUCTIONS = re.compile(r"\n\s*(?:You can execute bash commands|<instructions>)")


def recognises(record: Json) -> bool:
    return text(record, "trajectory_format").startswith(CLIENT)


def read(records: Records) -> Timeline:
    run = next(filter(recognises, records))
    timeline, config = Timeline(CLIENT), table(run, "info", "config")
    timeline.model, timeline.workspace = text(config, "model", "model_name"), text(config, "environment", "cwd")
    timeline.ending = _ENDINGS.get(text(run, "info", "exit_status"), "error")
    asked: list[str] = []
    said = None
    for message in tables(run, "messages"):
        content = words(message, "content") or "\n".join(words(part, "content") for part in tables(message, "output"))
        if message.get("role") == "assistant" or message.get("object") == "response":
            asked = [text(action, "command") for action in tables(message, "extra", "actions")][::-1]
            if not message.get("tool_calls") and (blocks := _BLOCK.findall(content)):
                asked, content = asked or blocks[:1], _BLOCK.sub("", content)
            said = content.strip().removeprefix("THOUGHT:").strip()
            if said:
                timeline.add(Speech(text=said))
        elif asked and ("returncode" in table(message, "extra") or _OBSERVED.match(content)):
            timeline.add(_step(asked.pop(), message, content))
        elif message.get("role") == "user":
            from_user = said is None or text(message, "extra", "interrupt_type") in ("UserNewTask", "UserInterruption")
            timeline.add(Prompt(text=_INSTRUCTIONS.split(content)[0], from_user=from_user))
    submission = text(run, "info", "submission").strip()
    if submission and not submission.startswith(("diff ", "--- ")) and submission != said:
        timeline.add(Speech(text=f"{said or ''}\n\n{submission}".strip()))
    return timeline


def _step(command: str, message: Json, content: str) -> Step:
    call_id, extra = text(message, "tool_call_id"), table(message, "extra")
    output, exit_code, truncated = text(extra, "raw_output"), number(extra, "returncode"), False
    if "raw_output" not in extra and (observed := _OBSERVED.match(content)):
        output, exit_code = content[observed.end() :].removesuffix("</output>"), int(observed[1])
        truncated = "<elided_chars>" in output
    if problem := text(extra, "exception_info"):
        # The command that ends the run is said not to have been executed, though it was.
        if "not executed" in problem and not _FINISH.search(command):
            return Step(call_id=call_id, tool="bash", output="", failed=True)
        exit_code, truncated = (0, False) if "not executed" in problem else (None, True)
    action = Command(command=command, exit_code=exit_code)
    return Step(call_id=call_id, tool="bash", output=output, action=action, truncated=truncated)
