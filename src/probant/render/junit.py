"""JUnit XML, as CI servers read it: a suite for each result, a test for each claim."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from probant.messages import Language, Message
from probant.render.plain import clipped, plain
from probant.render.reading import overruled, place
from probant.render.totals import Totals
from probant.results import CheckedClaim, Result, Verdict

LONGEST_NAME = 200

_FAILURES = (Verdict.CONTRADICTED, Verdict.UNSUPPORTED)
_SKIPPED = (Verdict.UNCERTAIN, Verdict.UNCHECKED)


class JUnit:
    """A flagged claim fails, an open one is skipped, and a case that is unusable or has no claim is an error."""

    def __init__(self, lang: Language) -> None:
        self.lang = lang
        self._errors = 0

    def head(self, totals: Totals, unusable: int, notes: Sequence[str]) -> Iterator[str]:
        yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="probant" {_counts(totals, self._errors)}>\n'
        # The format has no element for notes on the whole, and a comment cannot hold two hyphens.
        yield from (f"  <!-- {re.sub('-(?=-)', '- ', _text(note))} -->\n" for note in notes)

    def result(self, result: Result, title: str, first: int) -> Iterator[str]:
        if not result.claims:
            yield from self.error(title, Message("view.no_claim").say(self.lang))
            return
        suite = _text(title or "probant")
        yield f'  <testsuite name="{suite}" {_counts(Totals(result.claims), 0)}>\n'
        for number, claim in enumerate(result.claims, first):
            name = _text(f"{number}. {clipped(claim.statement or claim.text, LONGEST_NAME)}")
            yield f'    <testcase classname="{suite}" name="{name}">\n      {self._outcome(claim)}\n    </testcase>\n'
        yield "  </testsuite>\n"

    def error(self, title: str, problem: str) -> Iterator[str]:
        self._errors += 1
        suite = _text(title or "probant")
        yield f'  <testsuite name="{suite}" {_counts(Totals(), 1)}>\n'
        yield f'    <testcase classname="{suite}" name="{suite}"><error message="{_text(problem)}"/></testcase>\n'
        yield "  </testsuite>\n"

    def tail(self) -> Iterator[str]:
        yield "</testsuites>\n"

    def _outcome(self, claim: CheckedClaim) -> str:
        verdict, tier = (Message(code).say(self.lang) for code in (f"page.{claim.verdict}", f"view.{claim.by}"))
        summary = f"{verdict} ({tier}). {claim.reason}"
        notes = [Message("view.quoted", place=place(evidence), quote=evidence.quote) for evidence in claim.evidence]
        notes += filter(None, [overruled(claim)])
        details = "\n".join(map(_text, [claim.statement or claim.text, summary, *(n.say(self.lang) for n in notes)]))
        if claim.verdict in _FAILURES:
            return f'<failure type="{claim.verdict}" message="{_text(summary)}">{details}</failure>'
        if claim.verdict in _SKIPPED:
            return f'<skipped message="{_text(summary)}">{details}</skipped>'
        return f"<system-out>{details}</system-out>"


def _counts(totals: Totals, errors: int) -> str:
    tests, failures, skipped = totals.counts.total() + errors, totals.count(*_FAILURES), totals.count(*_SKIPPED)
    return f'tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}"'


def _text(text: str) -> str:
    # Jenkins and GitLab attach the file that a test's output names in `[[ATTACHMENT|path]]`.
    return escape(plain(text).replace("[[ATTACHMENT|", "[[ATTACHMENT |"))
