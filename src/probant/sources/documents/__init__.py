"""Documents to their content. The bytes tell the format, since names mislead."""

import re
from pathlib import PurePath

from probant.decoding import decode
from probant.sources.documents.content import Content, Unreadable

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_BINARY_SUFFIXES = frozenset(
    ".pdf .docx .docm .dotx .pptx .ppsx .xlsx .xlsm .xlsb .ods .odt .odp .doc .xls .ppt .rtf".split()  # noqa: SIM905
)
_PDF = re.compile(rb"\s*%PDF-\d")
_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*+<(?:!doctype html|html[\s>])", re.I)
_OFFICE = re.compile(
    rb"PK\x03\x04.{26}(?:\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/|mimetypeapplication/vnd\.oasis)", re.S
)
_COMPOUND = b"\xd0\xcf\x11\xe0"


def is_document(name: str, data: bytes) -> bool:
    """Whether the file is meant as a document rather than as plain text."""
    suffix = PurePath(name).suffix.lower()
    return suffix in _BINARY_SUFFIXES or bool(_PDF.match(data) or _OFFICE.match(data)) or is_web_page(name, data)


def is_web_page(name: str, data: bytes) -> bool:
    suffix = PurePath(name).suffix.lower()
    # A template or a component, such as `page.php`, is code.
    return (suffix in _PAGE_SUFFIXES and bool(data)) or (suffix in ("", ".txt") and bool(_PAGE.match(data)))


def read_document(name: str, data: bytes, opening_only: bool = False) -> Content:
    """Raises Unreadable. With `opening_only`, a reader may stop after the first pages."""
    try:
        return _read(PurePath(name).suffix.lower(), data, opening_only)
    except (Unreadable, ImportError):
        raise
    except (MemoryError, RecursionError) as error:
        raise Unreadable("expands") from error
    except Exception as error:  # On a damaged file, each library raises whatever it meets.
        raise Unreadable("damaged") from error


def _read(suffix: str, data: bytes, opening_only: bool) -> Content:
    if _PDF.match(data) or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from probant.sources.documents.pdf import read_pdf

        return read_pdf(data, opening_only)
    if data.startswith(b"PK"):
        return _read_archive(data)
    if data.startswith((_COMPOUND, b"{\\rtf")):
        raise Unreadable("locked" if "EncryptedPackage".encode("utf-16-le") in data else "old_format")
    # Programs export tables as HTML under the name of a workbook. As `.pdf`, it is an error page.
    is_export = suffix in (".xls", ".doc") and data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<")
    text = decode(data)
    if text is None or not data:
        raise Unreadable("damaged")
    if suffix in _BINARY_SUFFIXES and not is_export:
        raise Unreadable("mislabelled", suffix=suffix)
    from probant.sources.documents.html import read_html

    return read_html(text)


def _read_archive(data: bytes) -> Content:
    from probant.sources.documents.archive import identity, open_archive

    archive = open_archive(data)
    names = archive.namelist()
    folders = {name.partition("/")[0] for name in names}
    if "content.xml" in names:
        from probant.sources.documents.opendocument import read_opendocument

        content = read_opendocument(archive)
    elif "word" in folders:
        from probant.sources.documents.docx import read_docx

        content = read_docx(data)
    elif "ppt" in folders:
        from probant.sources.documents.pptx import read_pptx

        content = read_pptx(data)
    elif "xl" in folders and "xl/workbook.bin" not in names:
        from probant.sources.documents.xlsx import read_xlsx

        content = read_xlsx(data)
    else:
        raise Unreadable("old_format" if "xl" in folders else "damaged")
    content.identity = identity(archive)
    return content
