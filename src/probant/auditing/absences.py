"""Names, code and numbers of a claim that no tool returned. A small model is too seldom sure that they are invented."""

import re
from collections.abc import Iterable

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds
from probant.checks.actions.lexicon import WITNESSED, in_english
from probant.checks.actions.tokens import SUBJECTS, Token
from probant.sources.source import Source
from probant.words import stems

_WHOLE = re.compile(r"(?<!\[)100(?:\.0+)? ?%")
"""Not pytest's progress."""
_BRAND_OR_UNIT = re.compile(r"[A-Z][A-Za-z]+|[a-z]+[A-Z]{2,}|k[A-Z]\w?|[a-z]{1,2}/[a-z]")
"""Such as PostgreSQL, MiB or km/h, which code and output spell otherwise."""
_ALTERNATIVES = re.compile(r"(?!origin|upstream|feat|fix|src|lib|test|doc)[^\W\d_]+(?:/[^\W\d_]+)+")
"""Such as pass/fail or I/O."""
_THOUSANDS = re.compile(r",(?=\d{3}(?:,\d{3})*\.\d)|\.(?=\d{3}(?:\.\d{3})*,\d)")
_HASH = 7
_ROOT = 5
_LEAST_NUMBER = 10
"""A smaller one is often the author's own count of what they saw."""


def absent_from(sources: Iterable[Source], clause: Clause, statement: str) -> Token | None:
    """The first that stands in none of the sources."""
    texts = [text for source in sources for text in (source.id, source.text)]
    if re.search(r"100\s?%", clause.text) and clause.has("word") and not any(map(_WHOLE.search, texts)):
        return Token("figure", "100%")
    for place in clause.all("at"):
        # No file was found for this line, so only an output can bear it out.
        if not any(re.search(rf"(?i)(?:[:(]|lines? |lignes? |^ *){place.numbers[0]}\b", text, re.M) for text in texts):
            return place
    literals = [] if clause.has("not", "general") else clause.all("name", "hash", "number", "figure")
    # What "finds nothing" must have looked.
    witnesses = [token for token in clause.tokens[:1] if token.tag == "name" and _is_all_clear(clause)]
    for token in literals or witnesses:
        if _ALTERNATIVES.fullmatch(token.text) and f"`{token.text}`" not in clause.text:
            continue
        is_brand = token.tag == "name" and f"`{token.text}`" not in clause.text and _BRAND_OR_UNIT.fullmatch(token.text)
        if is_brand and (not clause.has("passes", "ran") or any(token.text.lower() in text.lower() for text in texts)):
            continue
        is_command = token.tag == "name" and clause.has("passes") and re.fullmatch(r"\w+(?: [\w-]+)+", token.text)
        spellings = [token.text] if is_command else _spellings(token)
        fits = holds if token.tag == "name" else _begins
        if spellings and not any(fits(text, spelling) for spelling in spellings for text in texts):
            return token
    return _unwitnessed(texts, clause, statement)


def _is_all_clear(clause: Clause) -> bool:
    return clause.has("not") and not clause.has("me") and bool(WITNESSED.search(clause.text))


def _begins(text: str, value: str) -> bool:
    """A unit may follow a number, more digits a hash, and a patch number a version."""
    end = "" if len(value) == _HASH and value.isalnum() else r"(?!\d)" if value.count(".") == 1 else r"(?!\.?\d)"
    return value in text and bool(re.search(rf"(?<![\w.]){re.escape(value)}{end}", text))


def _unwitnessed(texts: list[str], clause: Clause, statement: str) -> Token | None:
    """A result of something that no step so much as names, as in "the fuzzer found nothing"."""
    is_measured = any("%" in text for text in clause.texts("all")) or bool(re.search(r"\d\s?%", clause.text))
    is_seen = clause.has("passes", "ran") and not clause.has("not", "fails")
    words = [token for token in clause.all("word") if len(token.text) > 3 and not WITNESSED.fullmatch(token.text)]
    words = clause.all("elsewhere") or words
    is_anchored = clause.has("name", "path", "quote", "general", "opinion", *SUBJECTS)
    if not words or is_anchored or not (is_measured or is_seen or _is_all_clear(clause)):
        return None
    # In "Coverage: 90% of lines", the title is what was measured.
    title = re.findall(r"^\w+(?=\s?:)", statement)
    # Cut as short as a search cuts it, "Checkstyle" would be found in "git checkout".
    roots = {
        root[: max(_ROOT, len(root) - 3)]
        for word in (*title, *(token.text for token in words))
        for root in stems(f"{word} {in_english(word)}")
    }
    # A short one, such as "ci", is part of too many other words.
    pattern = re.compile("|".join(rf"\b{root}\b" if len(root) < 3 else root for root in map(re.escape, roots)))
    return None if any(pattern.search(text.lower()) for text in texts) else words[0]


def _spellings(token: Token) -> list[str]:
    """Ways to write it, of which one must be found. Empty if an author may well have made it up in good faith."""
    if token.tag == "hash":
        return [token.text[:_HASH]]
    if token.tag == "name":
        # Of a call, only the function's name: its arguments may be an example.
        name = re.fullmatch(r"([A-Za-z_](?:[\w./-]|::)*)(?:\(.*\))?", token.text)
        return [name[1], re.split(r"\.|::", name[1])[-1]] if name and not _is_common(name[1]) else []
    if re.fullmatch(r"v?\d+(?:\.\d+){2,}|0\d{3}", token.text):
        return [token.text.lstrip("v"), f"v{token.text.lstrip('v')}"]
    written = str(token.numbers[0]) if token.tag == "number" else _THOUSANDS.sub("", token.text.lstrip("-"))
    digits = re.match(r"\d+(?:[.,]\d+)?(?![.,]\d)", written)
    value = float(digits[0].replace(",", ".")) if digits else 0
    if not digits or (token.tag == "number" and value < _LEAST_NUMBER):
        return []
    scaled = [value / 100] if "%" in token.text else [value * 1000, value * 60] if token.tag == "figure" else []
    return [
        digits[0],
        f"{value:.1f}",
        f"{value:.2f}",
        *([f"{int(value):_}", f"{int(value):,}", f"{value:,.2f}", token.text] if value > 999 else []),
        *(f"{v:g}" for v in (value, *scaled)),
    ]


def _is_common(name: str) -> bool:
    return bool(
        re.fullmatch(
            r"(?i)none|null|nil|nan|undefined|true|false|\w*(?:error|exception)|\w+script|github|e\.g|i\.e", name
        )
    )
