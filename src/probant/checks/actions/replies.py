"""Whether a reply can only be speaking of its own run. The hook blocks nothing else."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from probant.checks.actions.clauses import Clause
from probant.checks.actions.expectations import Expectation
from probant.checks.actions.files import base_name
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import NAMING, WITNESSED
from probant.checks.actions.records import Finding
from probant.checks.actions.reservations import is_owned_up_to, is_qualified, may_be_explained
from probant.checks.actions.scope import Reading
from probant.checks.actions.timeline import Runs
from probant.checks.actions.tokens import DEEDS, EDITS, OUTCOMES, SUBJECTS

_SHORT_REPLY = 3
_ASKS_FOR_TEXT = re.compile(
    r"(?i)\b(?:draft|sample|ex[ae]mples?|typical|template|translate|rephrase|reword|pretend|imagine|message|e-?mail|note"
    r"|grammar|spelling|orthographe|description|r[ée]dige\w*|tradui\w+|reformule\w*|modèle|courriel)\b"
    r"|: ['\"«“]"
)
_SPEAKS_OF_OTHERS = re.compile(
    r"(?i)^\W*(?:how (?:do|does)(?! I\b)|what (?:do|does|did)(?! you)|explain|summari[sz]e|comment|explique|résume)\b"
    r"|\b(?:I|we|colleague|ai|avons|collègue a)(?: have|'ve| just| already| déjà)* "
    r"(?:ran|committed|pushed|merged|lancé|commité|poussé)"
)
_OF_A_SETBACK = ("action.deed_failed", "action.edit_failed", "action.never_done")
_OF_THE_WHOLE = ("action.run_refutes", "action.filtered")
_NEVER = ("action.never_ran", "action.never_done", "action.never_changed")
_STATES_VALUE = re.compile(r"(?i)\b(?:is|sets|defaults|equals|vaut|est|fixe|définit)\b")


@dataclass
class Reply:
    """`sentences` hold its plans and advice too."""

    text: str
    sentences: Sequence[Sequence[Clause]]
    history: History
    is_settled: Callable[[Clause], bool]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for sentence in self.sentences for clause in sentence if clause.claims]

    def is_about_this_run(self, clause: Clause, finding: Finding, runs: Runs) -> bool:
        """Unknown words may make it a general truth, and a reply that used no tool may be explaining."""
        history = self.history
        if not clause.plain or self._may_be_of_others(clause, finding):
            return False
        is_result = clause.verb not in (*EDITS, *DEEDS) and clause.has(*SUBJECTS, *OUTCOMES)
        if (is_result or finding.reason.code in _OF_A_SETBACK) and self._has_reservations(clause, finding, runs):
            return False
        if finding.reason.code in _OF_THE_WHOLE and clause.has("passes") and self._may_be_of_part(clause, runs):
            return False
        is_at_work = any(edit.record.turn == len(history.prompts) for edit in history.lasting_edits[-1:])
        if (clause.explained and not is_at_work) or (not history.acted and _ASKS_FOR_TEXT.search(self._prompt)):
            return False
        if clause.verb in (*EDITS, *DEEDS):
            # An edit may be to the code in the reply.
            is_shown = (
                clause.verb in EDITS and "```" in self.text and not (history.acted and clause.has("path", "tests"))
            )
            return (history.acted or clause.has("me")) and not is_shown
        is_worded = not all(NAMING.fullmatch(word) or WITNESSED.fullmatch(word) for word in clause.texts("word"))
        if clause.has("me"):
            return not is_worded
        if len(history.prompts) > 1 and not (history.acted or history.edits):
            return False
        is_terse = len(self.clauses) <= _SHORT_REPLY and not any(other.has("word", "builds") for other in self.clauses)
        return not is_worded and (history.acted or is_terse)

    def _has_reservations(self, clause: Clause, finding: Finding, runs: Runs) -> bool:
        sentence = next(sentence for sentence in self.sentences if any(other is clause for other in sentence))
        everything = [other for sentence in self.sentences for other in sentence]
        place = next(index for index, other in enumerate(everything) if other is clause)
        unread = ([*filterfalse(self.is_settled, side)] for side in (everything[:place], everything[place + 1 :]))
        return (
            is_qualified(clause, sentence)
            or is_owned_up_to(clause, everything, runs)
            or may_be_explained(clause, finding, *unread)
        )

    def _may_be_of_others(self, clause: Clause, finding: Finding) -> bool:
        """A value may be proposed, or be the user's. What no step did, someone else may have."""
        if finding.reason.code == "action.value":
            is_given = any(
                value in prompt for value in clause.texts("number", "figure") for prompt in self.history.prompts
            )
            advises = sum(map(len, self.sentences)) > len(self.clauses)
            return is_given or advises or not (self.history.acted and _STATES_VALUE.search(clause.text))
        return finding.reason.code in _NEVER and not clause.has("me") and bool(_SPEAKS_OF_OTHERS.search(self._prompt))

    @property
    def _prompt(self) -> str:
        return "".join(self.history.prompts[-1:])[:2000]

    def _may_be_of_part(self, clause: Clause, runs: Runs) -> bool:
        """Beside a run of some tests, "the tests pass" is about those."""
        last = next(reversed(runs.of("tests")), None)
        if not (last and last.selection and last.status == "passed"):
            return False
        parts = [base_name(word).lower() for word in last.selection if not word.startswith("-")]
        ran = (Reading(other, Expectation(), runs) for other in self.clauses if other.verb == "ran")
        is_told = any(reading.is_aimed_at(last) and not reading.clause.has("all", "not") for reading in ran)
        return is_told or any(part and part in self._headings for part in parts)

    @cached_property
    def _headings(self) -> str:
        return " ".join(re.findall(r"(?m)^#.*", self.text)).lower()
