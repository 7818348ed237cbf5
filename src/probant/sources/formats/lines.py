"""Code, configuration, diffs and logs: one passage a line, with its comment or diff mark."""

import re
from collections.abc import Iterable, Iterator

from probant.claims import Span
from probant.sources.formats.pieces import as_name, readable, short_spans
from probant.sources.passage import Passage

CODE_SUFFIXES = frozenset(
    ".bash .bat .c .cc .cfg .cjs .conf .cpp .cs .css .dart .diff .env .ex .go .gradle .h .hpp .hs .ini .java .jl .js "  # noqa: SIM905
    ".jsx .kt .lock .lua .mjs .mk .patch .php .pl .properties .proto .ps1 .py .pyi .r .rb .rs .scala .scss .sh .sql "
    ".svelte .swift .tf .toml .ts .tsx .vue .xml .yaml .yml .zsh".split()
)

_MACHINE_START = re.compile(
    r"""
    (?:\$|>>>)\ \S | \#! | @@\ | diff\ -- | (?:\+\+\+|---)\ [\w/] | ={3,}\ \w         # prompts, diffs, banners
    | \[?(?:\d{4}[-/]\d\d[-/]\d\d[T\ ]|[A-Z][a-z]{2}\ [\ \d]\d\ )?\d\d:\d\d:\d\d        # times
    | \d{4}-\d\d-\d\d[T\ ]\d\d:\d\d | \d{1,3}(?:\.\d{1,3}){3}\s
    | \[?(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL|PASS|PASSED|FAIL|FAILED)\b | Traceback\ \( | (?:Step|Étape)\ \d+/\d
    | \s+[a-z_][\w.-]*+:(?:\s|$) | [a-z_][\w.-]*+:(?:\ \S+)?$ | \[[a-z][\w.-]*+\]$     # YAML, TOML
    | [-+\#\s]*+(?:
        (?!\d+:)[\w./-]++(?:::\w|:\d+[:\ ]) | [,\[{\s]*+"[^"]*+":           # places in files, JSON
        | File\ " | //\ | /\* | @[\w.]++\( | [})\]]++[,;]?$
        | (?:(?:export|const|let|var)\ )*[A-Za-z_][\w.\[\]]*+\ ?[-+:]?=\ ?\S           # assignments
        | (?:async\ )?(?:def|function|func|fn)\ \w++\( | class\ \w++[(:] | (?:import\ [\w.]++$|from\ [\w.]++\ import\ )
        | [a-z_][\w.]*+\((?!s\)) | \#?include\ [<"] | (?:SELECT|INSERT|CREATE|ALTER)\ .*(?:FROM|INTO|TABLE)
    )
    | [-+]?\s++(?:return\b|raise\ [A-Z]|(?:if|elif|else|for|while|try|except|with)\b.*:$)
    """,
    re.VERBOSE,
)
DIFF_STAT = re.compile(r"\s*+[^\s|][^|]*+(?<= )\| ++(?:\d++ \0*+[-+][-+\0]*+|0|Bin(?: \d+ -> \d+ bytes)?)\s*+")
"""A line of `git diff --stat`, whose bar parts no cells."""
_SECTION = re.compile(r"\[\[?([A-Za-z][\w.-]{0,60})\]\]?\s*")
_SETTING = re.compile(
    r"(?P<indent> *+(?:- )?)(?!(?:else|try|except|finally|default|public|private):\s*$)"
    r"(?:(?P<key>[\w.-]{1,60})(?::(?P<opens>\s*+$)|: | ?= ?)|(?<=- ))"
)

Outline = list[tuple[int, str]]
"""The YAML keys or the TOML section that are open, each after its indentation."""


def is_machine_line(line: str) -> bool:
    """Whether `line` looks written for a program, or by one."""
    return line.endswith(("{", ");")) or "\0\0\0" in line or bool(_MACHINE_START.match(line) or _is_diff_stat(line))


def _is_diff_stat(line: str) -> bool:
    """A lone 0 after a bar is more often a table's."""
    return "|" in line and not line.endswith("0") and bool(DIFF_STAT.fullmatch(line))


def line_passages(text: str, lines: Iterable[Span], group: int, outline: Outline) -> Iterator[Passage]:
    """Each line as it stands, in several pieces if it is long. A setting comes after the keys that it is under."""
    for line in lines:
        path = _path_to(text[slice(*line)], outline)
        for start, end in short_spans(text, *line):
            yield Passage((start, end), path + readable(text[start:end]), "line", group=group)


def _path_to(line: str, outline: Outline) -> str:
    """Alone, `restart: always` would not say which service restarts. Brings `outline` up to date."""
    if section := _SECTION.fullmatch(line):
        outline[:] = [(-1, section[1])]
        return ""
    setting = _SETTING.match(line)
    if not setting:
        if line[0].isalnum():
            outline.clear()
        return ""
    depth = len(setting["indent"])
    is_item = setting["indent"].endswith("- ")
    while outline and outline[-1][0] >= depth - is_item:
        outline.pop()
    path = " ".join(key for _, key in outline[-4:])
    if setting["opens"] is not None:
        outline.append((depth, setting["key"]))
    elif is_item and setting["key"] == "name":
        outline.append((depth - 1, as_name(readable(line[setting.end() :]))))
    return f"{path}, " if path else ""
