"""Scoring verdicts against labels. Both classes weigh the same, however many claims each has."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal

from msgspec import Struct, field

from probant.results import CheckedClaim, Verdict

BALANCED_CUT = 0.5


class Scores(Struct, kw_only=True):
    """Shares from 0 to 1. One is null when it needs a class of claims that is missing."""

    balanced_accuracy: float | None
    false_claims_passed: float | None
    true_claims_flagged: float | None
    decided: float | None


class FileScores(Scores, kw_only=True):
    """The scores of one file, and what they rest on."""

    file: str
    true_claims: int
    false_claims: int
    unlabelled: int
    bad_lines: int


class Evaluation(Struct, kw_only=True):
    """What `probant eval` prints. `mean` weighs equally the files that have both classes."""

    format: Literal[1] = 1
    files: list[FileScores]
    mean: Scores


class _Class(Struct):
    """Counts for the claims that share a label."""

    claims: int = 0
    right: int = 0
    passed: int = 0
    flagged: int = 0

    def share(self, part: int) -> float | None:
        return part / self.claims if self.claims else None


class Tally(Struct):
    """Running counts for one file."""

    true: _Class = field(default_factory=_Class)
    false: _Class = field(default_factory=_Class)
    unlabelled: int = 0
    bad_lines: int = 0

    def add(self, claims: Sequence[CheckedClaim], labels: Sequence[bool | None]) -> None:
        """Count each claim against its label: True for supported, None for a claim that nobody judged."""
        for claim, label in zip(claims, labels, strict=True):
            if label is None:
                self.unlabelled += 1
                continue
            counts = self.true if label else self.false
            counts.claims += 1
            counts.right += reads_as_supported(claim.support) == label
            # A claim taken for an admission raises no alarm either, so it has passed.
            counts.passed += claim.verdict in (Verdict.SUPPORTED, Verdict.NOT_FOUND)
            counts.flagged += claim.verdict.flagged

    def scores(self, file: str) -> FileScores:
        classes = (self.true, self.false)
        return FileScores(
            balanced_accuracy=_mean(c.share(c.right) for c in classes),
            false_claims_passed=self.false.share(self.false.passed),
            true_claims_flagged=self.true.share(self.true.flagged),
            decided=_mean(c.share(c.passed + c.flagged) for c in classes),
            file=file,
            true_claims=self.true.claims,
            false_claims=self.false.claims,
            unlabelled=self.unlabelled,
            bad_lines=self.bad_lines,
        )


def reads_as_supported(support: float | None) -> bool:
    """How accuracy reads a claim's `support`."""
    return support is not None and support >= BALANCED_CUT


def summarise_files(files: list[FileScores]) -> Evaluation:
    """The files with their mean."""
    complete = [file for file in files if file.balanced_accuracy is not None]
    means = {name: _mean(getattr(file, name) for file in complete) for name in Scores.__struct_fields__}
    return Evaluation(files=files, mean=Scores(**means))


def _mean(shares: Iterable[float | None]) -> float | None:
    shares = list(shares)
    known = [share for share in shares if share is not None]
    return fmean(known) if known and len(known) == len(shares) else None
