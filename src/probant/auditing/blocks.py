"""Lines as a reviewer reads them. Alone, a line of code lacks its function, and a line of output its command."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from probant.checks.actions.code import opens_definition
from probant.checks.actions.effects import SEARCHERS, SPEAKERS, VIEWERS, speaking
from probant.checks.actions.records import Record
from probant.checks.actions.runners import runners_called
from probant.sources.formats import cut_into_passages
from probant.sources.orders import is_addressed_to_checker
from probant.sources.passage import Passage
from probant.sources.surroundings import is_disabled_code

BLOCK_CHARACTERS = 300

_WITH_SUBCOMMANDS = ("git", "gh", "go", "cargo", "npm", "pnpm", "yarn", "npx", "docker", "make", "pip", "kubectl")
_MOST_NAMED = 2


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
    names = dict.fromkeys(" ".join([c.program, *c.operands[: c.program in _WITH_SUBCOMMANDS]]) for c in calls)
    return labelled(passages, ", ".join(names)) if 0 < len(names) <= _MOST_NAMED else passages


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
    return Passage((lines[0].span[0], lines[-1].span[1]), text, "line", group=lines[0].group)


def _indent(text: str, line: Passage) -> int:
    before = text[max(0, line.span[0] - BLOCK_CHARACTERS) : line.span[0]]
    return len(before.rpartition("\n")[2])
