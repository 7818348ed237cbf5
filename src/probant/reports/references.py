"""Reference lists and footnotes: what each label stands for, and which entries state facts of their own."""

import re
from collections import Counter
from dataclasses import replace

from probant.claims import Citation
from probant.reports.blocks import Block
from probant.reports.grammar import any_of, has_figure, has_verb
from probant.reports.markers import SUPERSCRIPTS, find_markers
from probant.reports.markup import shown
from probant.reports.names import PATH, URL, Names

_TITLES = any_of("""
    sources? r[ée]f[ée]rences? citations? bibliograph(?:y|ie) works~cited (?:foot|end)notes further~reading
    webographie documents~(?:consulted|consultés|cités) notes~de~bas~de~page
""")
_TITLE = re.compile(
    rf"\W*(?:(?:key|main|principales|notes\s(?:and|et))\s)?{_TITLES}"
    rf"(?:\s(?:used|cited|consulted|(?:utilis|cit|consult)ée?s|bibliographiques|(?:and|et|&)\s\w+))?\W*",
    re.I,
)
_LABEL = re.compile(
    r"[\s\0]*(?:\[(?P<note>\^)?(?P<label>[^\[\]]{1,100})\](?![(\[])\0*(?P<colon>\s?:)?"
    r"|(?P<raised>[⁰¹²³⁴-⁹]{1,3})|<sup>(?P<sup>\d{1,3})</sup>|(?P<id>[sS]\d{1,3})\0*\s?[:=—–-])[\s\0]*"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_BIBLIOGRAPHIC = re.compile(r"\((?:19|20)\d\d[a-z]?[,)]|\bet al\b|\b(?:pp?|vol)\.\s?\d|^[\w'’-]+, [A-Z]\.|\bISBN\b")


def read_references(view: str, blocks: list[Block], names: Names) -> list[Block]:
    """Teach `names` the report's references, and return the blocks that are left to read as prose."""
    labels = [_LABEL.match(view, *block.span) for block in blocks]
    uses = Counter(re.findall(r"\w+", " ".join(re.findall(r"\[[^\[\]]{1,100}\]", view)).lower()))
    uses.subtract(label["label"].lower() for label in labels if label and label["label"])
    prose, in_list, entries = [], False, 0
    for block, label in zip(blocks, labels, strict=True):
        text = shown(view[slice(*block.span)])
        if block.kind != "row" and len(text) < 50 and _TITLE.fullmatch(text):
            in_list, entries = True, 0
            continue
        in_list = in_list and block.kind != "heading" and not text.endswith(":")
        if block.kind == "row" or not (in_list or (label and _defines(label, uses, names))):
            prose.append(block)
            continue
        entries += 1
        start = label.end() if label else block.span[0]
        body = view[start : block.span[1]]
        key = _key(label) if label else block.number or (str(entries) if block.kind == "item" else "")
        is_note = bool(label and label["note"])
        citations, states_fact = _read_entry(body, key, is_note, names)
        if key and (label or block.number or not names.find(key)) and (citations or is_note):
            names.references.setdefault(key, citations)
        if citations and (year := _YEAR.search(body)) and (author := re.match(r"[^\W\d][\w'’ -]*\w", shown(body))):
            for form in ("{}, {}", "{} {}", "{} et al., {}", "{} et al. {}"):
                names.references.setdefault(form.format(author[0], year[0]).lower(), citations)
        if states_fact:
            prose.append(replace(block, span=(start, block.span[1])) if is_note or not names.find(key) else block)
            in_list = in_list and bool(key)
    return prose


def _key(label: re.Match[str]) -> str:
    return (label["label"] or label["sup"] or label["id"] or label["raised"].translate(SUPERSCRIPTS)).lower()


def _defines(label: re.Match[str], uses: Counter[str], names: Names) -> bool:
    """Outside a reference list, `[1] ...` may as well be a claim with its citation in front."""
    if label["id"]:
        return False
    body = label.string[label.end() : label.endpos]
    if label["note"] or label["raised"] or label["sup"] or re.match(rf"<?`?(?:{URL}|{PATH})", body):
        return bool(body)
    is_used = uses[_key(label)] > 0 and bool(body)
    return is_used and (not names.find(_key(label)) or bool(_BIBLIOGRAPHIC.search(body) or re.search(URL, body)))


def _read_entry(body: str, key: str, is_note: bool, names: Names) -> tuple[tuple[Citation, ...], bool]:
    """An entry's citations, and whether it is also a statement to check."""
    text = shown(body)
    markers = list(find_markers(body, names))
    named = [citation for marker in markers for citation in marker.citations]
    supplied = [citation for citation in named if names.find(citation.source)]
    if not supplied and len(text) < 200:
        # A name with spaces in it, or a bare stem, alone or before a comment.
        first = names.cite(re.split(r"\s[—–-]\s|\s\(|:\s", text)[0].rstrip("."))
        supplied = [citation for citation in first if names.find(citation.source)]
    edges = [0, *(edge for marker in markers for edge in marker.span), len(body)]
    rest = shown(" ".join(body[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    has_address = any(citation.external for citation in named) or bool(re.search(URL, body))
    is_title = bool(_BIBLIOGRAPHIC.search(text)) or (has_address and not (is_note and rest.endswith(".")))
    is_sentence = text.endswith(".") and not named and not supplied and (is_note or not _YEAR.search(text[-7:]))
    states_fact = not is_title and (
        (has_verb(rest) and len(rest.split()) > 2)
        or (is_sentence and (is_note or len(rest.split()) > 5 or has_figure(_YEAR.sub("", rest))))
    )
    if supplied:
        return tuple(supplied), states_fact
    paths = [citation for citation in named if re.fullmatch(PATH, citation.source) and not citation.external]
    if key and (ids := names.find(key)) and (not paths or key in ids):
        return tuple(names.cite(key)), states_fact
    if named or states_fact or not text:
        return tuple(paths or named), states_fact
    return (Citation(text, external=not re.fullmatch(PATH, text)),), False
