"""A PDF's pages as one document: without running headers, and with what page and line ends had cut made whole."""

import re
from collections import Counter
from collections.abc import Callable

from probant.decoding import well_formed
from probant.sources.documents.content import PAGE_NUMBER, Block, Content, Identity, Unreadable
from probant.sources.documents.pdf_protocol import MAX_PAGES, Page, runs_on
from probant.sources.documents.pdf_workers import read_pages

_OPENING_PAGES = 2
_NUMBER = re.compile(r"(?<![\w.,])(\d{1,5})(?!\w|[.,]\d)")
_PAGE_MENTION = re.compile(rf"(?:(?:page|p\.) ?)?{_NUMBER.pattern}(?: ?(?:/|of|sur) ?\d+)?", re.I)
_CUT_WORD = re.compile(r"\ufffe ?(\w*)")
_LAST_WORD = re.compile(r"\w{0,40}$")
_KEEP_THEIR_HYPHEN = re.compile(
    r"(?:well|self|non|half|long|short|high|low|full|cross|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|"
    r"dix|vingt|trente|quarante|cinquante|soixante|quatre|demi|peut|celui|celle|ceux)-(?!(?:er|est|ly|y|s|aine|ième)$).*|"
    r".*-(?:ils|elles?|là|mêmes?|based|related|year|month|day|old|term|time)"
)


def read_pdf(data: bytes, opening_only: bool) -> Content:
    """A file with no text is refused; pages that are pictures among others are listed."""
    reply = read_pages(data, _OPENING_PAGES if opening_only else MAX_PAGES)
    pages = reply.pages
    scanned = [index for index, page in enumerate(pages) if page.is_picture]
    if not opening_only and not any(p.blocks or p.above or p.below for p in pages if not p.is_picture):
        raise Unreadable("scanned")
    numbers = _printed_numbers(pages)
    has_labels = any(page.label not in ("", str(number)) for number, page in enumerate(pages, 1))
    labels = [page.label if has_labels else str(numbers.get(index, "")) for index, page in enumerate(pages)]
    blocks = _joined(pages, numbers)
    _mend_words(blocks)
    said = {key: well_formed(value) for key, value in reply.metadata.items()}
    dois = re.findall(r"10\.\d{4,9}/\S+", " ".join(said.values()))
    identity = Identity([said.get("Title", "")], [said.get("Author", "")], [], dois)
    # A cover is often a picture.
    scanned = [index for index in scanned if len(pages) < 6 or 0 < index < len(pages) - 1]
    return Content(blocks, "page", labels, identity, scanned)


def _printed_numbers(pages: list[Page]) -> dict[int, int]:
    """The number in a page's margin that goes up by one with the pages around it."""
    offsets = [
        {
            int(number) - index
            for line in (*page.above, *page.below)
            if not line.endswith(".")
            for number in _NUMBER.findall(line)
        }
        for index, page in enumerate(pages)
    ]
    numbers = {}
    for index, own in enumerate(offsets):
        near = Counter(offset for other in offsets[max(0, index - 3) : index + 4] for offset in other)
        if shared := [offset for offset in own if near[offset] > 1]:
            numbers[index] = index + max(shared, key=near.__getitem__)
        elif said := next((line for line in pages[index].below if re.fullmatch(r"(?i:page) \d{1,5}", line)), None):
            numbers[index] = int(said[5:])
        elif not own and index - 1 in numbers and near[numbers[index - 1] - index + 1]:
            numbers[index] = numbers[index - 1] + 1  # The first page of a chapter often shows none.
    return numbers


def _joined(pages: list[Page], numbers: dict[int, int]) -> list[Block]:
    """Notes and running headers wait until the paragraph that they would cut has ended. A header is kept once."""

    def without_number(index: int, line: str) -> str:
        number = str(numbers.get(index, index + 1))
        found = next((found for found in _PAGE_MENTION.finditer(line) if found[1] == number), None)
        return (line[: found.start()] + line[found.end() :]).strip(" -–—|·") if found else line

    margins = [{line: without_number(index, line) for line in (*p.above, *p.below)} for index, p in enumerate(pages)]
    repeats = Counter(words for lines in margins for words in lines.values())
    blocks: list[Block] = []
    waiting: list[Block] = []
    seen = {""}
    for index, page in enumerate(pages):
        running = {
            line: words
            for line, words in margins[index].items()
            if PAGE_NUMBER.fullmatch(line)
            or (words == line and repeats[words] > 1)
            or (words != line and index in numbers and not line.endswith("."))
        }
        above, below = (_as_text([line for line in lines if line not in running]) for lines in (page.above, page.below))
        found = [
            *above,
            *page.blocks,
            *below,
            *(Block("margin", words) for words in running.values() if words not in seen),
        ]
        seen.update(running.values())
        for block in found:
            block.unit = index
        body = [block for block in found if block.kind not in ("note", "margin")]
        if body and blocks and _goes_on(blocks[-1], body[0]):
            blocks.append(body.pop(0))
        blocks += waiting + body
        waiting = [block for block in found if block.kind in ("note", "margin")]
    return blocks + waiting


def _as_text(lines: list[str]) -> list[Block]:
    """What stood near an edge, but turns out to be part of the page."""
    return [Block("text", line) for line in ([" ".join(lines)] if len(lines) == 2 and runs_on(*lines) else lines)]


def _goes_on(last: Block, first: Block) -> bool:
    """Join a page's first paragraph to the last one before, or give a table that goes on its header again."""
    if last.kind == first.kind == "table":
        (_, header), (_, row) = last.rows[0], first.rows[0]
        if header != row and max(header) == max(row) and any(value[:1].isdigit() for value in row.values()):
            is_header = sum(value[:1].isdigit() for value in header.values()) < sum(
                v[:1].isdigit() for v in row.values()
            )
            first.rows[:0] = [(0, dict(header))] * is_header
    if last.kind not in ("text", "item") or first.kind != "text" or not (first.text and runs_on(last.text, first.text)):
        return False
    first.glue = " "
    if last.text.endswith("\ufffe") or re.search(r"[^\W\d]-$", last.text[-2:]):
        rest, _, first.text = first.text.partition(" ")
        last.text = f"{last.text[:-1]}\ufffe{rest}"
    return True


def _mend_words(blocks: list[Block]) -> None:
    """A hyphen at a line's end goes, unless the word has one elsewhere in the document or looks like a compound."""
    cut = [block for block in blocks if "\ufffe" in block.text]
    cells = [(row, column) for block in blocks for _, row in block.rows for column in row if "\ufffe" in row[column]]
    if not cut and not cells:
        return
    known = {word.strip(".,;:()").lower() for word in set(" ".join(block.text for block in blocks).split())}
    mend = _mender(known)
    for block in cut:
        block.text = _CUT_WORD.sub(mend, block.text)
    for row, column in cells:
        row[column] = _CUT_WORD.sub(mend, row[column])


def _mender(known: set[str]) -> Callable[[re.Match[str]], str]:
    def mend(cut: re.Match[str]) -> str:
        start = _LAST_WORD.search(cut.string, max(0, cut.start() - 40), cut.start())
        left, right = start[0] if start else "", cut[1]
        compound = f"{left}-{right}".lower()
        if left[-1:].isalpha() and (left + right).lower() in known:
            return right
        is_two_words = min(len(left), len(right)) > 3 and left.lower() in known and right in known
        is_one_word = left[-1:].isalpha() and (right[:1].islower() or (left + right).isupper()) and not is_two_words
        return (
            right
            if is_one_word and compound not in known and not _KEEP_THEIR_HYPHEN.fullmatch(compound)
            else f"-{right}"
        )

    return mend
