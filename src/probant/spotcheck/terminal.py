"""The spot check in a terminal: one key a claim."""

import re
from collections.abc import Iterator
from contextlib import suppress

from rich.console import Console
from rich.segment import Segment
from rich.style import Style

from probant.decoding import well_formed
from probant.messages import Language, Message
from probant.render.layout import BOLD, DIM, Line, beside, hanging, paragraph, print_lines
from probant.render.plain import plain
from probant.render.terminal import SIDE_BY_SIDE_FROM
from probant.spotcheck.exhibits import Exhibit, Exhibits, Extract
from probant.spotcheck.journal import Answer
from probant.spotcheck.keyboard import END_OF_INPUT, key_mode, read_key
from probant.spotcheck.sitting import Sitting

_ANSWERS: dict[str, Answer] = {"y": "supported", "o": "supported", "n": "unsupported", "s": "skipped"}
_QUIT = ("q", END_OF_INPUT)
_EVIDENCE = Style(bold=True, color="cyan")
_NOTICE = Style(color="yellow")


class Conversation:
    """Prints each claim under the last, so that the terminal's history and a screen reader keep all of it."""

    def __init__(self, sitting: Sitting, console: Console, lang: Language) -> None:
        self.sitting, self.console, self.lang = sitting, console, lang
        self.exhibits = Exhibits(sitting.review, lang)

    def run(self) -> None:
        """Until the person quits, or confirms the last answer."""
        with key_mode():
            while self._ask(number) if (number := self.sitting.current) else self._offer_undo():
                pass
        self.console.line()

    def _ask(self, number: int) -> bool:
        """Show the claim and act on one key. False to stop."""
        exhibit = self.exhibits.exhibit(number)
        print_lines(self.console, self._screen(exhibit))
        key = _wait_for(*_ANSWERS, *_QUIT, "c", "u" * self.sitting.can_undo, "v" * bool(exhibit.sources))
        if key in _ANSWERS:
            self.sitting.answer(_ANSWERS[key])
            if feedback := self.sitting.feedback():
                self._tell(feedback)
        elif key == "u":
            self.sitting.undo()
        elif key == "c":
            self._take_note()
        elif key == "v":
            self._browse(exhibit)
        return key not in _QUIT

    def _offer_undo(self) -> bool:
        """A slip on the last claim can be mended like any other."""
        if not self.sitting.can_undo:
            return False
        self._tell(Message("review.finished"))
        if wanted := _wait_for("u", "\n", "\r", *_QUIT) == "u":
            self.sitting.undo()
        return wanted

    def _take_note(self) -> None:
        with key_mode(single_keys=False), suppress(EOFError, UnicodeError):
            self.console.print(Message("review.note_prompt").say(self.lang), end=" ", markup=False, highlight=False)
            self.sitting.note(well_formed(input()))

    def _screen(self, exhibit: Exhibit) -> Iterator[Line]:
        width = self.console.width
        column = (width - 3) // 2 if width >= SIDE_BY_SIDE_FROM else width
        progress = self._say("review.progress", position=self.sitting.done + 1, total=self.sitting.total)
        yield from [[], [Segment(f"-- {progress} ".ljust(width, "-"), DIM)]]
        claim = paragraph(exhibit.about, column, DIM)
        if exhibit.before:
            claim += paragraph(self._say("review.after", before=exhibit.before), column, DIM)
        claim += [[], *paragraph(exhibit.statement, column, BOLD)]
        if note := self.sitting.review.note(exhibit.number):
            claim += [[], *paragraph(self._say("review.note", note=note), column)]
        evidence: list[Line] = []
        for extract in exhibit.extracts:
            rows = [row for row in _rows(extract, column) if row[-1].text]
            heading = [row for text in (extract.title, extract.columns) if text for row in paragraph(text, column, DIM)]
            evidence += [*heading, *rows, []]
        for notice in exhibit.notices:
            evidence += [*paragraph(notice, column, _NOTICE), []]
        yield from beside(claim, evidence[:-1], column) if column < width else [*claim, [], *evidence[:-1]]
        yield []
        keys = ["yes", "no", "skip", "undo" * self.sitting.can_undo, "note", "source" * bool(exhibit.sources), "quit"]
        # No-break spaces keep each key beside its word.
        hints = (self._say(f"review.key_{key}").replace(" ", "\xa0") for key in keys if key)
        yield from paragraph("  ".join(hints), width, BOLD)

    def _browse(self, exhibit: Exhibit) -> None:
        """Page through the claim's sources, each opened at its evidence."""
        index = 0
        with self.console.screen():
            while self._page(self.exhibits.whole_source(exhibit.number, index), several=len(exhibit.sources) > 1):
                index = (index + 1) % len(exhibit.sources)

    def _page(self, source: Extract, *, several: bool) -> bool:
        """True to go on to the next source."""
        rows, height = list(_rows(source, self.console.width)), max(1, self.console.height - 3)
        top = next((index for index, row in enumerate(rows) if row[0].text.strip()), 0) - height // 3
        steps = {
            "up": -1,
            "k": -1,
            "down": 1,
            "j": 1,
            "page_up": -height,
            "b": -height,
            "page_down": height,
            " ": height,
        }
        while True:
            top = max(0, min(top, len(rows) - height))
            share = 100 * min(len(rows), top + height) // len(rows)
            keys = self._say("review.keys_pager_next" if several else "review.keys_pager")
            self.console.clear()
            print_lines(self.console, [[Segment(f"{source.title} ({share}%)", BOLD)], *rows[top : top + height]])
            self.console.print(keys, end="", style=BOLD, markup=False, highlight=False)
            key = _wait_for(*steps, *_QUIT, "v", "\x1b", "\t" * several)
            if key not in steps:
                return key == "\t"
            top += steps[key]

    def _tell(self, message: Message) -> None:
        print_lines(self.console, [[], *paragraph(plain(message.say(self.lang)), self.console.width)])

    def _say(self, code: str, **values: object) -> str:
        return plain(Message(code, **values).say(self.lang))


def _wait_for(*keys: str) -> str:
    """Other keys do nothing; an empty one in `keys` stands for none."""
    while not (key := read_key()) or key not in keys:
        pass
    return key


def _rows(extract: Extract, width: int) -> Iterator[Line]:
    """The evidence starts on a row of its own, with `>` in the margin for terminals that have no colour."""
    for index, part in enumerate(extract.parts):
        is_evidence = index % 2 == 1
        if not is_evidence and not part.strip() and len(extract.parts) > 1:
            continue
        for line in re.sub(r"\A *\n|\A (?=\S)|\n *\Z", "", part).expandtabs(4).split("\n"):
            for row in paragraph(line.rstrip(), width - 2, _EVIDENCE if is_evidence else None):
                yield from hanging(">" * is_evidence, [row], 2, _EVIDENCE)
