"""What every view of a result shows first."""

import heapq
from collections.abc import Sequence

from probant.messages import Message
from probant.render.plain import plain
from probant.results import CheckedClaim, Evidence, Verdict
from probant.words import stems

GRAVEST_FIRST = (
    Verdict.CONTRADICTED,
    Verdict.UNSUPPORTED,
    Verdict.UNCERTAIN,
    Verdict.UNCHECKED,
    Verdict.NOT_FOUND,
    Verdict.SUPPORTED,
)
MOST_READ_FIRST = 5


def by_gravity(claims: Sequence[CheckedClaim], first: int = 1) -> list[tuple[int, CheckedClaim]]:
    """Each claim with its number, failures first."""
    return sorted(enumerate(claims, first), key=lambda item: GRAVEST_FIRST.index(item[1].verdict))


def read_first(claims: Sequence[CheckedClaim], first: int = 1) -> Message | None:
    """Names the claims on which a person's reading is worth most, if there are any."""
    ranked = [(rank, number) for number, claim in enumerate(claims, first) if (rank := _urgency(claim))]
    numbers = [str(number) for _, number in heapq.nsmallest(MOST_READ_FIRST, ranked)]
    return Message("view.read_first", numbers=", ".join(numbers), count=len(numbers)) if numbers else None


def _urgency(claim: CheckedClaim) -> tuple[int, float] | None:
    """Lowest for what no tier could decide, then for flags, then for the passes that a model was least sure of."""
    if claim.by == "person":
        return None
    if claim.verdict is Verdict.UNCERTAIN:
        return 0, 0
    if claim.verdict.flagged:
        return 1, claim.by == "program"
    if claim.verdict is Verdict.UNCHECKED:
        return 2, 0
    return (3, claim.support or 0) if claim.verdict is Verdict.SUPPORTED and claim.by != "program" else None


def closest_evidence(claim: CheckedClaim, most: int) -> list[Evidence]:
    """The evidence that shares most words with the claim, in the order given."""
    if len(claim.evidence) <= most:
        return claim.evidence
    claimed = set(stems(claim.statement or claim.text))
    ranked = sorted(claim.evidence, key=lambda evidence: -len(claimed.intersection(stems(evidence.quote))))
    return sorted(ranked[:most], key=claim.evidence.index)


def place(evidence: Evidence) -> str:
    """The source, and where in it. A step's location names the step already."""
    is_named = evidence.location.partition(":")[0].strip() == evidence.source
    return plain(evidence.location if is_named else f"{evidence.source}, {evidence.location}")


def overruled(claim: CheckedClaim) -> Message | None:
    """The machine's verdict, on a claim that a person has since read."""
    if not (machine := claim.machine):
        return None
    verdict, by = Message(f"page.{machine.verdict}"), Message(f"view.{machine.by}")
    return Message("page.machine_said", verdict=verdict, by=by, reason=machine.reason)
