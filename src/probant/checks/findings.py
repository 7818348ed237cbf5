"""All that the program notices about one statement: what is certain, and hints for a reviewer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from probant.checks.opposites import reversed_word
from probant.checks.repeats import check_repeat
from probant.checks.values import FigureCheck, check_figures
from probant.checks.wording import altered_name, is_altered, missing_long_words, missing_names, missing_quotations
from probant.judgement import Judgement
from probant.messages import Message
from probant.parts import pieces
from probant.results import Verdict
from probant.sources.retrieval import EVIDENCE_SIZE, Excerpt, Region, Search

_LISTED = 6
_MOST_MATCHED = 2
_LONGEST_PIECE = 800


@dataclass
class Findings:
    """Each finding is worked out when first asked for."""

    statement: str
    regions: Sequence[Region]
    budget: int = EVIDENCE_SIZE

    @cached_property
    def search(self) -> Search:
        return Search(self.statement, self.regions)

    @cached_property
    def evidence(self) -> list[Excerpt]:
        """The passages to review, the most telling first."""
        return self.search.evidence(self.budget)

    @cached_property
    def figures(self) -> list[FigureCheck]:
        # Each figure is weighed against the others, so a very long statement is taken a piece at a time.
        statements = pieces(self.statement, lambda text: len(text) <= _LONGEST_PIECE)
        return [check for statement in statements for check in check_figures(statement, self.search, self.evidence)]

    @cached_property
    def matched(self) -> list[Excerpt]:
        """Passages that give one of its figures, though a search by words passed them over."""
        found = (c.match.excerpt for c in self.figures if c.match and not c.derivation and not c.rival)
        return [excerpt for excerpt in dict.fromkeys(found) if excerpt not in self.evidence][:_MOST_MATCHED]

    @cached_property
    def missing_names(self) -> list[str]:
        return missing_names(self.statement, self.search)

    @cached_property
    def missing_quotations(self) -> list[str]:
        return missing_quotations(self.statement, self.search)

    @cached_property
    def altered_name(self) -> tuple[str, str, Excerpt] | None:
        return altered_name(self.statement, self.evidence)

    @cached_property
    def reversed_word(self) -> tuple[str, str, Excerpt] | None:
        return reversed_word(self.statement, self.evidence)

    @property
    def has_altered_quotation(self) -> bool:
        return any(is_altered(quotation, self.evidence) for quotation in self.missing_quotations)

    def certainty(self) -> Judgement | None:
        """The verdict, if a program can be sure of it."""
        if conflict := next((check for check in self.figures if check.certain), None):
            return _conflict(conflict)
        return check_repeat(self.statement, self.search)

    def objection(self) -> Judgement | None:
        """The most precise thing that looks wrong. Alone it proves nothing, since paraphrase trips it too."""
        for check in self.figures:
            if check.rival:
                return _conflict(check)
        if swapped := self.altered_name or self.reversed_word:
            claimed, given, excerpt = swapped
            reason = Message("reason.other_value", claimed=claimed, given=given)
            return Judgement(Verdict.CONTRADICTED, reason, [excerpt])
        if self.missing_quotations:
            return self._lacks(Message("reason.quotation_absent", quotation=self.missing_quotations[0]))
        if absent := self._absent_figures():
            return absent
        if self.missing_names:
            return self._lacks(Message("reason.name_absent", names=", ".join(self.missing_names[:_LISTED])))
        return None

    def without_reviewer(self) -> Judgement:
        """With no reviewer to weigh them, an absent figure or too few shared words flag a claim."""
        if rivalled := next((check for check in self.figures if check.absent and check.rival), None):
            return _conflict(rivalled)
        if absent := self._absent_figures():
            return absent
        missing, count = missing_long_words(self.statement, self.search)
        if 2 * len(missing) > count:
            listed = ", ".join(missing[:_LISTED]) + ("…" if len(missing) > _LISTED else "")
            return self._lacks(Message("reason.words_absent", missing=len(missing), count=count, words=listed))
        return Judgement(Verdict.UNCHECKED, Message("reason.no_reviewer"), self.nearest())

    def nearest(self) -> list[Excerpt]:
        """The few passages that a person should read: each adds some of the statement's words."""
        shown: list[Excerpt] = self.evidence[:1]
        for excerpt in self.evidence[1:]:
            if self.search.coverage([*shown, excerpt]) >= self.search.coverage(shown) + 0.08:
                shown.append(excerpt)
        operands = [
            s.excerpt for c in self.figures if c.derivation and c.derivation.telling for s in c.derivation.operands
        ]
        # With few shared words, a reviewer's verdict may rest on any of the passages that it read.
        return (
            list(dict.fromkeys([*shown, *operands, *self.matched]))
            if self.search.coverage(shown) >= 0.3
            else self.evidence
        )

    def _absent_figures(self) -> Judgement | None:
        absent = [check.figure.text for check in self.figures if check.absent][:_LISTED]
        return (
            self._lacks(Message("reason.figure_absent", figures=", ".join(absent), count=len(absent)))
            if absent
            else None
        )

    def _lacks(self, reason: Message) -> Judgement:
        return Judgement(Verdict.UNSUPPORTED, reason, self.nearest()[:2])


def _conflict(check: FigureCheck) -> Judgement:
    assert check.rival
    reason = Message("reason.other_value", claimed=check.figure.text, given=check.rival.figure.text)
    return Judgement(Verdict.CONTRADICTED, reason, [check.rival.excerpt])
