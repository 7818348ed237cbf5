"""Keeping other people's text from acting on a terminal, whatever the terminal's encoding."""

import json
import re
import unicodedata

import msgspec

# Controls, direction overrides, invisible tags, the surrogates of undecodable file names, and what XML forbids.
_ACTIVE = re.compile(
    "[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff\U000e0000-\U000e007f]"
)
_LINE_BREAK = re.compile("\r\n|[\r\f\v\u2028\u2029]")
_BLANKS = re.compile("[ \t\n\r\f\v\u2028\u2029]+")
_NOT_ASCII = re.compile("[^\0-\x7e]")
_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "«": '"', "»": '"', "–": "-", "—": "-", "−": "-"})


def plain(text: str) -> str:
    """`text` on one line, with each character that a terminal would obey written out, as in `<U+001B>`."""
    return _ACTIVE.sub(_written_out, _BLANKS.sub(" ", text).strip())


def plain_lines(text: str) -> str:
    """Like `plain`, but spaces, tabs and line breaks are kept."""
    return _ACTIVE.sub(_written_out, _LINE_BREAK.sub("\n", text))


def clipped(text: str, longest: int) -> str:
    """`plain(text)`, cut at a word and ended with an ellipsis if it is too long."""
    text = plain(text)
    return text if len(text) <= longest else text[:longest].rsplit(" ", 1)[0] + " …"


def _written_out(match: re.Match[str]) -> str:
    return match[0] if match[0] in "\n\t" else f"<U+{ord(match[0]):04X}>"


def json_text(value: object, encoding: str = "utf-8") -> str:
    """`value` as one line of JSON, safe to print in `encoding` and to read back as UTF-8."""
    escaped = _ACTIVE if encoding.lower().replace("-", "") == "utf8" else _NOT_ASCII
    return escaped.sub(lambda match: json.dumps(match[0])[1:-1], msgspec.json.encode(value).decode())


def nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """A codec error handler that writes `é` as `e`, and `?` for a character with no likeness in ASCII."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    parts = unicodedata.normalize("NFKD", error.object[error.start : error.end].translate(_LOOKALIKES))
    return "".join(c if c.isascii() else "?" for c in parts if not unicodedata.combining(c)), error.end
