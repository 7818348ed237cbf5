"""Texts cut into passages. One text may mix prose, tables, JSON and code."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, groupby, islice

from msgspec.structs import replace

from probant.claims import Span
from probant.sources.formats.json_fields import read_json
from probant.sources.formats.lines import CODE_SUFFIXES, Outline, is_machine_line, line_passages
from probant.sources.formats.pieces import LINE, hide_escapes
from probant.sources.formats.prose import prose_passages
from probant.sources.formats.tables import TABLE_SUFFIXES, read_table
from probant.sources.passage import Passage

_FENCE = re.compile(r"\s*+(?:```+|~~~)[\w+-]*\s*")
_DIFF = re.compile(r"^@@ -\d", re.MULTILINE)
_PROMPT = re.compile(r"\$ [a-zA-Z./]|#!/")
_LINES_SAMPLED = 60
_MACHINE_SHARE = 0.3
_MOST_TITLE_SENTENCES = 4


def cut_into_passages(text: str, suffix: str = "") -> list[Passage]:
    """The passages of `text`, in order of position and of group.

    Without a known `suffix`, the content tells the format.
    """
    return in_groups(_blocks(hide_escapes(text), suffix))


def in_groups(blocks: Iterable[Iterable[Passage]]) -> list[Passage]:
    """The passages of all the blocks, a title or lead-in sharing the group of what it introduces."""
    passages: list[Passage] = []
    previous: list[Passage] = []
    for block in blocks:
        block = [passage for passage in block if passage.text]
        if block and previous and (title := _title(previous, block)):
            # A spreadsheet pads its title with empty cells.
            passages[-len(title) :] = [
                replace(part, text=part.text.rstrip(",; ") or part.text, group=block[0].group) for part in title
            ]
        passages += block
        previous = block or previous
    runs = groupby(passages, lambda passage: passage.group)
    return [replace(passage, group=number) for number, (_, run) in enumerate(runs) for passage in run]


def _title(previous: list[Passage], block: list[Passage]) -> list[Passage]:
    """The end of `previous` that introduces `block`: a table's caption, or the lead-in to a list."""
    if previous[-1].kind not in ("sentence", "heading"):
        return []
    if block[-1].kind != "row":
        return previous[-1:] if previous[-1].text.endswith(":") and len(previous) == 1 else []
    is_caption = len(previous) <= _MOST_TITLE_SENTENCES or previous[0].text.startswith("Table")
    return previous if is_caption else previous[-1:]


def _blocks(text: str, suffix: str) -> Iterator[Iterable[Passage]]:
    """Each table, JSON value and run of other lines in turn."""
    groups = count()
    only_lines = suffix in CODE_SUFFIXES or (suffix != ".md" and "@@ -" in text and bool(_DIFF.search(text, 0, 1000)))
    sample = (line[1] for line in LINE.finditer(text) if line[1].strip())
    is_output = only_lines or suffix == ".log" or (suffix != ".md" and _is_machine_text(sample))
    run: list[Span] = []
    outline: Outline = []
    position, in_fence = 0, False

    def run_passages() -> Iterable[Passage]:
        lines = run.copy()
        run.clear()
        if not lines:
            return ()
        if is_output or in_fence or _is_machine_text(text[start:end] for start, end in lines):
            return line_passages(text, lines, next(groups), outline)
        outline.clear()
        return prose_passages(text, lines, next(groups))

    while position < len(text) and (found := LINE.match(text, position)):
        line, start, position = found[1].rstrip(), position, found.end()
        if not line.strip(",; \t"):
            yield run_passages()
        elif only_lines:
            run.append(found.span(1))
        elif _FENCE.fullmatch(line):
            yield run_passages()
            in_fence = not in_fence
            outline.clear()
        elif structure := read_json(text, start, groups) or read_table(
            text, start, line, groups, expected=suffix in TABLE_SUFFIXES
        ):
            yield run_passages()
            passages, position = structure
            yield passages
        else:
            run.append(found.span(1))
    yield run_passages()


def _is_machine_text(lines: Iterable[str]) -> bool:
    sample = list(islice(lines, _LINES_SAMPLED))
    if sample and _PROMPT.match(sample[0]):
        return True
    return sum(map(is_machine_line, sample)) > _MACHINE_SHARE * len(sample)
