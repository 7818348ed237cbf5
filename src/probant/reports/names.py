"""From a source's name as an author writes it, with its lines or page, to a citation."""

import re
from collections.abc import Callable
from functools import cache
from urllib.parse import unquote

from msgspec.structs import replace

from probant.claims import Citation
from probant.reports.grammar import any_of

Finder = Callable[[str], list[str]]
"""Gives the ids of the sources that answer to a name: none, one or several."""

MAX_RANGE = 100
"""A longer range, such as `[1-999999]`, stays one name, which no source will answer to."""

DOCUMENT_ENDINGS = "txt md pdf csv tsv docx? xlsx? pptx? od[tsp] rtf rst log eml jsonl? html?"
_CODE_ENDINGS = "pyi? [cm]?[jt]sx? go rs java kt rb php c h cc cpp hpp cs swift sh sql toml ya?ml ini cfg conf xml css"
PATH = rf"(?:[A-Za-z]:\\)?[\w./\\~-]{{0,200}}\w\.(?i:{any_of(DOCUMENT_ENDINGS + ' ' + _CODE_ENDINGS)})\b"
URL = r"(?:https?://|www\.|doi:\s?(?=10\.))(?:[^\s<>()\[\]`\0\"]|\([^\s()]{0,100}\)){1,2000}(?<![.,;:!?'»”])"
SOURCE_LABEL = r"(?:sources?|r[ée]f[ée]rences?|r[ée]fs?\.?|citations?|cite)[\s\0]{0,4}:"
NUMBERED = r"(?i:sources?|documents?|doc|r[ée]f(?:[ée]rence)?\.?|passage|extrait)\s?(?:n°\s?|#)?"

_LINES = r"(?P<first>\d{1,9})(?::\d{1,4})?(?:C\d{1,4})?(?:\s?(?:[-–]|to|à)\s?L?(?P<last>\d{1,9})(?:C\d{1,4})?)?"
CELLS = r"\$?[A-Z]{1,3}\$?\d{1,7}(?::\$?[A-Z]{1,3}\$?\d{1,7})?\b"
_SHEET_WORD = r"(?i:sheet|tab|feuille|onglet)\s"
_CELL_WORD = r",?\s(?i:cell(?:ule)?s?|rows?|lignes?)\s"
_SHEET = r"(?:['‘\"“«]\s?[^'’\"”»]{1,40}['’\"”»]|\w[\w .&-]{0,40}?)"
_ROWS = r"\d{1,7}(?:\s?[-–]\s?\d{1,7})?"
_PLACE = re.compile(
    rf"(?:(?::L?|#L|[,:]?\s\(?(?i:lines?|lignes?|ll?\.)\s?|,?\sL){_LINES}(?P<more>(?:,\d{{1,9}}(?:-\d{{1,9}})?)*)"
    r"|(?:#page=|#slide=|[,:]?\s\(?(?i:pages?|pp?\.?|slides?|diapo(?:sitive)?s?\.?)\s?)"
    r"(?P<page>\d{1,6}(?:\s?[-–]\s?\d{1,6})?|(?<=[\s.])[ivx]{1,6}\b)"
    rf"|(?P<after_workbook>)(?:(?:[\]:#!,]\s?|\s(?=\S+!|'))(?:{_SHEET_WORD})?(?P<sheet>{_SHEET}))??"
    rf"(?:[!:#]|,\s|{_CELL_WORD}(?=\D))(?P<cells>{CELLS})(?!!)"
    rf"|,?\s{_SHEET_WORD}(?P<named_sheet>{_SHEET})(?:{_CELL_WORD}(?P<sheet_cells>{CELLS}|{_ROWS})|(?=[,;.)\]]|$))"
    rf"|,?\s(?i:rows?|cell(?:ule)?s?)\s(?P<rows>{CELLS}|{_ROWS})"
    r"|,?\s(?i:§|sections?|para\.?|paragraphe?|chap\.|chapter|chapitre|table)\s?\d[\d.-]{0,9}(?<!\.))"
)
PLACE = re.sub(
    r"\(\?P<\w+>", "(?:", _PLACE.pattern.replace("(?P<after_workbook>)", r"(?i:(?<=xls[xm]|\.ods|\.[ct]sv))")
)
"""Where in a source: `:12-20`, `#L12`, `, lines 3 to 5`, `, p. 4`, `, Budget!B7`, `§2`."""

_NAME_AND_PLACE = re.compile(rf"(.+?)({PLACE})\)?")
_FILE_AND_HEADING = re.compile(
    rf"`?(?P<file>[^,;`]{{1,200}}?\.(?i:{any_of(DOCUMENT_ENDINGS)}))`?(?:,\s|\s?[:>›§—–]\s?|\s-\s)"
    r"(?P<heading>(?:§\s?|section\s|under\s|rubrique\s|partie\s)?[\"“«A-ZÀ-Ý][^\d.;/]{2,100}|(?i:section)\s[^\d.;/]{2,100})"
)
_SHEET_AND_CELLS = re.compile(rf"(.{{1,42}})!({CELLS})")
_QUOTES = "'‘’\"“”«» "
_PREFIX = re.compile(rf"^(?:\^|#(?=\d)|{SOURCE_LABEL}\s*|(?:web|file|doc|id):\s?(?!//)|see\s|voir\s|cf\.?\s)", re.I)
_SEPARATOR = re.compile(rf"(?!{PLACE})(?:\]\s?,?\s?\[|[,;](?!\s?(?:19|20)\d\d\b)|\s(?:and|et(?! al\b)|&)\s)")
_TITLE = re.compile(r"[A-ZÀ-Ý][\w'’-]*(?: [\w'’-]+)+")
_RANGE = re.compile(r"([A-Za-z]{0,6})(\d{1,12})\s?[-–—]\s?\1?(\d{1,12})")
_PUBLICATION = re.compile(
    r"(?!(?:Jan|Feb|Mar(?:ch)?\b|Apr|May\b|June?\b|July?\b|Aug|Sept?|Oct|Nov|Dec))[A-ZÀ-Ý][^\W\d][\w'’ -]{0,40}"
    r"(?:(?: et al\.?| (?:&|and|et) [A-ZÀ-Ý][\w'’-]{1,30}),?|,) (?:19|20)\d\d[a-z]?"
    r"|[A-ZÀ-Ý][^\d()]{1,100} \((?:19|20)\d\d[a-z]?\)"
    r"|(?!ISO|IEC|RFC|EUR|USD|GBP|YTD|JAN|FEB|MAR|APR|MAY|JU[NL]|AUG|SEP|OCT|NOV|DEC)[A-Z]{3,10} (?:19|20)\d\d"
    r"|10\.\d{4,9}/\S+|arXiv:\S+"
)


def is_publication(name: str) -> bool:
    """Whether this is a DOI, or authors with a year."""
    return bool(_PUBLICATION.fullmatch(name))


class Names:
    """Resolves names among the report's own references first, then among the sources. Opens nothing."""

    def __init__(self, find: Finder) -> None:
        self.find = cache(find)
        self.references: dict[str, tuple[Citation, ...]] = {}
        """By label in lower case. A footnote that only comments has no citation."""

    def knows(self, name: str) -> bool:
        """Whether a source or a reference answers to this name, or to this id of a citation."""
        return name.lower() in self.references or bool(self.find(name))

    def cite_all(self, written: str) -> list[Citation]:
        """The citations in a list of names, such as `1, 3-5` or `a.py:12 and s2, p. 4`."""
        located = _NAME_AND_PLACE.fullmatch(written) if len(written) < 500 else None
        if self.knows(written) or (located and self.knows(located[1].strip(_QUOTES))):
            return self.cite(written)
        if file := self.file_before_heading(written):
            return self.cite(file)
        parts = [written] if is_publication(written) or re.fullmatch(URL, written) else _split(written)
        return [citation for part in parts for name in self._expanded(part) for citation in self.cite(name)]

    def file_before_heading(self, written: str) -> str | None:
        """The file in `plan.docx, Staff` or `plan.docx > Staff`, unless what follows is a source or a sheet."""
        found = _FILE_AND_HEADING.fullmatch(written)
        if not found or _NAME_AND_PLACE.fullmatch(written) or any(map(self.knows, _split(found["heading"]))):
            return None
        return found["file"] if self.knows(found["file"]) or re.fullmatch(PATH, found["file"]) else None

    def cite(self, written: str) -> list[Citation]:
        """The citations that one name stands for: several if it is the label of a footnote that names several."""
        name, place = written.strip(), ""
        if in_sheet := self._cite_cells(name):
            return in_sheet
        if not self.knows(name):
            name = _PREFIX.sub("", name.strip("[]<>`\"'“”«» ")).strip("`")
        if (
            (not self.knows(name) or "#page=" in name)
            and len(name) < 500
            and (located := _NAME_AND_PLACE.fullmatch(name))
        ):
            is_port = re.match(URL, name) and located[2].startswith(":")
            name, place = (name, "") if is_port else (located[1].strip("`" + _QUOTES), located[2])
        spellings = [name, *_other_spellings(name)]
        known = next(filter(self.knows, spellings), name)
        citations = self.references.get(known.lower())
        if citations is None:
            ids = self.find(known)
            is_title = bool(_TITLE.fullmatch(name) and re.search(r"\bp(?:p|ages?)?\b", place))
            external = len(ids) != 1 and (bool(re.match(URL, name)) or is_publication(name) or is_title)
            citations = (Citation(ids[0] if len(ids) == 1 else name, external=external),) if name else ()
        return [placed for citation in citations for placed in at_place(citation, place)]

    def _cite_cells(self, written: str) -> list[Citation]:
        """`Budget!B7` is in the workbook that has such a sheet, else in the file of that name."""
        found = _SHEET_AND_CELLS.fullmatch(_PREFIX.sub("", written).strip("`"))
        if not found or re.search(r"\.(?:xls[xm]|ods|[ct]sv)\b", found[1], re.I):
            return []
        sheet, cells = found[1].strip(_QUOTES), found[2].replace("$", "")
        if not (ids := self.find(f"{sheet}!")) and len(files := self.find(sheet)) == 1:
            return [Citation(files[0], cells=cells)]
        return [Citation(ids[0] if len(ids) == 1 else f"{sheet}!", sheet=sheet, cells=cells)]

    def _expanded(self, name: str) -> list[str]:
        ends = _RANGE.fullmatch(_PREFIX.sub("", name))
        if ends and not self.knows(name) and 0 < int(ends[3]) - int(ends[2]) < MAX_RANGE:
            return [f"{ends[1]}{number}" for number in range(int(ends[2]), int(ends[3]) + 1)]
        return [name]


def at_place(citation: Citation, place: str) -> list[Citation]:
    """The citation narrowed to a page, cells or lines: one for each range of `:3,10-12`."""
    match = _PLACE.fullmatch(place)
    if match and match["page"]:
        return [replace(citation, page=match["page"])]
    if match and (match["cells"] or match["named_sheet"] or match["rows"]):
        sheet = (match["sheet"] or match["named_sheet"] or "").strip(_QUOTES)
        cells = (match["cells"] or match["sheet_cells"] or match["rows"] or "").replace("$", "")
        return [replace(citation, sheet=sheet or None, cells=cells or None)]
    if not match or not match["first"]:
        return [citation]
    ranges = [(match["first"], match["last"]), *re.findall(r",(\d+)-?(\d*)", match["more"])]
    bounds = [(int(first), int(last or first)) for first, last in ranges]
    return [replace(citation, lines=(min(pair), max(pair))) for pair in bounds]


def _split(written: str) -> list[str]:
    # The commas of `a.py:3,10` and the "and" of two authors separate nothing.
    pieces = (piece.strip() for piece in written.split(";"))
    whole = re.compile(rf"\S+?:\d+(?:-\d+)?(?:,\d+(?:-\d+)?)+|{_PUBLICATION.pattern}(?:{PLACE})?")
    parts = (part for piece in pieces for part in ([piece] if whole.fullmatch(piece) else _SEPARATOR.split(piece)))
    return [part.strip() for part in parts if part.strip()]


def _other_spellings(name: str) -> list[str]:
    if re.match(URL, name):
        bare = re.sub(r"[?&]utm_\w+=[^&#]*|#.*", "", name)
        return [bare, bare.rstrip("/"), bare + "/"]
    path = unquote(re.sub(r"^(?:file://|sandbox:|F:)|(?<=\w)#[\w-]+$", "", name))
    return [path, re.sub(rf"^{NUMBERED}[_-]?(?=s?\d)", "", name), name.replace(" ", "")]
