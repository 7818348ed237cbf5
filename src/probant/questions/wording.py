"""What a yes or a no asserts, joined to the words that follow it."""

import re

from probant.questions.polar import is_negated
from probant.reports.grammar import any_of, has_verb
from probant.words import stems

_ECHO = re.compile(
    r"(?:i|you|he|she|it|we|they|there)\s(?:is|are|was|were|has|have|do|does|did|can|will|would|should|may|must)"
    r"(?:\s?not|n?['’]t)?(?:$|[,;:]\s)|(?:c['’]est\spossible|vous\s(?:le\s)?pouvez)(?:$|[,;:]\s)",
    re.I,
)
_LINKS = any_of("""
    within for in on at by from until after before up~to and each every
    sous pendant en dans dès depuis après avant à jusqu['’]à et chaque
""")
_RUNS_ON = re.compile(rf"{_LINKS}\s", re.I)
_DURATION = re.compile(
    r"[\w-]+\s(?:(?:business|working|calendar)\s)?(?:minute|hour|day|week|month|year|heure|jour|semaine|mois|an)s?"
    r"(?:\s(?:ouvrés|ouvrables))?"
)
_MODAL = re.compile(r"\b(?:(?P<en>can|may|must)|pouvez|peut|peuvent|devez|doit|doivent)\b")
_LASTING = re.compile(
    r"\b(?:stay|keep|kept|park|borrow|rent|us(?:e|ed)\b|hold|stor|last|try|leave|work|paus"
    r"|rest|gard|conserv|stationn|gar[eé]|lou[eé]|emprunt|utilis|dur[eé]|essay|travaill|séjourn)"
)


def stated(stance: str, detail: str) -> str:
    """One sentence for both: "You can return an item within 14 days."."""
    # The bracket of "Yes (14 days)" was opened before the detail.
    detail = re.sub(r"^([^(]*)\)", r"\1", detail).strip(" .!")
    if (echo := _ECHO.match(detail)) and is_negated(echo[0]) == is_negated(stance):
        detail = detail[echo.end() :]
    if not detail:
        return sentence(stance)
    if set(stems(stance)) <= set(stems(detail)) and is_negated(stance) == is_negated(detail):
        return sentence(detail)
    if is_negated(stance) or has_verb(detail):
        return sentence(f"{stance}: {detail}")
    if _RUNS_ON.match(detail):
        return sentence(f"{stance} {detail[0].lower()}{detail[1:]}")
    # A bare length of time is how long something may go on, or else a deadline.
    if (modal := _MODAL.search(stance)) and _DURATION.fullmatch(detail):
        lasting, deadline = ("for", "within") if modal["en"] else ("pendant", "sous")
        return sentence(f"{stance} {lasting if _LASTING.search(stance) else deadline} {detail}")
    return sentence(f"{stance}: {detail}")


def sentence(words: str) -> str:
    """With a capital and a full stop."""
    return f"{words[:1].upper()}{words[1:]}."
