"""A run's result in the terminal: its report, the verdicts, then how the run went."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Console

from probant.messages import Language, Message
from probant.render.plain import plain, plain_lines

if TYPE_CHECKING:
    from probant.agent.results import RunResult


def show_run(result: "RunResult", console: Console, lang: Language, *, with_report: bool, talk: bool) -> None:
    """In `talk`, a reply with no claim in it needs no verdict."""
    from probant.render.terminal import show_result

    if with_report and result.report:
        console.out(plain_lines(result.report.strip()), highlight=False)
    if result.claims or (result.stop == "finished" and not talk):
        console.line()
        show_result(result, console, lang)
    for note in _notes(result, talk):
        console.out(plain(note.say(lang)), style="dim", highlight=False)


def _notes(result: "RunResult", talk: bool) -> Iterator[Message]:
    if result.sent_back:
        yield Message("run.sent_back", count=result.sent_back)
    if result.recorded:
        yield Message("run.recorded")
    if result.changed:
        yield Message("run.changed", count=result.changed)
    if talk:
        return
    for report in result.executors:
        counts = report.summary
        yield Message(
            "tally.line",
            agent=report.name,
            model=report.model,
            reports=int(report.stop == "finished"),
            claims=counts["claims"],
            flagged=counts["contradicted"] + counts["unsupported"],
            not_found=counts["not_found"],
        )
    usage = result.usage
    if usage.input_tokens is None or usage.output_tokens is None:
        yield Message("run.turns", turns=usage.calls)
    else:
        yield Message("run.usage", turns=usage.calls, read=usage.input_tokens, written=usage.output_tokens)
