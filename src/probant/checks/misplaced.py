"""Evidence that stands elsewhere in a document than the claim says."""

from dataclasses import replace

from probant.checks.citations import Scope
from probant.claims import Claim
from probant.judgement import Judgement
from probant.messages import Language, Message
from probant.results import Verdict
from probant.sources.retrieval import Excerpt, Region, terms


class _Noted(Message):
    """A reason with a note after it. It keeps the reason's code, which scripts rely on."""

    def __init__(self, reason: Message, cited: Message, location: Message) -> None:
        super().__init__(reason.code, **reason.values)
        self._noted = Message("place.elsewhere", reason=reason, cited=cited, location=location)

    def say(self, lang: Language) -> str:
        return self._noted.say(lang)


def gives_way(claim: Claim, there: Judgement, anywhere: Judgement) -> bool:
    """Whether the verdict on the whole document replaces that on the cited place, which does not support the claim.

    Where the cited place speaks of the very same thing with another value, the claim misreports it.
    """
    gained = _covered(claim, anywhere) - _covered(claim, there)
    is_about_more = len(gained) > 1 or any(not term.isdigit() for term in gained)
    if anywhere.verdict is not Verdict.SUPPORTED:
        return is_about_more or (there.verdict is Verdict.UNSUPPORTED and anywhere.verdict is Verdict.CONTRADICTED)
    if any(citation.cells for citation in claim.citations):
        return is_about_more or not there.verdict.flagged
    return is_about_more or anywhere.by == "program" or there.verdict is not Verdict.CONTRADICTED


def noted(claim: Claim, judgement: Judgement, scope: Scope) -> Judgement:
    """With a note, if the best evidence for a claim that is not flagged is not at the cited place."""
    cited = [region for regions in scope.pointed for region in regions]
    if judgement.verdict.flagged or not (judgement.evidence and scope.place):
        return judgement
    if any(_is_in(judgement.evidence[0], region) for region in cited):
        return judgement
    first = judgement.evidence[0]
    location = first.source.pinpoint(first.passage, claim.statement)
    return replace(judgement, reason=_Noted(judgement.reason, scope.place, location))


def _covered(claim: Claim, judgement: Judgement) -> set[str]:
    """The claim's terms that the best passage holds."""
    return set(terms(claim.statement)).intersection(term for e in judgement.evidence[:1] for term in terms(e.text))


def _is_in(excerpt: Excerpt, region: Region) -> bool:
    start, end = excerpt.passage.span
    return excerpt.source.id == region.source.id and (
        region.span is None or (region.span[0] < end and start < region.span[1])
    )
