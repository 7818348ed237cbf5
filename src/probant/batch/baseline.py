"""The results of an earlier batch, to compare a new one with."""

import io
import json
from dataclasses import dataclass, field

from probant.batch.gates import Rates
from probant.batch.records import Record, parse_record
from probant.cases.lines import bounded_lines
from probant.errors import ProbantError
from probant.messages import Message
from probant.results import Result, Versions

_MOST_NAMED = 10


@dataclass
class Baseline:
    """Its rates decide. The cases that it did not flag are kept by id, to say where to look."""

    rates: Rates
    versions: Versions | None = None
    unflagged: set[str] = field(default_factory=set)
    newly_flagged: list[str] = field(default_factory=list)
    other_versions: bool = False

    def compare(self, record: Record) -> None:
        """Take note of a new result."""
        if isinstance(record, Result):
            self.other_versions |= record.versions != self.versions
            if record.flagged and record.id is not None and str(record.id) in self.unflagged:
                self.newly_flagged.append(str(record.id))

    def notes(self) -> list[Message]:
        """What a reader should know beside the rates."""
        notes = [Message("batch.other_versions")] if self.other_versions else []
        if count := len(self.newly_flagged):
            ids = ", ".join(self.newly_flagged[:_MOST_NAMED]) + "…" * (count > _MOST_NAMED)
            notes.append(Message("batch.newly_flagged", count=count, ids=ids))
        return notes


def read_baseline(stream: io.BufferedReader, name: str, allow_uncertain: bool) -> Baseline:
    """Raises ProbantError unless every line is a record of a batch, and some hold claims."""
    baseline = Baseline(Rates(allow_uncertain))
    with io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), errors="replace") as text:
        for number, line in enumerate(bounded_lines(text), 1):
            if not line.strip():
                continue
            if (record := parse_record(line)) is None:
                raise ProbantError(Message("batch.bad_baseline", name=name, line=number))
            baseline.rates.add(record)
            if isinstance(record, Result):
                baseline.versions = record.versions
                if not record.flagged:
                    baseline.unflagged.add(str(record.id))
    if not baseline.rates.claims:
        raise ProbantError(Message("batch.empty_baseline", name=name))
    return baseline
