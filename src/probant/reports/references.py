"""Reference lists and footnotes: what each label stands for, and which entries state facts of their own."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from probant.claims import Citation
from probant.reports.blocks import Block
from probant.reports.grammar import any_of, has_figure, has_verb
from probant.reports.markers import SUPERSCRIPTS, find_markers, words_around
from probant.reports.markup import BLANK, shown, trimmed
from probant.reports.names import DOCUMENT_ENDINGS, PATH, SOURCE_LABEL, URL, Names, at_place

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
_ENTRY_BREAKS = [re.compile(r'[.?]\s|[“”"«»]'), re.compile(r'[.,?]\s|[“”"«»()]|\s[—–-]\s')]
_NUMBER = re.compile(r"\[\d{1,3}\]")
_PACKED = re.compile(rf"\0*{SOURCE_LABEL}[\s\0]*\[1\]:?\s(?!and\b|et\b)[\w`<]", re.I)
_AUTHOR = re.compile(r"[\w'’-]+, [A-Z]\..{0,200}\b(?:19|20)\d\d\b")
_BIBLIOGRAPHIC = re.compile(r"\((?:19|20)\d\d[a-z]?[,)]|\bet al\b|\b(?:pp?|vol)\.\s?\d|^[\w'’-]+, [A-Z]\.|\bISBN\b")


def read_references(view: str, blocks: list[Block], names: Names) -> list[Block]:
    """Teach `names` the report's references, and return the blocks that are left to read as prose."""
    blocks = [piece for block in blocks for piece in _unpacked(view, block)]
    labels = [_LABEL.match(view, *block.span) for block in blocks]
    uses = Counter(re.findall(r"\w+", " ".join(re.findall(r"\[[^\[\]]{1,100}\]", view)).lower()))
    uses.subtract(label["label"].lower() for label in labels if label and label["label"])
    prose, in_list, position = [], False, 0
    for block, label in zip(blocks, labels, strict=True):
        text = shown(view[slice(*block.span)])
        if block.kind == "row":
            prose += [] if in_list and _read_row(view, block, names) else [block]
        elif len(text) < 50 and _TITLE.fullmatch(text):
            in_list, position = True, 0
        else:
            in_list = in_list and block.kind != "heading" and not text.endswith(":")
            position += block.kind == "item" and not block.parent
            is_untitled_entry = block.group == blocks[-1].group and uses[block.number] and _is_only_a_work(text)
            if in_list or is_untitled_entry or (label and _defines(label, uses, names)):
                prose += _take_entry(view, block, label, str(position), uses, names)
            else:
                prose.append(block)
    return prose


def _unpacked(view: str, block: Block) -> list[Block]:
    """A whole list on one line, "Sources: [1] a.txt, [2] b.txt", as its title and its entries."""
    start, end = block.span
    if block.kind != "text" or not _PACKED.match(view, start, end):
        return [block]
    cuts = [start, *(label.start() for label in _NUMBER.finditer(view, start, end)), end]
    return [replace(block, span=trimmed(view, span, BLANK + ",;")) for span in pairwise(cuts)]


def _is_only_a_work(text: str) -> bool:
    return "[" not in text and bool(re.fullmatch(rf"`?(?:{URL}|{PATH})`?", text) or _AUTHOR.match(text))


def _take_entry(
    view: str, block: Block, label: re.Match[str] | None, position: str, uses: Counter[str], names: Names
) -> list[Block]:
    """Record what the entry stands for. Return what there is to check in it, if anything."""
    start = label.end() if label else block.span[0]
    body = view[start : block.span[1]]
    key = _key(label) if label else block.number
    is_note = bool(label and label["note"])
    citations, states_fact = _read_entry(body, key, is_note, names)
    if not (label or uses[key] or _names_something(body, citations, key, names)):
        # Under "Sources", an uncited line with a figure may be about the sources of a river or of income.
        states_fact = states_fact or has_figure(_YEAR.sub("", body))
    elif not key and block.kind == "item" and not block.parent and not names.find(position):
        key = position
    if key and (citations or is_note):
        names.references.setdefault(key, citations)
    if citations and (year := _YEAR.search(body)) and (author := re.match(r"[^\W\d][\w'’ -]*\w", shown(body))):
        for form in ("{}, {}", "{} {}", "{} et al., {}", "{} et al. {}", "{} ({})", "{} et al. ({})"):
            names.references.setdefault(form.format(author[0], year[0]).lower(), citations)
    if not states_fact:
        return []
    return [block if names.find(key) and not is_note else replace(block, span=(start, block.span[1]))]


def _read_row(view: str, row: Block, names: Names) -> bool:
    """Take a row of a table of sources as an entry, if it names one."""
    first, *others = (view[slice(*cell)] for cell in row.cells)
    key = shown(first).strip("[]^").lower()
    body = " ".join(others)
    citations, _ = _read_entry(body, key, False, names)
    if re.fullmatch(r"s?\d{1,3}", key) and _names_something(body, citations, "", names):
        names.references.setdefault(key, citations)
        return True
    return bool(names.find(key.strip("`")))


def _names_something(body: str, citations: tuple[Citation, ...], key: str, names: Names) -> bool:
    supplied = any(names.find(citation.source) not in ([], names.find(key)) for citation in citations)
    return supplied or bool(re.search(rf"{URL}|\w\.{any_of(DOCUMENT_ENDINGS)}\b", body) or _BIBLIOGRAPHIC.search(body))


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


def _work_in(entry: str, names: Names) -> list[Citation]:
    """The supplied work that an entry names: as a whole, by its DOI, by its title, or by its first author and year."""
    entry = re.sub(r"\[([^\[\]]+)\]\(\S+\)", r"\1.", entry[:1000])
    page = re.search(r",?\s(?:p\.|page)\s?\d{1,6}(?=\.?$)", entry)
    pieces = [piece.strip(" .,") for marks in _ENTRY_BREAKS for piece in marks.split(entry)]
    author, year = re.match(r"(?:[A-Z]\.[ -]?)*([^\W\d][^\d,.(:]*\w)", entry), _YEAR.search(entry)
    signed = [f"{author[1]} ({year[0]})"] if author and year and not has_verb(author[1]) else []
    for name in (entry, *re.findall(r"\b10\.\d{4,9}/\S+", entry), *(p for p in pieces if " " in p), *signed):
        if len(ids := names.find(name)) == 1:
            return at_place(Citation(ids[0]), page[0] if page else "")
    return []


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
    supplied = supplied or _work_in(text, names)
    rest = words_around(body, markers)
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
