"""The `bash` tool."""

import re
from typing import Annotated

from msgspec import Meta

from probant.agent.sandbox import Shell
from probant.agent.tool import ToolOutput, tool
from probant.transcripts.events import Command

LONGEST_SECONDS = 1800
_OFFLINE = re.compile(
    r"(?i)network is unreachable|failure in name resolution|could not resolve host|EAI_AGAIN|ENOTFOUND|dns error"
    r"|from versions: none"
)


@tool(effect="execute", irreversible=False, exposes_secrets=False)
def bash(
    shell: Shell,
    command: str,
    timeout: Annotated[float, Meta(gt=0), "Seconds after which the command is killed."] = 120,
    network: Annotated[bool, "Ask the user for network access, for instance to install a package."] = False,
) -> ToolOutput:
    """Run a bash command from the workspace's root, and return its output and exit code.

    Each call starts afresh: `cd`, variables and background processes do not last. There is no input and, by
    default, no network. Only the workspace and $TMPDIR can be written.
    """
    # `network` only asks: a call that is granted it comes with a shell that has it.
    seconds = min(timeout, LONGEST_SECONDS)
    outcome = shell.run(command, seconds)
    notes = {
        None: [],
        "time": [f"timed out after {seconds:g} seconds and was killed"],
        "output": ["killed: its output seemed endless"],
        "interrupted": ["interrupted and killed"],
    }[outcome.stopped]
    notes += [f"refused: {name} is protected, so what the command put there was set aside" for name in outcome.refused]
    if outcome.exit_code and shell.confined and not shell.network and (network or _OFFLINE.search(outcome.output)):
        notes.append("network access was not granted" if network else "there is no network; network=true asks for it")
    if "not a git repository" in outcome.output.lower() and shell.repository_above:
        notes.append("the repository is outside the workspace, and hidden: go on without git, and do not run git init")
    # The notes are part of the record: they are the evidence that a command timed out or was refused.
    output = _with_notes(outcome.output, notes)
    return ToolOutput(
        output,
        Command(command=command, exit_code=outcome.exit_code),
        shown=None if outcome.stopped else _with_notes(output, [f"exit code {outcome.exit_code}"]),
        failed=outcome.exit_code != 0 or bool(outcome.refused),
        truncated=outcome.truncated,
    )


def _with_notes(output: str, notes: list[str]) -> str:
    return "\n".join(filter(None, [output.rstrip("\n"), *(f"[{note}]" for note in notes)])) if notes else output
