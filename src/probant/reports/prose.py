"""A report in Markdown or plain text to claims: what lead-ins, headings and source lines give to their neighbours."""

import re
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from probant.claims import Citation, Claim, Span
from probant.reports.blocks import Block, read_layout
from probant.reports.grammar import UNFINISHED, has_figure, has_verb
from probant.reports.kinds import is_caption, is_chatter, is_next_step, is_question, is_stock_title, title_states_fact
from probant.reports.markup import HIDDEN
from probant.reports.names import PATH, Finder, Names
from probant.reports.references import read_references
from probant.reports.sentences import MOST_SHARED, Sentence, read_sentences, read_whole
from probant.reports.tables import read_row

_LONGEST_LEAD = 300
"""A longer lead-in is checked by itself, instead of being repeated before every item."""


@dataclass
class _Lead:
    """What a lead-in, a parent item or a heading hands to the blocks under it."""

    words: str = ""
    citations: list[Citation] = field(default_factory=list)
    not_found: bool = False
    stock: str = ""
    """Words such as "Files changed", which only a bare file name needs."""


def prose_claims(text: str, find: Finder) -> list[Claim]:
    """The claims of a report, in order."""
    names = Names(find)
    view, blocks = read_layout(text)
    reader = _Reader(view, names)
    blocks = read_references(view, blocks, names)
    for block, following in zip_longest(blocks, blocks[1:]):
        reader.read(block, following)
    claims: list[Claim] = []
    for sentence in reader.kept:
        claims.append(
            Claim(
                text=text[slice(*sentence.span)],
                span=sentence.span,
                statement=sentence.statement,
                citations=tuple(dict.fromkeys(sentence.citations)),
                context=claims[-1].statement if claims else "",
                not_found=sentence.not_found,
            )
        )
    return claims


class _Reader:
    def __init__(self, view: str, names: Names) -> None:
        self.view, self.names = view, names
        self.kept: list[Sentence] = []
        self.leads: dict[Block, _Lead] = {}
        self.list_lead = _Lead()
        self.heading = _Lead()
        self.headers: dict[int, list[Sentence]] = {}
        self.group = -1
        self.group_start = 0
        self.question = ""

    def read(self, block: Block, following: Block | None) -> None:
        sentences = self._sentences(block)
        if sentences and not re.search(r"\w", sentences[0].statement):
            self._cite_above(block, sentences.pop(0).citations)
        if not sentences:
            return
        opens_group = block.group != self.group
        if opens_group:
            self.group, self.group_start = block.group, block.span[0]
        is_listed = block.kind in ("item", "row")
        lead = self.leads.get(block.parent, _Lead()) if block.parent else self.list_lead if is_listed else _Lead()
        if not is_listed and not block.parent:
            self.list_lead = _Lead()
        if block.kind == "heading" or (opens_group and following and self._looks_like_heading(block, sentences)):
            self._read_heading(sentences)
            return
        if block.kind == "item" and not lead.words and not has_verb(sentences[0].statement):
            lead = replace(lead, words=self.heading.words, stock=lead.stock or self.heading.stock)
        has_children = following is not None and (
            following.parent is block or (block.kind == "text" and following.kind in ("item", "row"))
        )
        if has_children:
            handed = self._hand_down(block, sentences, lead)
            self.leads[block] = handed
            if block.kind == "text" and not block.parent:
                self.list_lead = handed
        for index, sentence in enumerate(sentences):
            if index == 0 and len(sentences) > 1 and self._is_run_in_title(sentence):
                continue
            self._keep(sentence, lead if index == 0 or block.kind == "row" else _Lead(citations=lead.citations))

    def _sentences(self, block: Block) -> list[Sentence]:
        if block.kind != "row":
            return read_sentences(self.view, block.span, self.names)
        if block.group not in self.headers:
            self.headers[block.group] = [read_whole(self.view, span, self.names) for span in block.headers]
        return read_row(self.view, block, self.headers[block.group], self.names)

    def _cite_above(self, block: Block, citations: list[Citation]) -> None:
        """A line such as "Source: s2" speaks for the item, paragraph, list or table above it."""
        start = block.parent.span[0] if block.parent else self.group_start
        for sentence in reversed(self.kept) if citations else ():
            if sentence.span[0] < start or (sentence.citations and sentence is not self.kept[-1]):
                break
            sentence.citations += citations[:MOST_SHARED]

    def _is_emphasised(self, span: Span) -> bool:
        text = self.view[slice(*span)].rstrip(":. ")
        return text.startswith(HIDDEN) and text.endswith(HIDDEN) and HIDDEN not in text.strip(HIDDEN)

    def _is_run_in_title(self, sentence: Sentence) -> bool:
        title = sentence.statement.rstrip(".")
        is_short = len(title.split()) < 5 and not sentence.not_found
        return is_short and self._is_emphasised(sentence.span) and not title_states_fact(title)

    def _looks_like_heading(self, block: Block, sentences: list[Sentence]) -> bool:
        if block.kind != "text" or block.parent or len(sentences) > 1:
            return False
        title = sentences[0].statement
        if title.endswith((".", "!", ":")) or sentences[0].not_found or self.question:
            return False
        looks_like_title = is_stock_title(title) or title.isupper() or title.istitle() or len(title.split()) < 3
        is_bare = ":" not in title and not has_figure(title)
        return (looks_like_title and is_bare) or (self._is_emphasised(block.span) and len(title.split()) < 9)

    def _read_heading(self, sentences: list[Sentence]) -> None:
        self.heading, self.question = _Lead(), ""
        for sentence in sentences:
            title = sentence.statement
            if is_question(title):
                self.question = title
            elif title_states_fact(title) or sentence.not_found or (sentence.citations and not is_stock_title(title)):
                self._keep(sentence, _Lead())
            elif len(title.split()) < 5 and len(title) < _LONGEST_LEAD and not is_chatter(title):
                title = title.rstrip(" :")
                self.heading = _Lead(stock=title) if is_stock_title(title) else _Lead(title)

    def _hand_down(self, block: Block, sentences: list[Sentence], lead: _Lead) -> _Lead:
        """Take the last sentence as the lead-in of what follows. It stays in `sentences` if it is a claim too."""
        last = sentences[-1]
        words = last.statement.rstrip(" :")
        is_label = block.kind == "item" and len(sentences) == 1 and not words.endswith(".") and not has_verb(words)
        if not (last.statement.endswith(":") or is_label or is_question(words)) or len(words) > _LONGEST_LEAD:
            return _Lead(citations=last.citations[:MOST_SHARED] if block.kind == "item" else [])
        citations = (last.citations or lead.citations)[:MOST_SHARED]
        if last.not_found:
            sentences.pop()
            return _Lead(words, citations, not_found=True)
        if is_stock_title(words) or (is_chatter(words) and not is_question(words)):
            sentences.pop()
            return _Lead(lead.words, citations, stock=words if is_stock_title(words) else "")
        is_complete = not UNFINISHED.search(words) and not has_verb(words.rpartition(" ")[2])
        says_much = has_figure(words) or (is_complete and (bool(last.citations) or len(words.split()) > 7))
        if not (title_states_fact(words) and says_much) and not (is_label and (":" in words or last.citations)):
            sentences.pop()
        return _Lead(_joined(lead.words if len(lead.words) < _LONGEST_LEAD else "", words), citations)

    def _keep(self, sentence: Sentence, lead: _Lead) -> None:
        statement = sentence.statement
        question, self.question = self.question, statement if is_question(statement) else ""
        is_aside = is_caption(statement) or is_chatter(statement) or is_next_step(lead.stock, statement)
        if is_aside and not sentence.citations and not sentence.not_found:
            return
        is_fragment = not has_verb(statement) and len(statement.split()) < 9
        if lead.not_found:
            sentence.not_found = sentence.not_found or (is_fragment and not sentence.citations)
            lead = lead if sentence.not_found else _Lead()
        asked = question if is_fragment or (sentence.not_found and len(statement.split()) < 4) else ""
        stock = lead.stock if is_fragment and re.match(rf"`?{PATH}", statement) else ""
        sentence.statement = _joined(lead.words or asked or stock, statement.rstrip(" :"))
        sentence.citations = sentence.citations or list(lead.citations)
        self.kept.append(sentence)


def _joined(lead: str, statement: str) -> str:
    return f"{lead}{' ' if is_question(lead) else ': '}{statement}" if lead else statement
