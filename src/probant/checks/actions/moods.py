"""When each clause of a statement holds, and whether it is a claim at all."""

import re
from itertools import takewhile

from probant.checks.actions.clauses import Clause
from probant.checks.actions.lexicon import ADVICE, BEHAVIOURS, CAPABILITIES
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, PLAIN, SUBJECTS, TIMES, VERBS, Token
from probant.reports.grammar import any_of, has_verb, own_words

_ADVICE = re.compile(any_of(ADVICE), re.IGNORECASE)
_LAST_RUN = re.compile(
    r"(?i)\b(?:(?:last|latest|final) (?!fail|red |brok)(?:\w+ )?run"
    r"|derni[eè]re? (?:passage|lancement|exécution))\b(?! (?:en échec|raté|rouge|that fail|to fail))"
)
_ORDER = re.compile(r" (?:before (?!chang|fix|edit)[a-z]+ing|avant de (?!corrig|modifi)[a-z]+er)\b")
_AFTER_THE = re.compile(r"(?i)after the (?!first|initial)\S+ (?:change|edit|fix)")
_LASTING = ("still", "toujours", "encore")
_ONLY = re.compile(r"(?i)\bn(?:e |')(?:(?!plus\b)\w+ ){1,4}qu[e']")
_BEHAVIOUR = re.compile(
    rf"(?i)(?:X{{3,}} (?!is\b|est\b)[a-z]|(?:it|il|elle|the|l[ae'])\b ?(?:\S+ ){{0,3}}{any_of(BEHAVIOURS)}\b)"
)
_CAPABILITY = re.compile(rf"(?i)\b{any_of(CAPABILITIES)}\b")
_WAS_ABLE = ("could", "would")
_READER = {"you", "your", "vous", "votre", "vos", "tu"}


def mark_times(clauses: list[Clause]) -> None:
    """A failure told in the past tense may be any run's, and so may a result that an edit is said to follow."""

    def is_failure(clause: Clause) -> bool:
        is_none = clause.has("not") or "0" in clause.texts("number")
        is_told = clause.looks_back or ("subject" in clause.borrowed and clauses[0].looks_back)
        tags = ("passes", "builds") * clause.has("not") if is_none else ("fails", "errors", "warnings")
        return is_told and clause.has(*tags) and not clause.has("now")

    for index, clause in enumerate(clauses):
        if not (clause.past or clause.has("me", *SUBJECTS, *OUTCOMES, *VERBS)) and _ORDER.search(clause.text):
            # In "it trims before parsing", that is the order of the code's steps.
            clause.tokens = [t._replace(tag="word") if t.text in ("before", "avant") else t for t in clause.tokens]
        if not clause.past:
            # "The tests pass after the loop fix" is about the final code.
            clause.tokens = [t._replace(tag="now") if _AFTER_THE.fullmatch(t.text) else t for t in clause.tokens]
        if clause.has("before", "earlier"):
            # In "before, it still wrote ok", no word is about the present.
            clause.tokens = [t._replace(tag="filler") if t.text.lower() in _LASTING else t for t in clause.tokens]
        is_beside = (
            clause.has("number")
            and not clause.has("all")
            and any(map(is_failure, clauses[max(0, index - 1) : index + 2]))
        )
        is_followed = any(
            later.verb in EDITS and re.search(r"(?i)\b(?:then|puis|ensuite)\b", later.joint_words + later.text)
            for later in clauses[index + 1 :]
        )
        if _LAST_RUN.search(clause.text) or (clause.borrowed and _LAST_RUN.search(clauses[0].text)):
            continue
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
        # The "would" of "it now throws if the sum would overflow" is no plan.
        main = takewhile(lambda token: token.tag != "condition", clause.tokens) if clause.has("now") else clause.tokens
        first = next((t.tag for t in main if t.tag in ("plan", *VERBS, *OUTCOMES)), "")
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
    if not all(clause.claims for clause in clauses) and _is_rule(clauses, statement.translate(PLAIN)):
        for clause in [clause for clause in clauses if not clause.claims]:
            clause.claims, clause.plain, clause.is_rule = True, False, True


def _is_rule(clauses: list[Clause], statement: str) -> bool:
    """A condition or a "can" that describes the code, and neither supposes nor advises."""
    if _ADVICE.match(statement) or any(c.has("me", "general", "opinion", *SUBJECTS, *DEEDS) for c in clauses):
        return False
    if modals := [text for clause in clauses for text in clause.texts("plan")]:
        is_past = any(clause.has("before", "earlier") for clause in clauses)
        return len(modals) == 1 and bool(
            _CAPABILITY.search(own_words(statement)) or (is_past and modals[0] in _WAS_ABLE)
        )
    main = clauses[-1]
    return len(clauses) > 1 and bool(_BEHAVIOUR.match(own_words(main.text).translate(PLAIN)))


def mark_restrictions(clause: Clause) -> None:
    """« Je n'ai lancé que … » denies nothing."""
    denials = [text.lower().translate(PLAIN) for text in clause.texts("not")]
    if denials in (["ne"], ["n'"]) and _ONLY.search(own_words(clause.text)):
        clause.tokens = [token._replace(tag="only") if token.tag == "not" else token for token in clause.tokens]


def _supposes(clause: Clause) -> bool:
    """Whether what follows is part of a plan. What follows "ready to merge" is its reason."""
    return not clause.claims and not any(text.lower().startswith("ready") for text in clause.texts("plan"))
