"""A person going through a draw, in the terminal or in the browser."""

from probant.messages import Message
from probant.results import Verdict
from probant.spotcheck.journal import Answer
from probant.spotcheck.review import Review

LONGEST_NOTE = 2000


class Sitting:
    """Takes up where the last one stopped: first the claims not yet seen, then those that were skipped."""

    def __init__(self, review: Review, numbers: list[int]) -> None:
        self.review, self.total = review, len(numbers)
        answers = {number: review.answer(number) for number in numbers if number in review.labels}
        unseen = [number for number in numbers if not answers.get(number)]
        self._waiting = [*unseen, *(number for number, answer in answers.items() if answer == "skipped")][::-1]
        self._answered: list[tuple[int, Answer | None]] = []
        """Each claim answered in this sitting, with the answer that it had before."""
        self.changed: dict[str, None] = {}
        """The files that changed since the check. Their claims are passed over, as any label would be stale."""

    @property
    def current(self) -> int | None:
        """The claim to answer now; None at the end."""
        while self._waiting and (changed := self.review.changed_sources(self._waiting[-1])):
            self.changed |= dict.fromkeys(source.origin or source.id for source in changed)
            self._waiting.pop()
        return self._waiting[-1] if self._waiting else None

    @property
    def done(self) -> int:
        return self.total - len(self._waiting)

    @property
    def can_undo(self) -> bool:
        return bool(self._answered)

    def answer(self, answer: Answer) -> None:
        """Save the answer, and move on."""
        if number := self.current:
            before = self.review.answer(number)
            self.review.save({number: (answer, self.review.note(number))})
            self._answered.append((self._waiting.pop(), before))

    def note(self, text: str) -> None:
        """Save a note on the current claim."""
        if number := self.current:
            self.review.save({number: (self.review.answer(number), text.strip()[:LONGEST_NOTE])})

    def undo(self) -> None:
        """Take the last answer back, and return to its claim."""
        if self._answered:
            number, before = self._answered[-1]
            self.review.save({number: (before, self.review.note(number))})
            self._waiting.append(self._answered.pop()[0])

    def feedback(self) -> Message | None:
        """On the claim just answered, and only then, what the machine had said."""
        if not self._answered:
            return None
        number = self._answered[-1][0]
        claim, answer = self.review.stored.claim(number), self.review.answer(number)
        if answer == "skipped":
            return Message("review.was_skipped", number=number)
        if claim.verdict is Verdict.SUPPORTED or claim.verdict.flagged:
            stance = "agrees" if claim.verdict.flagged == (answer == "unsupported") else "disagrees"
        else:
            stance = "undecided"
        return Message(
            "review.feedback",
            number=number,
            answer=Message(f"review.{answer}"),
            stance=Message(f"review.{stance}"),
            by=Message(f"view.{claim.by}"),
            reason=claim.reason,
        )

    def notices(self) -> list[Message]:
        """Why claims were passed over."""
        return [Message("review.source_changed", path=path) for path in self.changed]
