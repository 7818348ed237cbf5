"""`probant review`: a person's spot check of a stored result."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from probant.cli.options import Options
from probant.cli.review_output import FORMATS, Product, ReviewFormat, Writer, protect_sheet
from probant.cli.streams import STANDARD_STREAM, Terminal, format_for, input_name, open_input, open_output, tell
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.spotcheck.draws import Draw, Rule
from probant.spotcheck.outcome import advice, introduction
from probant.spotcheck.review import Review
from probant.spotcheck.stored import Stored
from probant.spotcheck.texts import Texts

if TYPE_CHECKING:
    from probant.sources.source import Source


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class ReviewOptions:
    """What was typed."""

    every: Annotated[int | None, Parameter(help="review.help_every", metavar="K")] = None
    sample: Annotated[int | None, Parameter(help="review.help_sample", metavar="N")] = None
    uncertain: Annotated[bool, Parameter(help="review.help_uncertain", negative=())] = False
    bound: Annotated[str | None, Parameter(help="review.help_bound", metavar="SHARE")] = None
    key: Annotated[str | None, Parameter(help="review.help_key", metavar="TEXT")] = None
    list: Annotated[bool, Parameter(help="review.help_list", negative=())] = False
    web: Annotated[bool, Parameter(help="review.help_web", negative=())] = False
    port: Annotated[int | None, Parameter(help="review.help_port", metavar="PORT")] = None
    labels: Annotated[Path | None, Parameter(help="review.help_labels", metavar="FILE.csv")] = None
    export: Annotated[Literal["result", "cases"] | None, Parameter(help="review.help_export")] = None
    cases: Annotated[Path | None, Parameter(help="review.help_cases", metavar="FILE")] = None
    transcript: Annotated[Path | None, Parameter(help="review.help_transcript", metavar="FILE")] = None
    format: Annotated[ReviewFormat | None, Parameter(help="review.help_format")] = None
    output: Annotated[Path | None, Parameter(alias="-o", help="help.output", metavar="FILE")] = None
    lang: Annotated[Language | None, Parameter(help="help.lang")] = None
    config: Annotated[Path | None, Parameter(help="help.config", metavar="FILE")] = None

    def rule(self) -> Rule | None:
        """The rule that was named, if any."""
        _one_of(every=self.every is not None, sample=self.sample is not None, uncertain=self.uncertain)
        rule = Rule("uncertain") if self.uncertain else None
        if self.every is not None:
            rule = Rule("every", _at_least_one("--every", self.every))
        if self.sample is not None:
            rule = Rule("sample", _at_least_one("--sample", self.sample))
        return rule

    def output_format(self) -> ReviewFormat:
        if self.format:
            return self.format
        if self.output and self.output.suffix.lower() == ".csv":
            return "csv"
        return format_for(self.output) or ("json" if self.export else "text")

    def product(self) -> Product:
        """What is written. Where no option says, the format does."""
        _one_of(list=self.list, web=self.web, export=bool(self.export))
        output_format = self.output_format()
        implied = next(product for product, formats in FORMATS.items() if output_format in formats)
        product: Product = "draw" if self.list else self.export or implied
        if output_format not in FORMATS[product]:
            choices = ", ".join(FORMATS[product])
            raise ProbantError(Message("cli.bad_choice", name="--format", value=output_format, choices=choices))
        return product


DEFAULTS = ReviewOptions()


def review(
    result: Annotated[Path, Parameter(help="review.help_result", metavar="RESULT")],
    /,
    *sources: Annotated[str, Parameter(help="review.help_sources", metavar="SOURCE")],
    options: ReviewOptions = DEFAULTS,
) -> int:
    """Choose claims, take a person's labels, and write what they show. The exit code judges no claim."""
    lang = Options(reviewer="none", lang=options.lang, config=options.config).settings().lang
    rule, product, output_format = options.rule(), options.product(), options.output_format()
    bound = None if options.bound is None else _bound(options.bound)
    if result == STANDARD_STREAM or result.is_fifo():
        raise ProbantError(Message("review.needs_file"))
    stored = Stored(result)
    is_given = sources or options.cases or options.transcript
    current = Review(stored, Texts(stored, _given(sources, options, lang) if is_given else ()))
    inputs = [result, options.labels, options.cases, options.transcript, *map(Path, sources)]
    if options.output and options.output.resolve() == current.journal.path.resolve():
        raise ProbantError(Message("cli.output_is_input", path=options.output))
    if output_format == "csv" and options.output:
        protect_sheet(current, options.output)
    with open_output(options.output, filter(None, inputs)) as stream:
        writer = Writer(current, stream, output_format, lang)
        if bound and product == "estimate" and not (rule or options.labels or options.web):
            writer.advice(bound)
            return 0
        if bound:
            tell(advice(current, bound, lang), lang)
        if product in ("estimate", "draw") or rule or options.labels or options.web:
            draw = current.choose(rule, options.key)
            is_labelled = _label(current, draw, options, lang)
            if product == "estimate" and not is_labelled and (rule or not current.last_draw()):
                product = "draw"
                if draw.numbers:
                    tell(Message("review.no_terminal"), lang)
        if product == "draw":
            writer.draw(draw)
        else:
            {"estimate": writer.estimate, "result": writer.result, "cases": writer.cases}[product]()
    return 0


def _label(current: Review, draw: Draw, options: ReviewOptions, lang: Language) -> bool:
    """Take labels from a sheet, the browser or the terminal. False if none of these was used."""
    if options.labels:
        from probant.spotcheck.sheet import new_labels

        current.save(new_labels(current, options.labels))
        if not options.web:
            return True
    for message in introduction(current, draw, lang):
        tell(message, lang)
    has_person = options.web or (options.product() == "estimate" and sys.stdin.isatty() and sys.stderr.isatty())
    if has_person and draw.numbers:
        _sit(current, draw, options, lang)
    return has_person and bool(draw.numbers)


def _sit(current: Review, draw: Draw, options: ReviewOptions, lang: Language) -> None:
    from probant.spotcheck.sitting import Sitting

    sitting = Sitting(current, draw.numbers)
    # Every label is saved already, so Ctrl-C is just a way to stop.
    with suppress(KeyboardInterrupt):
        if options.web:
            from probant.spotcheck.browser import opened_in_browser
            from probant.spotcheck.web import ReviewServer

            with ReviewServer(sitting, lang, options.port or 0) as server, opened_in_browser(server.url):
                tell(Message("review.serving", url=server.url), lang)
                server.serve_forever(poll_interval=0.1)
        else:
            from probant.spotcheck.terminal import Conversation

            Conversation(sitting, Terminal(stderr=True), lang).run()
    for notice in sitting.notices():
        tell(notice, lang)
    if current.labels:
        tell(Message("review.saved", path=current.journal.path), lang)


def _given(sources: tuple[str, ...], options: ReviewOptions, lang: Language) -> Iterator["Source"]:
    from probant.cases import read_rows
    from probant.sources.library import Library
    from probant.spotcheck.given import row_sources, transcript_sources

    yield from Library.load(sources)
    if options.cases:
        yield from row_sources(read_rows(open_input(options.cases), input_name(options.cases, lang)))
    if options.transcript:
        yield from transcript_sources(options.transcript)


def _bound(written: str) -> float:
    from probant.batch.gates import parse_share

    if not (share := float(parse_share("--bound", written))):
        raise ProbantError(Message("batch.bad_share", option="--bound", value=written))
    return share


def _one_of(**given: bool) -> None:
    if len(names := [f"--{name}" for name, is_given in given.items() if is_given]) > 1:
        raise ProbantError(Message("review.exclusive", first=names[0], second=names[1]))


def _at_least_one(option: str, value: int) -> int:
    if not 1 <= value < 2**63:
        raise ProbantError(Message("review.bad_count", option=option, value=value))
    return value
