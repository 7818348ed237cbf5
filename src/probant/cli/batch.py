"""`probant batch`: a file of cases, one result a line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from probant.cli.options import DEFAULTS, Options


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Limits:
    """The gates, as they were typed."""

    max_flagged: Annotated[str | None, Parameter(help="batch.help_max_flagged", metavar="SHARE")] = None
    max_not_found: Annotated[str | None, Parameter(help="batch.help_max_not_found", metavar="SHARE")] = None
    baseline: Annotated[Path | None, Parameter(help="batch.help_baseline", metavar="RESULTS")] = None
    margin: Annotated[str, Parameter(help="batch.help_margin", metavar="SHARE")] = "0"


NO_LIMITS = Limits()


def batch(
    cases: Annotated[Path, Parameter(help="batch.help_cases", metavar="CASES")],
    /,
    *,
    overwrite: Annotated[bool, Parameter(help="batch.help_overwrite")] = False,
    limits: Limits = NO_LIMITS,
    scheduler: Annotated[str | None, Parameter(help="batch.help_scheduler", metavar="ADDRESS")] = None,
    options: Options = DEFAULTS,
) -> int:
    """Write each case's result as soon as it is ready, after those of an interrupted run, and return the exit code."""
    from probant.cli.batch_run import run_batch

    return run_batch(cases, limits, options, scheduler, overwrite=overwrite)
