"""Labelled cases as the examples that a calibration is fitted to."""

from collections import deque
from collections.abc import Iterable, Iterator

from probant.cases import Case
from probant.pipeline import Checker, Pending
from probant.questions import read_answer
from probant.reviewers.fitting import Example
from probant.sources.library import Library

_CASES_AT_ONCE = 64


def examples(cases: Iterable[Case], checker: Checker) -> Iterator[Example]:
    """One for each labelled claim that the local reviewer reads. What a program settles needs no calibration."""
    started: deque[tuple[Case, Pending]] = deque()
    for case in cases:
        started.append((case, read_answer(case.report, Library.load(case.sources), case.question).start(checker)))
        if len(started) > _CASES_AT_ONCE:
            yield from _read(*started.popleft())
    for case, pending in started:
        yield from _read(case, pending)


def _read(case: Case, pending: Pending) -> Iterator[Example]:
    judgements, _ = pending.wait()
    for judgement, label in zip(judgements, case.labels, strict=True):
        if judgement.features and label is not None:
            yield Example(judgement.features, label)
