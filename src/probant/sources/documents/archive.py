"""The ZIP archives of XML that office documents are: what to refuse before a library opens one."""

import io
import re
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from probant.sources.documents.content import Identity, Unreadable

MAX_EXPANDED_BYTES = 500_000_000
# The most repetitive real sheets shrink about 100 times; a run of one byte, 1,000 times.
MAX_EXPANSION = 250
_ALWAYS_SAFE_BYTES = 20_000_000
# Sheets are read a row at a time; other parts are held whole, at about 200 bytes a tag.
_MOST_TAGS_HELD = 4_000_000
_MOST_TAGS_STREAMED = 25_000_000
_MOST_TAGS_IN_A_ROW = 1_000_000
_SHEET = re.compile(r"xl/(?:worksheets/|sharedStrings|calcChain|pivotCache/)")
_CHUNK = 1 << 20


def open_archive(data: bytes) -> ZipFile:
    """The archive, once it is known to fit in memory. Nothing is written to disk."""
    archive = ZipFile(io.BytesIO(data))
    members = archive.infolist()
    if any(member.flag_bits & 1 or member.filename == "encrypted-package" for member in members):
        raise Unreadable("locked")
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise Unreadable("damaged")
    expanded = sum(member.file_size for member in members)
    if expanded > min(MAX_EXPANDED_BYTES, max(_ALWAYS_SAFE_BYTES, MAX_EXPANSION * len(data))):
        raise Unreadable("expands")
    if b"encryption-data" in head(archive, "META-INF/manifest.xml"):
        raise Unreadable("locked")
    is_ods = b"spreadsheet" in head(archive, "mimetype")
    held = streamed = 0
    for member in members:
        tags = sum(_tags(archive, member.filename))
        if _SHEET.match(member.filename) or (is_ods and member.filename == "content.xml"):
            streamed += tags
        else:
            held += tags
    if held > _MOST_TAGS_HELD or streamed > _MOST_TAGS_STREAMED:
        raise Unreadable("expands")
    return archive


def head(archive: ZipFile, part: str) -> bytes:
    """The start of a part, if it is there."""
    if part not in archive.namelist():
        return b""
    with archive.open(part) as file:
        return file.read(_CHUNK)


def _tags(archive: ZipFile, part: str) -> Iterator[int]:
    """Reading in pieces also shows up a size that was declared falsely: its checksum fails."""
    with archive.open(part) as file:
        chunk = file.read(_CHUNK)
        is_xml = chunk[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \r\n\t").startswith(b"<") and not part.endswith(".svg")
        in_one_row = 0
        while chunk:
            # No office program declares entities, and they multiply text.
            if is_xml and b"<!ENTITY" in chunk:
                raise Unreadable("expands")
            tags = chunk.count(b"<") * is_xml
            in_one_row = 0 if b"row>" in chunk or not part.startswith("xl/worksheets/") else in_one_row + tags
            if in_one_row > _MOST_TAGS_IN_A_ROW:
                raise Unreadable("expands")
            yield tags
            chunk = file.read(_CHUNK)


def identity(archive: ZipFile) -> Identity:
    """From the properties of an Office or OpenDocument file. Their dates are the file's, not the work's."""
    properties = head(archive, "docProps/core.xml") or head(archive, "meta.xml") or b"<none/>"
    found = [(local(element.tag), element.text) for element in fromstring(properties).iter() if element.text]
    return Identity(
        titles=[text for tag, text in found if tag == "title"],
        authors=[text for tag, text in found if tag in ("creator", "initial-creator")],
        addresses=[text for tag, text in found if tag == "identifier"],
    )


@cache
def local(name: object) -> str:
    """A tag without its namespace."""
    return str(name).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute in any namespace."""
    return default if element is None else next((v for k, v in element.items() if local(k) == name), default)
