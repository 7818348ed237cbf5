"""A batch's rates, and the limits on them that decide its exit code."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from probant.batch.records import ErrorRecord, Record
from probant.errors import ProbantError
from probant.messages import Language, Message
from probant.results import Verdict

PASSED, FLAGGED, UNUSABLE, OPEN = 0, 1, 2, 3
_GRAVEST_FIRST = (UNUSABLE, FLAGGED, OPEN, PASSED)
_KINDS = ("supported", "flagged", "uncertain", "unchecked", "not_found")


@dataclass
class Rates:
    """Running counts: of cases by their exit code, and of claims by their verdict."""

    allow_uncertain: bool = False
    cases: Counter[int] = field(default_factory=Counter)
    claims: Counter[str] = field(default_factory=Counter)
    without_claims: int = 0

    def add(self, record: Record) -> None:
        if isinstance(record, ErrorRecord):
            self.cases[UNUSABLE] += 1
            return
        self.cases[record.exit_code(self.allow_uncertain)] += 1
        self.claims.update("flagged" if claim.verdict.flagged else claim.verdict.value for claim in record.claims)
        self.without_claims += not record.claims

    def share(self, kind: str) -> Fraction:
        """Of all claims."""
        return Fraction(self.claims[kind], self.claims.total() or 1)

    def flagged_at_worst(self) -> Fraction:
        """The share flagged if every open claim were false. A case in which no claim was found counts as one."""
        uncertain = 0 if self.allow_uncertain else self.claims[Verdict.UNCERTAIN]
        doubtful = self.claims["flagged"] + uncertain + self.claims[Verdict.UNCHECKED] + self.without_claims
        return Fraction(doubtful, self.claims.total() + self.without_claims or 1)

    def message(self, lang: Language) -> Message:
        """Every verdict's share of the claims."""
        return Message("batch.rates", **{kind: percent(self.share(kind), lang) for kind in _KINDS})


class Finding(NamedTuple):
    """How a batch fared at one gate."""

    code: int
    message: Message


@dataclass(frozen=True)
class Gates:
    """Limits on shares of claims. With `max_flagged` or a `baseline`, a flagged claim no longer fails by itself."""

    max_flagged: Fraction | None = None
    max_not_found: Fraction | None = None
    baseline: Rates | None = None
    margin: Fraction = Fraction(0)

    def findings(self, rates: Rates, lang: Language) -> Iterator[Finding]:
        def gate(kind: str, rate: Fraction, limit: Fraction, origin: Message, failure: int) -> Finding:
            code = failure if rate > limit else PASSED
            places = next((n for n in range(1, 7) if percent(rate, lang, n) != percent(limit, lang, n)), 1)
            shown = {"rate": percent(rate, lang, places), "limit": percent(limit, lang, places)}
            entry = {PASSED: "batch.gate_met", FLAGGED: "batch.gate_failed", OPEN: "batch.gate_open"}[code]
            return Finding(code, Message(entry, kind=Message(f"batch.{kind}"), origin=origin, **shown))

        def flagged(limit: Fraction, limit_at_worst: Fraction, origin: Message) -> Finding:
            found = gate("flagged", rates.share("flagged"), limit, origin, FLAGGED)
            # A reviewer that is down flags nothing, which must not pass for good news.
            at_worst = gate("flagged_or_open", rates.flagged_at_worst(), limit_at_worst, origin, OPEN)
            return at_worst if at_worst.code and not found.code else found

        if self.max_flagged is not None:
            yield flagged(self.max_flagged, self.max_flagged, Message("batch.by_option", option="--max-flagged"))
        if self.max_not_found is not None:
            origin = Message("batch.by_option", option="--max-not-found")
            yield gate("not_found", rates.share("not_found"), self.max_not_found, origin, FLAGGED)
        if before := self.baseline:
            origin = Message("batch.by_baseline")
            yield flagged(before.share("flagged") + self.margin, before.flagged_at_worst() + self.margin, origin)
            yield gate("not_found", rates.share("not_found"), before.share("not_found") + self.margin, origin, FLAGGED)

    def exit_code(self, rates: Rates) -> int:
        """The gravest code that applies."""
        tolerant = rates.claims and (self.max_flagged is not None or self.baseline is not None)
        codes = {code for code, count in rates.cases.items() if count and (code == UNUSABLE or not tolerant)}
        codes |= {finding.code for finding in self.findings(rates, "en")}
        return min(codes, key=_GRAVEST_FIRST.index, default=PASSED)


def parse_share(option: str, written: str) -> Fraction:
    """`5%` or `0.05`. A bare `5` could mean a count as well as a percentage, and is refused."""
    number = written.strip().replace(",", ".")
    try:
        share = Fraction(str(float(number.removesuffix("%")))) / (100 if number.endswith("%") else 1)
    except ValueError:
        share = None
    if share is None or not 0 <= share <= 1:
        raise ProbantError(Message("batch.bad_share", option=option, value=written))
    return share


def percent(share: Fraction, lang: Language, places: int = 1) -> str:
    """As the language writes it."""
    number = f"{float(share) * 100:.{places}f}"
    return f"{number.replace('.', ',')}\u00a0%" if lang == "fr" else f"{number}%"
