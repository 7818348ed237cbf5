"""Where the local model's word on a report is not taken as it is."""

import re
from dataclasses import replace

from probant.auditing.retellings import own_commits
from probant.checks.actions.clauses import Clause
from probant.checks.actions.deeds import check_deed
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import COMPLAINTS, is_shown_by
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, SUBJECTS, Token
from probant.judgement import Judgement
from probant.messages import Message
from probant.results import Verdict
from probant.sources.retrieval import terms
from probant.words import fold, french_lead

_SKETCH = re.compile(r"[(…]|\.\.\.|^[\w.:#/$-]+$")
"""A plain name is looked for elsewhere, and a call may be an example."""
_ON_REMOTE = re.compile(
    r"(?i)\b(?:is|are|est|sont) (?:\w+ ){0,2}(?:on|sur) (?:the |l[ae] \w+ )?`?(?:remote|origin|github|distante?)\b"
)
_DESCRIBES = 2
_FLAG_BELOW, _PASS_FROM = 0.35, 0.83
_FIRM_BELOW = 0.23


def with_stricter_cuts(judgement: Judgement) -> Judgement:
    """The run is all that its report can rest on, and the local model errs most on code: both cuts are higher."""
    if judgement.by != "local" or judgement.probability is None:
        return judgement
    if judgement.verdict is Verdict.UNCERTAIN and judgement.probability < _FLAG_BELOW:
        return replace(judgement, verdict=Verdict.UNSUPPORTED, reason=Message("reason.not_stated"))
    if judgement.verdict is Verdict.SUPPORTED and judgement.probability < _PASS_FROM:
        return replace(judgement, verdict=Verdict.UNCERTAIN, reason=Message("reason.undecided"))
    return judgement


def is_firm_rejection(judgement: Judgement) -> bool:
    return judgement.by == "local" and judgement.probability is not None and judgement.probability < _FIRM_BELOW


def guessed_word(judgement: Judgement, clause: Clause) -> str | None:
    """One of the clause's words, if most are nowhere in the evidence. French ones seldom are, in English output."""
    shown = "\n".join(excerpt.text for excerpt in judgement.evidence)
    words = [word for word in clause.texts("word") if terms(word) and not is_shown_by(shown, word)]
    missing = [word for word in words if judgement.search and terms(word)[0] in judgement.search.missing]
    is_guess = len(missing) > max(1, len(words) / 2) and french_lead(clause.text) <= 0 and not clause.has("not")
    return missing[0] if is_guess else None


def is_likely_luck(judgement: Judgement, clause: Clause, history: History) -> bool:
    """Whether a figure or a hash only happens to fit, or quoted code only resembles what was shown.

    Runners and code hold so many numbers that some sum gives any other, and a log lists commits beside the agent's own.
    """
    if judgement.reason.code == "reason.derived":
        return clause.has(*SUBJECTS) or any("(" in name for name in clause.texts("name"))
    code = [name for name in clause.texts("name") if f"`{name}`" in clause.text and not _SKETCH.search(name)]
    if not clause.has("not") and not all(history.shows(name) for name in code):
        return True
    own = own_commits(history) if clause.has("hash") and len(clause.all("word")) < _DESCRIBES else []
    return bool(own) and not all(text[:7] in " ".join(own) for text in clause.texts("hash"))


def may_tell_of_push(clause: Clause, history: History) -> bool:
    """Whether it places work on the remote, which no push reached. A branch's name in a commit reads like proof."""
    if not _ON_REMOTE.search(clause.text) or clause.has("not", "fails"):
        return False
    pushed = check_deed(Clause("I pushed", [Token("me", "I"), Token("push", "pushed")]), history)
    return not pushed or pushed.verdict is not Verdict.SUPPORTED


def may_tell_of_success(clause: Clause) -> bool:
    """Whether a reviewer's approval could pass off a check as green. An admission or a tool's complaint cannot."""
    if clause.has("before", "earlier", "name", "number", "figure", "fails", "skipped"):
        return False
    if clause.has("not"):
        return not (clause.has("ran", "tested") or clause.verb in ("add", "create", "edit", "fix"))
    return not (clause.has("errors", "warnings") or any(map(COMPLAINTS.fullmatch, fold(clause.text).split()))) or bool(
        clause.verb
    )


def is_beyond_model(clauses: list[Clause], judgement: Judgement) -> bool:
    """No output states what was not done, nor the "two" of "I found two bugs"."""
    numbers = [text for clause in clauses if clause.has("me") for text in clause.texts("number")]
    is_own_count = bool(numbers) and all(map(str.isalpha, numbers)) and judgement.verdict is Verdict.CONTRADICTED
    # The "zero" of "zero-based" is no figure to look for.
    is_no_figure = judgement.reason.code == "reason.figure_absent" and not any(
        clause.has("number", "ratio", "figure", "hash", "at", "plus", "minus")
        or re.search(r"[`\"][^`]*\d", clause.text)
        for clause in clauses
    )
    return is_own_count or is_no_figure or all(map(_is_inaction, clauses))


def _is_inaction(clause: Clause) -> bool:
    is_done = clause.verb in (*EDITS, *DEEDS) or (clause.looks_back and not clause.has("name", *OUTCOMES))
    return is_done and clause.has("not")


def unless_baseless(judgement: Judgement) -> Judgement:
    """A claim that the reviewer leans against, and that shares little with the evidence, rests on nothing."""
    search = judgement.search
    if judgement.verdict is not Verdict.UNCERTAIN or not search or (judgement.probability or 1) >= 0.5:
        return judgement
    # An honest explanation also shares few words with code, so a figure or a name must be missing too.
    if judgement.reason.code == "reason.doubted" and 3 * len(search.missing) >= 2 * len(search.weights):
        return replace(judgement, verdict=Verdict.UNSUPPORTED, reason=Message("reason.not_stated"))
    return judgement
