"""Totals that keep what a program settled apart from what a model judged."""

from collections import Counter
from collections.abc import Iterable, Iterator

from probant.messages import Language, Message
from probant.results import CheckedClaim, Tier, Verdict

_KINDS = ("flagged", "uncertain", "unchecked", "supported", "not_found")
_SETTLERS: dict[Tier, str] = {"program": "program", "local": "model", "llm": "model", "person": "person"}


class Totals:
    """Running counts of claims, for one report or a whole batch."""

    def __init__(self, claims: Iterable[CheckedClaim] = ()) -> None:
        self.counts: Counter[tuple[Tier, Verdict]] = Counter()
        self._all: Counter[str] = Counter()
        self._settled: dict[str, Counter[str]] = {settler: Counter() for settler in _SETTLERS.values()}
        self.add(claims)

    def add(self, claims: Iterable[CheckedClaim]) -> None:
        for claim in claims:
            kind = "flagged" if claim.verdict.flagged else claim.verdict.value
            self.counts[claim.by, claim.verdict] += 1
            self._all[kind] += 1
            if claim.verdict.flagged or claim.verdict is Verdict.SUPPORTED:
                self._settled[_SETTLERS[claim.by]][kind] += 1

    def count(self, *verdicts: Verdict) -> int:
        """How many claims have one of `verdicts`, whatever the tier."""
        return sum(count for (_, verdict), count in self.counts.items() if verdict in verdicts)

    def tiers(self) -> list[Tier]:
        """Those that gave a verdict, cheapest first."""
        return [tier for tier in _SETTLERS if any(self.counts[tier, verdict] for verdict in Verdict)]

    def headline(self, lang: Language) -> Message:
        """The number of claims, in all and of each kind."""
        if not self._all:
            return Message("view.no_claim")
        return Message("view.total", count=self._all.total(), parts=_parts(self._all, lang))

    def by_tier(self, lang: Language) -> Iterator[Message]:
        """Who decided the claims that were decided."""
        for settler, counts in self._settled.items():
            if counts:
                yield Message(f"view.settled_by_{settler}", parts=_parts(counts, lang))


def _parts(counts: Counter[str], lang: Language) -> str:
    return ", ".join(Message(f"view.count_{kind}", count=counts[kind]).say(lang) for kind in _KINDS if counts[kind])
