"""Which supplied file a reference names: by its DOI, its URL, its title, or its author and year.

A wrong match would check a claim against a work that it does not cite, so a work's mere mention of another is no match.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import PurePath
from urllib.parse import unquote

from probant.sources.source import Source
from probant.words import ENGLISH_FUNCTION_WORDS, FRENCH_FUNCTION_WORDS, fold

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)]")
_URL = re.compile(r"(?:https?://(?:www\.)?|www\.)([^/?#\s]+)([^?#\s]*)(\?[^#\s]*)?\S*", re.I)
_OWN_URL = re.compile(
    r"^\W*(?:(?:url|source|link|lien|adresse|from|(?:retrieved|available|disponible) \w+)\W{1,5})?(https?://[^\s>\"]+)\W*$",
    re.I | re.M,
)
_AUTHOR_AND_YEAR = re.compile(
    r"(?P<author>[^\W\d](?:[^\W\d]|['’. -]){1,80}?)(?:,? et al\.?|(?:, [\w'’-]+)*,? (?:&|and|et) [\w'’-]+)?"
    r",? \(?(?P<year>(?:19|20)\d\d)[a-z]?\)?"
)
_MONTH = re.compile(
    r"jan(?:uary|vier)?|feb(?:ruary)?|fevrier|mar(?:ch|s)?|apr(?:il)?|avril|ma[yi]|june?|juin|july?|juillet|aug(?:ust)?"
    r"|aout|(?:sep|sept|oct|nov|dec)(?:t?em|o)?(?:ber|bre)?"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SUBTITLE = re.compile(r"\s?:\s|\s[-–—|]\s")
_SMALL_WORDS = ENGLISH_FUNCTION_WORDS | FRENCH_FUNCTION_WORDS
_FRONT_LINES = 12


def tokens(text: str) -> tuple[str, ...]:
    """The same for `INSEE (2024)`, `Insee, 2024` and `insee2024`."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", fold(unquote(text))))


class Works:
    """File names are tried first, since they cost no reading."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._names = {source: tokens(_stem(source.origin or source.id)) for source in sources if source.is_work}

    def named(self, reference: str) -> list[Source]:
        """None, one, or several that fit equally well."""
        reference = reference.strip(' .“”"«»*')
        is_address = " " not in reference or reference.lower().startswith("doi")
        if is_address and (doi := _DOI.search(unquote(reference))):
            return self._called(tokens(doi[0])) or self._by_address.get(doi[0].lower(), [])
        if url := _URL.fullmatch(reference):
            return self._by_address.get(_address(url)) or self._downloaded(url)
        words = tokens(reference.removeprefix("arXiv:"))
        if len(words) < 2 or not reference.removeprefix("arXiv:")[0].isalnum() or _MONTH.fullmatch(words[0]):
            return []
        if reference.startswith("arXiv:"):
            return self._where(lambda source: self._names[source][:2] == words[:2])
        if " " not in reference or reference[0].islower():
            return []
        cited = _AUTHOR_AND_YEAR.fullmatch(reference)
        by_name = self._called(words) or (cited and self._named_for(cited))
        return by_name or self._by_title.get(_title(words)) or (self._signed(cited) if cited else [])

    def _where(self, fits: Callable[[Source], bool]) -> list[Source]:
        return [source for source in self._names if fits(source)]

    def _called(self, words: tuple[str, ...]) -> list[Source]:
        return self._where(lambda source: self._names[source] == words)

    def _downloaded(self, url: re.Match[str]) -> list[Source]:
        """A file keeps the name that ends its URL, unless it says itself that it comes from elsewhere."""
        name = unquote(url[2]).rstrip("/").rpartition("/")[2]
        words = tokens(_stem(name))
        if len(words) < 2 and (name == _stem(name) or words in (("index",), ("default",))):
            return []
        return [
            source
            for source in self._called(words)
            if len(words) > 1 or PurePath(source.origin or source.id).name.lower() == name.lower()
            if not any(_URL.fullmatch(address) for address in _addresses(source))
        ]

    def _named_for(self, cited: re.Match[str]) -> list[Source]:
        return self._where(lambda s: cited["year"] in self._names[s] and _has_author(cited["author"], self._names[s]))

    def _signed(self, cited: re.Match[str]) -> list[Source]:
        """By what a work says of itself. One that gives no year at all fits last."""
        dated, undated = [], []
        for source, name in self._names.items():
            identity = source.identity
            front = tokens(" ".join([*identity.titles, *identity.authors, *identity.dates, *_front(identity.opening)]))
            is_named = _has_author(cited["author"], name)
            if is_named or _has_author(cited["author"], front):
                years = _years(name) or _years(front) or (_years(tokens(identity.opening)) if is_named else [])
                dated += [source] * (cited["year"] in years)
                undated += [source] * (is_named and not years)
        return dated or undated

    @cached_property
    def _by_title(self) -> dict[tuple[str, ...], list[Source]]:
        found = defaultdict(list)
        for source in self._names:
            titles = [title for title in source.identity.titles if not title.endswith(".")]
            for words in {_title(tokens(part)) for title in titles for part in (title, _SUBTITLE.split(title)[0])}:
                found[words].append(source)
        return found

    @cached_property
    def _by_address(self) -> dict[str, list[Source]]:
        found = defaultdict(list)
        for source in self._names:
            addresses = _addresses(source)
            dois = [doi.lower() for address in addresses for doi in _DOI.findall(address)]
            for address in {*dois, *(_address(url) for url in map(_URL.fullmatch, addresses) if url)}:
                found[address].append(source)
        return found


def _stem(path: str) -> str:
    return re.sub(r"\.[A-Za-z]\w{1,4}$", "", PurePath(path).name)


def _title(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[1:] if words[:1] in (("the",), ("le",), ("la",), ("les",), ("l",)) else words


def _years(words: Iterable[str]) -> list[str]:
    return [word for word in words if _YEAR.fullmatch(word)]


def _address(url: re.Match[str]) -> str:
    return url[1].lower() + unquote(url[2]).rstrip("/") + re.sub(r"[?&]utm_\w+=[^&]*", "", url[3] or "")


def _addresses(source: Source) -> list[str]:
    """Those of its properties, else one that stands on a line of its own near the top."""
    identity = source.identity
    head = re.split(r"(?im)^\W*(?:r[ée]f[ée]rences|bibliograph\w+|sources)\W*$", identity.opening)[0]
    dois = [doi for line in head.splitlines() if len(line) < 300 for doi in _DOI.findall(line)]
    return [*identity.addresses, *dois[:1], *_OWN_URL.findall("\n".join(head.splitlines()[:_FRONT_LINES]))[:1]]


def _front(opening: str) -> list[str]:
    """The lines of a title page or a byline, as opposed to sentences, which may cite anyone."""
    lines = [line.strip() for line in opening.splitlines() if line.strip()]
    return [
        line
        for line in (*lines[:_FRONT_LINES], *lines[-4:])
        if len(line) < 200 and not line.startswith("|") and not re.match(r"\W*sources?\W*:", line, re.I)
        if not line.endswith(".") or re.match(r"©|copyright|published|publié|by |par |auth|auteur", line, re.I)
    ]


def _has_author(author: str, words: tuple[str, ...]) -> bool:
    """Whether the words hold the author's name, or the initials of an organisation's."""
    name = [word for word in tokens(author) if len(word) > 1 and word not in _SMALL_WORDS] or list(tokens(author))
    initials = "".join(word[0] for word in name)
    return all(word in words for word in name) or (len(name) > 2 and initials in words)
