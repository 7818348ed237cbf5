"""`probant.run`: one task from Python."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, get_args

from probant.agent.limits import DEFAULT_LIMITS, Limits
from probant.agent.permissions import Approver
from probant.agent.plugins import ToolSource
from probant.agent.results import RunResult
from probant.agent.session import Session
from probant.config import Mode, load_config
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.transcripts.events import Event

Location = str | os.PathLike[str]


def run(
    task: str | None = None,
    *,
    model: str | None = None,
    base_url: str | None = None,
    workspace: Location = ".",
    mode: Mode | None = None,
    tools: Sequence[ToolSource] = (),
    sandbox: Literal["auto", "none"] | None = None,
    executor_model: str | None = None,
    reviewer: str | None = None,
    require_citations: bool | None = None,
    max_turns: int = DEFAULT_LIMITS.max_turns,
    max_tokens: int = DEFAULT_LIMITS.max_tokens,
    max_seconds: float = DEFAULT_LIMITS.max_seconds,
    context_tokens: int | None = None,
    timeout: float | None = None,
    transcript: Location | None = None,
    resume: bool = False,
    record: Location | None = None,
    approver: Approver | None = None,
    on_event: Callable[[Event], None] | None = None,
    lang: Language | None = None,
    config: Location | None = None,
) -> RunResult:
    """Have an agent carry out `task` in `workspace`, and check its report against what its tools returned.

    The arguments are the options of `probant run`, and None leaves one to `probant.toml`. `tools` holds functions
    or Python files. Without an `approver`, a call that needs approval is refused. Nothing is printed.
    A run that is cut short returns, with its `stop`; bad input, or a model that cannot be had, raises ProbantError.
    """
    for name, value, choices in (("mode", mode, get_args(Mode)), ("sandbox", sandbox, ("auto", "none"))):
        if value not in (None, *choices):
            raise ProbantError(Message("cli.bad_choice", name=name, value=value, choices=", ".join(choices)))
    folder = Path(workspace).expanduser()
    settings = load_config(
        _path(config),
        workspace=folder,
        model=model,
        base_url=base_url,
        mode=mode,
        sandbox=sandbox,
        reviewer=reviewer,
        require_citations=require_citations,
        timeout=timeout,
        lang=lang,
    )
    limits = Limits(max_turns=max_turns, max_tokens=max_tokens, max_seconds=max_seconds, context_tokens=context_tokens)
    with Session(
        config=settings,
        workspace=folder,
        executor_model=executor_model,
        tools=[tools] if isinstance(tools, str | Path) or callable(tools) else tools,
        limits=limits,
        transcript=_path(transcript),
        resume=resume,
        record=_path(record),
        approver=approver,
        on_event=on_event,
    ) as session:
        result = session.ask(task)
        result.warnings[:0] = [notice.say(session.lang) for notice in session.notices]
    if result.stop == "interrupted":
        raise KeyboardInterrupt
    return result


def _path(location: Location | None) -> Path | None:
    return None if location is None else Path(location).expanduser()
