"""A folder's audit in the terminal: a table by agent and model, then where to look."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from probant.auditing.folder import Run, SurveyTotals
from probant.auditing.tally import Count
from probant.messages import Language, Message
from probant.render.plain import plain

MOST_RUNS_NAMED = 10
_FIGURES = ("reports", "claims", "flagged", "not_found")


def show_survey(totals: SurveyTotals, console: Console, lang: Language) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in ("agent", "model"):
        table.add_column(Message(f"tally.{name}").say(lang), overflow="fold")
    for name in _FIGURES:
        table.add_column(Message(f"tally.{name}").say(lang), justify="right")
    for count in totals.agents:
        figures = (str(getattr(count, name)) for name in _FIGURES)
        table.add_row(Text(plain(count.agent)), Text(plain(count.model or "-")), *figures)
    console.print(table)
    for warning in totals.warnings:
        console.print(Text(f"\n{plain(warning)}", "yellow"))
    if worst := sorted(filter(_flagged, totals.runs), key=_flagged, reverse=True)[:MOST_RUNS_NAMED]:
        console.print(Text(f"\n{Message('tally.most_flagged').say(lang)}"))
        for run in worst:
            console.print(Text(f"{_flagged(run):4}  {plain(run.transcript)}"), soft_wrap=True)
    if totals.ignored:
        console.print(Text(f"\n{Message('tally.ignored', count=len(totals.ignored)).say(lang)}", "dim"))


def count_line(count: Count, lang: Language) -> str:
    """A row of the table as a sentence."""
    figures = {name: getattr(count, name) for name in _FIGURES}
    return Message("tally.line", agent=count.agent, model=count.model or "-", **figures).say(lang)


def _flagged(run: Run) -> int:
    return run.summary.get("contradicted", 0) + run.summary.get("unsupported", 0)
