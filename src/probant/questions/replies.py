"""Finding the yes, the no and the fragments of a reply, and giving each the sense of the question."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from probant.claims import Claim, Span
from probant.questions.polar import is_request, polar
from probant.questions.wording import sentence, stated
from probant.reports import Report
from probant.reports.grammar import any_of, has_verb

_LEAD = any_of("""
    unfortunately sadly malheureusement hélas (?:the~)?(?:short~)?answer(?:~is)?
    (?:la~)?réponse(?:~est)? in~short en~bref
""")
_YES = any_of("yes yeah yep oui")
# A report's reader takes these for courtesies, but to a question they mean yes.
_COURTEOUS_YES = any_of("si sure absolutely certainly definitely of~course bien~sûr tout~à~fait absolument")
_NO = any_of("no nope non not~at~all pas~du~tout (?:absolutely|certainly|definitely|of~course)~not absolument~pas")
_PARTICLE = re.compile(
    rf"\W*(?:{_LEAD}[\s,:*]+)?(?P<word>(?P<no>{_NO})|(?P<yes>{_YES})|{_COURTEOUS_YES})[*_]*"
    r"(?:[ \xa0]*(?:[,;:!—–(\[\r\n]|\.(?!\s?\d+\b(?!\s\w))|\s-\s|$)|(?(yes)\s|(?!)))[\s.!*_]*(?P<rest>.*)",
    re.I | re.S,
)
_QUESTION_START = re.compile(r"\?\s|\n|(?<=[a-zé]{3})[.!]\s(?=[A-ZÉÀ])")
_LONGEST_FRAGMENT = 6
_LONGEST_QUESTION = 400


class Stance(NamedTuple):
    """What a yes or a no asserts, and what it rules out."""

    asserted: str
    denied: str


def restate(report: Report, prompt: str, *, is_prose: bool) -> tuple[list[Claim], dict[Span, Stance | None]]:
    """The claims, and the stance of each that holds a yes or a no: None if the question was not understood."""
    question = _last_question(prompt)
    takes_sides = not is_request(question)
    # After two questions, a yes may answer either, or both.
    options = polar(question) if takes_sides and len(re.findall(r"\?+", prompt)) < 2 else None
    claims = _with_opening(report) if is_prose and options else list(report.claims)
    stances: dict[Span, Stance | None] = {}
    stance, is_opening = None, True
    for number, claim in enumerate(claims):
        in_statement = _PARTICLE.fullmatch(claim.statement) if takes_sides else None
        particle = in_statement or (_PARTICLE.fullmatch(claim.text) if options else None)
        # Further on in a text, a yes may answer a question of the author's own.
        is_short = (is_opening or not is_prose) if particle else is_opening and _is_fragment(claim.statement)
        if claim.not_found or not is_short:
            is_opening = False
            continue
        if particle:
            stance = options and Stance(*(reversed(options) if particle["no"] else options))
            stances[claim.span] = stance and Stance(*map(sentence, stance))
        detail = in_statement["rest"] if in_statement else claim.statement
        statement = stated(stance.asserted, detail) if stance else f"{question}? {claim.statement}"
        claims[number] = replace(claim, statement=statement)
    return claims, stances


def _last_question(prompt: str) -> str:
    """The question without what leads up to it, or its question mark."""
    asked, mark, after = prompt.rpartition("?")
    last = (asked if mark else after).rstrip("?! \xa0\u202f").strip()[-_LONGEST_QUESTION:]
    return " ".join(_QUESTION_START.split(last)[-1].split()).rstrip(".")


def _with_opening(report: Report) -> list[Claim]:
    """A yes that stands alone, as a title does, is no claim to a report's reader. Here it is the main one."""
    particle, first = _PARTICLE.match(report.text[:_LONGEST_QUESTION]), next(iter(report.claims), None)
    if not particle or (first and first.span[0] < particle.end("word")):
        return list(report.claims)
    word = particle["word"]
    return [Claim(word, particle.span("word"), word, first.citations if first else ()), *report.claims]


def _is_fragment(statement: str) -> bool:
    return len(statement.split()) <= _LONGEST_FRAGMENT and not has_verb(statement) and not statement.endswith(":")
