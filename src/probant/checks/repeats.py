"""The one case where words prove support: the source asserts the very sentence."""

import re

from probant.judgement import Judgement
from probant.messages import Message
from probant.results import Verdict
from probant.sources.retrieval import Excerpt, Search

_LEAST_WORDS = 3
_NEIGHBOURS = 2
_NEEDS_CONTEXT = re.compile(
    r"\b(?:i|we|you|he|she|it|they|him|them|his|her|its|their|our|my|this|these|those|here|there|such|former|latter"
    r"|je|j|nous|vous|ils?|elles?|lui|eux|ses|sa|son|leurs?|notre|nos|ce|cet|cette|ces|cela|celui|celle|ceux|ici)\b",
    re.IGNORECASE,
)
_DISOWNS = re.compile(
    r"\b(?:false|untrue|not (?:true|so|the case)|wrong|incorrect|inaccurate|myth|rumou?r|misconception|hoax|claim|alleg"
    r"|suppos|imagin|hypothe|assum|example|sample|draft|todo|plan|goal|propos|scenario|fiction|correct|retract|debunk"
    r"|outdated|obsolete|no longer|den(?:y|ie)|disput|refut|mistak|error|erra|actually|in fact|never happened|nonsense"
    r"|faux|fausse|erron|inexact|mythe|rumeur|idées? reçue|intox|prétend|exemple|brouillon|objectif|projet|scénario"
    r"|rectifi|dément|erreur|périmé|en réalité|en fait|pas (?:vrai|le cas)|n['’]en est rien)",
    re.IGNORECASE,
)


def check_repeat(statement: str, search: Search) -> Judgement | None:
    """Supported if a sentence of the source is the statement, stands alone and is said in the source's own voice."""
    wanted = _plain(statement)
    if wanted.count(" ") + 1 < _LEAST_WORDS or "?" in wanted or _NEEDS_CONTEXT.search(wanted):
        return None
    for excerpt in search.shortlist[:3]:
        if excerpt.passage.kind == "sentence" and _plain(excerpt.text) == wanted and _is_asserted(excerpt):
            return Judgement(Verdict.SUPPORTED, Message("reason.repeated"), [excerpt])
    return None


def _plain(sentence: str) -> str:
    return " ".join(sentence.replace("’", "'").casefold().split()).rstrip(".! ")


def _is_asserted(excerpt: Excerpt) -> bool:
    text, passages, position = excerpt.source.text, excerpt.source.passages, excerpt.position
    start, end = excerpt.passage.span
    before = text[max(0, start - 2000) : start]
    paragraph = re.split(r"\n\s*\n", before)[-1]
    is_quoted = paragraph.count('"') % 2 or any(paragraph.count(a) > paragraph.count(b) for a, b in ("«»", "“”", "()"))
    # A list item or a block quote takes its standing from what introduces it.
    is_set_apart = (
        re.search(r"(?:^|\n)[ \t]*(?:[-*+•>#]|\d+[.)])[^\n]*$|<!--|:\s*$", paragraph[-300:])
        or "~~" in text[max(0, start - 2) : end]
    )
    # A long sentence is cut into several passages, of which none stands alone.
    is_whole = text[start:end].rstrip("*_").endswith((".", "!")) and not text[start].islower()
    if is_quoted or is_set_apart or not is_whole or before.rstrip().endswith(":") or before.count("```") % 2:
        return False
    earlier = passages[max(0, position - 50) : position]
    headings = [passage for passage in earlier if passage.kind == "heading" or passage.text.endswith(":")]
    around = [
        *passages[:1],
        *headings[-2:],
        *earlier[-_NEIGHBOURS:],
        *passages[position + 1 : position + 1 + _NEIGHBOURS],
    ]
    return not any(_DISOWNS.search(passage.text) for passage in around if passage is not excerpt.passage)
