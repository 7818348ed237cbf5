"""Where a command reads and writes: files or standard streams."""

import codecs
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TextIO

from rich.console import Console

from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.render.plain import json_text, nearest_ascii, plain
from probant.results import Result

Format = Literal["text", "json", "html", "markdown", "junit"]
_FORMATS_BY_SUFFIX: dict[str, Format] = {
    ".json": "json",
    ".jsonl": "json",
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".xml": "junit",
}

STANDARD_STREAM = Path("-")


class Terminal(Console):
    """A console that leaves a closed pipe to `main`: rich would exit with 1, which means "flagged"."""

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def prepare_streams() -> None:
    """Let any text be printed, whatever the encoding of the console or pipe."""
    codecs.register_error("nearest_ascii", nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest_ascii")


def tell(message: Message, lang: Language) -> None:
    """Say one line on standard error."""
    print(plain(message.say(lang)), file=sys.stderr)


def format_for(path: Path | None) -> Format | None:
    """The format that a file's name asks for, if any."""
    return _FORMATS_BY_SUFFIX.get(path.suffix.lower()) if path else None


def write_result(result: Result, stream: TextIO, output_format: Format, lang: Language) -> None:
    """Write one result and flush it."""
    if output_format == "json":
        print(json_text(result, stream.encoding), file=stream, flush=True)
    elif output_format == "text":
        from probant.render.terminal import show_result

        show_result(result, Terminal(file=stream), lang)
    else:
        from probant.render.document import open_document

        with open_document(stream, output_format, lang) as document:
            document.add(result)


def input_name(path: Path, lang: Language) -> str:
    """What messages call the input at `path`."""
    return Message("cli.standard_input").say(lang) if path == STANDARD_STREAM else plain(str(path))


def open_input(path: Path) -> io.BufferedReader:
    """The bytes of a file, or of standard input for `-`."""
    try:
        # A reader of its own: Python aborts if it exits while a thread is waiting on `sys.stdin`.
        return io.BufferedReader(io.FileIO(0, closefd=False) if path == STANDARD_STREAM else io.FileIO(path))
    except FileNotFoundError as error:
        raise ProbantError(Message("source.missing", path=path)) from error
    except OSError as error:
        if path.is_dir():
            raise ProbantError(Message("source.folder", path=path)) from error
        raise ProbantError(Message("source.unreadable", path=path, cause=error.strerror)) from error


@contextmanager
def open_output(path: Path | None, inputs: Iterable[Path] = ()) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only once the block has ended well.

    Raises ProbantError at once if `path` is one of `inputs` or cannot be written.
    """
    try:
        if path is None or path == STANDARD_STREAM:
            yield sys.stdout
            sys.stdout.flush()
        elif path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/null, must be written to and not replaced.
            with path.open("w", encoding="utf-8") as stream:
                yield stream
        else:
            protect_inputs(path, inputs)
            with _replacing(path.resolve()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ProbantError(Message("cli.cannot_write", path=path or "-", detail=error.strerror)) from error


def protect_inputs(output: Path | None, inputs: Iterable[Path]) -> None:
    """Raises ProbantError if `output` is the same file as one of `inputs`."""
    # Pathlib's test raises on a name that is too long.
    is_file = output is not None and output != STANDARD_STREAM and os.path.isfile(output)  # noqa: PTH113
    if output and is_file and any(_same_file(output, other) for other in inputs):
        raise ProbantError(Message("cli.output_is_input", path=output))


def _same_file(path: Path, other: Path) -> bool:
    if other == STANDARD_STREAM:
        return os.path.samestat(path.stat(), os.fstat(0))
    return other.exists() and path.samefile(other)


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    stream = partial.open("x", encoding="utf-8", newline="\n")
    try:
        with stream:
            if path.exists():
                shutil.copymode(path, partial)
            yield stream
        partial.replace(path)
    except BaseException:
        partial.unlink()
        raise
