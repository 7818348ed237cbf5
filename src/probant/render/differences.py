"""The words in which a claim and its evidence differ. They guide the eye and decide nothing."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from probant.claims import Span
from probant.words import Word, words

# Below this share of words in common, the texts are unrelated or in two languages, and marks would be noise.
LEAST_IN_COMMON = 0.25
# A longer stretch of the source is the rest of its sentence, not a counterpart.
LONGEST_COUNTERPART = 4


def differences(claim: str, quotes: Sequence[str]) -> tuple[list[Span], list[list[Span]]]:
    """The claim's words that no quote has, and in each quote the words that stand in their place."""
    claimed, quoted = words(claim), [words(quote) for quote in quotes]
    known = {word.stem for quote in quoted for word in quote}
    content = [word for word in claimed if word.content]
    missing = [word for word in content if word.stem not in known]
    if len(content) - len(missing) < LEAST_IN_COMMON * len(content):
        return [], [[] for _ in quotes]
    return [word.span for word in missing], [_counterparts(claimed, quote, known) for quote in quoted]


def _counterparts(claimed: list[Word], quoted: list[Word], known: set[str]) -> list[Span]:
    stems = [word.stem for word in claimed]
    steps = SequenceMatcher(None, stems, [word.stem for word in quoted], autojunk=False).get_opcodes()
    spans = []
    for index, (step, start, end, quote_start, quote_end) in enumerate(steps):
        others = [word for word in quoted[quote_start:quote_end] if word.content and word.stem not in stems]
        absent = [word.stem for word in claimed[start:end] if word.content and word.stem not in known]
        if absent and all(map(str.isdigit, absent)):
            others = [word for word in others if word.stem.isdigit()] or others
        # A lone word slipped in between matching ones is often the "not" that the claim dropped.
        slipped_in = step == "insert" and 0 < index < len(steps) - 1 and quote_end - quote_start == 1
        if len(steps) > 1 and (absent or slipped_in) and len(others) <= LONGEST_COUNTERPART:
            spans += [word.span for word in others]
    return spans
