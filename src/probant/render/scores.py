"""The table that `probant eval` prints."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from probant.evaluation import Evaluation, FileScores, Scores
from probant.messages import Language, Message
from probant.render.plain import plain


def show_scores(evaluation: Evaluation, console: Console, lang: Language) -> None:
    """One row for each file, their mean, and a note on whatever was left out."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(Message("scores.file").say(lang), overflow="fold")
    for name in ("claims", *Scores.__struct_fields__):
        heading = Message(f"scores.{name}").say(lang)
        table.add_column(heading, justify="right", width=max(6, *map(len, heading.split())))
    for file in evaluation.files:
        table.add_row(Text(plain(file.file)), str(file.true_claims + file.false_claims), *_percentages(file, lang))
    if len(evaluation.files) > 1:
        table.add_row(Message("scores.mean").say(lang), "", *_percentages(evaluation.mean, lang), style="bold")
    console.print(table)
    for file in evaluation.files:
        for note in _notes(file):
            console.print(Text(plain(note.say(lang))))


def _percentages(scores: Scores, lang: Language) -> Iterator[str]:
    for name in Scores.__struct_fields__:
        share = getattr(scores, name)
        yield "-" if share is None else f"{share:.1%}".replace(".", "," if lang == "fr" else ".")


def _notes(file: FileScores) -> Iterator[Message]:
    if bool(file.true_claims) != bool(file.false_claims):
        yield Message("scores.one_class", file=file.file, label="supported" if file.true_claims else "unsupported")
    if file.unlabelled:
        yield Message("scores.unlabelled", file=file.file, count=file.unlabelled)
    if file.bad_lines:
        yield Message("scores.bad_lines", file=file.file, count=file.bad_lines)
