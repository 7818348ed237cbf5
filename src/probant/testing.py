"""An assertion for people's own tests."""

import io
import os
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console

from probant.api import check
from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language
from probant.render.terminal import show_result
from probant.results import Result, Verdict
from probant.sources.library import Sources

_WIDTH = 96


def assert_supported(
    report: str | os.PathLike[str] | Sequence[str | Mapping[str, object]] | Result,
    sources: Sources = (),
    *,
    contexts: Sequence[str] | str | None = None,
    allow_uncertain: bool = False,
    allow_not_found: bool = True,
    **options: Any,
) -> Result:
    """Fail, showing the claims and their evidence, unless the report has claims and all are supported.

    `report`, `sources` and `options` are as for `probant.check`; a `Result` is taken as it is. `contexts` are texts,
    numbered from 1. Unusable input raises `ProbantError`, so that a broken test is not taken for a wrong answer.
    """
    __tracebackhide__ = True
    if contexts is not None:
        if sources:
            raise ProbantError(Message("testing.sources_twice"))
        texts = [contexts] if isinstance(contexts, str) else contexts
        sources = {str(number): text for number, text in enumerate(texts, 1)}
    result = report if isinstance(report, Result) else check(report, sources, **options)
    gave_up = any(claim.verdict is Verdict.NOT_FOUND for claim in result.claims)
    if result.exit_code(allow_uncertain) or (gave_up and not allow_not_found):
        raise AssertionError(_explanation(result, options.get("lang") or locale_language()))
    return result


def _explanation(result: Result, lang: Language) -> str:
    """Test runners show the first line in their summaries, so it stands by itself."""
    stream = io.StringIO()
    show_result(result, Console(file=stream, width=_WIDTH, color_system=None, force_jupyter=False), lang)
    count = sum(claim.verdict is not Verdict.SUPPORTED for claim in result.claims)
    summary = Message("testing.not_supported", count=count, total=len(result.claims))
    return f"{summary.say(lang)}\n\n{stream.getvalue()}" if count else stream.getvalue()
