"""Telling whether unknown words, such as "the suite sails through", only say that a check passes."""

import math

from probant.checks.actions.clauses import Clause
from probant.checks.actions.tokens import SUBJECTS
from probant.messages import Message
from probant.nli import NliModel

_MOST_WORDS = 4


def means_success(model: NliModel, clause: Clause) -> float:
    """How likely it is that the clause follows from a success, and from nothing more."""
    subjects = clause.texts(*SUBJECTS)
    says_more = clause.has("name", "path", "quote", "number", "figure", "elsewhere")
    if not subjects or says_more or len(clause.all("word")) > _MOST_WORDS:
        return 0.0
    what = "The tests" if clause.has("tests", "everything") else subjects[0]
    odds = [math.exp(logit) for logit in model.logits(Message("narration.success", what=what).say("en"), clause.text)]
    return odds[0] / sum(odds)
