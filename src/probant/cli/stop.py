"""The hook's answer. It runs as every turn ends, so it needs neither the argument parser nor the terminal view."""

import gc
import json
import sys
from collections.abc import Callable

from probant.config import load_config
from probant.errors import ProbantError
from probant.hooks.stop import is_due, objection
from probant.messages import Language, Message, locale_language
from probant.render.plain import plain
from probant.settings import Settings
from probant.transcripts.records import parsed


def _language_only() -> Settings:
    return Settings(lang=load_config(reviewer="none").lang or locale_language())


def answer(
    settings: Callable[[], Settings] = _language_only, *, strict: bool = False, lang: Language | None = None
) -> int:
    """Answer the payload on standard input. Returns 0 even on a block or a failure: only then does a client read it."""
    # A long run is a million objects that last until the exit, and sweeping them took a quarter of the time.
    gc.set_threshold(5_000_000)
    try:
        payload = parsed(sys.stdin.buffer.read().decode("utf-8-sig", errors="replace"))
        if not payload:
            raise ProbantError(Message("hook.bad_payload"))
        if is_due(payload):
            in_force = settings()
            lang = in_force.lang
            if reason := objection(payload, in_force, strict=strict):
                print(json.dumps({"decision": "block", "reason": reason}))
    # Even a bug must let the agent stop, and must not pass for a clean report.
    except Exception as error:
        cause = error.message if isinstance(error, ProbantError) else repr(error)
        sentence = plain(Message("hook.failed", cause=cause).say(lang or locale_language()))
        print(sentence, file=sys.stderr)
        print(json.dumps({"systemMessage": sentence}))
    gc.freeze()
    return 0
