"""Markdown, for a pull request or a CI summary."""

import re
from collections.abc import Iterator, Sequence

from probant.messages import Language, Message
from probant.render.plain import clipped, plain
from probant.render.reading import GRAVEST_FIRST, by_gravity, closest_evidence, overruled, place, read_first
from probant.render.totals import Totals
from probant.results import CheckedClaim, Result, Verdict

LONGEST_TEXT = 1000
MOST_QUOTES = 3

_TOKEN = re.compile(r"[\w./:@#?=%+&-]+|.")
# Forges make links and mentions of these even when they are escaped, but not in a code span.
_LINKED = re.compile(r"://|www\.|@\w|#\d|:\w+:", re.IGNORECASE)
_SPECIAL = re.compile(r"[\\`*_\[\]|~$#{}]")
_BLOCK_MARK = re.compile(r"^(\d*)([-+=.)])(?=[-= ]|$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class Markdown:
    """Totals, then each claim with its evidence, failures first."""

    def __init__(self, lang: Language) -> None:
        self.lang = lang

    def head(self, totals: Totals, unusable: int, notes: Sequence[str]) -> Iterator[str]:
        yield f"# {self._say('page.title')}\n\n**{totals.headline(self.lang).say(self.lang)}**\n\n"
        if notes:
            yield "".join(f"- {_text(note)}\n" for note in notes) + "\n"
        if tiers := totals.tiers():
            yield _row(self._say("page.verdict"), *(self._say(f"view.{tier}") for tier in tiers))
            yield _row("---", *["---:"] * len(tiers))
            for verdict in filter(totals.count, GRAVEST_FIRST):
                yield _row(self._say(f"page.{verdict}"), *(totals.counts[tier, verdict] for tier in tiers))

    def result(self, result: Result, title: str, first: int) -> Iterator[str]:
        yield f"\n## {_text(title) or self._say('page.claims')}\n"
        if advice := read_first(result.claims, first) if result.claims else Message("view.no_claim"):
            yield f"\n{advice.say(self.lang)}\n"
        for number, claim in by_gravity(result.claims, first):
            yield "".join(f"\n{block}\n" for block in self._claim(number, claim))
        if unreadable := [source for source in result.sources if source.problem]:
            yield f"\n{self._say('view.unreadable', count=len(unreadable))}\n\n"
            yield from (f"- {self._say('view.problem', source=s.id, problem=s.problem)}\n" for s in unreadable)

    def error(self, title: str, problem: str) -> Iterator[str]:
        yield f"\n## {_text(title)}\n\n{_text(problem)}\n"

    def tail(self) -> Iterator[str]:
        yield f"\n---\n\n{self._say('page.footer')}\n"

    def _claim(self, number: int, claim: CheckedClaim) -> Iterator[str]:
        yield f"### {number}. {self._say(f'page.{claim.verdict}')} ({self._say(f'view.{claim.by}')})"
        cites = f" [{', '.join(claim.cites)}]" if claim.cites else ""
        yield _text(clipped(claim.statement or claim.text, LONGEST_TEXT) + cites)
        shown = closest_evidence(claim, 1 if claim.verdict is Verdict.SUPPORTED else MOST_QUOTES)
        for evidence in shown:
            yield f"> {_text(clipped(evidence.quote, LONGEST_TEXT))} ({_text(place(evidence))})"
        if hidden := len(claim.evidence) - len(shown):
            yield self._say("view.more_passages", count=hidden)
        yield _text(claim.reason)
        if earlier := overruled(claim):
            yield _text(earlier.say(self.lang))

    def _say(self, code: str, **values: object) -> str:
        return _text(Message(code, **values).say(self.lang))


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |\n"


def _text(text: str) -> str:
    """`text` on one line that Markdown shows as it is."""
    return _BLOCK_MARK.sub(r"\1\\\2", _TOKEN.sub(_token, plain(text)))


def _token(match: re.Match[str]) -> str:
    return f"`{match[0]}`" if _LINKED.search(match[0]) else _SPECIAL.sub(r"\\\g<0>", match[0]).translate(_ENTITIES)
