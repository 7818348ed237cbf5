"""Giving an opening pronoun its sense. "She joined in 2015" may be true of someone else in the source."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from probant.claims import Claim, Span
from probant.words import ENGLISH_FUNCTION_WORDS, FRENCH_FUNCTION_WORDS, french_lead

_OPENING = r"(?:(?:In|On|By|Since|After|From|En|Le|Depuis|Après|Dès) [^,]{1,30}, )?"
_PRONOUN = re.compile(
    rf"{_OPENING}(?:(?P<person>he|she)|(?P<thing>it|they|ils?|elles?)|(?P<owner>his|her|its|their)) (?=\w)", re.I
)
_IMPERSONAL = re.compile(
    r"it (?:is|was|seems|appears|remains|takes|took|\w+ be|has been)\b.{0,40}\b(?:that|to|whether)\b"
    r"|il (?:n['’]|ne )?(?:y a|fau|fall|s['’]agi|exist|rest|sembl|convien|suffi|manqu"
    r"|(?:est|était) \w+ (?:de|que|d['’]))",
    re.I,
)
_DETERMINER = re.compile(r"(?:the|an?|this|these|our|le|la|les|une?|ce|cet|cette|ces|notre|nos|l['’])", re.I)
_VERB = re.compile(
    r"\w{2,}ed|\w{2,}ly|\w{2,}(?:ait|aient|èrent|era|eront)|began|became|bought|brought|built|came|chose|cost|cut|drew"
    r"|fell|found|gave|got|grew|held|kept|led|left|lost|made|met|paid|put|ran|rose|said|sat|saw|sent|set|sold|spent"
    r"|stood|struck|taught|took|told|went|won|wrote|now|still|not|ne|compte|dirige|emploie|propose|offre|possède"
    r"|reste|peut|doit|fait|vend|produit|accueille|ouvre|gère|comprend|contient|coûte|travaille|dispose"
)
_TOKEN = re.compile(r"[lLdD]['’]|\w[\w.'’-]*\w|\w|\S")
_FUNCTION_WORDS = ENGLISH_FUNCTION_WORDS | FRENCH_FUNCTION_WORDS | {"d'", "d’"}
_LONGEST_PHRASE = 6
_MOST_READINGS = 3
_INTRODUCES = re.compile(
    r"(?P<name>(?:The |L[ea] |L['’])?[A-ZÀ-Ý][\w'’-]+(?: (?:(?:de|du|of|van|von) )?[A-ZÀ-Ý][\w'’-]+){0,3})"
    r"(?: \([^()]{1,80}\))?,? (?:is|was|est|était|fut) (?:an?|une?) "
)
_ANOTHER_PERSON = re.compile(
    r"(?<!\bin)(?<!\bat)(?<!\bà)(?<!\ben) [A-ZÀ-Ý]\w+ [A-ZÀ-Ý]|\b(?:whose|of|by|with|de|par|avec) [A-ZÀ-Ý]"
)


def with_antecedents(claims: Iterable[Claim]) -> Iterator[Claim]:
    """In a run of sentences that open with a pronoun, each looks back to the one that names its subject."""
    named = ""
    for claim in claims:
        if claim.context and _PRONOUN.match(claim.context):
            claim = replace(claim, context=named)
        named = claim.context
        yield claim


def readings(claim: Claim) -> list[str]:
    """The statement with its pronoun replaced by each thing that it may mean, the likeliest first. May be empty."""
    pronoun = _PRONOUN.match(claim.statement)
    if not pronoun or not pronoun.lastgroup:
        return []
    start, end = pronoun.span(pronoun.lastgroup)
    if _IMPERSONAL.match(claim.statement, start):
        return []
    phrases = list(dict.fromkeys(_noun_phrases(claim.context)))
    if pronoun[pronoun.lastgroup].lower() in ("he", "she", "his", "her"):
        phrases = [p for rank, p in enumerate(phrases) if rank == 0 or not _DETERMINER.fullmatch(p.split()[0])]
    ending = "'s" if pronoun["owner"] else ""
    return [claim.statement[:start] + phrase + ending + claim.statement[end:] for phrase in phrases[:_MOST_READINGS]]


def sure_subject(sentence: str, earlier: Sequence[str]) -> tuple[Span, str] | None:
    """Where a source's sentence opens with a pronoun, and the name for it if "X is a ..." has just given one."""
    pronoun = _PRONOUN.match(sentence)
    if not pronoun or pronoun.lastgroup not in ("person", "thing"):
        return None
    span, word = pronoun.span(pronoun.lastgroup), pronoun[pronoun.lastgroup].lower()
    if word in ("they", "ils", "elles") or _IMPERSONAL.match(sentence, span[0]):
        return None
    for before in reversed(earlier):
        same, introduced = _PRONOUN.match(before), _INTRODUCES.match(before)
        opening = same or introduced
        if not opening:
            return None
        if word != "it" and _ANOTHER_PERSON.search(before, opening.end() - 1):
            return None
        if not same:
            return None if opening["name"].lower() in _FUNCTION_WORDS else (span, opening["name"])
        if same[same.lastgroup or 0].lower() != word:
            return None
    return None


def _noun_phrases(sentence: str) -> Iterator[str]:
    """Names, and what follows an article up to a verb or a preposition. A place after "in" is seldom meant."""
    tokens = list(_TOKEN.finditer(sentence))
    not_articles = ("a", "an") if french_lead(sentence) > 0 else ()
    # "However," has a capital, but is no name.
    at = 2 if len(tokens) > 2 and tokens[1][0] == "," and tokens[2][0] not in ("who", "which", "qui") else 0
    while at < len(tokens):
        has_article = bool(_DETERMINER.fullmatch(tokens[at][0])) and tokens[at][0] not in not_articles
        first = end = at + has_article
        while end < min(len(tokens), first + _LONGEST_PHRASE) and _continues(tokens, first, end, has_article):
            end += 1
        is_place = at > 0 and tokens[at - 1][0].lower() in ("in", "on", "at", "en", "à", "dans")
        if end > first and not is_place:
            yield sentence[tokens[at].start() : tokens[end - 1].end()]
        at = max(end, at + 1)


def _continues(tokens: list[re.Match[str]], first: int, at: int, has_article: bool) -> bool:
    word, following = tokens[at][0], tokens[at + 1][0] if at + 1 < len(tokens) else "."
    if word in ("of", "de", "du") and at > first and following[0].isupper():
        return True
    if not word[0].isalpha() or word.lower() in _FUNCTION_WORDS:
        return False
    if word[0].isupper():
        return True
    if not has_article or (at > first and _VERB.fullmatch(word)):
        return False
    # In "the bridge carries four lanes", a word in -s that another word follows is the verb.
    is_plural_subject = following in ("are", "were", "have", "had", "sont", "ont", ".") or _VERB.fullmatch(following)
    return at == first or not word.endswith("s") or word.endswith("ss") or bool(is_plural_subject)
