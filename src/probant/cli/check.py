"""`probant check`: one report against files and folders."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from probant.cli.options import DEFAULTS, Options
from probant.cli.streams import STANDARD_STREAM, input_name, open_input, open_output, write_result
from probant.decoding import decode, read_text
from probant.errors import ProbantError
from probant.messages import Message


def check(
    report: Annotated[Path, Parameter(help="help.report", metavar="REPORT")],
    /,
    *sources: Annotated[str, Parameter(help="help.sources", metavar="SOURCE")],
    options: Options = DEFAULTS,
) -> int:
    """Check the report, write the result and return its exit code."""
    from probant.api import REPORT_BYTES
    from probant.pipeline import Checker
    from probant.sources.library import Library

    settings = options.settings()
    name = input_name(report, settings.lang)
    text = _read_standard_input(name, REPORT_BYTES) if report == STANDARD_STREAM else read_text(report, REPORT_BYTES)
    library = Library.load(sources, exclude=None if report == STANDARD_STREAM else report)
    inputs = [report, *(Path(source.origin) for source in library if source.origin)]
    with open_output(options.output, inputs) as stream, Checker(settings) as checker:
        result = checker.check(text, library, name=name)
        write_result(result, stream, options.output_format(), settings.lang)
    return result.exit_code(options.in_force.allow_uncertain)


def _read_standard_input(name: str, limit: int) -> str:
    with open_input(STANDARD_STREAM) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise ProbantError(Message("source.oversized", path=name, megabytes=limit // 1_000_000))
    if (text := decode(data)) is None:
        raise ProbantError(Message("source.binary", path=name))
    return text
