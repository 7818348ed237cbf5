"""Words and their stems, the same whether a text is English or French."""

import re
import threading
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from probant.claims import Span

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:[\u0300-\u036f]+[^\W\d_]*)*")
_ACCENTS = re.compile(r"[\u0300-\u036f]")

ENGLISH_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be been being but by can could did do does for from had has have he her
        here him his how i if in into is it its itself may me might my of on onto or our s shall she should so such t
        than that the their them then there these they this those to us was we were what when where whether which while
        who whom whose will with would you your""",
    )
)
FRENCH_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a à afin ai ainsi au aussi aux avaient avait avec avez avoir avons c ce ceci cela celle celles celui ces cet
        cette ceux chez comme d dans de des donc dont du elle elles en est et étaient était été être eu fut il ils j je
        l la le les leur leurs lors lui m ma mais me mes mon n nos notre nous on ont ou où par pour qu que quel quelle
        qui s sa se sera seront ses si soit son sont sur un une vos votre vous y""",
    )
)
_FUNCTION_WORDS = ENGLISH_FUNCTION_WORDS | FRENCH_FUNCTION_WORDS

_STEMMERS = (Stemmer.Stemmer("english", 0), Stemmer.Stemmer("french", 0))
_STEMMING = threading.Lock()  # A stemmer keeps state between calls.


class Word(NamedTuple):
    """A word or a number. `content` is false for articles, prepositions and the like."""

    span: Span
    stem: str
    content: bool


def words(text: str) -> list[Word]:
    """Each word of a text, with its place."""
    return [Word(match.span(), *_analyse(match[0])) for match in _WORD.finditer(text)]


def stems(text: str) -> list[str]:
    """The stems of a text's content words and numbers, in order."""
    return [stem for stem, content in map(_analyse, _WORD.findall(text)) if content]


def fold(text: str) -> str:
    """A text without letter case or accents."""
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def french_lead(text: str) -> int:
    """How many more French than English function words a text has."""
    found = _WORD.findall(text.lower())
    return sum((word in FRENCH_FUNCTION_WORDS) - (word in ENGLISH_FUNCTION_WORDS) for word in found)


@lru_cache(maxsize=1 << 16)
def _analyse(word: str) -> tuple[str, bool]:
    if word[0].isdigit():
        return re.sub(r"[.,]0{1,2}$|[.,]", "", word), True
    lower = unicodedata.normalize("NFC", word.lower())
    # Both stemmers in turn: no language has to be guessed, and cognates meet.
    with _STEMMING:
        stem = _STEMMERS[1].stemWord(_STEMMERS[0].stemWord(lower))
    is_acronym = len(word) > 1 and word.isupper()
    return fold(stem), is_acronym or lower not in _FUNCTION_WORDS
