"""`probant run`: one task, or a conversation."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

from cyclopts import Parameter

from probant.agent.limits import DEFAULT_LIMITS, Limits
from probant.cli.options import DEFAULTS, Options
from probant.cli.streams import STANDARD_STREAM, Format, Terminal, open_input, open_output, tell, write_result
from probant.config import Config, Mode, load_config
from probant.decoding import decode
from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language
from probant.render.plain import plain

if TYPE_CHECKING:
    from probant.agent.results import RunResult
    from probant.agent.session import Session

LONGEST_TASK = 2_000_000
_FAREWELLS = ("exit", "quit", "/exit", "/quit")
_PROMPT = "probant> "


def run(
    task: Annotated[str | None, Parameter(help="run.help_task", metavar="TASK")] = None,
    /,
    *,
    model: Annotated[str | None, Parameter(help="run.help_model", metavar="SPEC")] = None,
    workspace: Annotated[Path, Parameter(help="run.help_workspace", metavar="DIR")] = Path(),
    mode: Annotated[Mode | None, Parameter(help="run.help_mode")] = None,
    sandbox: Annotated[Literal["auto", "none"] | None, Parameter(help="run.help_sandbox")] = None,
    tools: Annotated[list[Path] | None, Parameter(help="run.help_tools", metavar="FILE", negative=())] = None,
    executor_model: Annotated[str | None, Parameter(help="run.help_executor_model", metavar="SPEC")] = None,
    max_turns: Annotated[int, Parameter(help="run.help_max_turns", metavar="N")] = DEFAULT_LIMITS.max_turns,
    max_tokens: Annotated[int, Parameter(help="run.help_max_tokens", metavar="N")] = DEFAULT_LIMITS.max_tokens,
    max_seconds: Annotated[float, Parameter(help="run.help_max_seconds", metavar="N")] = DEFAULT_LIMITS.max_seconds,
    context_tokens: Annotated[int | None, Parameter(help="run.help_context_tokens", metavar="N")] = None,
    transcript: Annotated[Path | None, Parameter(help="run.help_transcript", metavar="FILE")] = None,
    resume: Annotated[bool, Parameter(help="run.help_resume", negative=())] = False,
    options: Options = DEFAULTS,
) -> int:
    """Run the task or hold the conversation, write each result and return the exit code."""
    from probant.agent.session import Session
    from probant.cli.approvals import TerminalApprover
    from probant.llm.deferring import defer_sdk_packages
    from probant.render.live import LiveView

    # Imports make many objects and no garbage: at the default of 700, looking for it takes a tenth of the start.
    gc.set_threshold(20_000)
    if resume and task and not transcript and task.endswith(".jsonl") and (" " not in task or Path(task).is_file()):
        transcript, task = Path(task), None
    task = _read_task() if task == "-" else task
    shared = {name: value for name, value in asdict(options).items() if name in Config.__struct_fields__}
    config = load_config(
        options.config, workspace=workspace, model=model, mode=mode, sandbox=sandbox, tools=tools, **shared
    )
    # A user's tool may use an SDK in any way, such as by setting `openai.api_key`.
    if not config.tools:
        defer_sdk_packages()
    lang = config.lang or locale_language()
    _check_writable(options.output, transcript)
    session = Session(
        config=config,
        workspace=workspace,
        executor_model=executor_model,
        limits=Limits(
            max_turns=max_turns, max_tokens=max_tokens, max_seconds=max_seconds, context_tokens=context_tokens
        ),
        transcript=transcript,
        resume=resume,
        record=Path(options.record) if options.record else None,
    )
    watched = sys.stderr.isatty()
    view = LiveView(Terminal(file=sys.stderr), lang, streams=watched)
    quiet = options.output_format() == "json" and not options.output and not watched
    if not quiet:
        session.on_event, session.on_text = view.event, view.text
    if watched and _at_terminal():
        session.approver = TerminalApprover(view, lang, lambda: session.halted)

    with _terminated_as_interrupted(), session:
        for notice in [*session.notices, *[Message("run.recorded")] * session.chat.recorded]:
            tell(notice, lang)
        code = None
        try:
            if task is None and (_at_terminal() or not resume):
                code = _converse(session, options)
            else:
                code = _carry_out(session, task, options).exit_code(config.allow_uncertain)
        finally:
            if session.unfinished or (code is None and session.last_words is not None):
                tell(Message("run.resume", path=session.transcript), lang)
            elif session.last_words is not None and not quiet:
                tell(Message("run.transcript", path=session.transcript), lang)
    return code


def _carry_out(session: "Session", task: str | None, options: Options, *, talk: bool = False) -> "RunResult":
    from probant.cli.run_output import show_run

    streamed = sys.stderr.isatty() and (task is not None or session.unfinished)
    # A user's own tool may print, and standard output is for the result.
    with redirect_stdout(sys.stderr):
        result = session.ask(task, talk=talk)
    with open_output(options.output) as stream:
        if options.output_format() == "text":
            seen = streamed and stream.isatty() and result.report == session.last_words
            show_run(result, Terminal(file=stream), session.lang, with_report=not seen, talk=talk)
        else:
            _write(result, stream, options.output_format(), session.lang)
    if result.problem:
        tell(Message("run.cut_short", problem=result.problem), session.lang)
    for warning in result.warnings:
        print(plain(warning), file=sys.stderr)
    return result


def _write(result: "RunResult", stream: TextIO, output_format: Format, lang: Language) -> None:
    """A page may be read far from the terminal, so it says itself that it is recorded or cut short."""
    if output_format == "text" or output_format == "json":
        write_result(result, stream, output_format, lang)
        return
    from probant.render.document import open_document

    with open_document(stream, output_format, lang) as document:
        document.notes += [Message("run.recorded").say(lang)] * result.recorded + result.warnings
        document.add(result)
        if result.problem:
            document.add_error(result.model, Message("run.cut_short", problem=result.problem).say(lang))


def _converse(session: "Session", options: Options) -> int:
    """The exit code is that of the last reply that made a claim or was cut short."""
    code = None
    for line in chain([None] * session.unfinished, _lines(session.lang)):
        try:
            result = _carry_out(session, line, options, talk=True)
        except (ProbantError, KeyboardInterrupt) as error:
            if not _at_terminal():
                raise
            tell(error.message if isinstance(error, ProbantError) else Message("run.why_interrupted"), session.lang)
            code = 2 if isinstance(error, ProbantError) else 4
            continue
        has_outcome = result.claims or result.stop != "finished"
        code = result.exit_code(session.config.allow_uncertain) if has_outcome else code or 0
        if result.stop == "interrupted" and not _at_terminal():
            break
    if code is None and not _at_terminal():
        raise ProbantError(Message("run.no_task"))
    return code or 0


def _lines(lang: Language) -> Iterator[str]:
    """What the user types, or what is piped in, a message a line."""
    editing = _at_terminal() and sys.stdout.isatty()
    if editing:
        with suppress(ImportError):
            import readline

            # Several pasted lines then make one message.
            readline.parse_and_bind("set enable-bracketed-paste on")
    if _at_terminal():
        tell(Message("run.welcome"), lang)
    with suppress(EOFError):
        while True:
            if _at_terminal() and not editing:
                print(_PROMPT, end="", file=sys.stderr, flush=True)
            line = input(f"\n{_PROMPT}" if editing else "").strip()
            if line.lower() in _FAREWELLS:
                return
            if line:
                yield line
    if _at_terminal():
        print(file=sys.stderr)


def _at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _read_task() -> str:
    with open_input(STANDARD_STREAM) as stream:
        data = stream.read(LONGEST_TASK + 1)
    if len(data) > LONGEST_TASK or (text := decode(data)) is None:
        raise ProbantError(Message("run.bad_task", megabytes=LONGEST_TASK // 1_000_000))
    return text


def _check_writable(output: Path | None, transcript: Path | None) -> None:
    """Before the work is done. The file is not opened yet: it might be in the workspace, where the agent writes."""
    if output is None or output == STANDARD_STREAM:
        return
    if transcript and output.resolve() == transcript.resolve():
        raise ProbantError(Message("cli.output_is_input", path=output))
    if output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK):
        raise ProbantError(Message("run.unwritable", path=output))


@contextmanager
def _terminated_as_interrupted() -> Iterator[None]:
    """A supervisor's SIGTERM ends the run as cleanly as Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
