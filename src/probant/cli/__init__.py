"""The `probant` command: parses arguments, runs one command, and turns a failure into a sentence and a code."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from probant.config import load_config
from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language
from probant.version import __version__

if TYPE_CHECKING:
    from cyclopts import App

# Each function is imported when its command is run, and returns the exit code. A command needs `NAME` and
# `NAME_usage` in messages/help.toml; the `help` of each of its parameters is a catalogue code too.
COMMANDS = {
    "check": "probant.cli.check:check",
    "batch": "probant.cli.batch:batch",
    "eval": "probant.cli.eval:evaluate",
    "calibrate": "probant.cli.calibrate:calibrate",
    "audit": "probant.cli.audit:audit",
    "hook": "probant.cli.hook:hook",
    "review": "probant.cli.review:review",
    "run": "probant.cli.run:run",
    "undo": "probant.cli.undo:undo",
    "tools": "probant.cli.tools:tools",
    "doctor": "probant.cli.doctor:doctor",
    "mcp": "probant.cli.mcp:mcp",
    "serve": "probant.cli.serve:serve",
    "schema": "probant.cli.schema:schema",
}

BAD_INPUT = 2
# To an agent's client, 2 means "block": a hook that exited so on a bad option would never let the agent stop.
BAD_HOOK_INPUT = 1
# As a shell reports a process that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, `sys.argv` by default, and return its exit code."""
    if arguments is None:
        _collect_seldom()
    tokens = list(sys.argv[1:] if arguments is None else arguments)
    try:
        # The parser takes a fifth of the default hook's time to load, and has nothing to parse.
        if tokens == ["hook"] and sys.stdin and not sys.stdin.isatty():
            from probant.cli.stop import answer

            return answer()
        return _run(tokens)
    except KeyboardInterrupt:
        return INTERRUPTED
    except RuntimeError as error:
        # Ctrl-C just as threading's Condition.wait lets go of its lock comes out as "release unlocked lock".
        if isinstance(error.__context__, KeyboardInterrupt):
            return INTERRUPTED
        raise
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED


def _collect_seldom() -> None:
    """In a process of its own. Nearly all that probant loads stays, so looking for cycles in it is wasted."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _run(tokens: list[str]) -> int:
    from cyclopts import CycloptsError

    from probant.cli.streams import prepare_streams, tell
    from probant.cli.usage import usage_error

    prepare_streams()
    lang = _language(tokens)
    bad_input = BAD_HOOK_INPUT if _names_hook(tokens) else BAD_INPUT
    try:
        code = _app(lang)(tokens)
    except CycloptsError as error:
        tell(usage_error(error, tokens, COMMANDS), lang)
        return bad_input
    except ProbantError as error:
        tell(error.message, lang)
        return bad_input
    sys.stdout.flush()
    # With no command the help is shown, but a script that forgot one must not take that for a pass.
    return int(code or 0) if tokens else BAD_INPUT


def _names_hook(tokens: Sequence[str]) -> bool:
    """Even if options were put before the command."""
    return next((token for token in tokens if token in COMMANDS), None) == "hook"


def _app(lang: Language) -> "App":
    from cyclopts import App

    from probant.cli.usage import HelpFormatter

    app = App(
        name="probant",
        help=Message("help.probant").say(lang),
        usage=Message("help.probant_usage").say(lang),
        version=f"probant {__version__}",
        help_format="plaintext",
        help_formatter=HelpFormatter(lang),
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for flag in ("help", "version"):
        app[f"--{flag}"].help = Message(f"help.{flag}").say(lang)
    for rank, (name, function) in enumerate(COMMANDS.items()):
        summary, usage = (Message(f"help.{key}").say(lang) for key in (name, f"{name}_usage"))
        app.command(function, name=name, help=summary, usage=usage, sort_key=rank)
    return app


def _language(tokens: Sequence[str]) -> Language:
    """The language of help and errors, which is needed even when the arguments cannot be parsed."""
    parts = [part for token in tokens for part in (token.split("=", 1) if token.startswith("--") else [token])]
    following = dict(pairwise(parts))
    if (named := following.get("--lang", "").lower()) in ("en", "fr"):
        return "fr" if named == "fr" else "en"
    # A faulty file is reported by the command that needs it.
    with suppress(ProbantError):
        config = Path(following["--config"]) if "--config" in following else None
        return load_config(config, reviewer="none").lang or locale_language()
    return locale_language()
