"""What a result of one of Claude Code's tools says."""

import re
from collections.abc import Callable
from typing import NamedTuple

from probant.transcripts.changes import replaced, written
from probant.transcripts.events import Action, Change, Command, Lookup, Read, Step
from probant.transcripts.records import Json, number, tables, text, texts

SHELLS = ("Bash", "PowerShell")
EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
# These give back the agent's own words, another agent's, or the client's instructions.
_NO_EVIDENCE = re.compile(
    r"Todo\w+|Task\w+|\w+PlanMode|Send\w+|AskUserQuestion|Skill|ToolSearch|Workflow|ReportFindings|ListAgents"
    r"|AgentOutputTool|Cron\w+|ScheduleWakeup|StructuredOutput|BashOutput"
)
_PAGE = 2000
"""The most lines that `Read` gives, which also cuts a long text."""
_EXIT = re.compile(r"Exit code (-?\d{1,10})\n?")
_CUT = re.compile(r"\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.")
_SAVED = re.compile(r"<persisted-output>\n.{0,200}saved to: (.+)\n(?:\s*Preview.*\n)?")
_BACKGROUND = re.compile(r"Command (?:running in|[^\n]{0,100}?) ?background(?:ed by user)?[^\n]{0,20}?ID: (\w+)")
_STOPPED = re.compile(r"(?i)timed out|aborted before completion|interrupted")
_NUMBERED = re.compile(r"^ *(\d{1,9})[\t→](.*)$", re.MULTILINE)
_REMARK = re.compile(r"^(?:\(\w+ completed with no output\)|\[This command modified \d+ file.*\])\Z", re.MULTILINE)


class Call(NamedTuple):
    """A tool call, waiting for its result."""

    id: str
    tool: str
    input: Json
    folder: str | None = None


class Reply(NamedTuple):
    """`details` is the client's own record of the result, which sub-agents' files lack."""

    content: str
    failed: bool
    details: Json


def background_id(reply: Reply) -> str:
    """The task under which a command goes on running, if it does."""
    match = _BACKGROUND.match(reply.content)
    return text(reply.details, "backgroundTaskId") or (match[1] if match else "")


def unanswered(call: Call) -> Step:
    """A call whose result is not in the transcript may still have had its effect."""
    action: Action | None = None
    if call.tool in SHELLS:
        action = Command(command=text(call.input, "command"), folder=call.folder)
    elif call.tool in EDITORS:
        action = Change(path=_path(call))
    return Step(call_id=call.id, tool=call.tool, output="", action=action, truncated=True)


def step_of(call: Call, reply: Reply, saved: Callable[[str], str | None]) -> Step:
    """`saved` gives the full text of an output that the client put in a file."""
    output, truncated = _without_reminder(reply.content), False
    if cut := _SAVED.match(output):
        whole = saved(cut[1].strip())
        preview = text(reply.details, "stdout") or output[cut.end() :].removesuffix("</persisted-output>")
        output, truncated = (preview, True) if whole is None else (whole, False)
    action: Action | None = None
    if call.tool in SHELLS:
        return _command(call, reply, output, truncated)
    if call.tool == "Read":
        rows = [] if reply.failed else _NUMBERED.findall(output)
        # An image, or a file unchanged since it was last read, gives no lines.
        if rows or reply.failed:
            first = int(rows[0][0]) if rows else 1
            total, limit = number(reply.details, "file", "totalLines"), number(call.input, "limit") or _PAGE
            is_ended = len(rows) >= total if total else len(rows) < min(limit, _PAGE) and len(output) < _PAGE * 10
            action = Read(path=_path(call), first_line=first, whole=bool(rows) and first == 1 and is_ended and not cut)
            output = "\n".join([line for _, line in rows]) if rows else output
    elif call.tool in EDITORS:
        # An error goes on to quote the text that the agent asked for.
        action, output = _change(call, reply), re.sub(r"</?tool_use_error>", "", output).partition("\n")[0]
    elif call.tool in ("Grep", "Glob", "WebFetch", "WebSearch"):
        action = Lookup(query=text(call.input, "pattern") or text(call.input, "url") or text(call.input, "query"))
        if call.tool == "Grep" and (path := text(call.input, "path")):
            output = re.sub(r"(?m)^(?=\d+:)", lambda _: f"{path}:", output)
        if call.tool == "Grep" and call.folder:
            output = re.sub(r"(?m)^(?=[^/\s:][^\s:]*:\d+:)", lambda _: f"{call.folder}/", output)
        truncated |= bool(reply.details.get("truncated") or reply.details.get("appliedLimit"))
    elif _NO_EVIDENCE.fullmatch(call.tool):
        output = ""
    return Step(call_id=call.id, tool=call.tool, output=output, action=action, failed=reply.failed, truncated=truncated)


def _command(call: Call, reply: Reply, output: str, truncated: bool) -> Step:
    if background_id(reply):
        return unanswered(call)
    # A code that only means "no match" or "they differ" is no error to the client.
    exit_code: int | None = 1 if reply.details.get("returnCodeInterpretation") else 0
    if reply.failed and (stated := _EXIT.match(output)):
        exit_code, output = int(stated[1]), output[stated.end() :]
    elif reply.details.get("interrupted") or (reply.failed and _STOPPED.search(output[:200])):
        exit_code, truncated = None, True
    elif reply.failed:
        return Step(call_id=call.id, tool=call.tool, output="", failed=True)
    return Step(
        call_id=call.id,
        tool=call.tool,
        output=_REMARK.sub("", output),
        action=Command(command=text(call.input, "command"), exit_code=exit_code, folder=call.folder),
        failed=reply.failed,
        truncated=truncated or bool(_CUT.search(output)),
    )


def _change(call: Call, reply: Reply) -> Change:
    diff = "\n".join(
        row for hunk in tables(reply.details, "structuredPatch") for row in (_hunk_heading(hunk), *texts(hunk, "lines"))
    )
    if call.tool == "Write":
        created = reply.details.get("type") == "create" or reply.content.startswith("File created")
        return written(_path(call), text(call.input, "content"), created=created, diff=diff)
    if diff:
        return Change(path=_path(call), diff=diff)
    edits = tables(call.input, "edits") or [call.input]
    return replaced(
        _path(call), [(text(e, "old_string"), text(e, "new_string") or text(e, "new_source")) for e in edits]
    )


def _hunk_heading(hunk: Json) -> str:
    numbers = (number(hunk, key) or 0 for key in ("oldStart", "oldLines", "newStart", "newLines"))
    return "@@ -{},{} +{},{} @@".format(*numbers)


def _path(call: Call) -> str:
    return text(call.input, "file_path") or text(call.input, "notebook_path")


def _without_reminder(output: str) -> str:
    """The client adds its own remarks to the end of a result."""
    end = len(output.rstrip())
    while output.endswith("</system-reminder>", 0, end) and (start := output.rfind("<system-reminder>", 0, end)) >= 0:
        end = start
        while end and output[end - 1] == "\n":
            end -= 1
    return output[:end] if end < len(output.rstrip()) else output
