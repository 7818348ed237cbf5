"""What a check concludes. These types are the JSON format, and give its schema."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType, field

from probant.claims import Citation, Span

Tier = Literal["program", "local", "llm", "person"]

CUT_SHORT = 4
"""The exit code of a run that did not finish its report."""


class Verdict(StrEnum):
    """What the checks made of a claim."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    UNCERTAIN = "uncertain"
    UNCHECKED = "unchecked"
    NOT_FOUND = "not_found"

    @property
    def flagged(self) -> bool:
        return self in (Verdict.CONTRADICTED, Verdict.UNSUPPORTED)


class Evidence(Struct, frozen=True):
    """Words of a source: `quote` is the source's extracted text at `span`."""

    source: str
    span: Span
    quote: str
    location: str


class MachineVerdict(Struct, frozen=True):
    """What a program or a model had concluded, before a person read the claim."""

    verdict: Verdict
    support: float | None
    by: Tier
    code: str
    reason: str


class CheckedClaim(Struct, kw_only=True):
    """A claim and its verdict. `text` is the report at `span`; `statement` is how it was read."""

    text: str
    span: Span
    statement: str = ""
    cites: list[str]
    citations: list[Citation] = field(default_factory=list)
    verdict: Verdict
    support: float | None
    by: Tier
    code: str = ""
    reason: str
    evidence: list[Evidence]
    machine: MachineVerdict | UnsetType = UNSET


class SourceRecord(Struct, frozen=True):
    """A source that was given. `problem` says why it could not be read, if so."""

    id: str
    origin: str | None
    sha256: str | None
    problem: str | None = None


class Usage(Struct, kw_only=True):
    """What was spent on an LLM. A count that is not known is null."""

    calls: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None


class Versions(Struct, kw_only=True):
    """What made the result. A reviewer that took no part is null."""

    probant: str
    model: str | None = None
    calibration: str | None = None
    llm: str | None = None
    recorded: bool = False
    """The LLM's replies were replayed from a recording."""


class Result(Struct, kw_only=True):
    """A checked report."""

    format: Literal[1] = 1
    id: str | int | None = None
    report: str
    sources: list[SourceRecord]
    claims: list[CheckedClaim]
    summary: dict[str, int]
    unmatched: list[str] = []
    """Publications and URLs that are cited, but fit no source."""
    usage: Usage = field(default_factory=Usage)
    versions: Versions = field(default_factory=lambda: Versions(probant=""))

    @property
    def flagged(self) -> list[CheckedClaim]:
        """The claims that are contradicted or unsupported."""
        return [claim for claim in self.claims if claim.verdict.flagged]

    def exit_code(self, allow_uncertain: bool = False) -> int:
        """0 if every claim is supported or not found, 1 if one is flagged, else 3."""
        if self.flagged:
            return 1
        passing = {Verdict.SUPPORTED, Verdict.NOT_FOUND, *([Verdict.UNCERTAIN] if allow_uncertain else [])}
        return 0 if self.claims and all(claim.verdict in passing for claim in self.claims) else 3

    def to_json(self) -> str:
        """The result as one line of JSON."""
        return msgspec.json.encode(self).decode()

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, equal to its parsed JSON."""
        return msgspec.json.decode(self.to_json(), type=dict[str, Any])


def summarise(claims: Iterable[CheckedClaim]) -> dict[str, int]:
    """The number of claims, in all and by verdict."""
    counts = Counter(claim.verdict for claim in claims)
    return {"claims": counts.total(), **{verdict.value: counts[verdict] for verdict in Verdict}}
