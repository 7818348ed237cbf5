"""What a clause says of a run's result: an outcome, counts, or that nothing ran."""

import re
from dataclasses import dataclass, field
from typing import Literal

from probant.checks.actions.clauses import Clause
from probant.checks.actions.lexicon import WITNESSED
from probant.checks.actions.tokens import OUTCOMES, Token

_COUNT_OF = {"passes": "passed", "builds": "passed", "fails": "failed"}
_EVERY = r"(?i)\b(?:all|every|tou(?:te)?s(?! (?:les )?deux))\b"
_MISSING = re.compile(r"(?i)\b(?:not|pas|n.t) (?:\w+ )?(?:found|trouv|d[eé]tect|verif|vérif|check|confirm)")
_FROM_TO = re.compile(r"(?i)\b(?:from|de) \w+ (?:\w+ ){0,2}(?:to|à) ")
_AMONG = re.compile(r"(?i)\b(?:of the|out of|among(?: the)?|(?:sur|parmi)(?: les)?) $")
_SETTING = re.compile(r"(?i)\b(?:with|under|on|avec|sous) (?:\w+ ){0,3}\w+$")
_TWO_VALUES = re.compile(r"(?i)\b(\d+) (?:contre|vs\.?|versus|instead of|rather than|au lieu de) (\d+)\W*$")
_NONE_AT_ALL = re.compile(r"(?i)no|without|sans|zero")
_BREAKS_NONE = re.compile(r"(?i)\b(?:breaks?|broke) no(?:thing|ne)?\b")
_RAN_NONE = re.compile(r"(?i)\bran no (?:automated )?tests\W*$")
_NOT_ONE = re.compile(
    r"(?i)(?:no tests?|none of the (?:\w+ )?tests|aucun (?:des )?tests?) (?:ne |n'a )?(?:pass|r[ée]uss)"
)
_RAN_THE_FAILING = re.compile(
    r"(?i)\b(?:re-?)?ran (?:only |just )?the (?:failing (?:test|spec)s?|tests? that had failed)\W*$"
)
_GROUP = re.compile(r"(?i)files?|fichiers?|class(?:es)?|modules?|packages?|targets?|projects?")
_ARTICLE = re.compile(r"(?i)an?|the|its|une?|l[ea]s?")


@dataclass
class Expectation:
    """`outcome` is that of the whole run: "3 tests pass" has only a count."""

    outcome: Literal["passed", "failed", "unrun"] | None = None
    counts: dict[str, int] = field(default_factory=dict)
    figures: list[str] = field(default_factory=list)
    """Other numbers, such as a duration, which the output must hold."""

    def __bool__(self) -> bool:
        return bool(self.outcome or self.counts)


def expectation_of(clause: Clause) -> Expectation:
    """A number and a negation each bear on the next word of outcome."""
    if len(clause.all("number")) > 1 and _FROM_TO.search(clause.text):
        return Expectation()
    if _BREAKS_NONE.search(clause.text) and not clause.has("number"):
        return Expectation("passed")
    if _RAN_NONE.search(clause.text):
        return Expectation("unrun")
    said = Expectation(figures=clause.texts("figure"))
    number: Token | None = None
    negated, of_tests, last = False, False, ""
    tokens = clause.tokens
    compared = found.groups() if (found := _TWO_VALUES.search(clause.text)) else ()
    is_deed = clause.has("me", "been") or clause.text.lower().startswith("not compiled")
    undone = ("ran", "tested", *["builds"] * (is_deed and not clause.has("passes", "fails", "errors")))
    for index, token in enumerate(tokens):
        following = [after for after in tokens[index + 1 : index + 4] if after.text]
        is_passed_over = token.tag == "skipped" and clause.has("me") and not clause.has("word", "name", "number")
        if token.tag == "untested" or is_passed_over or (negated and token.tag in undone):
            return Expectation("unrun")
        is_last = all(after.tag == "tests" for after in following)
        if token.tag == "number" and last and is_last and _AMONG.search(clause.text.rpartition(token.text)[0]):
            said.counts["total"] = token.numbers[0]
        elif token.tag == "number" and (
            _counts_something_else(following) or _is_a_value(tokens[:index], following) or token.text in compared
        ):
            said.figures.append(str(token.numbers[0]))
        elif token.tag in ("number", "ratio"):
            said.counts.update({"total": number.numbers[-1]} if number else {})
            number, of_tests = token, not (token.tag == "ratio" or re.search(rf"[:=]\s*{token.text}\W*$", clause.text))
            is_definite = index and re.fullmatch(r"(?i)the|les|ces", tokens[index - 1].text)
            is_total = len(clause.all("number")) > 1 and _AMONG.search(clause.text.partition(token.text)[0])
            clause.tokens += [Token("all", "")] * bool(is_definite and not is_total and not clause.has("all"))
        elif token.tag == "not" and token.text.lower() == "free" and last:
            said.outcome = None
            _note(said, last, None, True, clause)
        elif token.tag == "not":
            negated = True
            if number and not last and clause.has("tests") and _NONE_AT_ALL.fullmatch(token.text):
                said.counts["tests"], number = number.numbers[0], None
            if token.text.lower() in ("nothing", "rien") and not clause.has(
                *OUTCOMES, "tests", "me", *["word"] * (not clause.has("tool"))
            ):
                said.outcome = "passed"
        elif token.tag == "builds" and following and following[0].tag == "errors":
            continue
        elif token.tag in OUTCOMES and not (_takes_object(token, following) or _only_picks(token, clause)):
            last = _COUNT_OF.get(token.tag, token.tag)
            _note(said, last, number, negated, clause)
            number, negated = None, False
    # A tool that "reports no" such and such has passed, whatever it calls its findings.
    if negated and not (last or number) and clause.has("tool", "lint", "types") and WITNESSED.search(clause.text):
        said.outcome = None if clause.has("me", "been") or _MISSING.search(clause.text) else "passed"
    if number and last and (not of_tests or last == "skipped") and last not in said.counts:
        said.outcome = None
        _note(said, last, number, False, clause)
    elif (
        number and last in said.counts and not re.search(rf"{number.text}\)?\s(?:\w+\s)?(?:test|spec|ex)", clause.text)
    ):
        # As in "4 failures, down to 0".
        return Expectation()
    elif number and clause.has("tests", "tool"):
        said.counts["failed" if said.outcome == "failed" else "tests"] = number.numbers[0]
    return said


def _note(said: Expectation, what: str, number: Token | None, negated: bool, clause: Clause) -> None:
    if number and not negated:
        count, *total = number.numbers
        said.counts.update({what: count} | ({"total": total[0]} if total else {}))
        is_whole = what == "passed" and (clause.has("all") or total == [count]) and not clause.has("other")
        said.outcome = "passed" if is_whole or (what in ("failed", "errors") and not count) else said.outcome
    elif number:
        said.counts.update({"failed": number.numbers[0]} if what == "passed" else {})
    elif what in ("passed", "failed"):
        said.outcome = "passed" if (what == "passed") != negated else "failed"
        if (
            what == "failed"
            and clause.has("all")
            and not clause.has("not", "passes")
            and re.search(_EVERY, clause.text)
        ) or _NOT_ONE.match(clause.text):
            said.counts["passed"] = 0
    elif negated:
        said.counts[what] = 0
        said.outcome = "passed" if what == "errors" else said.outcome
    elif what == "errors" and not clause.has("word", "tests", "value"):
        said.outcome = "failed"


def _counts_something_else(following: list[Token]) -> bool:
    tags = [token.tag for token in following]
    is_of_groups = tags[:1] == ["tests"] and any(_GROUP.fullmatch(token.text) for token in following[1:2])
    if is_of_groups or any(token.text.lower().endswith("suites") for token in following[:2]):
        return True
    return tags[:1] in (["word"], ["files"], ["lines"]) and not {"tests", "errors"} & {*tags[1:]}


def _is_a_value(before: list[Token], following: list[Token]) -> bool:
    """As in "with seed 4021" and "with a limit of 16"."""
    lead = " ".join(token.text for token in before[-5:])
    return not following and any(token.tag == "word" for token in before[-2:]) and bool(_SETTING.search(lead))


def _only_picks(token: Token, clause: Clause) -> bool:
    """In "I reran the failing test", it need not fail again."""
    return token.tag == "fails" and clause.has("me") and bool(_RAN_THE_FAILING.search(clause.text))


def _takes_object(token: Token, following: list[Token]) -> bool:
    """As in "the test passes a mock to the parser"."""
    if not re.fullmatch(r"(?i)pass(?:e[sd]?|ent)?", token.text) or not following:
        return False
    return following[0].tag == "name" or (
        [t.tag for t in following[1:2]] == ["word"] and bool(_ARTICLE.fullmatch(following[0].text))
    )
