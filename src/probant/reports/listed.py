"""Claims that come already cut, as a JSON list."""

import re
from collections.abc import Sequence

import msgspec

from probant.claims import Claim
from probant.errors import ProbantError
from probant.messages import Message
from probant.reports.blocks import read_layout
from probant.reports.markup import shown
from probant.reports.names import Finder, Names
from probant.reports.report import Report
from probant.reports.sentences import read_whole


class ListedClaim(msgspec.Struct, frozen=True):
    """One claim of a list. Without `cites`, the markers in its text are its citations."""

    text: str
    cites: list[str | int] | str | int | None = None
    context: str | None = None


class _Wrapped(msgspec.Struct):
    claims: list[ListedClaim | str]


_FENCED = re.compile(r"```(?:json)?\s*\n(.*)```", re.S | re.I)
_COMMENTS = re.compile(r"\A(?://.*\s+)+")
# `[1] The pool...` and `["Dune"](url) is...` open prose.
_OPENS_JSON = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)|\[\s*(?:\{|\]\Z|"(?:[^"\\]|\\.)*+(?:\Z|"\s*(?:[^\]\s]|\Z|\]\Z)))""")


def json_claims(text: str, name: str) -> list[ListedClaim] | None:
    """The items of a report in JSON, or None if it is not meant as JSON."""
    text = text.lstrip("\ufeff").strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1].strip()
    if not _OPENS_JSON.match(_COMMENTS.sub("", text)):
        return None
    try:
        listed: list[ListedClaim | str] | _Wrapped = msgspec.json.decode(text, type=list[ListedClaim | str] | _Wrapped)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise ProbantError(Message("report.bad_json", name=name, detail=error)) from error
    items = listed.claims if isinstance(listed, _Wrapped) else listed
    return [ListedClaim(item) if isinstance(item, str) else item for item in items]


def listed_claims(items: Sequence[ListedClaim], find: Finder) -> Report:
    """Exactly one claim for each item, in order. The report's text is the items' texts, one a line."""
    names = Names(find)
    claims: list[Claim] = []
    start = 0
    for item in items:
        view, _ = read_layout(item.text)
        sentence = read_whole(view, (0, len(view)), names)
        cites = item.cites if isinstance(item.cites, list) else [] if item.cites is None else [item.cites]
        citations = [citation for cite in cites for citation in names.cite_all(str(cite))] or sentence.citations
        before = claims[-1].statement if claims else ""
        claims.append(
            Claim(
                text=item.text,
                span=(start, start + len(item.text)),
                statement=sentence.statement or shown(item.text),
                citations=tuple(dict.fromkeys(citations)),
                context=before if item.context is None else item.context,
                not_found=sentence.not_found,
            )
        )
        start += len(item.text) + 1
    return Report("\n".join(item.text for item in items), claims)
