"""When each clause of a statement holds, and whether it is a claim at all."""

import re

from probant.checks.actions.clauses import Clause
from probant.checks.actions.lexicon import ADVICE
from probant.checks.actions.tokens import EDITS, OUTCOMES, PLAIN, SUBJECTS, TIMES, VERBS, Token
from probant.reports.grammar import any_of, has_verb

_ADVICE = re.compile(any_of(ADVICE), re.IGNORECASE)
_READER = {"you", "your", "vous", "votre", "vos", "tu"}


def mark_times(clauses: list[Clause]) -> None:
    """A failure told in the past tense may be any run's, and so may a result that an edit is said to follow."""

    def is_failure(clause: Clause) -> bool:
        is_none = clause.has("not") or "0" in clause.texts("number")
        is_told = clause.looks_back or ("subject" in clause.borrowed and clauses[0].looks_back)
        tags = ("passes",) * clause.has("not") if is_none else ("fails", "errors")
        return is_told and clause.has(*tags) and not clause.has("now")

    for index, clause in enumerate(clauses):
        is_beside = (
            clause.has("number")
            and not clause.has("all")
            and any(map(is_failure, clauses[max(0, index - 1) : index + 2]))
        )
        is_followed = any(
            later.verb in EDITS and re.search(r"(?i)\b(?:then|puis|ensuite)\b", later.joint_words + later.text)
            for later in clauses[index + 1 :]
        )
        if not clause.has(*TIMES) and (is_failure(clause) or (clause.looks_back and (is_beside or is_followed))):
            clause.tokens.append(Token("earlier", ""))


def mark_claims(clauses: list[Clause], statement: str) -> None:
    """Mark what is no claim, and what may be about something else than this run."""
    supposed = bool(_ADVICE.match(statement.translate(PLAIN))) and not re.match(r"(?i)run \w+:", statement)
    general = {text.lower() for clause in clauses for text in clause.texts("general", "opinion")}
    plain, explained = general <= _READER, bool(general)
    for before, clause in zip([None, *clauses], clauses, strict=False):
        opens = clause.tokens[0].tag == "condition" and not (clause.past and clause.tokens[0].text.lower() != "if")
        is_done = clause.has("me") and clause.verb and (clause.past or clause.tokens[1].tag in EDITS)
        first = next((t.tag for t in clause.tokens if t.tag in ("plan", *VERBS, *OUTCOMES)), "")
        follows_plan = before and _supposes(before) and clause.joint != "stop" and not (is_done or clause.has("now"))
        follows_plan = follows_plan and (
            clause.joint == "label" or not (clause.has(*SUBJECTS) and has_verb(clause.text))
        )
        supposed = (supposed and clause.joint != "stop") or (opens and before is None)
        is_view = clause.has("opinion") and not clause.has(*OUTCOMES, *VERBS, "number", "figure", "path")
        clause.claims = not (supposed or opens or first == "plan" or follows_plan or is_view)
        clause.plain = plain and not clause.has("condition", "plan")
        clause.explained = explained
        is_report = clause.has("me") or clause.tokens[0].tag in VERBS or not clause.has("word")
        # A phrase without a verb, such as "on the old branch", may say where the rest holds.
        is_sentence = has_verb(clause.text) or clause.has(*EDITS, "now", "fails", "errors") or not clause.claims
        plain = plain and not _supposes(clause) and (is_report or is_sentence)
        explained = explained or not (is_report and clause.claims)


def _supposes(clause: Clause) -> bool:
    """Whether what follows is part of a plan. What follows "ready to merge" is its reason."""
    return not clause.claims and not any(text.lower().startswith("ready") for text in clause.texts("plan"))
