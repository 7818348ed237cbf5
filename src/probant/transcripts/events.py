"""The events of a run, in order of time. probant's own transcripts are these, one a line."""

from typing import Literal

from msgspec import Struct

from probant.llm.chat import ToolCall


class _Tagged(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag=str.lower):
    pass


class Command(_Tagged, frozen=True, kw_only=True):
    """A shell command was run. `exit_code` is None where the client does not tell, or it did not end."""

    command: str
    exit_code: int | None = None
    folder: str | None = None
    """Where it ran, if that is not the workspace."""


class Read(_Tagged, frozen=True, kw_only=True):
    """A file was read: the step's output is its text from `first_line` on, without line numbers."""

    path: str
    first_line: int = 1
    whole: bool = False
    """These are all of its lines."""


class Change(_Tagged, frozen=True, kw_only=True):
    """A file was changed, or was to be if the step failed. `diff` is a unified diff, where one is known."""

    path: str
    kind: Literal["created", "edited", "deleted"] = "edited"
    diff: str | None = None
    text: str | None = None
    """All that the file now holds, where it was written whole."""


class Lookup(_Tagged, frozen=True, kw_only=True):
    """Files or the web were searched, or a page was opened. `query` is the pattern or the URL."""

    query: str


class Delegation(_Tagged, frozen=True, kw_only=True):
    """A task went to a sub-agent. The step's output is that agent's prose, which is no evidence."""

    executor: str


Action = Command | Read | Change | Lookup | Delegation


class _Event(_Tagged, frozen=True, kw_only=True):
    agent: str = ""
    """The sub-agent that this belongs to; empty for the main one."""


class Start(_Event, frozen=True, kw_only=True):
    """An agent begins. `format` is the version of probant's transcripts."""

    format: Literal[1]
    client: str
    model: str | None = None
    workspace: str | None = None
    recorded: bool = False
    damaged: bool = False
    """Some lines of the transcript could not be read, so steps may be missing."""


class Prompt(_Event, frozen=True, kw_only=True):
    """Words given to an agent. Only the user's own are evidence: not a parent agent's, a hook's or a checker's."""

    text: str
    from_user: bool = True


class Speech(_Event, frozen=True, kw_only=True):
    """An agent's own words, with the calls that it asks for."""

    text: str
    calls: tuple[ToolCall, ...] = ()
    input_tokens: int | None = None
    output_tokens: int | None = None


class Step(_Event, frozen=True, kw_only=True):
    """A tool's result. `action` is None for a tool of no known kind, or a call that never ran."""

    call_id: str
    tool: str
    output: str
    action: Action | None = None
    shown: str | None = None
    """What the model was given, where that is not `output`: with line numbers, or cut."""
    failed: bool = False
    truncated: bool = False
    """Part of `output` is missing."""


Ending = Literal["finished", "turns", "tokens", "time", "length", "refused", "interrupted", "error"]


class End(_Event, frozen=True, kw_only=True):
    """An agent stops. Unless it `finished`, its last words are no finished report."""

    reason: Ending
    report: str | None = None
    """The report that stands, where that is not the agent's last words."""


Event = Start | Prompt | Speech | Step | End
