"""`probant check`: one report against files and folders."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from probant.cli.options import DEFAULTS, Options
from probant.cli.streams import STANDARD_STREAM, input_name, open_input, open_output, tell, write_result
from probant.decoding import read_text
from probant.errors import ProbantError
from probant.messages import Message

_MAP_BYTES = 5_000_000


def check(
    report: Annotated[Path, Parameter(help="help.report", metavar="REPORT")],
    /,
    *sources: Annotated[str, Parameter(help="help.sources", metavar="SOURCE")],
    question: Annotated[str | None, Parameter(help="cases.help_question", metavar="TEXT")] = None,
    map: Annotated[list[str] | None, Parameter(help="source.help_map", metavar="REFERENCE=FILE", negative=())] = None,
    fetch: Annotated[bool, Parameter(help="fetch.help", negative=())] = False,
    allow_private: Annotated[bool, Parameter(help="fetch.help_private", negative=())] = False,
    fetch_timeout: Annotated[float | None, Parameter(help="fetch.help_timeout", metavar="SECONDS")] = None,
    pages: Annotated[Path | None, Parameter(help="fetch.help_pages", metavar="FOLDER")] = None,
    options: Options = DEFAULTS,
) -> int:
    """Check the report, write the result and return its exit code."""
    from probant.pipeline import Checker
    from probant.questions import read_answer
    from probant.sources.library import Library

    settings = options.settings()
    if not fetch and (allow_private or pages or fetch_timeout is not None):
        raise ProbantError(Message("fetch.needs_fetch"))
    name = input_name(report, settings.lang)
    text = _read_report(report, name)
    library = Library.load(sources, None if report == STANDARD_STREAM else report, _references(map or ()))
    inputs = [report, *(Path(source.origin) for source in library if source.origin)]
    with open_output(options.output, inputs) as stream, Checker(settings) as checker:
        if fetch:
            from probant.fetching import Fetch, with_cited_pages

            seconds = Fetch.seconds if fetch_timeout is None else fetch_timeout
            how = Fetch(allow_private=allow_private, seconds=seconds, pages=pages)
            library = with_cited_pages(library, text, how, name)
        result = read_answer(text, library, question, name).check(checker)
        write_result(result, stream, options.output_format(), settings.lang)
    if result.unmatched:
        tell(Message("source.unmatched", count=len(result.unmatched)), settings.lang)
        for reference in result.unmatched:
            tell(Message("source.unmatched_item", reference=reference), settings.lang)
    return result.exit_code(options.in_force.allow_uncertain)


def _read_report(path: Path, name: str) -> str:
    from probant.reports.files import MAX_REPORT_BYTES, read_report_file, report_from_bytes

    if path != STANDARD_STREAM:
        return read_report_file(path)
    with open_input(STANDARD_STREAM) as stream:
        return report_from_bytes(name, stream.read(MAX_REPORT_BYTES + 1))


def _references(given: Iterable[str]) -> dict[str, str]:
    """Each is `REFERENCE=FILE`, or a file of such lines. The last `=` parts them, since a URL may hold one."""
    references = {}
    for entry in given:
        is_file = "=" not in entry and Path(entry).is_file()
        lines = read_text(Path(entry), _MAP_BYTES).splitlines() if is_file else [entry]
        for line in (line for line in lines if line.strip() and not line.startswith("#")):
            reference, _, source = (part.strip().strip("\"'") for part in line.rpartition("="))
            if not (reference and source):
                raise ProbantError(Message("source.bad_map", entry=f"{entry} ({line})" if is_file else entry))
            references[reference] = source
    return references
