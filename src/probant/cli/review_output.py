"""What `probant review` writes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TextIO

from probant.cli.streams import Terminal, tell, write_result
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.render.layout import paragraph, print_lines
from probant.render.plain import json_text, plain
from probant.spotcheck.draws import Draw, labels_needed
from probant.spotcheck.outcome import advice, named, outcome
from probant.spotcheck.review import Review

ReviewFormat = Literal["text", "json", "csv", "html", "markdown", "junit"]
Product = Literal["estimate", "draw", "result", "cases"]

FORMATS: dict[Product, tuple[ReviewFormat, ...]] = {
    "estimate": ("text", "json"),
    "draw": ("text", "json", "csv"),
    "result": ("text", "json", "html", "markdown", "junit"),
    "cases": ("json",),
}


@dataclass(frozen=True)
class Writer:
    """Writes one product of a review, in one of its `FORMATS`."""

    review: Review
    stream: TextIO
    format: ReviewFormat
    lang: Language

    def advice(self, bound: float) -> None:
        """How many labels `bound` takes."""
        if self.format == "json":
            self._json({"format": 1, "bound": bound, "sample": labels_needed(self.review.strata, bound)})
        else:
            print(advice(self.review, bound, self.lang).say(self.lang), file=self.stream)

    def estimate(self) -> None:
        """What the labels show."""
        found = outcome(self.review, self.lang)
        if self.format == "json":
            self._json(found)
        elif self.stream.isatty():
            console = Terminal(file=self.stream)
            print_lines(console, (row for text in found.sentences for row in paragraph(text, console.width)))
        else:
            print(*found.sentences, sep="\n", file=self.stream)

    def draw(self, draw: Draw) -> None:
        """The claims to read, with no verdict."""
        stored, numbers = self.review.stored, draw.numbers
        if self.format == "json":
            rule = {"rule": draw.rule, "key": draw.key if draw.rule.name == "sample" else None}
            self._json({"format": 1, "claims": len(stored.claims), **rule, "drawn": numbers})
        elif self.format == "csv":
            from probant.spotcheck.sheet import write_sheet

            sheet = write_sheet(self.review, numbers, self.lang)
            # Without the mark, Excel reads UTF-8 as a Windows code page.
            needs_mark = not sheet.isascii() and self.stream.encoding.lower() == "utf-8" and not self.stream.isatty()
            self.stream.write("\ufeff" * needs_mark + sheet)
        else:
            for number in numbers:
                claim = stored.claim(number)
                cites = f" [{', '.join(claim.cites)}]" if claim.cites else ""
                print(f"{number}. {plain((claim.statement or claim.text) + cites)}", file=self.stream)

    def result(self) -> None:
        """The result, with the person's verdicts."""
        from probant.render.document import open_document
        from probant.spotcheck.exports import reviewed_records, reviewed_results

        stored = self.review.stored
        if self.format == "json":
            for fields in stored.with_errors(reviewed_records(self.review, self.lang)):
                self._json(fields)
            return
        records = stored.with_errors(reviewed_results(self.review, self.lang))
        if self.format == "text" or self.format == "csv":
            for record in records:
                if isinstance(record, dict):
                    print(plain(str(record["error"])), file=self.stream)
                else:
                    write_result(record, self.stream, "text", self.lang)
            return
        with open_document(self.stream, self.format, self.lang) as document:
            for position, record in enumerate(records, 1):
                if isinstance(record, dict):
                    document.add_error(self._title(record.get("id"), position), str(record["error"]))
                else:
                    document.add(record, self._title(record.id, position) if len(records) > 1 else "")
            if self.review.findings():
                document.notes += outcome(self.review, self.lang).sentences

    def cases(self) -> None:
        """The labelled claims, for `probant eval`."""
        from probant.spotcheck.exports import labelled_cases

        cases, left_out = labelled_cases(self.review)
        lacking = Message("review.no_text", count=len(left_out), numbers=named(left_out))
        if not cases:
            raise ProbantError(lacking if left_out else Message("review.nothing_to_export"))
        for case in cases:
            self._json(case)
        if left_out:
            tell(lacking, self.lang)

    def _title(self, case_id: object, position: int) -> str:
        return Message("review.case", id=position if case_id is None else case_id).say(self.lang)

    def _json(self, value: object) -> None:
        print(json_text(value, self.stream.encoding), file=self.stream)


def protect_sheet(review: Review, path: Path) -> None:
    """Refuse to write over labels that were typed into an earlier sheet and never read."""
    from probant.spotcheck.sheet import new_labels

    try:
        unread = path.is_file() and bool(new_labels(review, path))
    except ProbantError as error:
        # One slip makes a whole sheet unreadable, and its other labels are no less work.
        unread = error.message.code in ("sheet.at_row", "sheet.malformed", "sheet.two_columns")
    if unread:
        raise ProbantError(Message("sheet.unread", path=path))
