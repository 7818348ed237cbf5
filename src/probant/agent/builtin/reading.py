"""The `read_file` tool."""

import io
from itertools import islice
from typing import Annotated

from msgspec import Meta

from probant.agent.tool import ToolError, ToolOutput, tool
from probant.agent.workspace import Workspace
from probant.transcripts.events import Read

# A page that the model is shown whole, so that the line to go on from is right.
PAGE_CHARACTERS = 28_000
_NUMBER_WIDTH = 8


@tool(effect="read", irreversible=False, exposes_secrets=False)
def read_file(
    workspace: Workspace,
    path: str,
    limit: Annotated[int, Meta(ge=1), "The most lines to return."] = 2000,
    offset: Annotated[int, Meta(ge=0), "The number of the first line to return."] = 1,
) -> ToolOutput:
    """Read a text file. Each line comes after its number and a tab, which are not part of the file."""
    text, first = workspace.read_text(path), max(offset, 1)
    action = Read(path=workspace.name(workspace.resolve(path)), first_line=first)
    if not text:
        return ToolOutput("", action, shown="[the file is empty]")
    text = with_newlines(text)
    total = text.count("\n") + (not text.endswith("\n"))
    if first > total:
        raise ToolError(f"{path} ends at line {total}.")
    lines: list[str] = []
    room = PAGE_CHARACTERS
    for line in islice(io.StringIO(text), first - 1, min(first - 1 + limit, total)):
        room -= len(line) + _NUMBER_WIDTH
        if room < 0 and lines:
            break
        lines.append(line)
    notes = []
    if is_cut := len(lines[0]) > PAGE_CHARACTERS:
        notes.append(f"[line {first} is truncated: it has {len(lines[0])} characters]")
        half = PAGE_CHARACTERS // 2
        lines[0] = f"{lines[0][:half]} […] {lines[0][-half:]}"
    if (last := first + len(lines) - 1) < total:
        notes.append(f"[lines {first}-{last} of {total}; go on with offset={last + 1}]")
    numbered = [f"{number}\t" + line.removesuffix("\n") for number, line in enumerate(lines, first)]
    return ToolOutput("".join(lines), action, shown="\n".join(numbered + notes), truncated=is_cut or last < total)


def with_newlines(text: str) -> str:
    """The text with LF between its lines. As for `grep -n`, a stray CR ends no line, unless there is no LF."""
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
