"""A report's file, of any format, as the text that claims are read from."""

from pathlib import Path

from probant.decoding import decode, read_bytes
from probant.errors import ProbantError
from probant.messages import Message
from probant.sources.documents import is_document, read_document
from probant.sources.documents.content import Unreadable
from probant.sources.documents.writing import report_text

MAX_REPORT_BYTES = 50_000_000


def read_report_file(path: Path) -> str:
    """Text as it is; a Word file, a web page or a PDF as Markdown. Raises ProbantError."""
    return report_from_bytes(str(path), read_bytes(path, MAX_REPORT_BYTES))


def report_from_bytes(name: str, data: bytes) -> str:
    """The same for a file's content. `name` stands for it in an error, and its suffix settles doubts."""
    if len(data) > MAX_REPORT_BYTES:
        raise ProbantError(Message("source.oversized", path=name, megabytes=MAX_REPORT_BYTES // 10**6))
    if not is_document(name, data):
        if (text := decode(data)) is None:
            raise ProbantError(Message("source.binary", path=name))
        return text
    try:
        content = read_document(name, data)
        if content.scanned:  # Its claims would go uncounted.
            raise Unreadable("scanned_pages", pages=content.scanned_pages, count=len(content.scanned))
        return report_text(content)
    except Unreadable as refusal:
        raise ProbantError(refusal.about(name)) from refusal
