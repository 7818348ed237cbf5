"""Help pages and usage errors, in the user's language."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from cyclopts import CoercionError, CycloptsError, MissingArgumentError, UnknownOptionError, UnusedCliTokensError
from cyclopts.exceptions import RepeatArgumentError
from cyclopts.help import HelpEntry, HelpPanel
from rich.console import Console, ConsoleOptions
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from probant.messages import Language, Message


class HelpFormatter:
    """Draws cyclopts' help panels, reading each parameter's `help` as a catalogue code."""

    def __init__(self, lang: Language) -> None:
        self.lang = lang

    def __call__(self, console: Console, options: ConsoleOptions, panel: HelpPanel) -> None:
        unwrapped = options.update(width=1000)
        table = Table.grid(padding=(0, 2))
        table.add_column(style="bold", no_wrap=True)
        for entry in panel.entries:
            description = "".join(part.text for part in console.render(entry.description or "", unwrapped)).strip()
            if panel.format == "parameter" and description:
                description = Message(description).say(self.lang)
            table.add_row(Text(_names(entry)), Text(description))
        console.print(Padding.indent(table, 2))
        console.line()


def _names(entry: HelpEntry) -> str:
    names = ", ".join((*entry.positive_shorts, *entry.positive_names))
    value = "|".join(entry.choices) if entry.choices else entry.metavar
    return f"{names} {value}" if value and names.startswith("-") else names or value or ""


def usage_error(error: CycloptsError, tokens: Sequence[str], commands: Collection[str]) -> Message:
    """One sentence for arguments that could not be parsed."""
    command = tokens[0]
    if command not in commands:
        return Message("cli.unknown_command", name=command, commands=", ".join(commands))
    match error:
        case UnknownOptionError(token=token, argument_collection=known):
            option = token.keyword or token.value
            if close := get_close_matches(option, [name for argument in known for name in argument.names], 1, 0.75):
                return Message("cli.misspelt_option", option=option, close=close[0])
            return Message("cli.unknown_option", option=option, command=command)
        case MissingArgumentError(argument=argument) if argument:
            return Message("cli.missing", name=argument.name, command=command)
        case CoercionError(argument=argument, token=token) if argument and token:
            if choices := argument.get_choices():
                return Message("cli.bad_choice", name=argument.name, value=token.value, choices=", ".join(choices))
            return Message("cli.bad_value", name=argument.name, value=token.value, command=command)
        case RepeatArgumentError(token=token):
            return Message("cli.repeated", option=token.keyword)
        case UnusedCliTokensError(unused_tokens=unused) if unused:
            return Message("cli.extra", arguments=" ".join(unused), command=command)
    return Message("cli.bad_usage", detail=str(error).rstrip("."), command=command)
