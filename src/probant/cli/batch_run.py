"""One batch from its file to its exit code."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from probant.batch import in_order
from probant.batch.baseline import Baseline, read_baseline
from probant.batch.gates import FLAGGED, OPEN, PASSED, UNUSABLE, Gates, Rates, parse_share
from probant.batch.records import ErrorRecord, Record
from probant.batch.resume import State
from probant.batch.workers import open_workers
from probant.cases import BadCase, read_cases
from probant.cli.batch import Limits
from probant.cli.batch_output import open_destination, title_of
from probant.cli.options import Options
from probant.cli.progress import followed, survey
from probant.cli.streams import format_for, input_name, open_input, protect_inputs, tell
from probant.messages import Language, Message
from probant.render.totals import Totals
from probant.results import Result


def run_batch(cases: Path, limits: Limits, options: Options, scheduler: str | None, *, overwrite: bool) -> int:
    """Whatever can be refused is refused before the output is touched."""
    settings, output = options.settings(), options.output
    lang, name = settings.lang, input_name(cases, settings.lang)
    output_format = options.format or format_for(output) or "json"
    protect_inputs(output, filter(None, [cases, limits.baseline]))
    account = _Account(limits, options.in_force.allow_uncertain, lang)
    stream = open_input(cases)
    digest, total = survey(stream, name)
    remaining = read_cases(stream, name)
    with (
        open_workers(settings, total, scheduler, lambda message: tell(message, lang)) as workers,
        open_destination(
            output, output_format, lang, State.of(cases, digest, settings, workers.versions), overwrite=overwrite
        ) as destination,
    ):
        for record in destination.earlier(remaining):
            account.add(record)
        if done := account.rates.cases.total():
            tell(Message("batch.complete" if done == total else "batch.continuing", path=output, count=done), lang)
        outcomes = in_order(remaining, workers.start, workers.window)
        with closing(
            followed(outcomes, name, lang, total=total, done=done, counter=not destination.is_terminal)
        ) as told:
            for outcome in told:
                case, record = (
                    (outcome, ErrorRecord.of(outcome, name, lang)) if isinstance(outcome, BadCase) else outcome
                )
                destination.add(record, title_of(case, lang))
                account.add(record)
        for message in account.conclusions():
            destination.note(message.say(lang))
    for message in (*account.counts(), *account.conclusions()):
        tell(message, lang)
    return account.gates.exit_code(account.rates)


class _Account:
    """All that is said of a batch once it has ended."""

    def __init__(self, limits: Limits, allow_uncertain: bool, lang: Language) -> None:
        self.rates, self._totals, self._lang = Rates(allow_uncertain), Totals(), lang
        self._baseline: Baseline | None = None
        if path := limits.baseline:
            self._baseline = read_baseline(open_input(path), input_name(path, lang), allow_uncertain)
        self.gates = Gates(
            None if limits.max_flagged is None else parse_share("--max-flagged", limits.max_flagged),
            None if limits.max_not_found is None else parse_share("--max-not-found", limits.max_not_found),
            self._baseline.rates if self._baseline else None,
            parse_share("--margin", limits.margin),
        )

    def add(self, record: Record) -> None:
        self.rates.add(record)
        if isinstance(record, Result):
            self._totals.add(record.claims)
        if self._baseline:
            self._baseline.compare(record)

    def counts(self) -> Iterator[Message]:
        cases = self.rates.cases
        parts = {"passed": cases[PASSED], "flagged": cases[FLAGGED], "open": cases[OPEN], "bad": cases[UNUSABLE]}
        yield Message("cli.batch_total", count=cases.total(), **parts)
        if cases[UNUSABLE] < cases.total():
            yield self._totals.headline(self._lang)
            yield from self._totals.by_tier(self._lang)

    def conclusions(self) -> Iterator[Message]:
        if self.rates.claims:
            yield self.rates.message(self._lang)
            yield from self._baseline.notes() if self._baseline else ()
            yield from (finding.message for finding in self.gates.findings(self.rates, self._lang))
