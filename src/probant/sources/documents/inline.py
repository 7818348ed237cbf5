"""Links, note marks and superscripts inside a block's text: citations in a report, noise in a source."""

import re
from urllib.parse import quote

_RAISED = str.maketrans("0123456789-–−,", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻˒")
_LINK = re.compile(r"\x02([^\x02\x03]*)\x03([^\x04]*)\x04")
_NOTE = re.compile(r"\x05([^\x06]*)\x06")
_NUMBERS = re.compile(r"[-−]?\d{1,3}(?:[,–-] ?\d{1,3})*")
# After a unit, a letter or 10, a raised number is a power.
_NOTE_NUMBER = re.compile(
    r"(?=[⁰¹²³⁴-⁹])(?:(?<=[^\W\d]{3})|(?<=[.,;:!?%€$”\"»\s])|(?<=\d\d)(?<!\b10)|^)[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹˒⁻]*+(?![^\W\d])"
    r"(?: (?=[.,]))?"
)
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1f\xad\u200b\u2060\ufeff\ufffe]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_SPACES = re.compile(r"[^\S\u00a0\u202f]+")
_ODD = re.compile("[⁰¹²³⁴-⁹ﬀ-ﬄ]")


def link(label: str, target: str | None) -> str:
    if not target or target.startswith(("#", "javascript:", "data:")) or "\x02" in label or not label.strip():
        return label
    return f"\x02{label}\x03{quote(target.strip(), safe=':/?#@!$&*+,;=%~')}\x04"


def note(label: str) -> str:
    """The call of a footnote."""
    return f"\x05{label}\x06"


def raised(text: str) -> str:
    """A superscript. Left as digits, the note in "310¹" would change the figure."""
    if _NUMBERS.fullmatch(bare := text.strip()):
        return text.replace(bare, bare.replace(" ", "").translate(_RAISED))
    return note(bare) if re.fullmatch(r"\[[^\[\]]{1,30}\]", bare) else text


def as_source(text: str) -> str:
    """The words alone, on one line."""
    if not text.isprintable():
        text = _UNSEEN.sub("", _NOTE.sub("", _LINK.sub(r"\1", text)))
    if not text.isascii() and _ODD.search(text):
        text = _NOTE_NUMBER.sub("", text).translate(_LIGATURES)
    return _one_line(text)


def as_markdown(text: str) -> str:
    """The words with their links and notes, on one line."""
    text = _LINK.sub(_markdown_link, text)
    text = _NOTE.sub(lambda call: call[1] if call[1].startswith("[") else f"[^{call[1]}]", text)
    return _one_line(_UNSEEN.sub("", text).translate(_LIGATURES))


def _markdown_link(found: re.Match[str]) -> str:
    label = found[1].strip()
    return found[1].replace(label, label if label == found[2] else f"[{label}]({found[2]})")


def _one_line(text: str) -> str:
    return text.strip() if text.isprintable() and "  " not in text else _SPACES.sub(" ", text).strip()
