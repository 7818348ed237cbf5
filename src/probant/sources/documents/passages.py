"""A document's parts as passages, in the same words as the same facts in plain text would give."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from probant.figures import Fit, figures
from probant.sentences import sentence_spans
from probant.sources.documents.writing import Part
from probant.sources.formats import cut_into_passages, in_groups
from probant.sources.formats.pieces import as_name, short_spans
from probant.sources.formats.tables import read_barred_table
from probant.sources.passage import Passage
from probant.words import stems


def passages_of(text: str, parts: Iterable[Part]) -> list[Passage]:
    """In order of position."""
    return in_groups(_cut(text, part, group) for group, part in enumerate(parts))


def _cut(text: str, part: Part, group: int) -> Iterator[Passage]:
    own = text[part.start : part.end]
    if part.kind in ("table", "code"):
        has_header = bool(part.table and part.table.names)
        for passage in read_barred_table(own, has_header) if part.kind == "table" else cut_into_passages(own):
            yield replace(passage, span=(part.start + passage.span[0], part.start + passage.span[1]), group=group)
        return
    is_title = part.kind in ("heading", "margin") and not own.endswith(".")
    for sentence in [(0, len(own))] if is_title else sentence_spans(own):
        for start, end in short_spans(own, *sentence):
            span = part.start + start, part.start + end
            yield Passage(span, own[start:end], "heading" if is_title else "sentence", group=group)


def telling_columns(part: Part, row: Passage, statement: str) -> list[int]:
    """The columns of a row that a statement is about, by their headers and values; all of them if none stands out."""
    assert part.table
    words, claimed = set(stems(statement)), figures(statement)

    def score(header: str, value: str) -> float:
        named = set(stems(header))
        is_given = any(mine.fit(given) is Fit.SAME for mine in claimed for given in figures(value))
        return 2 * is_given + len(named & words) / max(1, len(named)) + 0.5 * bool(words.intersection(stems(value)))

    scores = {header: score(header, value) for header, value in row.cells[1:]}
    best = max(scores.values(), default=0)
    columns = [column for column, name in part.table.names.items() if best and scores.get(as_name(name)) == best]
    return columns or part.table.columns
