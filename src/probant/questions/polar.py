"""A question that takes yes or no, as the two statements that those answers make."""

import re
from typing import NamedTuple

from probant.reports.grammar import any_of
from probant.words import french_lead

_WH = re.compile(
    r"(?:\w+\s)?(?:what|why|how|whom?|whose|when|where|which|pourquoi|comment|combien|quand|où|qui|quoi|quel(?:le)?s?)\b"
    r"|qu(?:e\s|')",
    re.I,
)
_INDIRECT = re.compile(
    r"(?:(?:can|could)\syou\s(?:tell\sme|confirm)|do\syou\sknow|is\sit\s(?:true|correct))\s(?:if|whether|that)\s"
    r"|est-il\s(?:vrai|exact)\squ(?:e\s|')|est-ce\squ(?:e\s|')|(?:savez-vous|pouvez-vous\sme\sdire)\ssi\s",
    re.I,
)
_REQUEST = re.compile(
    r"(?:(?:can|could|would|will)\syou(?:\splease)?|(?:peux-tu|pourrais-tu|pouvez-vous|pourriez-vous))\s"
    r"(?:m[e']\s?|nous\s)?(?:tell|explain|give|list|describe|summari[sz]e|help|show|write|provide|find|say"
    r"|dire|expliquer|donner|lister|décrire|résumer|aider|montrer|écrire|indiquer|trouver)\b",
    re.I,
)
_AUXILIARY = any_of("am is are was were has have had do does did can could will would shall should may might must")
_INVERTED = re.compile(rf"({_AUXILIARY})\s(.+)", re.I)
_CONTRACTED = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
_PRONOUN = re.compile(any_of("i you he she it we they there anyone anybody someone everyone one"), re.I)
_DETERMINER = re.compile(any_of("the an? my your our his her its their this these those any all every each some"), re.I)
_PREPOSITION = re.compile(any_of("in on at to for with from by under over after before during within about than"))
_PREDICATE = re.compile(
    any_of(r"""
    not still also always ever already be been \w{2,}[^e]ed \w{3,}[ai]ble \w+er(?=~than) more less free open safe due
    up down necessary mandatory optional valid present legal ready true made paid sold built held taken given known
""")
    + r"\b"
)
_VERB = re.compile(
    any_of("""
    \\w{4,}ly(?=~) not still also always ever be have get go come take make need use work offer cover include accept
    allow support depend
    require contain provide apply cost open close run ship sell pay charge return bring rise fall grow increase
    decrease reduce cause pass fail win lose stay start end expire exist help change improve last meet serve deliver
""")
    + r"\b"
)
# The one who answers is "we", and the one who asked is "you".
_PERSONS = {"i": "you", "my": "your", "me": "you", "am": "are", "you": "we", "your": "our"}

_CLITICS = r"(?:(?:y|en|se|me|te|lui)\s|[smtl]')*"
_FRENCH_INVERTED = re.compile(
    rf"(?P<subject>.*?)(?P<negated>\bne\s|\bn')?(?P<verb>\b{_CLITICS}\w+)-(?:t-)?"
    r"(?P<pronoun>je|tu|ils?|elles?|on|nous|(?<!rendez-)vous|ce)\b(?(negated)(?:\spas\b)?)(?P<rest>.*)",
    re.I,
)
_FRENCH_VERB = re.compile(
    rf"(?<=\w\s){_CLITICS}(?:est|sont|était|sera|a|ont|peu[xt]|peuvent|pouvez|doi[st]|doivent|faut|fait|avez|ouvre"
    r"|ferme|couvre|accepte|contient|comprend|inclut|propose|fonctionne)\b"
)
_FRENCH_PERSONS = {
    ("je", "puis"): ("vous", "pouvez"),
    ("je", "dois"): ("vous", "devez"),
    ("je", "ai"): ("vous", "avez"),
    ("je", "suis"): ("vous", "êtes"),
    ("vous", "êtes"): ("nous", "sommes"),
    ("vous", "faites"): ("nous", "faisons"),
}
_NEGATION = re.compile(r"\b(?:not|never|no|pas|jamais|aucune?)\b|n't\b", re.I)


class Polar(NamedTuple):
    """What "yes" asserts, and what "no" does."""

    yes: str
    no: str


def polar(question: str) -> Polar | None:
    """None unless the question is understood to take yes or no. It is one sentence, without its question mark."""
    question = question.replace("’", "'")
    is_french = french_lead(question) > 0 or bool(_FRENCH_INVERTED.fullmatch(question))
    if indirect := _INDIRECT.match(question):
        return _uninverted(question[indirect.end() :], is_french)
    if _WH.match(question):
        return None
    if found := _english(question) or _french(question):
        return found
    # "If I am a student, can I get in free" keeps its condition.
    condition, _, asked = question.rpartition(", ")
    if condition and (found := polar(asked)):
        return Polar(*(f"{_persons(condition)}, {statement}" for statement in found))
    return _uninverted(question, is_french) if is_french and _FRENCH_VERB.search(question) else None


def is_request(question: str) -> bool:
    """Whether it only asks politely for something, so that "Of course" says nothing of the facts."""
    question = question.replace("’", "'")
    return bool(_REQUEST.match(question)) and not _INDIRECT.match(question)


def is_negated(words: str) -> bool:
    """Whether a word of negation is there."""
    return bool(_NEGATION.search(words.replace("’", "'").replace("cannot", "not")))


def _english(question: str) -> Polar | None:
    first, _, rest = question.partition(" ")
    first = _CONTRACTED.get(first.lower(), first.lower().removesuffix("n't"))
    if not (inverted := _INVERTED.fullmatch(f"{first} {rest}")):
        return None
    auxiliary, words = inverted[1], inverted[2].split()
    cut = _subject_length(auxiliary, words)
    subject, predicate = " ".join(words[:cut]), " ".join(words[cut:])
    # To "Is it not open?", a bare yes or no may mean either.
    if is_negated(predicate.partition(" ")[0]):
        return None
    affirmed = "" if auxiliary == "do" else auxiliary
    denied = re.sub(r"^(there \w+) not (?:an?|any) ", r"\1 no ", f"{subject} {auxiliary} not {predicate}")
    asserted = f"{subject} {affirmed} {re.sub('^any ', 'some ', predicate)}"
    return Polar(_persons(asserted), _persons(denied.replace(" can not ", " cannot ")))


def _subject_length(auxiliary: str, words: list[str]) -> int:
    """Where the subject ends, by the first word that looks like the start of what is said of it."""
    if _PRONOUN.fullmatch(words[0]):
        return 1
    head = 2 if _DETERMINER.fullmatch(words[0]) and len(words) > 2 else 1
    takes_verb = auxiliary not in ("am", "is", "are", "was", "were", "has", "have", "had")
    for at in range(head, len(words)):
        if (_VERB if takes_verb else _PREDICATE).match(" ".join(words[at : at + 2])):
            return at
    for at in range(head, len(words)):
        if _PREPOSITION.fullmatch(words[at]):
            return max(head, at - 1)
        if _DETERMINER.fullmatch(words[at]) and words[at].islower() and words[at - 1] != "of":
            return max(head, at - takes_verb)
    return head if takes_verb else max(head, len(words) - 1)


def _persons(statement: str) -> str:
    return " ".join(_PERSONS.get(word.lower() if word in ("I", "You") else word, word) for word in statement.split())


def _french(question: str) -> Polar | None:
    inverted = _FRENCH_INVERTED.fullmatch(question)
    if not inverted or inverted["negated"]:
        return None
    before, verb, pronoun = inverted["subject"], inverted["verb"].lower(), inverted["pronoun"].lower()
    if before and not before.endswith(", ") and pronoun.startswith(("il", "elle")) and not verb.startswith("y "):
        before, pronoun = "", before.strip()
    if pronoun == "vous" and verb.endswith("ez"):
        pronoun, verb = "nous", f"{verb[:-2]}ons"
    pronoun, verb = _FRENCH_PERSONS.get((pronoun, verb), (pronoun, verb))
    rest = inverted["rest"]
    if pronoun == "vous":
        rest = re.sub(r"\bm(?:on|a|(es))\s", lambda owner: "vos " if owner[1] else "votre ", rest)
    subject = before + ("cela" if pronoun == "ce" else pronoun)
    denied = f"{subject} {_ne_pas(verb)}{rest}"
    return Polar(f"{subject} {verb}{rest}", re.sub(r"\by a pas (?:une?|des) ", "y a pas de ", denied))


def _uninverted(statement: str, is_french: bool) -> Polar | None:
    if is_negated(statement):
        return None
    if is_french:
        denied = _FRENCH_VERB.sub(lambda verb: _ne_pas(verb[0]), statement, count=1)
        return Polar(statement, f"il est faux que {statement}" if denied == statement else denied)
    statement = _persons(statement)
    denied = re.sub(rf"\b{_AUXILIARY}\b", r"\g<0> not", statement, count=1)
    return Polar(statement, f"it is not true that {statement}" if denied == statement else denied)


def _ne_pas(verb: str) -> str:
    return f"n'{verb} pas" if verb[0] in "aeéêiouy" else f"ne {verb} pas"
