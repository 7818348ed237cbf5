"""`probant calibrate`: fit the local reviewer's calibration to a user's labelled cases."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from probant.cases import BadCase, Case, read_cases
from probant.cli.options import Options
from probant.cli.streams import input_name, open_input, open_output, tell
from probant.errors import ProbantError
from probant.messages import Language, Message

LEAST_OF_EACH_LABEL = 10


def calibrate(
    *cases: Annotated[Path, Parameter(help="help.labelled_cases", metavar="CASES")],
    output: Annotated[Path | None, Parameter(alias="-o", help="help.output", metavar="FILE")] = None,
    local_model: Annotated[str | None, Parameter(help="help.local_model", metavar="NAME|DIR")] = None,
    lang: Annotated[Language | None, Parameter(help="help.lang")] = None,
    config: Annotated[Path | None, Parameter(help="help.config", metavar="FILE")] = None,
) -> int:
    """Write the calibration as JSON. The files are pooled, so true and false claims may stand in different ones."""
    from probant.calibrating import examples
    from probant.pipeline import Checker
    from probant.reviewers.calibration import calibration_for
    from probant.reviewers.fitting import fit

    if not cases:
        raise ProbantError(Message("cli.missing", name="CASES", command="calibrate"))
    options = Options(reviewer="local", local_model=local_model, lang=lang, config=config)
    settings = msgspec.structs.replace(options.settings(), calibration=None)
    with open_output(output, cases) as stream, Checker(settings) as checker:
        found = [example for path in cases for example in examples(_usable(path, settings.lang), checker)]
        true = sum(example.supported for example in found)
        counts = {"true": true, "false": len(found) - true}
        if min(counts.values()) < LEAST_OF_EACH_LABEL:
            raise ProbantError(Message("calibration.too_few", least=LEAST_OF_EACH_LABEL, **counts))
        fitted = fit([found], calibration_for(checker.versions.model or "", None))
        print(msgspec.json.format(msgspec.json.encode(fitted)).decode(), file=stream)
    tell(Message("calibration.fitted", path=output or "FILE", **counts), settings.lang)
    return 0


def _usable(path: Path, lang: Language) -> Iterator[Case]:
    name = input_name(path, lang)
    for case in read_cases(open_input(path), name, labelled=True):
        if isinstance(case, BadCase):
            raise ProbantError(case.message(name))
        yield case
