"""Lines as a reviewer reads them. Alone, a line of code lacks its function, and a line of output its command."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from msgspec.structs import replace

from probant.checks.actions.code import opens_definition
from probant.checks.actions.effects import SEARCHERS, SPEAKERS, VIEWERS, speaking
from probant.checks.actions.lexicon import REQUESTS
from probant.checks.actions.records import Record
from probant.checks.actions.runners import runners_called
from probant.checks.actions.shell import Invocation
from probant.checks.actions.tokens import PLAIN
from probant.reports.grammar import any_of
from probant.sources.formats import cut_into_passages
from probant.sources.orders import is_addressed_to_checker
from probant.sources.passage import Passage
from probant.sources.surroundings import is_disabled_code

BLOCK_CHARACTERS = 300

_WITH_SUBCOMMANDS = ("git", "gh", "go", "cargo", "npm", "pnpm", "yarn", "npx", "docker", "make", "pip", "kubectl")
_MOST_NAMED = 2
_PREAMBLE = re.compile(r"(?:package|import|from|use|using|require|#include|namespace|'use strict'|<\?php)\b")
_PLAIN_OPERAND = re.compile(r"[a-z][a-z:-]*")
_ASIDE = -1.0
_SHORT_OUTPUT = 120
_REQUEST = "prompt: "
_ASKS_FOR = re.compile(
    rf"(?i)(?:^\W*(?:(?:ok|now|also|then|puis|maintenant),? )?"
    r"|[,;:] (?:(?:and|then|so|et|puis) )?| (?:et|puis|and|then) )"
    rf"{any_of(REQUESTS)}(?= |\W*$)|^.*\b(?:should|must|needs to|doit|doivent|devrai(?:en)?t)\b"
)
LONGEST_REQUEST = 600
"""A longer prompt holds material, such as a log or a document."""


def labelled(passages: Iterable[Passage], label: str) -> list[Passage]:
    """The lines among these, each after the name of what it is a line of."""
    return [
        replace(passage, text=f"{label}: {passage.text}", label=f"{label}: ") if passage.kind == "line" else passage
        for passage in passages
    ]


def output_passages(record: Record) -> list[Passage]:
    """Only the program's name goes with them: a search's pattern or a commit's message are the agent's own words."""
    calls = [pipe[0] for pipe in speaking(record.calls) if pipe[0].program not in SPEAKERS | SEARCHERS | VIEWERS]
    # The columns of a runner's output are no table.
    is_log = record.failed or any(call.program == "git" or runners_called(call) for call in calls)
    passages = cut_into_passages(record.output[: record.printed], ".sh" if calls and is_log else "")
    is_terse = all(p.kind == "line" or (p.kind == "sentence" and not p.text.endswith(".")) for p in passages)
    if passages and is_terse and record.printed <= _SHORT_OUTPUT:
        passages = [_block([], passages)]
    names = dict.fromkeys(map(_name_of, calls))
    return labelled(passages, ", ".join(names)) if 0 < len(names) <= _MOST_NAMED else passages


def prompt_passages(text: str, with_requests: bool) -> list[Passage]:
    """A request has all the words of a claim that it was carried out: it is left out, or marked. So is a question."""
    passages = [passage for passage in cut_into_passages(text) if not passage.text.endswith("?")]
    if len(text) > LONGEST_REQUEST:
        return passages
    passages = passages if with_requests else [told for passage in passages if (told := _before_request(passage))]
    return [replace(p, text=_REQUEST + p.text, label=_REQUEST, prominence=_ASIDE) for p in passages]


def _before_request(passage: Passage) -> Passage | None:
    if not (request := _ASKS_FOR.search(passage.text.translate(PLAIN))):
        return passage
    return replace(passage, text=f"{passage.text[: request.start()]}.") if request.start() else None


def _name_of(call: Invocation) -> str:
    """Its first plain operands tell `docker compose stop db` from `docker compose start db`."""
    operands = takewhile(_PLAIN_OPERAND.fullmatch, call.operands[: 3 * (call.program in _WITH_SUBCOMMANDS)])
    return " ".join([call.program, *islice(operands, 1 if call.program in ("git", "gh") else None)])


def code_blocks(lines: Sequence[Passage], text: str) -> Iterator[Passage]:
    """Runs of lines up to a blank one. A block from inside a function repeats the line that opens it."""
    openings: list[tuple[int, str]] = []
    block: list[Passage] = []
    heading: list[str] = []
    for line in lines:
        if is_disabled_code(line) or is_addressed_to_checker(line.text, ""):
            continue
        if block and (line.group != block[0].group or sum(len(own.text) for own in block) > BLOCK_CHARACTERS):
            yield _block(heading, block)
            block = []
        depth = _indent(text, line)
        openings = [opening for opening in openings if opening[0] < depth]
        if not block:
            heading = [part for _, opening in openings[-1:] for part in (opening, "…")]
        block.append(line)
        openings += [(depth, line.text)] * opens_definition(line.text)
    yield from [_block(heading, block)] if block else ()


def on_one_line(lines: Iterable[str]) -> str:
    """Code with a mark where each statement ends."""
    return " ".join(text if text.endswith((":", ";", "{", "}", "(", ",", "…")) else f"{text} ;" for text in lines)


def _block(heading: list[str], lines: list[Passage]) -> Passage:
    text = on_one_line([*heading, *(line.text for line in lines)])
    is_preamble = _PREAMBLE.match(lines[0].text) and all(_PREAMBLE.match(p.text) or " " not in p.text for p in lines)
    span = lines[0].span[0], lines[-1].span[1]
    return Passage(span, text, "line", group=lines[0].group, prominence=_ASIDE if is_preamble else 0.0)


def _indent(text: str, line: Passage) -> int:
    before = text[max(0, line.span[0] - BLOCK_CHARACTERS) : line.span[0]]
    return len(before.rpartition("\n")[2])
