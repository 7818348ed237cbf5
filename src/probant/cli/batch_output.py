"""Where a batch's records go: a file that can be continued, a stream, or one document."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from probant.batch.records import ErrorRecord, Record
from probant.batch.resume import State, holds_results, open_results
from probant.cases import BadCase, Case
from probant.cli.streams import STANDARD_STREAM, Format, open_output, write_result
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.render.plain import json_text, plain


class Destination(NamedTuple):
    """`add` takes a record and its case's title; `note`, a sentence on the whole batch."""

    add: Callable[[Record, str], None]
    note: Callable[[str], None] = lambda sentence: None
    earlier: Callable[[Iterator[Case | BadCase]], Iterator[Record]] = lambda cases: iter(())
    is_terminal: bool = False


@contextmanager
def open_destination(
    path: Path | None, output_format: Format, lang: Language, state: State, *, overwrite: bool
) -> Iterator[Destination]:
    """Only a file in JSON can be continued. A file in another format is written anew, once the batch has ended."""
    if output_format == "json" and path and path != STANDARD_STREAM and (path.is_file() or not path.exists()):
        with open_results(path, state, overwrite=overwrite) as results:
            yield Destination(lambda record, title: results.add(record), earlier=results.earlier)
        return
    if path and not overwrite and holds_results(path):
        raise ProbantError(Message("batch.other_format", path=path, format=output_format))
    with open_output(path) as stream:
        if output_format in ("json", "text"):
            yield Destination(partial(_write, stream, output_format, lang), is_terminal=stream.isatty())
            return
        from probant.render.document import open_document

        with open_document(stream, output_format, lang) as document:

            def add(record: Record, title: str) -> None:
                if isinstance(record, ErrorRecord):
                    document.add_error(title, record.error)
                else:
                    document.add(record, title)

            yield Destination(add, document.notes.append)


def title_of(case: Case | BadCase, lang: Language) -> str:
    """What heads a case's result."""
    return Message("cli.case_title", line=case.line, id="-" if case.id is None else case.id).say(lang)


def _write(stream: TextIO, output_format: Format, lang: Language, record: Record, title: str) -> None:
    if output_format == "json":
        print(json_text(record, stream.encoding), file=stream, flush=True)
    elif isinstance(record, ErrorRecord):
        print(plain(record.error), file=stream, flush=True)
    else:
        print(f"\n== {plain(title)}", file=stream)
        write_result(record, stream, output_format, lang)
