"""What a script would start, seen through wrappers such as `timeout 60`, `xargs` and `bash -c`."""

import posixpath
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from probant.agent.permissions.syntax import Simple, parse
from probant.agent.permissions.words import ANYTHING, Word, Words, after_options, has_option, operands, program

LONGEST = 200_000
_DEEPEST = 8
_MOST_FOLDERS = 32

PYTHON = re.compile(r"python[\d.]*|py")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
_FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_CACHE_SWEEP = re.compile(
    r"find [\w.][\w./-]* (?:-type [df] )?-name (?:__pycache__|\.\w+_cache|\*\.py[co]) (?:-type [df] )?(?:-prune )?"
    r"(?:-delete|-exec rm (?:-[rf]+ )?\{\} [+;])"
)


class _Wrapper(NamedTuple):
    """Its options without and with a value. Any other might hide where the wrapped command begins."""

    flags: str = ""
    valued: str = ""
    skipped: int = 0
    transparent: bool = False
    """It changes nothing of what the command does, so a rule that allows the command allows both."""


_RUNNER = _Wrapper(
    "-q --quiet --frozen --locked --no-sync --no-project --offline --all-extras --dev --no-dev --active -m",
    "--with --extra --group --python -p -n --name --package --from",
)
_NODE_RUNNER = _Wrapper("-y --yes --no --no-install --offline -q", "-p --package")
_WRAPPERS = {
    "timeout": _Wrapper("--foreground --preserve-status -v", "-s -k --signal --kill-after", 1, transparent=True),
    "nice": _Wrapper(valued="-n --adjustment", transparent=True),
    "time": _Wrapper("-p -v", "-f", transparent=True),
    "stdbuf": _Wrapper(valued="-i -o -e", transparent=True),
    "command": _Wrapper("-p", transparent=True),
    "env": _Wrapper("-i -0 --ignore-environment", "-u --unset"),
    "exec": _Wrapper("-c -l", "-a"),
    "setsid": _Wrapper("-f -w -c --fork --wait"),
    "sudo": _Wrapper("-E -n -H", "-u -g"),
    "xargs": _Wrapper("-0 -r -t --null --no-run-if-empty", "-n -I -P -L -d -s --max-args"),
    "xvfb-run": _Wrapper("-a"),
    "uvx": _RUNNER,
    **dict.fromkeys(("nohup", "builtin", "busybox", "doas"), _Wrapper()),
    **dict.fromkeys(("npx", "bunx", "npm exec", "pnpm exec", "yarn exec", "bundle exec"), _NODE_RUNNER),
    **{f"{name} run": _RUNNER for name in ("uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "pixi", "conda")},
}
# They run, or rename, commands in ways that are not followed here.
_OPAQUE = ("alias", "hash", "enable", "watch", "parallel", "flock", "script", "strace", "chroot", "unshare", "nsenter")


class Part(NamedTuple):
    """One command of a script: as written, then without each of its wrappers in turn."""

    spellings: tuple[Words, ...]
    allowable: int
    """How many of the first spellings mean the same, so that an allow rule may match any."""


@dataclass
class Script:
    parts: list[Part] = field(default_factory=list)
    reads: list[Word] = field(default_factory=list)
    writes: list[Word] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    folders: set[str] = field(default_factory=lambda: {"."})
    """Everywhere that `cd` may have led, since which of them ran cannot be known."""

    @property
    def commands(self) -> list[Words]:
        return [words for part in self.parts for words in part.spellings]

    def places(self, word: Word) -> list[str]:
        """The paths that `word` may name, from where the script began."""
        return [posixpath.join(folder, word.text) for folder in sorted(self.folders)]


def read_script(text: str) -> Script:
    """Nothing is run. What cannot be read with certainty is among the `doubts`."""
    script = Script()
    _add_text(script, Word(text), 0)
    return script


def sweeps_caches(words: Words) -> bool:
    """Whether it is one of the usual ways to have `find` remove Python's caches, and nothing else."""
    return all(word.kind != "unknown" for word in words) and bool(_CACHE_SWEEP.fullmatch(_line(words)))


def _add_text(script: Script, text: Word, depth: int) -> None:
    if text.kind != "exact" or depth > _DEEPEST or len(text.text) > LONGEST:
        script.doubts.append(text.text)
        return
    syntax = parse(text.text)
    script.reads += syntax.reads
    script.writes += syntax.writes
    script.doubts += syntax.doubts
    for command in syntax.commands:
        _add_command(script, command, depth)


def _add_command(script: Script, command: Simple, depth: int) -> None:
    spellings, allowable = [command.words], 1
    while len(spellings) <= _DEEPEST and (unwrapped := _unwrap(spellings[-1], script)):
        inner, transparent = unwrapped
        allowable += transparent and allowable == len(spellings) and "/" not in spellings[-1][0].text
        spellings.append(inner)
    words = spellings[-1]
    script.parts.append(Part(tuple(spellings), allowable))
    name = program(words)
    if not words or words[0].kind != "exact" or name in _OPAQUE or max(len(spellings), depth) > _DEEPEST:
        script.doubts.append(_line(words))
    elif name in ("cd", "pushd"):
        _add_folder(script, next(iter(operands(words)), ANYTHING))
    elif name == "find":
        for inner in _run_by_find(words):
            _add_command(script, Simple(inner), depth + 1)
    elif text := _inner_script(command, words):
        _add_text(script, text, depth + 1)


def _unwrap(words: Words, script: Script) -> tuple[Words, bool] | None:
    name = program(words)
    if PYTHON.fullmatch(name):
        start = next((place for place, word in enumerate(words[:-1]) if word.text == "-m"), None)
        if start and not after_options(words[:start], ("-W", "-X")):
            return words[start + 1 :], True
    two_words = f"{name} {words[1].text}" if len(words) > 1 else ""
    wrapper = _WRAPPERS.get(two_words) or _WRAPPERS.get(name)
    if wrapper is None or (name == "command" and words[1:2] in ((Word("-v"),), (Word("-V"),))):
        return None
    own = words[1:] if two_words in _WRAPPERS else words
    valued = wrapper.valued.split()
    inner = after_options(own, valued)[wrapper.skipped :]
    while name in ("env", "sudo", "time") and inner and re.match(r"\w+=", inner[0].text):
        inner, wrapper = inner[1:], wrapper._replace(transparent=False)
    known = (*wrapper.flags.split(), *valued, "--", "--help", "--version")
    for word in own[1 : len(own) - len(inner)]:
        attached = word.text[:2] in valued or word.text.partition("=")[0] in valued
        if not (word.text in known or attached) if word.is_option else word.kind != "exact" and "=" not in word.text:
            script.doubts.append(_line(words))
    if name == "xargs" and inner:
        inner = (*_filled_in(inner, _xargs_mark(own)), ANYTHING)
    return (inner, wrapper.transparent) if inner else None


def _xargs_mark(words: Words) -> str:
    texts = [word.text for word in words]
    return next((text[2:] or after for text, after in pairwise(texts) if text[:2] == "-I"), "{}")


def _filled_in(words: Words, mark: str) -> Words:
    return tuple(Word(word.text, "unknown") if mark in word.text else word for word in words)


def _run_by_find(words: Words) -> list[Words]:
    if sweeps_caches(words):
        return [(Word("rm"), Word("-rf"), Word(f"{words[1].text}/__pycache__"))]
    commands, start = [], None
    for place, word in enumerate((*words, Word(";"))):
        if start is None and word.text in _FIND_RUNS:
            start = place + 1
        elif start and (word.text == ";" or (word.text == "+" and words[place - 1].text == "{}")):
            commands.append(_filled_in(words[start:place], "{}"))
            start = None
    return commands


def _inner_script(command: Simple, words: Words) -> Word | None:
    """The shell text that a command runs. A script in a file is a program like any other, and is not read."""
    name, unread = program(words), Word(_line(words), "unknown")
    if name == "eval":
        return Word(_line(words[1:])) if all(word.kind == "exact" for word in words) else unread
    if name == "trap":
        return next(iter(operands(words)), None)
    if name not in (*_SHELLS, "source", ".") or has_option(words[:2], "--version", "--help"):
        return None
    takes_value = [word.text for word in words if re.fullmatch(r"-[a-z]*[oO]|--rcfile|--init-file", word.text)]
    rest = after_options(words, takes_value)
    options = words[: len(words) - len(rest)]
    if rest and rest[0].text.startswith("+"):
        return unread
    if rest and has_option(options, "-c"):
        return rest[0]
    if not rest or has_option(options, "-s") or rest[0].text == "-" or rest[0].text.startswith(("/dev/", "/proc/")):
        return command.given or unread
    return unread if rest[0].kind == "unknown" else None


def _add_folder(script: Script, target: Word) -> None:
    lost = target.kind != "exact" or target.text == "-" or len(script.folders) > _MOST_FOLDERS
    script.folders |= {"/"} if lost else {posixpath.normpath(place) for place in script.places(target)}


def _line(words: Words) -> str:
    return " ".join(word.text for word in words)
