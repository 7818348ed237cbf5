"""Texts cut into passages, each format in its own way."""

from probant.sentences import sentence_spans
from probant.sources.passage import Passage


def cut_into_passages(text: str, suffix: str = "") -> list[Passage]:
    """The passages of `text`, in order of position."""
    return [Passage((start, end), " ".join(text[start:end].split())) for start, end in sentence_spans(text)]
