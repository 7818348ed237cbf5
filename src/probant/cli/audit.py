"""`probant audit`: one transcript, the latest one, or a folder of them."""

import gc
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from cyclopts import Parameter

from probant.cli.options import DEFAULTS, Options
from probant.cli.streams import STANDARD_STREAM, Terminal, input_name, open_input, open_output, tell, write_result
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.render.plain import json_text

if TYPE_CHECKING:
    from probant.auditing.files import Audit
    from probant.auditing.folder import Survey

_WORST_FIRST = (2, 4, 1, 3, 0)


def audit(
    transcript: Annotated[Path | None, Parameter(help="transcript.help", metavar="TRANSCRIPT")] = None,
    /,
    *,
    options: Options = DEFAULTS,
) -> int:
    """Audit the transcript, write the result and return its exit code."""
    from probant.auditing.files import audit_run
    from probant.pipeline import Checker
    from probant.transcripts.finding import latest_transcript
    from probant.transcripts.formats import read_any
    from probant.transcripts.records import LARGEST_FILE

    # The objects of a long run last as long as its audit, so frequent sweeps find nothing.
    gc.set_threshold(200_000)
    settings = options.settings()
    if transcript is None:
        transcript = latest_transcript(Path.cwd())
        tell(Message("transcript.latest", path=transcript), settings.lang)
    if transcript == STANDARD_STREAM:
        with open_input(transcript) as pipe:
            events = read_any(Path(input_name(transcript, settings.lang)), pipe.read(LARGEST_FILE))
    elif transcript.is_dir():
        return _audit_folder(transcript, options)
    else:
        events = read_any(transcript)
    with open_output(options.output, [transcript]) as stream, Checker(settings) as checker:
        result = audit_run(events, checker, transcript)
        write_result(result, stream, options.output_format(), settings.lang)
    for warning in _warnings(result):
        tell(warning, settings.lang)
    return result.exit_code(options.in_force.allow_uncertain)


def _warnings(result: "Audit") -> Iterator[Message]:
    if result.damaged:
        yield Message("transcript.damaged", path=result.transcript)
    if result.ended != "finished":
        yield Message("transcript.unfinished", path=result.transcript, why=Message(f"transcript.ended_{result.ended}"))


def _audit_folder(folder: Path, options: Options) -> int:
    from probant.auditing.folder import Survey
    from probant.pipeline import Checker

    settings = options.settings()
    with Checker(settings) as checker:
        survey = Survey(folder, checker, options.in_force.allow_uncertain)
        with open_output(options.output, survey.transcripts) as stream:
            _write_survey(survey, stream, options, settings.lang)
    return min((run.exit_code for run in survey.runs), key=_WORST_FIRST.index)


def _write_survey(survey: "Survey", stream: TextIO, options: Options, lang: Language) -> None:
    from probant.render.document import open_document
    from probant.render.survey import count_line, show_survey

    output_format = options.output_format()
    if output_format == "json" or output_format == "text":
        for _ in _told(survey, lang):
            pass
        if output_format == "json":
            print(json_text(survey.totals(), stream.encoding), file=stream)
        else:
            show_survey(survey.totals(), Terminal(file=stream), lang)
        return
    with open_document(stream, output_format, lang) as document:
        for path, outcome in _told(survey, lang):
            if isinstance(outcome, ProbantError):
                document.add_error(path, outcome.message.say(lang))
            else:
                document.add(outcome, path)
        totals = survey.totals()
        document.notes += [*(count_line(count, lang) for count in totals.agents), *totals.warnings]


def _told(survey: "Survey", lang: Language) -> Iterator[tuple[str, "Audit | ProbantError"]]:
    for path, outcome in survey:
        for warning in [outcome.message] if isinstance(outcome, ProbantError) else _warnings(outcome):
            tell(warning, lang)
        yield path, outcome
