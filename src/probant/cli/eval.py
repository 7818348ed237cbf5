"""`probant eval`: score the checker on labelled cases."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from probant.cli import BAD_INPUT
from probant.cli.options import DEFAULTS, Options
from probant.cli.streams import STANDARD_STREAM, Terminal, input_name, open_input, open_output, tell
from probant.errors import ProbantError
from probant.evaluation import Tally, summarise_files
from probant.messages import Message
from probant.render.plain import json_text
from probant.render.scores import show_scores


def evaluate(
    *cases: Annotated[Path, Parameter(help="help.labelled_cases", metavar="CASES")],
    options: Options = DEFAULTS,
) -> int:
    """Print each file's scores. The exit code says only whether every line could be used."""
    from probant.cases import BadCase
    from probant.cli.progress import check_file
    from probant.pipeline import Checker

    if not cases:
        raise ProbantError(Message("cli.missing", name="CASES", command="eval"))
    if options.format not in (None, "text", "json"):
        raise ProbantError(Message("cli.bad_choice", name="--format", value=options.format, choices="text, json"))
    settings = options.settings()
    # A mistyped last name should not cost the time of all the files before it. A pipe can be opened only once.
    for path in cases:
        if path != STANDARD_STREAM and not path.is_fifo():
            open_input(path).close()
    files, code = [], 0
    with open_output(options.output, cases) as stream, Checker(settings) as checker:
        for path in cases:
            tally = Tally()
            for outcome in check_file(path, checker, settings.lang, labelled=True, counter=True):
                if isinstance(outcome, BadCase):
                    tally.bad_lines += 1
                    code = BAD_INPUT
                else:
                    case, result = outcome
                    tally.add(result.claims, case.labels)
            files.append(tally.scores(input_name(path, settings.lang)))
            if not (tally.true.claims or tally.false.claims or tally.bad_lines):
                tell(Message("cases.no_labels", name=files[-1].file), settings.lang)
                code = BAD_INPUT
        evaluation = summarise_files(files)
        if options.output_format() == "json":
            print(json_text(evaluation, stream.encoding), file=stream)
        else:
            show_scores(evaluation, Terminal(file=stream), settings.lang)
    return code
