"""Words of a claim that its source should have too: quotations, names, identifiers, long words."""

import re
from collections.abc import Sequence

from probant.figures import figures
from probant.sources.retrieval import Excerpt, Region, Search, term_of
from probant.words import Word, fold, french_lead, stems, words

_FULL_NAME = re.compile(r"\b(?=([A-ZÀ-Ý][a-zà-ÿ]+) ([A-ZÀ-Ý][a-zà-ÿ]{3,})\b)")
_SHARED_LETTERS = 3
_LONG_WORD = 5
_QUOTATION = re.compile(r'"([^"]{1,2000})"|“([^“”]{1,2000})”|«([^«»]{1,2000})»')
_OMISSION = re.compile(r"\[[^\]]{0,80}\]|\(?(?:\.\.\.|…)\)?")
_LEAST_QUOTED_WORDS = 3
_CODE = re.compile(r"`([^`\s]{3,80})`|\b([A-Za-z]\w*_\w+|[a-z]+[A-Z]\w+)\b")
_COMPOUND = re.compile(r"[\w\u0300-\u036f-]+")
_NO_NAME = re.compile(r"Mrs?|Ms|Dr|Mmes?|Mlle|MM|Passages?|TV|Internet")
_SENTENCE_START = re.compile(r"(?:^|[.!?:|]\s)\W*$")


def missing_long_words(statement: str, search: Search) -> tuple[list[str], int]:
    """The statement's words of five letters or more that the source lacks, and how many it has in all."""
    long_words = [word for word in words(statement) if len(_spelling(statement, word)) >= _LONG_WORD]
    long_words = [word for word in long_words if not word.stem.isdigit()]
    return [_spelling(statement, word) for word in long_words if _is_missing(word, search)], len(long_words)


def missing_names(statement: str, search: Search) -> list[str]:
    """Capitalised words and identifiers from code that the source lacks."""
    taken = {position for figure in figures(statement) for position in range(*figure.span)}
    names = [
        spelling
        for word in words(statement)
        if (spelling := _spelling(statement, word))[0].isupper()
        and len(spelling) > 1
        and _is_missing(word, search)
        and not _SENTENCE_START.search(statement, max(0, word.span[0] - 6), word.span[0])
        and word.span[0] not in taken
        and not _NO_NAME.fullmatch(spelling)
        and not _is_respelled(statement, word, search)
    ]
    code = [(match[1] or match[2]).removesuffix("()") for match in _CODE.finditer(statement)]
    names += [
        name
        for name in code
        if not any(
            name in _text(region) or name in (region.source.origin or region.source.id) for region in search.regions
        )
    ]
    return list(dict.fromkeys(names))


def missing_quotations(statement: str, search: Search) -> list[str]:
    """Quotations that the source does not have word for word. A translated one cannot be told."""
    quotations = [next(filter(None, match.groups())).strip() for match in _QUOTATION.finditer(statement)]
    quotations = [quotation for quotation in quotations if len(words(quotation)) >= _LEAST_QUOTED_WORDS]
    if not quotations:
        return []
    nearest = search.in_order(search.shortlist)
    text = " ".join(excerpt.text for excerpt in nearest)
    spoken, source_lead = _letters(text), french_lead(text)
    return [
        quotation
        for quotation in quotations
        if french_lead(quotation) * source_lead >= 0
        and not all(_letters(part) in spoken for part in _OMISSION.split(quotation))
    ]


def is_altered(quotation: str, evidence: Sequence[Excerpt]) -> bool:
    """Whether the source quotes nearly these words, but with another in place of one that carries meaning."""
    claimed = stems(quotation)
    for match in (match for excerpt in evidence for match in _QUOTATION.finditer(excerpt.text)):
        given = stems(match[0])
        new = sum(stem not in given for stem in claimed)
        # A title or a phrase that the claim gives at greater length than the source is not changed.
        if 0 < 2 * new <= len(claimed) and f" {' '.join(given)} " not in f" {' '.join(claimed)} ":
            return True
    return False


def _is_respelled(statement: str, word: Word, search: Search) -> bool:
    """ "Wi-Fi" is there as WiFi, and "ATMs" as ATM."""
    start = word.span[0]
    compound = next(m[0] for m in _COMPOUND.finditer(statement, max(0, start - 20), start + 40) if m.end() > start)
    joined = compound.replace("-", "").removesuffix("s")
    return joined != compound and not Search(joined, search.regions).missing


def _spelling(text: str, word: Word) -> str:
    return text[word.span[0] : word.span[1]]


def _is_missing(word: Word, search: Search) -> bool:
    return word.content and term_of(word.stem) in search.missing


def _text(region: Region) -> str:
    return region.source.text if region.span is None else region.source.text[region.span[0] : region.span[1]]


def _letters(text: str) -> str:
    """Quoting may change case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", fold(text))


def altered_name(statement: str, evidence: Sequence[Excerpt]) -> tuple[str, str, Excerpt] | None:
    """A full name of the statement, the source's that only begins like it ("Marchais" for "Marchand"), and where."""
    for first, last in _FULL_NAME.findall(statement):
        near = re.compile(rf"\b{re.escape(first)} ({re.escape(last[:_SHARED_LETTERS])}\w+)")
        for excerpt in evidence:
            if (found := near.search(excerpt.text)) and found[1] not in statement:
                own, other = fold(last), fold(found[1])
                is_variant = own.startswith(other[:-1]) or other.startswith(own[:-1])
                if not is_variant and not any(last in shown.source.text for shown in evidence):
                    return f"{first} {last}", found[0], excerpt
    return None
