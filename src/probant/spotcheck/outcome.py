"""Where a spot check stands, as JSON and in plain words."""

import math
from collections.abc import Callable, Iterator

from msgspec import Struct

from probant.messages import Language, Message
from probant.results import Tier, Verdict
from probant.spotcheck.draws import Draw, Rule, best_bound, labels_needed
from probant.spotcheck.draws import draw as new_draw
from probant.spotcheck.estimates import Estimate, estimate
from probant.spotcheck.journal import Answer
from probant.spotcheck.review import Review

USUAL_BOUND = 0.05
MOST_NAMED = 10


class Machine(Struct):
    verdict: Verdict
    by: Tier


class Labelled(Struct, kw_only=True):
    """A person's answer beside the machine's verdict, which a skipped claim does not show."""

    claim: int
    label: Answer | None
    by: Tier = "person"
    machine: Machine | None
    note: str
    stale: bool
    in_draw: bool


class Outcome(Struct, kw_only=True):
    """The last draw and what its labels show. With no draw, there is no estimate."""

    format: int = 1
    claims: int
    rule: Rule | None
    key: str | None
    drawn: list[int]
    estimate: Estimate | None
    redrawn: bool
    labels: list[Labelled]
    sentences: list[str] = []


def outcome(review: Review, lang: Language) -> Outcome:
    draw, findings = review.last_draw(), review.findings()
    # Whoever has read every claim needs no draw.
    if draw is None and len(findings) == len(review.stored.claims):
        draw = new_draw(review.stored.claims, Rule("every", 1), "")
    drawn = set(draw.numbers if draw else ())
    labels = [
        Labelled(
            claim=number,
            label=label.answer,
            machine=Machine(claim.verdict, claim.by) if number in findings else None,
            note=label.note,
            stale=review.is_stale(number),
            in_draw=number in drawn,
        )
        for number, label in sorted(review.labels.items())
        if (label.answer or label.note) and (claim := review.stored.claim(number))
    ]
    found = Outcome(
        claims=len(review.stored.claims),
        rule=draw.rule if draw else None,
        key=draw.key if draw and draw.rule.name == "sample" else None,
        drawn=sorted(drawn),
        estimate=estimate(draw, findings) if draw else None,
        redrawn=review.redrawn() and len(drawn) < len(review.stored.claims),
        labels=labels,
    )
    found.sentences = [message.say(lang) for message in _sentences(found, len(review.stored.errors), lang)]
    return found


def introduction(review: Review, draw: Draw, lang: Language) -> Iterator[Message]:
    """What was chosen, and what reading it can show."""
    count, total = len(draw.numbers), len(review.stored.claims)
    if not count:
        yield Message("review.none_uncertain")
        return
    yield Message(f"review.chose_{draw.rule.name}", count=count, total=total, step=draw.rule.size)
    if draw.rule.name == "sample" and count < total:
        bound = best_bound(review.strata, count)
        yield Message("review.can_show", high=percent(bound, lang, math.ceil))
        if bound >= USUAL_BOUND:
            yield advice(review, USUAL_BOUND, lang)


def advice(review: Review, bound: float, lang: Language) -> Message:
    """How many labels `bound` takes."""
    written = f"{100 * bound:g}".replace(".", "," if lang == "fr" else ".")
    count = labels_needed(review.strata, bound)
    return Message("review.takes", bound=Message("review.percent", figure=written), count=count)


def percent(share: float, lang: Language, rounded: Callable[[float], int] = round) -> Message:
    """Limits are rounded outward, so that words never promise more than the figures."""
    scale = 10 if share < 0.1 or share > 0.99 else 1
    figure = f"{rounded(round(100 * share * scale, 6)) / scale:g}"
    return Message("review.percent", figure=figure.replace(".", "," if lang == "fr" else "."))


def _sentences(found: Outcome, unusable: int, lang: Language) -> Iterator[Message]:
    answered = [label for label in found.labels if label.machine]
    if (share := found.estimate) is None:
        yield Message("review.no_draw", count=len(answered))
    elif share.rate is None:
        yield Message("review.no_labels", count=len(found.drawn))
    else:
        yield _finding(share, share.rate, found.claims, lang)
        if share.missing and share.high is not None:
            yield Message("review.missing", count=share.missing, drawn=len(found.drawn))
        if share.unread_verdicts and share.high is not None:
            yield Message("review.guessed")
    if rejected := [label.claim for label in answered if label.label == "unsupported"]:
        yield Message("review.rejected", count=len(rejected), numbers=named(rejected))
    if stale := [label.claim for label in found.labels if label.stale and label.label]:
        yield Message("review.stale", count=len(stale), numbers=named(stale))
    if share and (outside := sum(not label.in_draw for label in answered)):
        yield Message("review.outside", count=outside)
    if found.redrawn:
        yield Message("review.redrawn")
    if unusable:
        yield Message("review.unusable", count=unusable)


def _finding(share: Estimate, rate: float, total: int, lang: Language) -> Message:
    parts = [
        Message("review.tier_wrong", tier=Message(f"review.{tier}"), wrong=errors.wrong, count=errors.labelled)
        for tier, errors in share.tiers.items()
        if errors.labelled
    ]
    tiers = Message("review.tiers", parts=", ".join(part.say(lang) for part in parts)) if parts else ""
    values = {"errors": share.unsupported, "count": share.labelled, "total": total, "tiers": tiers}
    if share.low is None or share.high is None:
        return Message("review.reading_list", **values)
    if share.labelled == total:
        return Message("review.census", rate=percent(rate, lang), **values)
    low, high = percent(share.low, lang, math.floor), percent(share.high, lang, math.ceil)
    return Message("review.estimate", rate=percent(rate, lang), low=low, high=high, **values)


def named(numbers: list[int]) -> str:
    """The first few."""
    return ", ".join(map(str, numbers[:MOST_NAMED])) + ", …" * (len(numbers) > MOST_NAMED)
