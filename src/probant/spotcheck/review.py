"""A stored result with its draws and labels."""

import secrets
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property

from probant.errors import ProbantError
from probant.messages import Message
from probant.results import SourceRecord, Verdict
from probant.spotcheck.draws import Draw, Rule, draw
from probant.spotcheck.estimates import Findings
from probant.spotcheck.journal import Answer, Journal, Label
from probant.spotcheck.stored import Stored
from probant.spotcheck.texts import Texts


class Review:
    """The result's own file is never written: all that a person adds goes to the journal."""

    def __init__(self, stored: Stored, texts: Texts | None = None) -> None:
        self.stored, self.texts = stored, texts or Texts(stored)
        self.journal = Journal(stored.path)
        self.labels: dict[int, Label] = {}
        """The last label of each claim that is still in the result, stale or not."""
        for entry in self.journal.entries:
            if isinstance(entry, Label) and (number := stored.find(entry.identity, entry.claim)):
                self.labels[number] = entry

    def choose(self, rule: Rule | None, key: str | None = None) -> Draw:
        """The draw that `rule` made before, else a new one. With no rule: the last one, else the uncertain claims."""
        draws = self._draws()
        if rule is None and not draws and any(isinstance(entry, Draw) for entry in self.journal.entries):
            raise ProbantError(Message("review.result_changed", path=self.stored.path))
        rule = rule or (draws[-1].rule if draws else Rule("uncertain"))
        # Chosen after the report is fixed, so that its author cannot know which claims will be read.
        key = key or (draws[-1].key if draws else secrets.token_hex(16))
        # A queue follows the verdicts; a draw keeps them as they stood.
        earlier = (made for made in draws if (made.rule, made.key) == (rule, key) and rule.name != "uncertain")
        chosen = next(earlier, None) or draw(self.stored.claims, rule, key, self.stored.fingerprint)
        if chosen.numbers and chosen not in draws[-1:]:
            self.journal.append([chosen])
        return chosen

    def last_draw(self) -> Draw | None:
        """The one that the estimate is for. Working through the uncertain claims does not replace it."""
        return next((made for made in reversed(self._draws()) if made.rule.name != "uncertain"), None)

    def redrawn(self) -> bool:
        """Whether the sample was changed after some of an earlier one had been read."""
        last, earlier, seen = self.last_draw(), set[int](), False
        for entry in self.journal.entries:
            if isinstance(entry, Label):
                seen = seen or entry.claim in earlier
            elif last and entry != last and entry.rule.name == "sample" and entry.fingerprint == last.fingerprint:
                earlier.update(entry.numbers)
            elif entry == last:
                return seen and entry.rule.name == "sample"
        return False

    def save(self, answers: Mapping[int, tuple[Answer | None, str]]) -> None:
        """Record each claim's answer and note."""
        stored, now = self.stored, datetime.now(UTC).isoformat(timespec="seconds")
        labels = {
            number: Label(number, stored.identity(number), stored.basis(number), answer, note, now)
            for number, (answer, note) in answers.items()
        }
        self.journal.append(list(labels.values()))
        self.labels |= labels

    def answer(self, number: int) -> Answer | None:
        """A claim's answer, unless it is stale."""
        return self.labels[number].answer if number in self.labels and not self.is_stale(number) else None

    def note(self, number: int) -> str:
        return self.labels[number].note if number in self.labels else ""

    def is_stale(self, number: int) -> bool:
        """Whether a source of this labelled claim has changed: in the result, or since on disk."""
        return self.labels[number].basis != self.stored.basis(number) or bool(self.changed_sources(number))

    def changed_sources(self, number: int) -> list[SourceRecord]:
        return [source for source in self.stored.sources_of(number) if self.texts.changed(source)]

    def findings(self) -> Findings:
        answers = {number: self.answer(number) for number in sorted(self.labels)}
        return {number: answer == "supported" for number, answer in answers.items() if answer and answer != "skipped"}

    @cached_property
    def strata(self) -> Counter[Verdict]:
        return Counter(claim.verdict for claim in self.stored.claims)

    def _draws(self) -> list[Draw]:
        draws = (entry for entry in self.journal.entries if isinstance(entry, Draw))
        return [made for made in draws if made.fingerprint == self.stored.fingerprint and self._fits(made)]

    def _fits(self, made: Draw) -> bool:
        """A journal that was edited may not."""
        count = len(self.stored.claims)
        cells_fit = all(len(c.drawn) <= c.size > 0 and all(1 <= n <= count for n in c.drawn) for c in made.cells)
        return cells_fit and sum(cell.size for cell in made.cells) == count
