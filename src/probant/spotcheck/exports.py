"""Labels put to use: in the result, in place of the machine's verdicts, and as cases for `probant eval`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from probant.messages import Language, Message
from probant.results import CheckedClaim, MachineVerdict, Result, Verdict, summarise
from probant.spotcheck.exhibits import Exhibits, written_citations
from probant.spotcheck.review import Review


def reviewed_results(review: Review, lang: Language) -> list[Result]:
    """The results, with `by: person` on each claim that has a label. The machine's verdict stays in `machine`."""
    stored, exhibits = review.stored, Exhibits(review, lang)
    results = [replace(result, claims=list(result.claims)) for result in stored.results]
    for number, supported in review.findings().items():
        index, position = stored.locate(number)
        claim = _overruled(stored.claim(number), supported, review.note(number), lang)
        if supported:
            claim.evidence = exhibits.evidence(number)
        results[index].claims[position] = claim
    return [replace(result, summary=result.summary | summarise(result.claims)) for result in results]


def reviewed_records(review: Review, lang: Language) -> Iterator[dict[str, Any]]:
    """The same as plain values, with whatever other keys the stored results have."""
    for written, result in zip(review.stored.records, reviewed_results(review, lang), strict=True):
        record = msgspec.json.decode(written, type=dict[str, Any])
        for fields, claim in zip(record["claims"], result.claims, strict=True):
            if claim.by == "person":
                fields.update(msgspec.to_builtins(claim))
        yield record | {"summary": result.summary}


def _overruled(claim: CheckedClaim, supported: bool, note: str, lang: Language) -> CheckedClaim:
    machine = claim.machine or MachineVerdict(claim.verdict, claim.support, claim.by, claim.code, claim.reason)
    # "Not supported" agrees with a contradiction, which says more.
    rejected = Verdict.CONTRADICTED if machine.verdict is Verdict.CONTRADICTED else Verdict.UNSUPPORTED
    # Likewise, an admission that the person accepts is still no answer.
    accepted = Verdict.NOT_FOUND if machine.verdict is Verdict.NOT_FOUND else Verdict.SUPPORTED
    verdict, code = (accepted, "person_accepts") if supported else (rejected, "person_rejects")
    reason = Message(f"review.{code}")
    if note:
        reason = Message("review.with_note", reason=reason, note=note)
    support = None if verdict is Verdict.NOT_FOUND else float(supported)
    return replace(
        claim, verdict=verdict, support=support, by="person", code=code, reason=reason.say(lang), machine=machine
    )


def labelled_cases(review: Review) -> tuple[list[dict[str, object]], list[int]]:
    """A case for each result that has labels, and the labelled claims left out for want of a source's text."""
    stored = review.stored
    claims: dict[int, list[dict[str, object]]] = defaultdict(list)
    texts: dict[int, dict[str, str]] = defaultdict(dict)
    left_out = []
    for number, supported in review.findings().items():
        claim, (index, position) = stored.claim(number), stored.locate(number)
        # A file that was never readable matters only to a claim that cites it.
        records = [record for record in stored.sources_of(number) if claim.cites or not record.problem]
        found = {record.id: source.text for record in records if (source := review.texts.source(record))}
        if len(found) < len(records):
            left_out.append(number)
            continue
        texts[index] |= found
        claims[index].append(
            {
                "text": claim.statement or claim.text,
                "cites": written_citations(claim),
                "context": stored.claim(number - 1).statement if position else "",
                "label": "supported" if supported else "unsupported",
                "note": review.note(number),
            }
        )
    cases: list[dict[str, object]] = [
        {"format": 1, "id": stored.results[index].id, "sources": texts[index], "claims": listed}
        for index, listed in claims.items()
    ]
    return cases, left_out
