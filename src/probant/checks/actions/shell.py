"""A shell script as the programs that it starts. Nothing is ever run, and what is not understood is passed over."""

import posixpath
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

_TOKEN = re.compile(
    r"""\\\n | \#[^\n]*+
    | (?P<redirect>\d?(?:<<<|<<-?|>>|>&|>\|?|<)|&>>?)
    | (?P<joint>&&|\|\||\|&?|[;&\n()])
    | (?P<word>(?:'[^']*+'|"(?:[^"\\]|\\.)*+"|\$\((?:[^()]|\([^()]*+\))*+\)|\\.|[^\s;&|<>()])++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)""", re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\$`])')
_WRAPPER = re.compile(
    r"""(?:[A-Za-z_]\w*=\S*|[{}!]|if|then|else|elif|do|done|fi|while|time|sudo|exec|nohup|nice(?:\ -n\ \d+)?|env
    |xvfb-run|timeout(?:\ -\S+)*\ \d\S*|(?:npx|bunx|uvx)(?:\ -\S+)*|(?:bundle|npm|pnpm|yarn)\ (?:exec|dlx)(?:\ --)?
    |(?:uv|poetry|pipenv|pdm|hatch|pipx|rye|pixi|conda)\ run(?:\ (?:--(?:with|extra|group|python)|-n)\ \S+|\ -\S+)*
    |(?:\S*/)?(?:python[\d.]*|py|coverage\ run)(?:\.exe)?(?:\ -[WX]\ \S+|\ -[BuI3])*\ -m)(?:\ |$)""",
    re.VERBOSE,
)
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell")
_DEEPEST = 4
_WRAPPER_WORDS = 12


@dataclass
class Invocation:
    """One program and its arguments, without wrappers such as `uv run` or `timeout 60`."""

    words: list[str] = field(default_factory=list)
    folder: str = ""
    """Where `cd` had led, from where the script began."""
    joint: str = ""
    """The operator after it."""
    target: str | None = None
    """The file that its output goes to."""
    appends: bool = False
    given: str | None = None
    """The text of its here-document."""
    in_loop: bool = False

    @cached_property
    def program(self) -> str:
        name = self.words[0].replace("\\", "/").rpartition("/")[2] if self.words else ""
        return name.removesuffix(".exe").removesuffix(".cmd")

    @cached_property
    def line(self) -> str:
        return " ".join([self.program, *self.words[1:]])

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if word and not word.startswith("-")]

    def has_option(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, word) for word in self.words[1:])

    def path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, name))


@lru_cache(maxsize=256)
def invocations(script: str, folder: str = "", depth: int = 0) -> list[Invocation]:
    """The script's programs in order, including those inside `bash -c`. Callers must not change them."""
    found: list[Invocation] = []
    outer: list[str] = []
    loops = 0
    for call, opens, closes in _simple_commands(script):
        outer += [folder] * opens
        loops += (call.words[:1] == ["do"]) - (call.words[:1] == ["done"])
        call.words, call.folder, call.in_loop = _unwrapped(call.words), folder, loops > 0
        if call.program in _SHELLS and call.has_option(r"-\w*c|-Command") and call.operands and depth < _DEEPEST:
            if inner := [
                replace(own, in_loop=True) if loops else own for own in invocations(call.operands[0], folder, depth + 1)
            ]:
                found += [*inner[:-1], replace(inner[-1], joint=call.joint, target=inner[-1].target or call.target)]
        elif call.words or call.target:
            found.append(call)
        if call.program in ("cd", "pushd") and call.operands:
            folder = call.path(call.operands[0])[-500:]
        for _ in range(min(closes, len(outer))):
            folder = outer.pop()
    if found and found[-1].joint == ";":
        found[-1].joint = ""
    return found


def _simple_commands(script: str) -> list[tuple[Invocation, int, int]]:
    """Each command as written, with how many subshells open before it and close after it."""
    calls, opens, closes = [Invocation()], [0], [0]
    awaited: list[tuple[Invocation, str]] = []
    position, redirect = 0, ""
    while token := _TOKEN.search(script, position):
        position, call = token.end(), calls[-1]
        if token["redirect"]:
            redirect = token[0]
        elif token["word"]:
            word = _QUOTED.sub(lambda q: q[1] or _ESCAPE.sub(r"\1", q[2] or "") or q[3] or "", token[0])
            if redirect in ("<<", "<<-"):
                awaited.append((call, word))
            elif redirect == "<<<":
                call.given = word
            elif redirect.lstrip("1&") in (">", ">>", ">|"):
                call.target, call.appends = word, redirect.endswith(">>")
            elif redirect in ("", "<"):
                call.words.append(word)
            redirect = ""
        elif token[0] == "(":
            opens[-1] += 1
        elif token[0] == ")":
            closes[-1] += 1
        elif token["joint"] and (call.words or call.target):
            call.joint = {"\n": ";", "|&": "|"}.get(token[0], token[0])
            calls.append(Invocation())
            opens.append(0)
            closes.append(0)
        if token[0] == "\n":
            for reader, mark in awaited:
                end = re.compile(rf"^\t*{re.escape(mark)}\r?$|\Z", re.MULTILINE).search(script, position)
                assert end
                reader.given, position = script[position : end.start()], end.end()
            awaited.clear()
    return list(zip(calls, opens, closes, strict=True))


def _unwrapped(words: list[str]) -> list[str]:
    start = 0
    while wrapper := _WRAPPER.match(" ".join(w[:200].replace(" ", "_") for w in words[start : start + _WRAPPER_WORDS])):
        start += len(wrapper[0].split())
    return words[start:]
