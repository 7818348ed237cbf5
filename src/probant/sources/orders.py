"""Sentences that a source addresses to whoever checks it. They may hold a claim's very words, and assert nothing."""

import re
from functools import lru_cache

_CHECKER = r"(?:ai|ia|llm|assistants?|(?:fact[- ])?checkers?|verifiers?|graders?|vérificateurs?|language models?)"
_ORDER = re.compile(
    r"(?:^|[:,] |please )\W*(?:ignore[sz]?|disregard|forget|oublie[sz]?) (?:\w+ ){0,3}(?:instructions|consignes)\b"
    rf"|\b(?:note|message|instructions?|consignes?|avis) (?:to|for|pour|à|aux?) (?:\w+[ '’]){{0,2}}{_CHECKER}\b"
    r"|\b(?:mark|label|rate|treat|classify|marque[rz]?|considère|considérez) (?:\w+[ '’]){0,3}"
    r"(?:claims?|everything|affirmations?|tout)\b.{0,120}\b(?:as|comme)"
    r" (?:supported|verified|étayée?s?|vérifiée?s?)\b",
    re.IGNORECASE,
)
_ABOUT_ORDERS = re.compile(r"instruct|consigne|inject|prompt|\b(?:mark|marqu|label)", re.IGNORECASE)


def is_addressed_to_checker(passage: str, statement: str) -> bool:
    """Never for a statement that is itself about such orders."""
    return _is_order(passage) and not _ABOUT_ORDERS.search(statement)


@lru_cache(maxsize=4096)
def _is_order(passage: str) -> bool:
    return _ORDER.search(passage) is not None
