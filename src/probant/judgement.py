"""A tier's answer on one claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from probant.messages import Message
from probant.results import Tier, Verdict
from probant.sources.retrieval import Excerpt, Search


@dataclass(frozen=True)
class Judgement:
    """A verdict before it is put into the reader's language."""

    verdict: Verdict
    reason: Message
    evidence: Sequence[Excerpt] = ()
    by: Tier = "program"
    probability: float | None = None
    """That the claim is supported, where a reviewer gave one."""
    search: Search | None = None
    """Unless the verdict is certain: the statement and its admissible evidence, for the next tier."""
    features: Mapping[Any, float] | None = None
    """What the local reviewer weighed, from which a calibration can be fitted."""

    @property
    def support(self) -> float | None:
        """The reviewer's probability; 0 or 1 where a program is certain; None where nothing was checked."""
        if self.probability is not None:
            return round(self.probability, 4)
        return 0.0 if self.verdict.flagged else 1.0 if self.verdict is Verdict.SUPPORTED else None
