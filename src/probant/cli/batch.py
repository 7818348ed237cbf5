"""`probant batch`: a file of cases, one result a line."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from probant.cli import BAD_INPUT
from probant.cli.options import DEFAULTS, Options
from probant.cli.streams import input_name, open_output, tell, write_result
from probant.messages import Message
from probant.render.plain import json_text, plain
from probant.render.totals import Totals

_EXIT_CODES_BY_PRIORITY = (BAD_INPUT, 1, 3, 0)


def batch(
    cases: Annotated[Path, Parameter(help="help.cases", metavar="CASES")], /, *, options: Options = DEFAULTS
) -> int:
    """Write each case's result as soon as it is ready, and return the gravest exit code."""
    from probant.cases import BadCase
    from probant.cli.progress import check_file
    from probant.pipeline import Checker

    settings = options.settings()
    lang, output_format = settings.lang, options.format or "json"
    allow_uncertain = options.in_force.allow_uncertain
    totals = Totals()
    codes = dict.fromkeys(_EXIT_CODES_BY_PRIORITY, 0)
    with open_output(options.output, [cases], keep_partial=True) as stream, Checker(settings) as checker:
        for outcome in check_file(cases, checker, lang, labelled=False, counter=not stream.isatty()):
            if isinstance(outcome, BadCase):
                codes[BAD_INPUT] += 1
                error = outcome.message(input_name(cases, lang)).say(lang)
                record = {"format": 1, "id": outcome.id, "line": outcome.line, "code": outcome.problem.code}
                line = (
                    json_text(record | {"error": error}, stream.encoding) if output_format == "json" else plain(error)
                )
                print(line, file=stream, flush=True)
                continue
            case, result = outcome
            if output_format == "text":
                title = Message("cli.case_title", line=case.line, id="-" if case.id is None else case.id)
                print(f"\n== {plain(title.say(lang))}", file=stream)
            write_result(result, stream, output_format, lang)
            totals.add(result.claims)
            codes[result.exit_code(allow_uncertain)] += 1
    counts = {"passed": codes[0], "flagged": codes[1], "open": codes[3], "bad": codes[BAD_INPUT]}
    tell(Message("cli.batch_total", count=sum(codes.values()), **counts), lang)
    if codes[BAD_INPUT] < sum(codes.values()):
        for message in (totals.headline(lang), *totals.by_tier(lang)):
            tell(message, lang)
    return next(code for code, count in codes.items() if count)
