"""What `batch` and `eval` say on standard error as they go through a case file."""

import sys
from collections.abc import Iterator
from pathlib import Path

from probant.batch import Outcome, check_cases
from probant.cases import BadCase, read_cases
from probant.cli.streams import input_name, open_input, tell
from probant.messages import Language, Message
from probant.pipeline import Checker

MOST_PROBLEMS_TOLD = 10


def check_file(path: Path, checker: Checker, lang: Language, *, labelled: bool, counter: bool) -> Iterator[Outcome]:
    """The outcomes of a case file. Its first bad lines are told; with `counter`, a terminal sees a running count."""
    name = input_name(path, lang)
    counter = counter and sys.stderr.isatty()
    problems, shown = 0, ""
    for count, outcome in enumerate(check_cases(read_cases(open_input(path), name, labelled=labelled), checker), 1):
        if isinstance(outcome, BadCase):
            problems += 1
            if problems <= MOST_PROBLEMS_TOLD:
                _erase(shown)
                tell(outcome.message(name), lang)
        elif counter:
            shown = Message("cli.progress", count=count).say(lang)
            print(shown, end="\r", file=sys.stderr, flush=True)
        yield outcome
    _erase(shown)


def _erase(shown: str) -> None:
    if shown:
        print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
