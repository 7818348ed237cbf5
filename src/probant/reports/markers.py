"""Finding what may be a citation in running text. `citations.py` then reads the words around it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from probant.claims import Citation, Span
from probant.reports.chatgpt import TURN, lenticular_citations, widget_citations
from probant.reports.grammar import any_of, has_verb
from probant.reports.markup import shown
from probant.reports.names import (
    CELLS,
    DOCUMENT_ENDINGS,
    NUMBERED,
    PATH,
    PLACE,
    SOURCE_LABEL,
    URL,
    Names,
    is_publication,
)


class Marker(NamedTuple):
    """Characters that point to sources."""

    span: Span
    citations: list[Citation]
    role: Literal["mark", "pointer", "mention"]
    """A mark (`[1]`) is no part of its sentence. A pointer (a link, `a.py:3`) cites, and may be words too.
    A mention (`a.py`) cites only where the words around it say so."""
    words: str = ""
    """What stands for it, if it turns out to be part of its sentence."""


SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")
ATTRIBUTING = r"(?:according\sto|selon|d['’]après)"
_INSIDE = r"(?:[^\[\]]|\[[^\[\]]{0,40}\])"
_TARGET = r"(?:[^()\s<>]|\([^()\s]{0,100}\)){1,2000}"
_BARE_NAME = rf"{PATH}|[\w./-]{{0,200}}[^\W\d](?=[:#]L?\d)|{NUMBERED}s?\d{{1,4}}\b|[^\W\d]{{1,20}}[_-]?\d{{1,4}}\b"
_LINE_RANGE = r"(?i:lines?|lignes?|pages?|pp?\.|slides?|diapositives?)\s\d{1,9}(?:\s?(?:[-–]|to|à)\s?\d{1,9})?"
_NAME = r"(?:O['’])?[A-ZÀ-Ý][^\W\d]{1,30}(?:-[^\W\d]{1,30})?"
_NO_NAME = any_of("Selon See Voir Cf In Dans The L[ea]s? As Per From But However And Et Mais Pour For Source Since Par")
_AUTHORS = rf"(?!{_NO_NAME}\b){_NAME}(?:\s(?:(?:of|for|d[eu]s?|and|et|&)\s)?{_NAME}){{0,4}}(?:\set\sal\.?)?"
_SHAPES = (
    rf"(?P<code>``[^`].{{0,500}}?``|`[^`]{{1,500}}`)(?P<code_place>{PLACE})?",
    rf"\[(?P<label>{_INSIDE}{{0,300}}+)\]\(<?(?P<target>{_TARGET})>?(?:\s\"[^\"]{{0,300}}\")?\)",
    r'<a\s[^<>]{0,200}?href="(?P<href>[^"]{1,2000})"[^<>]{0,200}>(?P<anchor>[^<]{0,300})</a>',
    r"\[(?P<text>[^\[\]\d]{2,300})\]\[(?P<key>[^\[\]]{1,100})\]",
    r"\[(?P<first>\d{1,3})\]\s?[-–]\s?\[(?P<last>\d{1,3})\]",
    r"\[\[(?P<wiki>[^\[\]]{1,200})\]\]|(?:(?<=[.!?,])\^)?\[(?P<bracket>[^\[\]]{1,500})\]",
    r"(?<=[^\W\d]{2}[.!?])(?P<flattened>\d{1,3})(?=\s[A-ZÀ-Ý]|\Z)",
    r"【(?P<lenticular>[^【】]{1,300})】",
    # What ChatGPT's citations become when its answer is copied.
    r"\ue200(?P<widget>[^\ue200\ue201]{1,300})\ue201|:contentReference\[oaicite:\d+\]\{index=\d+\}",
    rf"(?:file)?cite(?P<pasted>(?:{TURN}){{1,20}})",
    r"<sup>(?P<sup>[^<]{1,60})</sup>|(?P<raised>[⁰¹²³⁴-⁹]{1,4}(?:[,˒⁻][⁰¹²³⁴-⁹]{1,4}){0,20})",
    rf"\((?i:{SOURCE_LABEL})(?P<labelled>(?:[^()]|\([^()]{{0,200}}\)){{1,1000}}+)\)",
    r"\((?P<aside>[^()\[\]`<:]{2,200})\)",
)
_SHAPES_AT_A_WORD = (
    rf"(?<!\()(?i:{SOURCE_LABEL})(?P<trailer>(?:(?!(?<=[a-z\d]{{2}}\.)\s[A-Z])[^\r\n]){{1,2000}})",
    rf"<?(?P<url>{URL})>?",
    rf"(?P<lines>{_LINE_RANGE})\s(?:of|in|de|du|dans)\s(?P<file>`?{PATH}`?)",
    rf"(?P<cells>(?:'[^'\n]{{1,40}}'|\w{{1,40}})!{CELLS})",
    rf"(?P<authors>{_AUTHORS})\s\((?P<year>(?:19|20)\d\d[a-z]?)(?P<work_place>{PLACE})?\)",
    rf"(?P<name>{_BARE_NAME})(?P<place>{PLACE})?",
    rf"(?i:{ATTRIBUTING})\s(?:the\s|l[ea]\s|l['’])?"
    rf"(?P<speaker>(?P<work>[^,.;()\[\]\n]{{2,150}}?)(?P<speaker_place>{PLACE})?)(?=,|\.(?!\w)|\))",
)
_CANDIDATE = re.compile(rf"{'|'.join(_SHAPES)}|(?<![\w/.\\~-])(?:{'|'.join(_SHAPES_AT_A_WORD)})")
_ROOTED = r"(?:\.{0,2}|~)/(?:[\w.-]+/)+[\w.-]+"
_ID = re.compile(rf"\d{{1,3}}|\d+\s?[-–]\s?\d{{5,}}|[A-Za-z]{{1,12}}[ _:-]?\d{{1,4}}|{PATH}|{_ROOTED}")
_EDITORIAL = re.compile(r"sic|todo|tbd|ok|done|redacted|edit(?:ed)?|update|note|ndlr|new|wip|x{1,3}|y/n|n/a|.", re.I)
_CODE_NAME = re.compile(r"(?:\b(?:args|argv|arr|buf|lst|vec|nums|[a-z])|\w[_.][a-z]\w*|\b[a-z]+[A-Z][a-z]+|\(\))$")
_COLLECTION = re.compile(rf"\b{any_of('rows? items parts data list array values fields tokens lines results? match')}$")
_BEFORE_VALUE = re.compile(
    rf"(?:[=∈]|\b{any_of('in within range interval intervalle dans sur entre between is are est vaut of to from')}"
    rf"|\b{any_of('returns? returned renvoie gives shape list liste array input output values')})\s?$",
    re.I,
)
_REPORTED_IN = re.compile(r"(?:\w\w(?:ed|wn|ée?s?|its?) (?:in|dans)|according to) $", re.I)
_UNIT = re.compile(r"\b(?:[kcdmµn]?m|ft|in|yd|mi|mc|cos|sin|chi|[^\W\d])$")
_BASE = re.compile(r"(?:(?<!\b19\d)(?<!\b20\d)\d|[⁻⁺]|\b\w\))$")


def find_markers(view: str, names: Names) -> Iterator[Marker]:
    """The markers in one block of the view, in order and without overlap."""
    position, last_end = 0, -1
    while match := _CANDIDATE.search(view, position):
        before = view[max(0, match.start() - 40) : match.start()]
        marker = _read(match, before, view[match.end() : match.end() + 3], last_end == match.start(), names)
        if marker:
            last_end = marker.span[1]
            yield marker
        # What only looked like a citation may hold one, unless it is code or an address.
        position = match.end() if marker or match["code"] or match["url"] else match.start() + 1


def words_around(view: str, markers: list[Marker]) -> str:
    """What is left of a piece of the view without its markers."""
    edges = [0, *(edge for marker in markers for edge in marker.span), len(view)]
    return shown(" ".join(view[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))


def _read(match: re.Match[str], before: str, after: str, follows_marker: bool, names: Names) -> Marker | None:
    found = {group: shown(value) for group, value in match.groupdict().items() if value is not None}
    span = match.span()
    if "code" in found:
        return _named(span, found["code"], _place(match["code_place"]), after, names)
    if "name" in found:
        return _named(span, found["name"], _place(match["place"]), after, names)
    if "file" in found:
        return Marker(span, names.cite(f"{found['file']} {found['lines']}"), "pointer", found["file"])
    if target := found.get("target") or found.get("href"):
        return _link(span, found.get("label") or found.get("anchor", ""), target, names)
    if key := found.get("key"):
        if key.lower() in names.references and not names.knows(found["text"]) and found["text"][:1] != "^":
            return _link(span, found["text"], key, names)
        first = (span[0], match.end("text") + 1)
        return _bracket(first, found["text"], "" if follows_marker else before, "[", names)
    if url := found.get("url"):
        citations = names.cite(url)
        if re.match(r"https?://(?:localhost|127\.|0\.0\.0\.0)", url) and not _all_known(citations, names):
            return None
        return Marker(span, citations, "pointer" if _all_known(citations, names) else "mention", url)
    if "speaker" in found:
        work = re.sub(r"^(?:report|rapport|study|étude|article)\s(?=[\"“«A-Z])", "", found["work"]).strip('"“”«» ')
        citations = names.cite(work + match["speaker_place"] if match["speaker_place"] else work)
        return Marker(match.span("speaker"), citations, "mention", found["work"]) if names.find(work) else None
    if "cells" in found:
        citations = names.cite(found["cells"])
        return Marker(span, citations, "pointer" if _all_known(citations, names) else "mention", found["cells"])
    if authors := found.get("authors"):
        citations = names.cite(f"{authors} ({found['year']}){match['work_place'] or ''}")
        # "Titanic (1997)" is no citation, unless it names a source or the words around it say so.
        if _all_known(citations, names) or authors.endswith(("al.", " al")):
            return Marker(span, citations, "pointer", authors)
        return Marker(span, citations, "mention", authors)
    if aside := found.get("aside"):
        citations = names.cite_all(aside)
        is_wordy = bool(re.match(r"\W{0,2}[A-ZÀ-Ý].* \w", aside))
        cites = all(
            is_publication(c.source)
            or (c.external and c.page)
            or ((c.source in aside or is_wordy) and names.knows(c.source))
            for c in citations
        )
        cites = cites or aside.lower() in names.references or bool(names.file_before_heading(aside))
        return Marker(span, citations, "mark") if citations and cites and not re.match(r"\W*\d", aside) else None
    if "trailer" in found and not re.search(r"(?:^|[.!?|—–\n-])[\s\0\"”»]*$", before):
        return None
    if listed := found.get("labelled") or found.get("trailer"):
        return _labelled(span, match["labelled"] or match["trailer"], names) if listed else None
    if "first" in found:
        return _bracket(span, f"{found['first']}-{found['last']}", "" if follows_marker else before, after, names)
    if inside := found.get("bracket") or found.get("wiki"):
        return _bracket(span, inside, "" if follows_marker else before, after, names)
    if raised := found.get("sup") or found.get("raised"):
        return _raised(span, raised, before, after, names)
    if number := found.get("flattened"):  # A superscript that lost its height on export.
        return Marker(span, names.cite(number), "mark") if number in names.references else None
    if lenticular := found.get("lenticular"):
        return Marker(span, lenticular_citations(lenticular, names), "mark")
    if widget := found.get("widget"):
        kind, *ids = widget.split("\ue202")
        return Marker(span, widget_citations(ids, names), "mark") if kind.endswith("cite") else None
    if pasted := found.get("pasted"):
        return Marker(span, widget_citations(re.findall(TURN, pasted), names), "mark")
    return None if found else Marker(span, [], "mark")


def _place(written: str | None) -> str:
    """As it is shown, with the space that parts "line 3" from a name."""
    return " " * written[0].isspace() + shown(written) if written else ""


def _all_known(citations: list[Citation], names: Names) -> bool:
    return all(names.knows(citation.source) for citation in citations)


def _named(span: Span, name: str, place: str, after: str, names: Names) -> Marker | None:
    """A bare or backticked name: `s2`, `notes.txt`, `app.py:12`."""
    citations = names.cite(name.strip("`") + place)
    if not citations or name.strip("`").isdigit():
        return None
    if "(" in place and after.startswith(")"):
        span = (span[0], span[1] + 1)
    first = citations[0]
    is_located = bool(first.lines or first.page or first.cells)
    could_be_missing = rf"s\d+|{NUMBERED}\d+|.+\.{any_of(DOCUMENT_ENDINGS)}" + (f"|{PATH}" if is_located else "")
    if not (_all_known(citations, names) or first.external or re.fullmatch(could_be_missing, first.source)):
        return None
    words = re.sub(rf"{PLACE}(?=`$)", "", name) if is_located else name + place
    return Marker(span, citations, "pointer" if is_located else "mention", words)


def _link(span: Span, label: str, target: str, names: Names) -> Marker:
    label = label.strip("[]^") if re.fullmatch(r"\[?\^?\w*\d\]?", label) else label
    citations = [] if target.startswith(("#", "mailto:")) else names.cite(target)
    by_label = names.cite(label)
    is_mark = bool(re.fullmatch(rf"s?\d{{1,3}}|(?:{NUMBERED})\d*|link|lien|↗|", label, re.I))
    if by_label and _all_known(by_label, names):
        same_source = [c.source for c in by_label] == [c.source for c in citations]
        names_it = is_mark or bool(re.match(PATH, label.strip("`"))) or (" " in label and target.startswith("http"))
        if (same_source and by_label[0].lines) or (names_it and not (citations and _all_known(citations, names))):
            citations = by_label
    return Marker(span, citations, "mark" if is_mark else "pointer", re.sub(r"(?<=\w):\d+(?:-\d+)?(?=`?$)", "", label))


def _labelled(span: Span, listed: str, names: Names) -> Marker | None:
    """What follows "Source:" names sources, supplied or not, unless it is a sentence."""
    listed = re.sub(SOURCE_LABEL, " ", listed, flags=re.I)
    markers = list(find_markers(listed, names))
    rest = words_around(listed, markers)
    if has_verb(rest) and len(rest.split()) > 3:
        return None
    if markers:
        return Marker(span, [citation for marker in markers for citation in marker.citations], "mark")
    written = shown(listed).rstrip(".")
    citations = names.cite_all(written)
    if not any(names.knows(citation.source) for citation in citations) and " " in written:
        citations = [Citation(written, external=True)]
    return Marker(span, citations, "mark")


def _bracket(span: Span, inside: str, before: str, after: str, names: Names) -> Marker | None:
    if inside in ("cite_start", "cite_end"):
        return Marker(span, [], "mark")
    citations = names.cite_all(inside)
    if inside.startswith("^") or re.match(SOURCE_LABEL, inside, re.I):
        return Marker(span, citations, "mark")
    ends_clause = not re.match(r"[\s\0]?[\w=(]|\.\w", after)
    is_glued = before[-1:].isalnum() or before.endswith("()")
    is_index = _CODE_NAME.search(before) or (_COLLECTION.search(before) and not ends_clause) or re.match(r"\s?=", after)
    if is_glued and is_index and not re.match(r"s\d", inside):
        return None
    is_value = bool(_BEFORE_VALUE.search(before)) and not is_glued and not _REPORTED_IN.search(before)
    if is_value and re.fullmatch(r"\d+(?:\s?[,;]\s?\d+)+", inside):
        return None
    if names.knows(inside):
        return None if inside.lower() in ("x", "sic") else Marker(span, citations, "mark")
    if any(re.match(r"0|\d+\.\d+$", c.source) and not names.knows(c.source) for c in citations):
        return None
    cites = [c.external or c.cells or names.knows(c.source) or _ID.fullmatch(c.source) for c in citations]
    # An unknown word that closes a sentence, as in "It shuts at six [handbook].", names a missing source.
    is_word = re.fullmatch(r"[^\W\d][\w.-]*", inside) and not _EDITORIAL.fullmatch(inside) and not inside.isupper()
    closes = before.endswith(" ") and ends_clause and not is_value and not before.endswith(": ")
    if citations and (all(cites) or any(names.knows(c.source) for c in citations) or (is_word and closes)):
        return Marker(span, citations, "mark")
    return None


def _raised(span: Span, raised: str, before: str, after: str, names: Names) -> Marker | None:
    """A superscript, unless it is a power (`10⁶`, `m²`) or an isotope's mass (`¹⁴C`)."""
    numbers = raised.translate(SUPERSCRIPTS).replace("][", ",").strip("[]")
    is_power = "[" not in raised and (_BASE.search(before) or (numbers in ("2", "3") and _UNIT.search(before)))
    if is_power or after[:1].isalpha() or not re.fullmatch(r"s?[1-9][\ds, –-]*", numbers):
        return None
    return Marker(span, names.cite_all(numbers), "mark")
