"""The `write_file` and `edit_file` tools."""

import codecs
import difflib
import operator
import os
import re
import threading
from bisect import bisect_left
from contextlib import suppress
from itertools import takewhile

from probant.agent.builtin.reading import with_newlines
from probant.agent.tool import ToolError, ToolOutput, tool
from probant.agent.workspace import Workspace
from probant.agent.workspace.guard import as_text
from probant.transcripts.events import Change

# Two executors that edit one file must not lose each other's change.
_editing = threading.Lock()
_ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_CONTEXT = 3
# difflib is quadratic at worst: a longer stretch is shown as replaced whole.
_MOST_LINES_COMPARED = 2000
_LONGEST_DIFF = 1_000_000


@tool(effect="write", irreversible=False, exposes_secrets=False, carries_instructions=False)
def write_file(workspace: Workspace, path: str, content: str) -> ToolOutput:
    """Create a UTF-8 file, with its folders, or replace all its content. To change a part, use edit_file."""
    with _editing:
        real = workspace.resolve(path)
        existed, before = os.path.lexists(real), None
        with suppress(ToolError):
            before = workspace.read_text(path) if existed else ""
        workspace.write_text(path, content)
    name = workspace.name(real)
    diff = None if before is None else _diff(name, before, content, existed)
    if existed and before == content:
        return ToolOutput(f"{name} already had this content: nothing changed.")
    action = Change(path=name, kind="edited" if existed else "created", diff=diff)
    return ToolOutput(f"{'Replaced' if existed else 'Created'} {name}.", action)


@tool(effect="write", irreversible=False, exposes_secrets=False, carries_instructions=False)
def edit_file(workspace: Workspace, path: str, old_text: str, new_text: str) -> ToolOutput:
    """Replace `old_text`, which must occur exactly once, with `new_text`. Give it without line numbers."""
    old_text, new_text = (text.replace("\r\n", "\n") for text in (old_text, new_text))
    if not old_text:
        raise ToolError("old_text is empty. To create or replace a whole file, use write_file.")
    if old_text == new_text:
        raise ToolError("old_text and new_text are the same: nothing would change.")
    with _editing:
        data = workspace.read_bytes(path)
        before = as_text(data)
        if before is None:
            raise ToolError(f"{path} is a binary file.")
        after = _replaced(before, _only_match(with_newlines(before), old_text, path), len(old_text), new_text)
        workspace.write_bytes(path, _encoded_like(data, before, after, path))
    name = workspace.name(workspace.resolve(path))
    return ToolOutput(f"Edited {name}.", Change(path=name, diff=_diff(name, before, after, existed=True)))


def _only_match(text: str, wanted: str, path: str) -> int:
    starts: list[int] = []
    # Overlapping matches count too.
    while len(starts) < 5 and (start := text.find(wanted, starts[-1] + 1 if starts else 0)) >= 0:
        starts.append(start)
    if len(starts) == 1:
        return starts[0]
    if starts:
        lines = ", ".join(dict.fromkeys(str(text.count("\n", 0, start) + 1) for start in starts))
        raise ToolError(f"old_text occurs more than once in {path} (lines {lines}). Include more of the text nearby.")
    spacing = " It does occur with other spaces or indentation." * ("".join(wanted.split()) in "".join(text.split()))
    raise ToolError(f"old_text was not found in {path}.{spacing} Read the file, and copy the text exactly.")


def _replaced(text: str, start: int, length: int, new_text: str) -> str:
    """`start` and `length` count a CRLF as one character. New lines end as the line where they go does."""
    pairs = [match.start() - rank for rank, match in enumerate(re.finditer("\r\n", text))]
    first, end = (at + bisect_left(pairs, at) for at in (start, start + length))
    newline = text.find("\n", first) if "\n" in text[first:] else text.rfind("\n")
    if newline < 0:
        line_end = "\r" if "\r" in text else "\n"
    else:
        line_end = "\r\n" if text[newline - 1 : newline] == "\r" else "\n"
    return text[:first] + new_text.replace("\n", line_end) + text[end:]


def _encoded_like(data: bytes, before: str, after: str, path: str) -> bytes:
    """`after`, in the encoding and with the byte order mark that make `data` of `before`."""
    for encoding in _ENCODINGS:
        for mark in ("", codecs.BOM_UTF8.decode()):
            if (mark + before).encode(encoding, errors="replace") != data:
                continue
            try:
                return (mark + after).encode(encoding)
            except UnicodeEncodeError as error:
                raise ToolError(f"{path} is in {encoding}, which has no {error.object[error.start]!r}.") from error
    raise ToolError(f"The encoding of {path} could not be kept, so it was left unchanged.")


def _common_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, old, new)))


def _diff(name: str, before: str, after: str, existed: bool) -> str | None:
    """A unified diff, or None if it would be too long to keep."""
    old, new = (re.findall(r".*\n|.+", with_newlines(text)) for text in (before, after))
    same = _common_start(old, new)
    same_at_end = _common_start(old[same:][::-1], new[same:][::-1])
    start, spare = max(same - _CONTEXT, 0), max(same_at_end - _CONTEXT, 0)
    old, new = old[start : len(old) - spare], new[start : len(new) - spare]
    if max(len(old), len(new)) <= _MOST_LINES_COMPARED:
        groups = list(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT))
    else:
        groups = [[("replace", 0, len(old), 0, len(new))]]
    lines = [f"--- a/{name}\n" if existed else "--- /dev/null\n", f"+++ b/{name}\n"]
    for group in groups:
        spans = ((group[0][1], group[-1][2]), (group[0][3], group[-1][4]))
        lines.append("@@ -{} +{} @@\n".format(*(f"{start + low + (high > low)},{high - low}" for low, high in spans)))
        for kind, old_low, old_high, new_low, new_high in group:
            lines += [(" " if kind == "equal" else "-") + line for line in old[old_low:old_high]]
            lines += ["+" + line for line in new[new_low:new_high] if kind != "equal"]
    diff = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    return diff if len(diff) <= _LONGEST_DIFF else None
